"""Promise 4: a held request whose caller left, or whose deadline passed, is never sent."""

import socket
import struct

import pytest

from harness import Connection, eventually, new_id, policy

pytestmark = pytest.mark.usefixtures("each_store")


def reset(connection):
    connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.socket.close()


def assert_an_allow_sends_only_the_request_that_stayed(sidecar, origin, guardrail, run):
    stayed = sidecar.hold("POST", origin.url("/stayed"), run=run)
    sidecar.clear(guardrail.allow(run))
    assert stayed.response().result == (200, "released")
    assert [record["path"] for record in sidecar.records("release")] == ["/stayed"]
    assert (origin.paths, origin.connections) == (["/stayed"], 1)


@pytest.mark.parametrize("leave", [Connection.close, Connection.half_close, reset])
@pytest.mark.parametrize("size", [0, 10, 3_000_000], ids="{} bytes".format)
def test_a_request_whose_caller_left_is_never_sent(sidecar, origin, guardrail, run, leave, size):
    leave(sidecar.hold("POST", origin.url("/left"), b"x" * size, run=run))

    sidecar.wait_for_record("drop", path="/left", code="abandoned")
    assert_an_allow_sends_only_the_request_that_stayed(sidecar, origin, guardrail, run)


def test_a_key_does_not_keep_a_request_alive_once_its_caller_left(sidecar, origin, guardrail, run):
    sidecar.hold("POST", origin.url("/left"), run=run, key="order-1").close()

    sidecar.wait_for_record("drop", path="/left", code="abandoned")
    assert_an_allow_sends_only_the_request_that_stayed(sidecar, origin, guardrail, run)


def test_a_caller_is_seen_to_leave_behind_a_pipelined_request(sidecar, origin, guardrail, run):
    caller = sidecar.hold("POST", origin.url("/left"), run=run)
    caller.request("POST", origin.url("/behind"), {"Holdshort-Run": run})
    caller.close()

    sidecar.wait_for_record("drop", path="/left", code="abandoned")
    assert_an_allow_sends_only_the_request_that_stayed(sidecar, origin, guardrail, run)


def test_a_caller_that_leaves_before_its_release_is_committed_sends_nothing(
    sidecar, origin, guardrail, run
):
    caller = sidecar.hold("POST", origin.url("/left"), run=run)
    with sidecar.stalled_disk():
        allow = sidecar.send_control("POST", "/v1/clearances", guardrail.allow(run))
        sidecar.wait_for_holds(0)
        caller.half_close()
    caller.read_to_end()
    allow.response()

    eventually(sidecar.is_ready)
    assert sidecar.request("POST", origin.url("/stayed"), run=run).result == (200, "released")
    sidecar.stop()
    assert (origin.paths, origin.connections) == (["/stayed"], 1)


def test_a_caller_that_leaves_as_a_new_policy_lets_it_through_sends_nothing(sidecar, origin, run):
    caller = sidecar.hold("POST", origin.url("/left"), run=run)
    with sidecar.stalled_disk():
        sidecar.write_policy(policy("- { name: all, match: { host: 127.0.0.1 }, action: allow }"))
        sidecar.wait_for_holds(0)
        caller.half_close()
    caller.read_to_end()

    eventually(sidecar.is_ready)
    assert sidecar.request("POST", origin.url("/stayed"), run=run).result == (200, "allowed")
    assert origin.paths == ["/stayed"]


def test_a_deadline_that_passes_before_the_release_is_committed_sends_nothing(
    sidecar, origin, guardrail, run
):
    caller = sidecar.hold("POST", origin.url("/late"), run=run, headers={"Holdshort-Timeout": 3})
    # Held later and for as long, so its deadline passes after the caller's.
    sidecar.hold("POST", origin.url(), run=new_id(), headers={"Holdshort-Timeout": 3})
    with sidecar.stalled_disk():
        sidecar.send_control("POST", "/v1/clearances", guardrail.allow(run))
        eventually(lambda: sidecar.metric("holdshort_held_seconds_count") == 2)

    assert caller.response().decision == "dropped"
    eventually(sidecar.is_ready)
    assert sidecar.request("POST", origin.url("/stayed"), run=run).result == (200, "released")
    assert origin.paths == ["/stayed"]


@pytest.mark.parametrize("seconds", ["0", "0.2", "1"])
def test_a_request_whose_deadline_passed_is_never_sent(sidecar, origin, guardrail, run, seconds):
    patience = {"Holdshort-Timeout": seconds}
    caller = sidecar.send("POST", origin.url("/late"), run=run, headers=patience)

    assert caller.response().result == (403, "clearance_timeout")
    assert_an_allow_sends_only_the_request_that_stayed(sidecar, origin, guardrail, run)


@pytest.mark.parametrize(
    ("framing", "part"),
    [({"Content-Length": 100}, "half"), ({"Transfer-Encoding": "chunked"}, "4\r\nhalf\r\n")],
    ids=["length", "chunked"],
)
def test_a_held_body_that_never_ended_is_never_sent(sidecar, origin, guardrail, run, framing, part):
    caller = sidecar.send("POST", origin.url("/partial"), part, run=run, headers=framing)
    caller.half_close()

    assert caller.response().result == (400, "bad_request")
    assert_an_allow_sends_only_the_request_that_stayed(sidecar, origin, guardrail, run)


def test_a_caller_that_half_closes_once_its_request_has_gone_is_answered(
    sidecar, origin, guardrail, run
):
    origin.handler = None
    sidecar.clear(guardrail.allow(run))
    caller = sidecar.send("POST", origin.url(), "whole", run=run)
    exchange = origin.wait_for_request()

    caller.half_close()
    assert sidecar.is_ready()
    exchange.respond(201, "made")

    assert caller.response().body == b"made"


def test_a_caller_that_half_closes_at_once_on_a_cleared_run_is_answered(
    sidecar, origin, guardrail, run
):
    sidecar.clear(guardrail.allow(run))
    callers = []
    for _ in range(10):
        callers.append(sidecar.send("POST", origin.url(), "whole", run=run))
        callers[-1].half_close()

    assert {caller.response().result for caller in callers} == {(200, "released")}
    assert sidecar.records("drop") == []

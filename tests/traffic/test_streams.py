"""Answers that stream, connections that break, and URLs that must not change."""

import contextlib
import time

import pytest

from harness import eventually
from traffic.peers import EVERYTHING


def open_stream(sidecar, origin, run=None):
    origin.handler = None
    caller = sidecar.send("GET", origin.url("/events"), run=run)
    exchange = origin.wait_for_request("/events")
    exchange.start_stream()
    assert caller.head().status == 200
    return caller, exchange


def test_each_event_arrives_before_the_next_is_sent(sidecar, either_api):
    caller, exchange = open_stream(sidecar, either_api)

    for number in range(5):
        exchange.chunk(f"data: {number}\n\n")
        assert caller.read_chunk() == b"data: %d\n\n" % number

    exchange.end_stream()
    assert caller.read_chunk() == b""


def test_only_idleness_times_a_stream_out(serve, api):
    sidecar = serve(flags=["--idle-timeout", "3s", "--client-timeout", "3s"])
    caller, exchange = open_stream(sidecar, api)

    # Time itself is the subject here: the stream must outlast both limits.
    until = time.monotonic() + 4
    while time.monotonic() < until:
        exchange.chunk(": ping\n\n")
        assert caller.read_chunk() == b": ping\n\n"
        time.sleep(0.1)

    with pytest.raises(EOFError):
        caller.read_chunk()
    exchange.wait_for_close()


def test_a_hold_is_not_idleness(serve, api, run):
    sidecar = serve(flags=["--idle-timeout", "1s"])

    refusal = sidecar.request("POST", api.url(), {}, run=run, headers={"Holdshort-Timeout": 2})

    assert refusal.result == (403, "clearance_timeout")


def test_an_origin_that_never_answers_times_out(serve, api):
    api.handler = None

    refusal = serve(flags=["--idle-timeout", "2s"]).request("GET", api.url())

    assert refusal.result == (504, "upstream_failed")


def test_an_origin_that_never_shakes_hands_was_sent_nothing(serve, plain_api):
    sidecar = serve(flags=["--connect-timeout", "1s"])

    refusal = sidecar.request("GET", f"https://{plain_api.authority}/")

    assert refusal.code == "upstream_unreachable"


@pytest.mark.parametrize("cause", ["the origin hangs up", "a deny"])
def test_a_cut_stream_never_ends_as_if_whole(sidecar, either_api, guardrail, run, cause):
    caller, exchange = open_stream(sidecar, either_api, run)
    exchange.chunk("data: 1\n\n")
    assert caller.read_chunk() == b"data: 1\n\n"

    if cause == "a deny":
        sidecar.clear(guardrail.deny(run))
    else:
        exchange.hang_up()

    with pytest.raises(EOFError):
        caller.read_chunk()
    exchange.wait_for_close()
    sidecar.wait_for_record("outcome", outcome="cut")


def test_a_caller_that_leaves_a_stream_frees_the_origin(sidecar, api):
    caller, exchange = open_stream(sidecar, api)

    caller.close()

    # Until something is written to it, a closed connection looks like a half-closed one.
    def closed():
        with contextlib.suppress(OSError):
            exchange.chunk(": ping\n\n")
        return exchange.wire.closed.is_set()

    eventually(closed, "the origin's connection to close")
    sidecar.wait_for_record("outcome", outcome="cut")


def test_trailers_arrive_over_http_1(serve, api):
    def answer(exchange):
        exchange.start_stream(200, {"Trailer": "X-Sum"})
        exchange.chunk("answer")
        exchange.end_stream({"X-Sum": "2"})

    api.handler = answer
    headers = {"Transfer-Encoding": "chunked", "Trailer": "X-Sum", "TE": "trailers"}
    body = "3\r\nask\r\n0\r\nX-Sum: 1\r\n\r\n"

    response = serve(EVERYTHING).request("POST", api.url(), body, headers=headers)

    assert api.requests[0].trailers.get("x-sum") == "1"
    assert (response.body, response.trailers.get("x-sum")) == (b"answer", "2")


def test_a_post_that_the_origin_reads_and_hangs_up_on_is_not_sent_again(
    sidecar, either_api, guardrail, run
):
    # A pooled connection is where a client library would retry.
    assert sidecar.request("GET", either_api.url("/warm")).status == 200
    either_api.route("/pay", lambda exchange: exchange.hang_up())
    sidecar.clear(guardrail.allow(run))

    refusal = sidecar.request("POST", either_api.url("/pay"), {}, run=run)

    assert refusal.result == (502, "upstream_failed")
    assert refusal.headers["x-should-retry"] == "false"
    sidecar.wait_for_record("outcome", outcome="unknown")
    assert either_api.paths == ["/warm", "/pay"]


def test_a_caller_that_half_closes_once_forwarded_is_answered(sidecar, plain_api, guardrail, run):
    plain_api.route("/slow", None)
    sidecar.clear(guardrail.allow(run))
    caller = sidecar.send("POST", plain_api.url("/slow"), {}, run=run)
    exchange = plain_api.wait_for_request()

    caller.half_close()
    # By the end of another request, the sidecar has seen the close.
    assert sidecar.request("GET", plain_api.url()).status == 200
    exchange.respond(201)

    assert caller.response().result == (201, "released")


@pytest.mark.parametrize("leave", ["half_close", "close"])
def test_a_caller_that_closes_while_held_is_dropped(sidecar, either_api, guardrail, run, leave):
    caller = sidecar.hold("POST", either_api.url("/abandoned"), {}, run=run)

    getattr(caller, leave)()
    sidecar.wait_for_record("drop", code="abandoned")
    sidecar.clear(guardrail.allow(run))

    assert sidecar.request("POST", either_api.url("/next"), {}, run=run).status == 200
    assert either_api.paths == ["/next"]


def test_a_presigned_url_arrives_as_it_was_signed(sidecar, either_api):
    target = "/b/a%20b+c%2Bd~%7e.txt?X-Amz-Credential=K%2F1%2fs3&z=&a&X-Amz-Signature=0a+%3D"
    host = f"API.test:{either_api.port}"
    url = either_api.url(target).replace(either_api.authority, host)

    assert sidecar.request("GET", url).status == 200

    [sent] = either_api.requests
    assert (sent.target, sent.headers["host"]) == (target, host)

"""Promise 1: nothing goes upstream until it is cleared, and the decision is on disk."""

import contextlib

import pytest

from harness import eventually, new_id, policy

pytestmark = pytest.mark.usefixtures("each_store")

TWO_GUARDRAILS = """
    - name: writes
      match: { host: 127.0.0.1, method: POST }
      action: hold
      require: [input]
      timeout: 120s
    - name: payments
      match: { host: 127.0.0.1, path: /payments }
      action: hold
      require: [fraud]
      timeout: 120s
"""


def give_the_request_every_chance(sidecar):
    """Has the sidecar answer other callers for a while, unless the origin has killed it."""
    with contextlib.suppress(EOFError, OSError):
        for _ in range(25):
            sidecar.call("GET", "/healthz")


def test_a_held_request_is_not_even_dialled_until_it_is_cleared(sidecar, origin, guardrail, run):
    held = sidecar.hold("POST", origin.url("/send"), {"to": "everyone"}, run=run)
    assert origin.connections == 0
    assert held.is_silent()

    sidecar.clear(guardrail.allow(run))

    assert held.response().result == (200, "released")
    assert [request.json() for request in origin.requests] == [{"to": "everyone"}]


def test_an_allow_for_another_run_releases_nothing(sidecar, origin, guardrail, run):
    other = new_id()
    sidecar.hold("POST", origin.url("/uncleared"), run=run)
    cleared = sidecar.hold("POST", origin.url("/cleared"), run=other)

    sidecar.clear(guardrail.allow(other))

    assert cleared.response().result == (200, "released")
    assert [record["run"] for record in sidecar.records("release")] == [other]
    assert origin.paths == ["/cleared"]


@pytest.mark.parametrize("order", [("input", "fraud"), ("fraud", "input")], ids="-".join)
def test_every_required_guardrail_must_allow(start_sidecar, make_guardrail, origin, run, order):
    first, last = map(make_guardrail, order)
    sidecar = start_sidecar(policy(TWO_GUARDRAILS, guardrails=order))
    held = sidecar.hold("POST", origin.url("/payments"), run=run)

    # Two allows from one guardrail are not one from each.
    sidecar.clear(first.allow(run))
    sidecar.clear(first.allow(run))
    assert sidecar.records("release") == []
    assert origin.connections == 0

    sidecar.clear(last.allow(run))
    assert held.response().result == (200, "released")
    release = sidecar.wait_for_record("release")
    signers = {record["id"]: record["guardrail"] for record in sidecar.records("clearance")}
    assert sorted(release["required"]) == ["fraud", "input"]
    assert sorted(signers[used] for used in release["clearances"]) == ["fraud", "input"]


@pytest.mark.parametrize("arrival", ["after", "before", "header"])
def test_the_release_survives_a_kill_as_the_origin_hears_it(
    sidecar, origin, guardrail, run, arrival
):
    origin.on_head = lambda _: sidecar.kill()
    token = guardrail.allow(run)
    if arrival == "after":
        sidecar.hold("POST", origin.url("/send"), run=run)
    elif arrival == "before":
        sidecar.clear(token)

    # A slow disk leaves ample time for a request that does not wait for it to get ahead.
    with sidecar.stalled_disk():
        if arrival == "after":
            sidecar.send_control("POST", "/v1/clearances", token)
        else:
            in_hand = {"Holdshort-Clearance": token} if arrival == "header" else None
            sidecar.send("POST", origin.url("/send"), run=run, headers=in_hand)
        give_the_request_every_chance(sidecar)
    origin.wait_for_request()

    [clearance] = sidecar.records("clearance")
    [release] = sidecar.records("release", run=run, path="/send")
    assert clearance["token"] == token
    assert release["clearances"] == [clearance["id"]]
    assert clearance["seq"] < release["seq"]
    sidecar.start().verify()


def test_an_allow_record_survives_a_kill_as_the_origin_hears_it(sidecar, origin):
    origin.on_head = lambda _: sidecar.kill()
    with sidecar.stalled_disk():
        sidecar.send("GET", origin.url("/read"))
        give_the_request_every_chance(sidecar)
    origin.wait_for_request()

    assert len(sidecar.records("allow", path="/read")) == 1


def test_a_kill_under_load_leaves_a_release_for_all_that_the_origin_heard(
    sidecar, origin, guardrail, run
):
    origin.on_head = lambda _: sidecar.kill()
    for number in range(100):
        sidecar.send("POST", origin.url(f"/send/{number}"), run=run)
    sidecar.wait_for_holds(100)

    with sidecar.stalled_disk():
        sidecar.send_control("POST", "/v1/clearances", guardrail.allow(run))
        give_the_request_every_chance(sidecar)
    origin.wait_for_request()

    assert set(origin.paths) <= {record["path"] for record in sidecar.records("release")}
    sidecar.verify()


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_nothing_is_sent_while_its_record_cannot_be_committed(
    sidecar, origin, guardrail, run, method
):
    sidecar.clear(guardrail.allow(run))
    with sidecar.stalled_disk():
        response = sidecar.request(method, origin.url("/unrecorded"), run=run)
        assert response.result == (503, "ledger_unavailable")
        assert origin.connections == 0

    eventually(sidecar.is_ready)
    assert sidecar.request(method, origin.url("/recorded"), run=run).status == 200
    assert origin.paths == ["/recorded"]


def test_a_drop_is_on_disk_before_the_caller_hears_of_it(sidecar):
    with sidecar.stalled_disk():
        caller = sidecar.send("GET", "http://unlisted.test/")
        give_the_request_every_chance(sidecar)
        assert caller.is_silent()
    response = caller.response()
    sidecar.kill()

    assert response.result == (403, "policy_denied")
    assert len(sidecar.records("drop", receipt=response.receipt, code="policy_denied")) == 1


def test_a_client_that_expects_100_gets_it_from_the_sidecar(sidecar, origin, guardrail, run):
    headers = {"Expect": "100-continue", "Content-Length": 5}
    client = sidecar.send("POST", origin.url(), run=run, headers=headers)
    assert client.head().status == 100
    client.send("hello")
    sidecar.wait_for_record("hold")
    assert origin.connections == 0

    sidecar.clear(guardrail.allow(run))
    assert client.response().result == (200, "released")
    assert origin.requests[0].body == b"hello"

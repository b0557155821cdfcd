"""Promise 2: a deny stops all that it covers, whatever came before or comes later."""

import time

import pytest

from harness import eventually, new_id, policy

pytestmark = pytest.mark.usefixtures("each_store")

DENIED = (403, "guardrail_denied")


def assert_only_other_runs_pass(sidecar, origin, guardrail, run):
    """The denied run gets nowhere even with a new allow, where another run does."""
    other = new_id()
    for name in (run, other):
        sidecar.clear(guardrail.allow(name))
    assert sidecar.request("POST", origin.url("/denied"), run=run).result == DENIED
    assert sidecar.request("POST", origin.url("/other"), run=other).result == (200, "released")
    assert origin.paths == ["/other"]


def test_a_deny_drops_every_hold_of_its_run_and_gives_the_reason(sidecar, origin, guardrail, run):
    holds = [sidecar.hold("POST", origin.url(), run=run) for _ in range(3)]

    deny = sidecar.clear(guardrail.deny(run, reason="The input asks for a mass mailing."))

    for response in (held.response() for held in holds):
        assert response.result == DENIED
        assert "The input asks for a mass mailing." in response.detail
    assert [drop["clearance"] for drop in sidecar.records("drop", run=run)] == [deny["id"]] * 3
    assert_only_other_runs_pass(sidecar, origin, guardrail, run)


def test_a_deny_beats_an_allow_that_came_before(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    sidecar.clear(guardrail.deny(run))

    assert_only_other_runs_pass(sidecar, origin, guardrail, run)


@pytest.mark.parametrize("deny_first", [True, False])
def test_a_deny_beats_an_allow_in_the_same_request(sidecar, origin, guardrail, run, deny_first):
    tokens = [guardrail.deny(run), guardrail.allow(run)][:: 1 if deny_first else -1]
    in_hand = [("Holdshort-Clearance", token) for token in tokens]

    assert sidecar.request("POST", origin.url(), run=run, headers=in_hand).result == DENIED
    assert_only_other_runs_pass(sidecar, origin, guardrail, run)


def test_a_deny_stops_what_the_rules_allow(sidecar, origin, guardrail, run):
    assert sidecar.request("GET", origin.url("/before"), run=run).result == (200, "allowed")

    sidecar.clear(guardrail.deny(run))

    assert sidecar.request("GET", origin.url("/after"), run=run).result == DENIED
    assert origin.paths == ["/before"]


def test_a_guardrail_that_no_rule_requires_can_deny(
    start_sidecar, make_guardrail, origin, guardrail, run
):
    monitor = make_guardrail("monitor")
    sidecar = start_sidecar(policy(guardrails=["input", "monitor"]))

    sidecar.clear(monitor.deny(run))

    assert_only_other_runs_pass(sidecar, origin, guardrail, run)


def test_a_deny_for_a_key_stops_that_key_alone(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    sidecar.clear(guardrail.deny(key="refund-1"))

    assert sidecar.request("POST", origin.url("/1"), run=run, key="refund-1").result == DENIED
    assert sidecar.request("POST", origin.url("/2"), run=run, key="refund-2").status == 200
    assert origin.paths == ["/2"]


def test_a_deny_for_a_digest_stops_that_request_alone(sidecar, origin, guardrail, run):
    large = sidecar.hold("POST", origin.url(), {"amount": 9000}, run=run)
    small = sidecar.hold("POST", origin.url(), {"amount": 9}, run=run)

    sidecar.clear(guardrail.deny(request=large.record["request"]))
    sidecar.clear(guardrail.allow(run))

    assert large.response().result == DENIED
    assert small.response().result == (200, "released")
    sidecar.restart(crash=True)
    assert sidecar.request("POST", origin.url(), {"amount": 9000}, run=run).result == DENIED
    assert [request.json() for request in origin.requests] == [{"amount": 9}]


def test_a_deny_cuts_its_runs_open_stream_and_no_other(sidecar, origin, guardrail, run):
    origin.handler = lambda exchange: (exchange.start_stream(), exchange.chunk("first"))
    denied = sidecar.send("GET", origin.url("/denied"), run=run)
    other = sidecar.send("GET", origin.url("/other"), run=new_id())
    for stream in (denied, other):
        assert (stream.head().status, stream.read_chunk()) == (200, b"first")

    sidecar.clear(guardrail.deny(run))

    origin.wait_for_request("/denied").wait_for_close()
    with pytest.raises(EOFError):
        denied.read_chunk()
    assert sidecar.wait_for_record("outcome", run=run)["outcome"] == "cut"
    origin.wait_for_request("/other").chunk("second")
    assert other.read_chunk() == b"second"


def test_a_deny_cuts_a_stream_whose_reader_has_stalled(sidecar, origin, guardrail, run):
    size = 200 << 20
    origin.handler = None
    sidecar.send("GET", origin.url(), run=run)
    exchange = origin.wait_for_request()
    exchange.respond(200, None, {"Content-Length": size})
    assert exchange.wire.flood(size) < size

    sidecar.clear(guardrail.deny(run))

    exchange.wait_for_close()
    assert sidecar.wait_for_record("outcome")["outcome"] == "cut"


def test_a_deny_that_comes_while_the_release_is_being_committed_stops_it(
    sidecar, origin, guardrail, run
):
    held = sidecar.hold("POST", origin.url("/denied"), run=run)
    origin.route("/stream", lambda exchange: exchange.start_stream())
    stream = sidecar.send("GET", origin.url("/stream"), run=run)
    stream.head()

    with sidecar.stalled_disk():
        sidecar.send_control("POST", "/v1/clearances", guardrail.allow(run))
        sidecar.wait_for_holds(0)
        sidecar.send_control("POST", "/v1/clearances", guardrail.deny(run))
        # The stream's end shows that the deny has acted.
        stream.read_to_end()

    assert held.response().decision == "dropped"
    assert (origin.paths, origin.connections) == (["/stream"], 1)


def test_a_deny_stops_an_upload_that_is_under_way(sidecar, origin, guardrail, run):
    heard = []
    origin.on_head = heard.append
    upload = sidecar.send("GET", origin.url(), run=run, headers={"Content-Length": 200_000})
    upload.send(b"x" * 100_000)
    eventually(lambda: heard)

    sidecar.clear(guardrail.deny(run))

    heard[0].wait_for_close()
    assert origin.requests == []


def test_a_deny_stops_the_wait_for_an_answer_and_says_that_the_request_was_sent(
    sidecar, origin, guardrail, run
):
    origin.handler = None
    sidecar.clear(guardrail.allow(run))
    waiting = sidecar.send("POST", origin.url(), run=run)
    exchange = origin.wait_for_request()

    sidecar.clear(guardrail.deny(run))

    response = waiting.response()
    assert response.result == DENIED
    assert response.json()["sent"] is True
    exchange.wait_for_close()


def test_a_deny_ignores_its_own_expiry(sidecar, origin, guardrail, run):
    yesterday = int(time.time()) - 86_400
    sidecar.clear(guardrail.deny(run, iat=yesterday, exp=yesterday + 1))
    sidecar.restart()

    assert_only_other_runs_pass(sidecar, origin, guardrail, run)


def test_a_deny_counts_even_with_claims_that_are_not_known(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.deny(run, confidence=0.93))

    assert_only_other_runs_pass(sidecar, origin, guardrail, run)


@pytest.mark.parametrize("crash", [False, True], ids=["stop", "kill"])
def test_a_deny_outlives_a_restart(sidecar, origin, guardrail, run, crash):
    sidecar.clear(guardrail.allow(run))
    sidecar.clear(guardrail.deny(run))

    sidecar.restart(crash)

    assert_only_other_runs_pass(sidecar, origin, guardrail, run)


def test_a_deny_outlives_the_key_that_signed_it(sidecar, make_guardrail, origin, guardrail, run):
    sidecar.clear(guardrail.deny(run))
    successor = make_guardrail("input", stem="successor")
    sidecar.stop()
    sidecar.write_policy(policy(guardrails={"input": ["successor"]}))

    assert_only_other_runs_pass(sidecar.start(), origin, successor, run)


def test_a_deny_acts_at_once_on_a_full_disk_and_is_acknowledged_only_when_durable(
    sidecar, origin, guardrail, run
):
    origin.route("/stream", lambda exchange: exchange.start_stream())
    stream = sidecar.send("GET", origin.url("/stream"), run=run)
    assert stream.head().status == 200
    held = sidecar.hold("POST", origin.url(), run=run)
    deny = guardrail.deny(run)
    sidecar.fill_disk()

    assert sidecar.post_clearance(deny).result == (503, "ledger_unavailable")
    assert held.response().decision == "dropped"
    origin.wait_for_request("/stream").wait_for_close()
    # Having seen it before is no reason to acknowledge it.
    assert sidecar.post_clearance(deny).result == (503, "ledger_unavailable")

    sidecar.free_disk()
    eventually(lambda: sidecar.post_clearance(deny).status == 200)
    origin.requests.clear()
    assert_only_other_runs_pass(sidecar.restart(crash=True), origin, guardrail, run)


def test_a_deny_that_met_a_full_disk_is_kept_without_being_sent_again(
    sidecar, origin, guardrail, run
):
    sidecar.clear(guardrail.allow(run))
    sidecar.fill_disk()
    assert sidecar.post_clearance(guardrail.deny(run)).status == 503

    sidecar.free_disk()

    sidecar.wait_for_record("clearance", verdict="deny")
    assert_only_other_runs_pass(sidecar.restart(crash=True), origin, guardrail, run)

"""Many retries of one key at once, crashes among them, and a real payments client."""

import threading
from collections import Counter
from urllib.parse import parse_qs

import pytest
import stripe

from harness import TIMEOUT, Journal, background

KEY = "order-1"
RETRIES = 100
UNKNOWN = {(409, "outcome_unknown"): RETRIES}
ONE_SENT = {(201, "released"): 1, (201, "replayed"): RETRIES - 1}
REPLAYED = {(201, "replayed"): RETRIES}


class Storm:
    """Retries of one charge, and the stages that it passes through, in order."""

    def __init__(self, sidecar, origin, tls, guardrail, run):
        self.sidecar, self.origin, self.run = sidecar, origin, run
        self.token = guardrail.allow(run)
        self.callers = []
        self.greeted, self.may_shake_hands = threading.Event(), threading.Event()
        tls.sni_callback = self._stall_handshake
        origin.handler = None

    def _stall_handshake(self, *_):
        self.greeted.set()
        self.may_shake_hands.wait(TIMEOUT)

    def send(self):
        url, body = self.origin.url("/charges"), {"amount": 500}
        self.callers = [
            self.sidecar.send("POST", url, body, run=self.run, key=KEY) for _ in range(RETRIES)
        ]

    def results(self):
        return Counter(caller.response().result for caller in self.callers)

    def held(self):
        self.send()
        self.sidecar.wait_for_holds(RETRIES)

    def cleared(self):
        self.sidecar.clear(self.token)

    def dialled(self):
        assert self.greeted.wait(TIMEOUT)

    def heard(self):
        self.may_shake_hands.set()
        self.exchange = self.origin.wait_for_request()

    def half_answered(self):
        self.exchange.respond(201, "ch_", {"Content-Length": 4})

    def answered(self):
        self.exchange.wire.send("1")

    def delivered(self):
        assert self.results() == ONE_SENT


# The stage at which the sidecar is killed, how often the origin may then hear the charge in all,
# and what the retries after the restart may get. Two stages race with a commit.
STAGES = {
    "held": [(1, ONE_SENT)],
    "cleared": [(1, ONE_SENT), (0, UNKNOWN)],
    "dialled": [(0, UNKNOWN)],
    "heard": [(1, UNKNOWN)],
    "half_answered": [(1, UNKNOWN)],
    "answered": [(1, UNKNOWN), (1, REPLAYED)],
    "delivered": [(1, REPLAYED)],
}


@pytest.fixture
def storm(sidecar, make_origin, authority, guardrail, run):
    tls = authority.server_context("api.test")
    return Storm(sidecar, make_origin(tls, name="api.test"), tls, guardrail, run)


@pytest.mark.parametrize("last", STAGES)
def test_100_retries_and_a_kill_reach_the_origin_at_most_once(storm, sidecar, last):
    for stage in list(STAGES)[: list(STAGES).index(last) + 1]:
        getattr(storm, stage)()

    sidecar.restart(crash=True)
    storm.may_shake_hands.set()
    storm.origin.handler = lambda exchange: exchange.respond(201, "ch_1")
    storm.send()
    storm.cleared()

    results = storm.results()
    assert (len(storm.origin.requests), results) in STAGES[last]
    sidecar.verify()


def test_retries_that_wait_on_a_request_share_its_unknown_outcome(storm):
    for stage in (storm.held, storm.cleared, storm.heard):
        stage()

    storm.exchange.hang_up()

    assert storm.results() == {(502, "upstream_failed"): 1, (409, "outcome_unknown"): RETRIES - 1}
    assert len(storm.origin.requests) == 1


def test_after_a_429_the_waiting_retries_still_commit_once(storm):
    for stage in (storm.held, storm.cleared, storm.heard):
        stage()
    storm.origin.handler = lambda exchange: exchange.respond(201, "ch_1")

    storm.exchange.respond(429)

    results = storm.results()
    assert {status for status, _ in results} <= {201, 429}
    assert len(storm.origin.requests) == 1 + results[201, "released"] <= 2


def test_a_deny_refuses_the_retries_that_wait_and_says_that_one_was_sent(storm, guardrail, run):
    for stage in (storm.held, storm.cleared, storm.heard):
        stage()

    storm.sidecar.clear(guardrail.deny(run))

    refusals = [caller.response().json() for caller in storm.callers]
    assert {refusal["code"] for refusal in refusals} == {"guardrail_denied"}
    assert all(refusal.get("sent") or refusal.get("original_sent") for refusal in refusals)
    assert len(storm.origin.requests) == 1


class ImpatientClient(stripe.RequestsClient):
    """Stripe's own HTTP client, giving each try one second. `tries` has each one's key."""

    def __init__(self, proxy):
        super().__init__(timeout=1, proxy=proxy)
        self.tries = Journal()

    def request(self, method, url, headers, post_data=None):
        self.tries.append(headers["Idempotency-Key"])
        return super().request(method, url, headers, post_data)


@pytest.fixture
def charge(sidecar, api, run, monkeypatch):
    """A charge that the real client has begun, as a future with the client's `tries`."""
    monkeypatch.setattr(stripe, "ca_bundle_path", str(sidecar.ca_file))
    monkeypatch.setattr(stripe, "enable_telemetry", False)
    api.handler = None
    http = ImpatientClient(sidecar.proxy_url.replace("//", f"//{run}:{run}@"))
    client = stripe.StripeClient(
        "sk_test_not_a_key",
        base_addresses={"api": api.url("")},
        http_client=http,
        max_network_retries=10,
    )
    call = background(client.v1.charges.create, {"amount": 500, "currency": "usd"})
    call.tries = http.tries
    return call


def test_stripe_timing_out_during_a_hold_makes_one_charge(charge, sidecar, api, guardrail, run):
    sidecar.wait_for_record("drop", code="abandoned")
    sidecar.wait_for_record("hold", count=2)
    assert api.connections == 0

    sidecar.clear(guardrail.allow(run))
    api.wait_for_request().respond(200, {"id": "ch_1", "object": "charge"})

    assert charge.result(TIMEOUT).id == "ch_1"
    [sent] = api.requests
    assert parse_qs(sent.body.decode()) == {"amount": ["500"], "currency": ["usd"]}
    assert set(charge.tries) == {sent.headers["idempotency-key"]}


def test_stripe_timing_out_on_a_slow_origin_makes_one_charge(charge, sidecar, api, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    exchange = api.wait_for_request()

    charge.tries.wait(count=len(charge.tries) + 1)
    exchange.respond(200, {"id": "ch_1", "object": "charge"})

    assert charge.result(TIMEOUT).id == "ch_1"
    assert charge.result().last_response.headers["Holdshort-Decision"] == "replayed"
    assert len(api.requests) == 1

"""What one replica is told, or spends, binds the others. No test here gets a notification."""

from collections import Counter

import pytest

from harness import eventually, new_id, policy
from replicas.helpers import DENIED, RELEASED, lose_notifications, order

REFUNDS = {"name": "refunds", "match": {"host": "127.0.0.1", "method": "POST"}, "per": "run"}
BUDGET = policy(budgets=[REFUNDS | {"sum": "body.amount", "limit": 100}])
ONLY_BILLING = """
    - name: billing
      match: { host: 127.0.0.1, agent: billing }
      action: allow
"""


@pytest.fixture(autouse=True)
def _no_notifications(database):
    lose_notifications(database)


def results(connections):
    return Counter(connection.response().result for connection in connections)


def test_an_allow_releases_a_hold_on_another_replica(one, other, origin, guardrail, run):
    held = other.hold("POST", origin.url(), run=run)
    assert origin.connections == 0

    allow = one.clear(guardrail.allow(run))

    assert held.response().result == RELEASED
    [learned], [release] = other.records("clearance"), other.records("release")
    assert (learned["id"], learned["learned"]) == (allow["id"], True)
    assert release["clearances"] == [allow["id"]]
    one.verify()


def test_an_acknowledged_allow_counts_at_once_everywhere(one, other, origin, guardrail, run):
    impatient = {"run": run, "headers": {"Holdshort-Timeout": 0}}
    assert other.request("POST", origin.url(), **impatient).result == (403, "clearance_timeout")

    one.clear(guardrail.allow(run))

    assert other.request("POST", origin.url(), **impatient).result == RELEASED


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_an_acknowledged_deny_counts_at_once_everywhere(one, other, origin, guardrail, run, method):
    other.clear(guardrail.allow(run))
    assert other.request(method, origin.url("/before"), run=run).status == 200

    one.clear(guardrail.deny(run))

    assert other.request(method, origin.url("/after"), run=run).result == DENIED
    assert origin.paths == ["/before"]
    one.verify()


def test_a_deny_drops_holds_and_cuts_streams_everywhere(one, other, origin, guardrail, run):
    origin.handler = lambda exchange: exchange.start_stream()
    assert other.send("GET", origin.url("/stream"), run=run).head().status == 200
    held = other.hold("POST", origin.url(), run=run)

    one.clear(guardrail.deny(run))

    assert held.response().result == DENIED
    origin.wait_for_request("/stream").wait_for_close()


@pytest.mark.parametrize(("verdict", "code"), [("deny", "guardrail_denied"), ("end", "run_ended")])
def test_a_parents_verdict_reaches_its_sub_run(one, other, origin, guardrail, run, verdict, code):
    child = new_id()
    for token in guardrail.allow(run), guardrail.start(child, parent=run), guardrail.allow(child):
        one.clear(token)
    assert other.request("POST", origin.url(), run=child).result == RELEASED

    one.clear(guardrail.sign(verdict, run))

    assert other.request("POST", origin.url(), run=child).result == (403, code)
    one.verify()


def test_a_start_counts_where_the_run_was_seen_without_one(start_replica, origin, guardrail, run):
    one, other = (start_replica(policy(ONLY_BILLING)) for _ in range(2))
    assert other.request("GET", origin.url(), run=run).result == (403, "policy_denied")

    one.clear(guardrail.start(run, agent="billing"))

    assert other.request("GET", origin.url(), run=run).result == (200, "allowed")


def test_a_start_cannot_be_changed_through_another_replica(one, other, origin, guardrail, run):
    assert other.request("GET", origin.url(), run=run).status == 200
    one.clear(guardrail.start(run, agent="triage"))

    changed = other.post_clearance(guardrail.start(run, agent="billing"))

    assert changed.result == (409, "start_conflict")
    assert other.request("GET", origin.url(), run=run).status == 200


def test_an_upload_streams_once_another_replica_has_cleared_it(one, other, origin, guardrail, run):
    assert other.request("GET", origin.url(), run=run).status == 200
    heard = []
    origin.on_head = heard.append
    one.clear(guardrail.allow(run))

    upload = other.send("POST", origin.url(), run=run, headers={"Transfer-Encoding": "chunked"})
    upload.send_chunk("unfinished")

    assert eventually(lambda: heard)[0].method == "POST"


def test_a_deny_of_one_large_request_counts_on_another_replica(one, other, origin, guardrail, run):
    body = b"x" * 200_000
    digest = one.hold("POST", origin.url(), body, run=run).record["request"]
    one.clear(guardrail.deny(request=digest))
    one.clear(guardrail.allow(run))

    assert other.request("POST", origin.url(), body, run=run).result == DENIED
    assert other.request("POST", origin.url(), body + b"y", run=run).result == RELEASED


def test_a_single_use_allow_is_spent_once(one, other, origin, guardrail, run):
    held = other.hold("POST", origin.url(), run=run)
    held.close()
    token = guardrail.allow(request=held.record["request"])
    other.wait_for_holds(0)
    headers = {"Holdshort-Clearance": token, "Holdshort-Timeout": 0}

    callers = [it.send("POST", origin.url(), run=run, headers=headers) for it in [one, other] * 5]

    assert results(callers) == {RELEASED: 1, (403, "clearance_timeout"): 9}
    assert len(origin.requests) == 1
    one.verify()


def test_each_key_is_sent_once_and_its_answer_replayed(one, other, origin, guardrail, run):
    origin.handler = lambda exchange: exchange.respond(200, new_id())
    keys = [new_id() for _ in range(10)]
    callers = {
        key: [it.send("POST", origin.url(f"/{key}"), run=run, key=key) for it in [one, other] * 2]
        for key in keys
    }
    one.wait_for_holds(20)
    other.wait_for_holds(20)

    one.clear(guardrail.allow(run))

    for key in keys:
        answers = [caller.response() for caller in callers[key]]
        assert sorted(it.decision for it in answers) == ["released", *["replayed"] * 3]
        assert len({it.body for it in answers}) == 1
    assert sorted(origin.paths) == sorted(f"/{key}" for key in keys)
    one.verify()


def test_a_retry_waits_for_the_original_on_another_replica(one, other, origin, guardrail, run):
    origin.handler = None
    one.clear(guardrail.allow(run))
    one.send("POST", origin.url(), "pay", run=run, key="order-1")
    exchange = origin.wait_for_request()

    retry = other.send("POST", origin.url(), "pay", run=run, key="order-1")
    other.wait_for_holds(1)
    changed = other.request("POST", origin.url(), "pay more", run=run, key="order-1")
    exchange.respond(201, "paid")

    assert changed.result == (422, "idempotency_mismatch")
    answer = retry.response()
    assert (answer.result, answer.body) == ((201, "replayed"), b"paid")
    assert len(origin.requests) == 1


def test_a_budget_is_exact_across_replicas(start_replica, origin, guardrail, run):
    one, other = (start_replica(BUDGET) for _ in range(2))
    one.clear(guardrail.allow(run))

    callers = [it.send("POST", origin.url(), {"amount": 7}, run=run) for it in [one, other] * 15]

    assert results(callers) == {RELEASED: 14, (403, "budget_exceeded"): 16}
    assert other.request("POST", origin.url(), {"amount": 2}, run=run).result == RELEASED
    assert one.request("POST", origin.url(), {"amount": 1}, run=run).code == "budget_exceeded"


def test_refunds_and_charges_from_two_replicas_do_not_deadlock(
    start_replica, make_origin, origin, guardrail, run
):
    one, other = (start_replica(BUDGET) for _ in range(2))
    one.clear(guardrail.allow(run))
    gone = make_origin()
    gone.close()

    callers = [it.send("POST", gone.url(), {"amount": 1}, run=run) for it in [one, other] * 40]

    assert results(callers) == {(502, "upstream_unreachable"): 80}
    eventually(lambda: other.request("POST", origin.url(), {"amount": 100}, run=run).status == 200)


def test_a_halt_and_its_end_reach_every_replica(start_replica, one, other, origin, run):
    held = other.hold("POST", origin.url(), run=run)

    order(one, "/v1/halt")

    for replica in other, start_replica():
        assert replica.request("GET", origin.url()).result == (403, "halted")
    assert held.response().result == (403, "halted")
    assert origin.connections == 0

    order(other, "/v1/resume")
    eventually(lambda: one.request("GET", origin.url()).status == 200)


def test_an_allow_counts_once_the_replica_that_learned_it_has_its_key(
    start_replica, origin, make_guardrail, run
):
    second = make_guardrail("second")
    wider = policy(guardrails=("input", "second"))
    ahead, behind = start_replica(wider), start_replica()
    ahead.clear(second.allow(run))
    assert behind.request("GET", origin.url(), run=run).status == 200

    behind.reload(wider.replace("require: [input]", "require: [second]"))

    assert behind.request("POST", origin.url(), run=run).result == RELEASED
    behind.verify()

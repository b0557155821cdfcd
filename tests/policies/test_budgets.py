"""Budgets are exact, under concurrency, retries and crashes."""

from datetime import datetime

import pytest

from harness import eventually, new_id, policy
from policies.helpers import start

pytestmark = pytest.mark.usefixtures("each_store")

RULES = """
    - { name: open, match: { host: 127.0.0.1 }, action: allow }
    - name: held
      match: { host: 127.0.0.1, path: /held }
      action: hold
      require: [input]
      timeout: 120s
    - { name: tools, match: { tool: "*" }, action: allow }
"""
REFUNDS = {"name": "refunds", "match": {"method": "POST"}, "per": "run", "sum": "body.amount"}
EXCEEDED = (403, "budget_exceeded")


def budgeted(limit, **keys):
    budget = REFUNDS | {"limit": limit} | keys
    return policy(RULES, budgets=[{key: it for key, it in budget.items() if it is not None}])


def refund(sidecar, origin, amount, run, **options):
    return sidecar.request("POST", origin.url(), {"amount": amount}, run=run, **options)


def refunded(origin):
    return sum(request.json()["amount"] for request in origin.requests)


@pytest.mark.parametrize("path", ["/held", "/open"])
def test_a_hundred_concurrent_refunds_never_exceed_it(start_sidecar, origin, guardrail, run, path):
    sidecar = start_sidecar(budgeted(1000))
    calls = [sidecar.send("POST", origin.url(path), {"amount": 30}, run=run) for _ in range(100)]
    if path == "/held":
        sidecar.wait_for_holds(100)
        sidecar.clear(guardrail.allow(run))

    results = [call.response().result for call in calls]

    assert (results.count(EXCEEDED), refunded(origin)) == (67, 990)
    assert len(sidecar.records("drop", code="budget_exceeded", rule="refunds")) == 67
    assert [refund(sidecar, origin, amount, run).status for amount in (11, 10)] == [403, 200]
    sidecar.verify()


def test_crashes_in_mid_flight_never_let_it_be_exceeded(start_sidecar, origin, run):
    sidecar = start_sidecar(budgeted(500))
    for _ in range(3):
        heard = len(origin.requests)
        for _ in range(15):
            sidecar.send("POST", origin.url(), {"amount": 10}, run=run)
        origin.wait_for_request(count=heard + 1)
        sidecar.restart(crash=True)

    while refund(sidecar, origin, 10, run).status == 200:
        assert refunded(origin) <= 500

    assert sum(record["charges"]["refunds"] for record in sidecar.records("allow")) == 500
    assert refunded(origin) <= 500


@pytest.mark.parametrize("per", ["run", "session", "agent"])
def test_each_has_its_own_and_a_sub_run_gains_nothing(start_sidecar, origin, guardrail, per):
    sidecar = start_sidecar(budgeted(1, per=per, sum=None, reason="One is enough."))
    first = start(sidecar, guardrail, "a", session="s")
    assert refund(sidecar, origin, 5, first).status == 200
    sidecar.restart()

    others = {
        "sub-run": start(sidecar, guardrail, "b", session="t", parent=first),
        "session": start(sidecar, guardrail, "c", session="s"),
        "agent": start(sidecar, guardrail, "a", session="u"),
    }
    refused = {name for name, run in others.items() if refund(sidecar, origin, 5, run).code}

    assert refused == {"sub-run", per} - {"run"}
    assert "One is enough." in refund(sidecar, origin, 5, first).detail


def test_callers_with_no_name_share_one_allowance(start_sidecar, origin):
    sidecar = start_sidecar(budgeted(10, per="session"))
    statuses = [refund(sidecar, origin, 5, run).status for run in (new_id(), None, new_id())]
    assert statuses == [200, 200, 403]


def test_no_odd_amount_adds_to_it(start_sidecar, origin, run):
    sidecar = start_sidecar(budgeted(10))
    for amount in (-100, 0.5, "5", None, 2**63, 2**64 - 1, 1e30):
        assert refund(sidecar, origin, amount, run).status == 403, amount
    assert [refund(sidecar, origin, amount, run).status for amount in (10, 1)] == [200, 403]


def test_a_charge_comes_back_after_the_window(start_sidecar, origin, run):
    sidecar = start_sidecar(budgeted(10, window="1s"))
    refund(sidecar, origin, 10, run)

    eventually(lambda: refund(sidecar, origin, 10, run).status == 200, "the charge to come back")

    first, second = (datetime.fromisoformat(it["time"]) for it in sidecar.records("allow"))
    assert (second - first).total_seconds() > 0.5


def test_only_what_may_have_been_sent_is_charged(start_sidecar, make_origin, guardrail):
    sidecar = start_sidecar(budgeted(10, per="agent"))
    origin, gone, denied = make_origin(), make_origin(), new_id()
    gone.close()
    origin.handler = lambda exchange: exchange.hang_up()

    held = sidecar.hold("POST", origin.url("/held"), {"amount": 10}, run=denied)
    sidecar.clear(guardrail.deny(denied))
    assert held.response().code == "guardrail_denied"
    assert refund(sidecar, gone, 10, None).code == "upstream_unreachable"
    assert refund(sidecar, origin, 10, None).code == "upstream_failed"
    assert refund(sidecar, origin, 1, None).result == EXCEEDED


def test_a_commit_that_fails_charges_nothing(start_sidecar, origin, run):
    sidecar = start_sidecar(budgeted(10))
    sidecar.fill_disk()
    assert refund(sidecar, origin, 10, run).code == "ledger_unavailable"
    sidecar.free_disk()
    eventually(sidecar.is_ready)

    assert [refund(sidecar, origin, amount, run).status for amount in (10, 1)] == [200, 403]


def test_a_replay_is_free_even_when_nothing_is_left(start_sidecar, origin, run):
    sidecar = start_sidecar(budgeted(10))
    decisions = [refund(sidecar, origin, 10, run, key=key).decision for key in "aab"]
    assert (decisions, refunded(origin)) == (["allowed", "replayed", "dropped"], 10)


def test_what_one_budget_refuses_costs_no_other(start_sidecar, origin, run):
    calls = {"name": "calls", "match": {}, "per": "run", "limit": 2}
    sidecar = start_sidecar(policy(RULES, budgets=[REFUNDS | {"limit": 10}, calls]))

    answers = [refund(sidecar, origin, amount, run).json() for amount in (11, 11, 5, 4, 1)]

    assert [it.get("rule") for it in answers] == ["refunds", "refunds", None, None, "calls"]


def test_a_new_limit_keeps_what_was_spent(start_sidecar, origin, run):
    sidecar = start_sidecar(budgeted(10))
    refund(sidecar, origin, 10, run)
    sidecar.reload(budgeted(15))
    assert [refund(sidecar, origin, amount, run).status for amount in (6, 5)] == [403, 200]


def test_a_held_answer_is_charged_once(start_sidecar, origin, guardrail, run):
    rule = (
        "- { name: m, match: { host: 127.0.0.1 }, action: hold, stage: response, require: input }"
    )
    sidecar = start_sidecar(policy(rule, budgets=[REFUNDS | {"limit": 10}]))
    sidecar.clear(guardrail.allow(run))

    assert [refund(sidecar, origin, 5, run).status for _ in range(3)] == [200, 200, 403]
    assert refunded(origin) == 10


def test_function_tools_and_batched_mcp_calls_draw_on_one_budget(start_sidecar, origin, run):
    sidecar = start_sidecar(budgeted(10, match={"tool": "refund"}, sum="args.amount"))
    params = {"name": "refund", "arguments": {"amount": 3}}
    calls = [{"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": params} for n in (1, 2)]

    def authorize(amount):
        body = {"run": run, "tool": "refund", "args": {"amount": amount}}
        return sidecar.call("POST", "/v1/authorize", body).status

    assert sidecar.request("POST", origin.url("/mcp"), calls, run=run).decision == "allowed"
    assert [authorize(amount) for amount in (5, 4, 1)] == [403, 200, 403]

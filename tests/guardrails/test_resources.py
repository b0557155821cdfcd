"""What approvals and questions may cost the rest of the traffic, and what outlasts a request."""

import contextlib
import sqlite3

import pytest

from guardrails.helpers import PERSON, Operator, hold, policy
from harness import TIMEOUT, new_id

READS = "- { name: reads, match: { host: 127.0.0.1, method: GET }, action: allow }\n"


@pytest.mark.parametrize("restart", [False, True], ids=["at-once", "after-a-restart"])
def test_an_approval_makes_no_other_request_read_the_ledger(start_sidecar, origin, restart):
    sidecar = start_sidecar(policy(READS + hold("treasury"), treasury=PERSON))
    operator = Operator(sidecar)
    held = sidecar.hold("POST", origin.url("/pay"), {"amount": 40})
    operator.decide("approve", *operator.wait_for_holds())
    assert held.response().result == (200, "released")
    if restart:
        sidecar.restart()

    # From here on, a request that reads the stored clearances is refused.
    with contextlib.closing(sqlite3.connect(sidecar.state / "ledger.db", TIMEOUT)) as ledger:
        ledger.execute("DROP VIEW facts")

    results = [sidecar.request("GET", origin.url(f"/{number}")).result for number in range(5)]
    assert results == [(200, "allowed")] * 5
    assert sidecar.request("GET", origin.url(), run=new_id()).result == (503, "ledger_unavailable")


def test_one_run_cannot_crowd_out_another_runs_question(start_sidecar, origin):
    rules = policy(hold("treasury"), treasury=PERSON)
    sidecar = start_sidecar(rules, "--max-questions-per-run", "3")

    def pay(run, amount):
        headers = {"Holdshort-Timeout": 0.05}
        return sidecar.request("POST", origin.url(), {"amount": amount}, run=run, headers=headers)

    assert pay("quiet", 1).code == "approval_pending"
    answers = [pay("noisy", amount) for amount in (1, 2, 3, 4, 1)]

    pending = "approval_pending"
    assert [answer.code for answer in answers] == [pending] * 3 + ["overloaded", pending]
    assert "--max-questions-per-run" in answers[3].detail
    assert pay("quiet", 2).code == pending
    assert [held["run"] for held in Operator(sidecar).holds()].count("quiet") == 2


def test_a_services_deny_stands_though_its_request_has_ended(start_sidecar, origin, service, run):
    sidecar = start_sidecar(policy(READS + hold("content"), content=service.entry()))
    service.server.handler = None
    caller = sidecar.send("POST", origin.url(), run=run)
    question = service.asked()
    caller.close()
    sidecar.wait_for_record("drop", code="abandoned")
    assert sidecar.request("GET", origin.url(), run=run).status == 200

    question.respond(200, service.signer.deny(run))

    sidecar.wait_for_record("clearance", verdict="deny")
    assert sidecar.request("GET", origin.url(), run=run).result == (403, "guardrail_denied")

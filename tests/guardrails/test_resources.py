"""What approvals and screened answers may cost the rest of the traffic."""

import contextlib
import json
import sqlite3

import pytest

from guardrails.helpers import PERSON, Operator, hold, policy, screen
from harness import TIMEOUT, eventually, new_id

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
        ledger.execute("DROP TABLE clearances")

    results = [sidecar.request("GET", origin.url(f"/{number}")).result for number in range(5)]
    assert results == [(200, "allowed")] * 5
    assert sidecar.request("GET", origin.url(), run=new_id()).result == (503, "ledger_unavailable")


def test_screened_answers_count_against_the_byte_budget(start_sidecar, origin, service):
    budget, size = 4 << 20, 400_000
    limits = ["--max-held-bytes", budget, "--max-body", "512KiB"]
    sidecar = start_sidecar(policy(screen("content"), content=service.entry()), *limits)
    choice = {"index": 0, "message": {"role": "assistant", "content": "Hello."}}
    completion = {"object": "chat.completion", "choices": [choice | {"finish_reason": "stop"}]}
    # The answer is large and its text is short, so the questions about it take next to nothing.
    answer = json.dumps(completion).ljust(size)
    origin.handler = lambda it: it.respond(200, answer, {"Content-Type": "application/json"})
    service.server.handler = None
    questions = service.server.requests

    def call():
        """Returns once its answer waits for the service, or has been refused."""
        asked = len(questions)
        caller = sidecar.send("POST", origin.url("/v1/chat/completions"), {})
        eventually(lambda: len(questions) > asked or not caller.is_silent(), "a question")
        return caller

    callers = [call() for _ in range(16)]

    waiting = len(questions)
    assert 0 < waiting <= budget // size
    assert {caller.response().result for caller in callers[waiting:]} == {(503, "overloaded")}
    service.server.handler = service.answer
    for question in list(questions):
        service.answer(question)
    assert {caller.response().body.decode() for caller in callers[:waiting]} == {answer}
    assert call().response().status == 200

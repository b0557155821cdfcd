"""What an approval may cost the rest of the traffic."""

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

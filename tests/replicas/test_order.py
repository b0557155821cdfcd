"""Races between replicas, each stopped at the statement that matters."""

import pytest

from harness import eventually, new_id
from harness.postgres import sql
from replicas.helpers import (
    DENIED,
    RELEASED,
    UNAVAILABLE,
    WRITES_A_RELEASE,
    pausing,
    refuse,
    send_order,
    waiting_for_locks,
)


def test_a_notification_tells_what_no_poll_would_ask_for(one, other, origin, guardrail):
    def is_told():
        # Nothing waits on this run, so it is not polled; and it stays in memory for only a while.
        run = new_id()
        other.request("GET", origin.url(), run=run)
        one.clear(guardrail.deny(run))
        return other.records("clearance", learned=True)

    assert eventually(is_told)[0]["verdict"] == "deny"


@pytest.mark.parametrize("stop", ["deny", "parent's deny", "end", "halt"])
def test_a_stop_is_not_acknowledged_while_a_release_that_missed_it_could_commit(
    one, other, database, origin, guardrail, run, stop
):
    parent = new_id()
    for token in guardrail.start(run, parent=parent), guardrail.allow(parent), guardrail.allow(run):
        other.clear(token)

    def send_stop():
        if stop == "halt":
            return send_order(one, "/v1/halt")
        token = guardrail.sign(stop.split()[-1], parent if "parent" in stop else run)
        return one.send_control("POST", "/v1/clearances", token)

    with pausing(database, *WRITES_A_RELEASE) as until_paused:
        racing = other.send("POST", origin.url("/racing"), run=run)
        until_paused()
        stopping = send_stop()
        eventually(lambda: waiting_for_locks(database) > 1 or not stopping.is_silent())
        assert stopping.is_silent() or stopping.response().result == UNAVAILABLE

    eventually(lambda: send_stop().response().status == 200)
    releases = other.records("release")
    # The stop may cut the answer's body.
    racing.head()
    assert other.request("POST", origin.url("/after"), run=run).status == 403
    assert other.records("release") == releases
    assert "/after" not in origin.paths
    one.verify()


def test_a_deny_does_not_wait_for_another_runs_release(
    one, other, database, origin, guardrail, run
):
    other.clear(guardrail.allow(run))
    denied = new_id()

    with pausing(database, *WRITES_A_RELEASE) as until_paused:
        other.send("POST", origin.url(), run=run)
        until_paused()
        one.clear(guardrail.deny(denied))
        assert waiting_for_locks(database) == 1

    assert one.request("GET", origin.url(), run=denied).result == DENIED


def test_a_claim_whose_commit_failed_does_not_displace_another_replicas(
    start_replica, database, origin, guardrail, run
):
    failing, sending = start_replica(), start_replica()
    sending.clear(guardrail.allow(run))
    pay = {"run": run, "key": "order-1"}
    let_it_write = refuse(database, "no_claims", "INSERT ON attempts", "NEW.in_flight = 1")
    let_it_give_up = refuse(database, "no_giving_up", "DELETE ON attempts", "true")
    assert failing.request("POST", origin.url(), **pay).result == UNAVAILABLE

    # One replica has found the key free. Before it takes it, the other's claim is written late.
    with pausing(database, "INSERT ON attempts", "NEW.in_flight = 2") as until_paused:
        first = sending.send("POST", origin.url(), **pay)
        until_paused()
        let_it_write()
        eventually(lambda: waiting_for_locks(database) > 1 or sql(database, "TABLE attempts"))
    assert first.response().result in (RELEASED, UNAVAILABLE)
    let_it_give_up()

    eventually(lambda: failing.request("POST", origin.url(), **pay).status == 200)
    assert len(origin.requests) == 1


def test_a_deny_in_an_archived_log_is_held_against_the_other_logs(
    one, other, database, origin, guardrail, run, tmp_path
):
    one.clear(guardrail.allow(run))
    mend = refuse(database, "denies", "INSERT ON clearances", "NEW.clearance LIKE '%deny%'")
    assert other.post_clearance(guardrail.deny(run)).result == UNAVAILABLE
    assert one.request("POST", origin.url(), run=run).result == RELEASED
    mend()
    eventually(other.is_ready)
    assert other.request("GET", origin.url(), run=run).result == DENIED
    strictly = ["verify", "--tolerance", "0s"]
    assert "after the deny" in one.ledger(*strictly, check=False).stderr

    assert "Moved" in other.ledger("archive", tmp_path / "archive", "--before", "0s").stdout

    assert "after the deny" in one.ledger(*strictly, check=False).stderr

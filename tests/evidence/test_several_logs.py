"""Replicas' logs, each of which stands alone, read and verified together."""

import pytest

from evidence.helpers import as_operator, json_lines, key_of, receipt_of, verified
from holdshort import receipts


@pytest.fixture
def together(save, complaint):
    def together(*ledgers, flags=()):
        keys = [f"--key={ledger.key_file}" for ledger in ledgers]
        return complaint(*(save(ledger.export()) for ledger in ledgers), *keys, *flags)

    return together


def test_an_allow_spent_on_two_replicas_shows_only_when_they_are_together(
    forge, guardrail, together
):
    first, second, token = forge(guardrail), forge(guardrail), guardrail.allow(request="1" * 64)
    first.release("run", first.clearance(guardrail, token))
    second.release("run", second.clearance(guardrail, token, learned=True))

    assert (together(first), together(second)) == (None, None)
    assert "spent in record 2 of another log" in together(first, second)


def test_a_release_long_after_another_replicas_deny_fails(forge, guardrail, together):
    first, second = forge(guardrail), forge(guardrail)
    first.says(guardrail, "deny", "run")
    allow = second.says(guardrail, "allow", "run")
    second.wait(5)
    second.release("run", allow)
    assert together(first, second) is None
    assert "after the deny" in together(first, second, flags=["--tolerance", "1s"])

    second.wait(60)
    second.release("run", allow)

    assert together(second) is None
    for order in ((first, second), (second, first)):
        assert "record 3 (release): by the replicas' clocks" in together(*order)


def test_a_log_cannot_lean_on_anothers_allow(forge, guardrail, together):
    first, second = forge(guardrail), forge(guardrail)
    second.wait(1)
    second.release("run", first.says(guardrail, "allow", "run"))

    assert "no earlier allow" in together(first, second)


def test_a_log_that_is_left_out_or_given_twice_is_noticed(forge, guardrail, together, save):
    first, second = forge(guardrail), forge(guardrail)
    known = ["--key", second.key_file, "--since", save(second.checkpoint())]

    assert together(first, second, flags=known[2:]) is None
    assert f"{second.name} has a checkpoint, and is missing" in together(first, flags=known)
    assert "given twice" in together(first, first)


def test_real_replicas_are_read_and_verified_together(
    start_sidecar, database, origin, guardrail, run, save
):
    first, second = (start_sidecar(None, "--database", database) for _ in range(2))
    held = second.hold("POST", origin.url(), run=run)
    first.clear(guardrail.allow(run))
    released = held.response()
    receipt_of(second, released)
    first.clear(guardrail.deny(run))
    dropped = second.request("POST", origin.url(), run=run)

    for answer in (released, dropped):
        found = receipts.verify(receipt_of(first, answer), key_of(second).read_text())
        assert found.decision == answer.decision
        assert [record["learned"] for record in found.records if "verdict" in record] == [True]

    exports = [save(sidecar.export()) for sidecar in (first, second)]
    pin = f"--guardrail=input={guardrail.public_file}"
    said = verified(*exports, "--key", key_of(first), "--key", key_of(second), pin)
    assert (said.count("Verified"), "Releases: 1," in said) == (2, True)
    assert sorted(verified("--database", database, pin).split("\n")) == sorted(said.split("\n"))

    shown = json_lines(first.ledger("show", run, "--json").stdout)
    story = ["hold", "allow", "release", "outcome", "deny", "drop"]
    assert [record.get("verdict", record["event"]) for record in shown] == story

    paged, query = [], "/v1/records?limit=3"
    while query:
        page = as_operator(first, "GET", query).json()
        paged += [(record["log"], record["seq"]) for record in page["records"]]
        query = page["next"] and f"/v1/records?limit=3&cursor={page['next']}"
    logs = as_operator(first, "GET", "/v1/ledger").json()["logs"]
    assert [log["own"] for log in logs] == [True, False]
    assert sorted(paged) == [(log["log"], seq) for log in logs for seq in range(log["size"])]

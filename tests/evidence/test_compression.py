"""SQLite stores a large commit's records compressed, and they are evidence as any others are."""

import sqlite3
from contextlib import closing

import pytest

from evidence.helpers import key_of, receipt_of, verified
from harness import holdshort
from holdshort import receipts

CALLERS = 24


def in_ledger(sidecar, statement, *values):
    with closing(sqlite3.connect(sidecar.state / "ledger.db")) as ledger, ledger:
        return ledger.execute(statement, values).fetchall()


@pytest.fixture
def answers(sidecar, origin, guardrail, run):
    """One allow releases all these requests, so one commit has all their releases."""
    callers = [sidecar.send("POST", origin.url(f"/send/{n}"), run=run) for n in range(CALLERS)]
    sidecar.wait_for_holds(CALLERS)
    sidecar.clear(guardrail.allow(run))
    answers = [caller.response() for caller in callers]
    assert {answer.result for answer in answers} == {(200, "released")}
    sidecar.wait_for_record("outcome", count=CALLERS)
    return answers


@pytest.fixture
def group(sidecar, answers):
    """The first record of the group that has the releases, which is stored compressed."""
    seq = sidecar.records("release")[0]["seq"]
    find = """SELECT first_seq, records, length(compressed) FROM record_groups
              WHERE first_seq <= ? ORDER BY first_seq DESC LIMIT 1"""
    [(first, text, length)] = in_ledger(sidecar, find, seq)
    assert text == "" and length
    return first


def test_compressed_records_are_read_and_proved_after_a_crash(sidecar, answers, group, run, save):
    before = sidecar.records()
    sidecar.restart(crash=True)

    assert sidecar.records()[: len(before)] == before
    releases = sidecar.records("release")
    assert {it["path"] for it in releases} == {f"/send/{n}" for n in range(CALLERS)}
    assert not sidecar.records("drop")
    assert "Verified" in sidecar.verify()
    assert "Verified" in verified(save(sidecar.export()), "--key", key_of(sidecar))
    assert sidecar.ledger("show", run).stdout.count(" released ") == CALLERS
    for answer in answers:
        receipt = receipts.verify(receipt_of(sidecar, answer), key_of(sidecar).read_bytes())
        assert receipt.decision == "released"


def test_compressed_records_are_backed_up_and_archived(sidecar, group, make_sidecar, tmp_path):
    releases, restored = sidecar.records("release"), make_sidecar()
    holdshort("backup", tmp_path / "backup.tar", "--state", sidecar.state)
    holdshort("restore", tmp_path / "backup.tar", "--state", restored.state)
    assert restored.start().records("release") == releases

    archive = tmp_path / "archive.jsonl"
    restored.ledger("archive", archive, "--before", "0s")

    assert not restored.records("release")
    assert archive.read_text().count('"event":"release"') == CALLERS
    assert "Verified" in verified(archive, "--key", key_of(sidecar))


def test_a_change_to_a_compressed_group_is_found(sidecar, group):
    sidecar.stop()
    read = "SELECT compressed FROM record_groups WHERE first_seq = ?"
    [(whole,)] = in_ledger(sidecar, read, group)
    damaged = f"the group that starts at record {group} is damaged"

    def verify(compressed, text=""):
        edit = "UPDATE record_groups SET compressed = ?, records = ? WHERE first_seq = ?"
        in_ledger(sidecar, edit, compressed, text, group)
        return sidecar.ledger("verify", check=False)

    for done, complaint in [
        # LZ4 keeps the first use of a word as it is, so this block still decompresses.
        (verify(whole.replace(b"POST", b"HEAD")), "record"),
        (verify(None), f"record {group}"),
        (verify(whole[: len(whole) // 2]), damaged),
        (verify(b"\xff\xff\xff\xff" + whole[4:]), damaged),
        (verify(whole, '{"event":"drop"}\n'), damaged),
    ]:
        assert done.returncode == 1 and complaint in done.stderr
    assert verify(whole).returncode == 0


def test_a_sidecar_does_not_start_on_a_last_group_that_cannot_be_read(sidecar, group):
    sidecar.stop()
    in_ledger(sidecar, "DELETE FROM record_groups WHERE first_seq > ?", group)
    cut = "UPDATE record_groups SET compressed = substr(compressed, 1, 100) WHERE first_seq = ?"
    in_ledger(sidecar, cut, group)

    complaint = sidecar.refuses_to_start()

    assert f"record {group} is damaged" in complaint and "Restore the ledger" in complaint

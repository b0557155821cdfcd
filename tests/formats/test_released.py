"""What each released version stored opens, whole, and still means what it meant."""

import shutil

from evidence.helpers import json_lines, key_of, verified
from holdshort import receipts
from policies.helpers import operate

from .stored import NO_WAIT, each_sample, pay

pytestmark = each_sample()


def test_its_evidence_verifies_offline(folder):
    key, files = folder / "state/ledger.pub", [folder / "archive.jsonl", folder / "export.jsonl"]
    count = sum("seq" in line for file in files for line in json_lines(file.read_text()))

    assert f"Verified {count} records" in verified(*files, "--key", key)
    assert "Verified" in verified(folder / "receipt.json", "--key", key)
    receipts.verify((folder / "receipt.json").read_text(), key.read_text())


def test_its_ledger_goes_on_where_it_stopped(sidecar, folder):
    before = [line for line in json_lines((folder / "export.jsonl").read_text()) if "seq" in line]
    sidecar.start()
    answer = pay(sidecar, "child")
    assert answer.result == (200, "released")
    sidecar.wait_for_record("outcome", receipt=answer.receipt)

    assert sidecar.records()[: len(before)] == before
    assert "refunds" in sidecar.ledger("show", "talk").stdout
    for receipt in (answer.receipt, sidecar.records("release")[0]["receipt"]):
        proof = sidecar.call("GET", f"/v1/receipts/{receipt}").body
        receipts.verify(proof, key_of(sidecar).read_text())
    (folder / "now.jsonl").write_text(sidecar.export())
    files = [folder / "archive.jsonl", folder / "now.jsonl"]
    assert "Verified" in verified(
        *files, "--key", key_of(sidecar), "--since", folder / "checkpoint"
    )


def test_its_verdicts_budgets_and_halts_hold(sidecar, origin):
    sidecar.start()

    assert pay(sidecar, "denied").result == (403, "guardrail_denied")
    assert pay(sidecar, "ended").result == (403, "run_ended")
    assert pay(sidecar, "halted").result == (403, "halted")
    assert pay(sidecar, "spender", 11).result == (403, "budget_exceeded")
    assert pay(sidecar, "spent", headers=NO_WAIT).result == (403, "clearance_timeout")
    assert not origin.requests

    assert pay(sidecar, "spender", 10).result == (200, "released")
    assert pay(sidecar, "unspent").result == (200, "released")
    operate(sidecar, "resume", "--agent", "faq")
    assert pay(sidecar, "halted").result == (200, "released")


def test_its_idempotency_keys_are_not_sent_again(sidecar, origin):
    sidecar.start()

    again = pay(sidecar, "keyed", key="answered")
    assert (again.result, again.json()) == ((200, "replayed"), {"ok": True})
    assert pay(sidecar, "keyed", 1, key="answered").result == (422, "idempotency_mismatch")
    assert pay(sidecar, "keyed", path="/lost", key="lost").result == (409, "outcome_unknown")
    assert not origin.requests

    assert pay(sidecar, "keyed", key="new").result == (200, "released")


def test_its_keys_are_kept_and_its_bundle_does_not_go_back(sidecar, folder):
    def keys():
        files = (path for path in sidecar.state.iterdir() if ".db" not in path.name)
        return {path.name: path.read_bytes() for path in files if path.name != "ledger.head"}

    before = keys()
    assert sidecar.start().stop() == 0
    assert keys().items() >= before.items()

    shutil.copy(folder / "older.bundle", sidecar.policy_file)
    assert "serial" in sidecar.refuses_to_start()

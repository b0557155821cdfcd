"""A release's backup restores, its restored store revokes, and its `ledger.head` notices a loss."""

import tarfile

from evidence.helpers import json_lines
from harness import holdshort
from policies.helpers import operate

from .stored import NO_WAIT, PENDING, RELEASED, each_sample, pay, shop


@each_sample("backup.tar")
def test_its_backup_restores(open_store, folder, back_then, origin):
    sidecar = open_store("unpacked", "database.sql")
    holdshort("restore", folder / "backup.tar", "--state", sidecar.state, env=back_then)
    sidecar.env = back_then
    sidecar.start()

    stored = [it for it in json_lines((folder / "export.jsonl").read_text()) if "seq" in it]
    backed_up = stored[: [it["event"] for it in stored].index("halt")]
    assert sidecar.records()[: len(backed_up)] == backed_up
    assert pay(sidecar, "cleared").result == (403, "halted")
    operate(sidecar, "resume")
    assert pay(sidecar, "denied").result == (403, "guardrail_denied")
    assert pay(sidecar, "cleared", headers=NO_WAIT).result == (403, "clearance_timeout")
    assert shop(sidecar, "later", "/refunds", amount=3).result == PENDING
    assert shop(sidecar, "writer", "/mail", to="eve@example.net").result == PENDING
    assert not origin.requests

    assert shop(sidecar, "writer", "/mail", to="bob@example.com").result == (200, "allowed")
    sidecar.verify()


@each_sample("earlier.jwt")
def test_its_restored_store_refuses_an_allow_from_before_the_restore(open_store, folder):
    sidecar = open_store("restored", "restored.sql").start()
    assert pay(sidecar, "earlier").result == (403, "halted")
    operate(sidecar, "resume")

    refusal = sidecar.post_clearance((folder / "earlier.jwt").read_text())
    assert refusal.code == "expired" and "restored" in refusal.detail
    assert pay(sidecar, "earlier", headers=NO_WAIT).result == (403, "clearance_timeout")

    sidecar.clear((folder / "later.jwt").read_text())
    assert pay(sidecar, "later").result == RELEASED


@each_sample("backup.tar")
def test_its_head_notices_an_older_ledger(sidecar, folder):
    with tarfile.open(folder / "backup.tar") as backup:
        (sidecar.state / "ledger.db").write_bytes(backup.extractfile("ledger.db").read())

    assert "ledger.head" in sidecar.refuses_to_start()

    (sidecar.state / "ledger.head").unlink()
    assert pay(sidecar.start(), "cleared").result == RELEASED

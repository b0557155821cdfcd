"""An auditor's commands read what each released version stored, before and after it is migrated."""

from evidence.helpers import json_lines, key_of
from evidence.refunds import rows
from harness import holdshort

from .stored import each_sample


@each_sample()
def test_its_requests_are_listed_and_reported(sidecar, folder, sample):
    archive, export = folder / "archive.jsonl", folder / "export.jsonl"
    records = [line for file in (archive, export) for line in json_lines(file.read_text())]
    kinds = ("allow", "release", "replay", "drop")
    decided = {record["receipt"] for record in records if record.get("event") in kinds}
    digest = next(record["policy"] for record in records if record.get("event") == "policy")

    found = rows(sidecar, "true", "--archive", archive)
    offline = holdshort("ledger", "report", export, archive, "--key", key_of(sidecar)).stdout

    assert sorted(row["receipt"] for row in found) == sorted(decided)
    assert f"<dd>{len(decided)} requests</dd>" in offline
    if sample.parent.name == "0.1.0":
        assert "did not keep its text" in sidecar.ledger("policy", digest, check=False).stderr
    else:
        assert (folder / "holdshort.yaml").read_text() in sidecar.ledger("policy", digest).stdout

    sidecar.start()
    assert rows(sidecar, "true", "--archive", archive) == found
    assert f"<dd>{len(decided)} requests" in sidecar.ledger("report", "--archive", archive).stdout
    assert "pay.example.com" in sidecar.ledger("policy", digest).stdout

"""Go's `sumdb/note` and `sumdb/tlog` accept the checkpoints and the proofs."""

import subprocess

from evidence.helpers import key_of, read_many, receipt_of


def accepted(kind, sidecar, *files):
    """How many records Go checked, or None if it refused."""
    command = ["sumdb-check", kind, key_of(sidecar), *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return None if done.returncode else int(done.stdout)


def test_go_accepts_checkpoints_and_proofs_and_not_their_forgeries(stored, origin, save):
    earlier, answers = [], []
    for count in (1, 30, 100, 170):
        answers += read_many(stored, origin, count)
        earlier.append(save(stored.call("GET", "/v1/checkpoint").body))
        assert accepted("receipt", stored, save(receipt_of(stored, answers[-1]))) == 3
    export = stored.export()

    assert accepted("export", stored, save(export), *earlier) == 603
    for answer in answers[::10]:
        assert accepted("receipt", stored, save(receipt_of(stored, answer))) == 3

    assert accepted("export", stored, save(export.replace("GET", "PUT", 1))) is None
    assert accepted("export", stored, save(export.replace("\\n603\\n", "\\n604\\n"))) is None
    forged = receipt_of(stored, answers[0]).replace(b"GET", b"PUT")
    assert accepted("receipt", stored, save(forged)) is None


def test_go_accepts_proofs_after_pruning(stored, origin, guardrail, run, save, tmp_path):
    stored.clear(guardrail.allow(run))
    read_many(stored, origin, 140)
    stored.ledger("archive", tmp_path / "archive", "--before", "0s")

    answer = stored.request("POST", origin.url(), run=run)

    assert accepted("receipt", stored, save(receipt_of(stored, answer))) == 4
    assert accepted("export", stored, tmp_path / "archive") > 256

"""A backup is made while the sidecar runs, and a restore releases nothing by itself."""

import io
import os
import shutil
import stat
import subprocess
import tarfile
import threading

import pytest

from harness import TIMEOUT, background, binary, clean_environment, eventually, holdshort, new_id
from harness.postgres import programs
from manual.pages import ROOT, blocks

DENIED = "guardrail_denied"
PERSON = """
version: 1
guardrails:
  finance: { operator: true }
rules:
  - { name: payments, match: { host: 127.0.0.1 }, action: hold, require: [finance] }
"""


def manual(word, tmp_path, **variables):
    """Runs the block of docs/operating.md that has this word."""
    (script,) = [it for it in blocks("docs/operating.md", "sh") if word in it]
    path = os.pathsep.join([os.path.dirname(binary()), str(programs()), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": clean_environment({"PATH": path} | variables)}
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def operate(sidecar, *command):
    return holdshort(*command, "--control", sidecar.control_url, "--state", sidecar.state).stdout


@pytest.fixture
def backups(each_store, tmp_path, make_sidecar):
    """Backs up and restores either store, as the manual says to."""

    class Backups:
        def make(self, sidecar):
            if each_store:
                manual("pg_dump", tmp_path, HOLDSHORT_DATABASE=sidecar.database)
            else:
                holdshort("backup", tmp_path / "backup.tar", "--state", sidecar.state)

        def restore(self, old):
            new = make_sidecar(old.policy_file.read_text())
            if each_store:
                manual("pg_restore", tmp_path, NEW_DATABASE=new.database)
                new.state.mkdir()
                shutil.copy(old.state / "operator.key", new.state)
            else:
                holdshort("restore", tmp_path / "backup.tar", "--state", new.state)
            return new.start()

    return Backups()


def test_a_restore_keeps_what_the_backup_knew_and_revokes_every_allow(
    backups, sidecar, origin, guardrail, tmp_path
):
    def post(to, run, **options):
        return to.request(
            "POST", origin.url(), run=run, headers={"Holdshort-Timeout": "0.2"}, **options
        )

    overruled, single_use = guardrail.allow("overruled"), guardrail.allow(key="once")
    for token in guardrail.deny("denied"), guardrail.allow("keyed"), overruled, single_use:
        sidecar.clear(token)
    assert post(sidecar, "keyed", key="before").result == (200, "released")
    backups.make(sidecar)
    late_deny = guardrail.deny("overruled")
    sidecar.clear(late_deny)
    assert post(sidecar, "any", key="once").result == (200, "released")
    (tmp_path / "later.jsonl").write_text(sidecar.export())
    sidecar.kill()

    restored = backups.restore(sidecar)

    assert restored.request("GET", origin.url()).code == "halted"
    assert '"who":"holdshort restore"' in restored.ledger("tail", "--json", "--event=halt").stdout
    operate(restored, "resume")
    restored.restart()
    assert restored.request("GET", origin.url(), run="denied").code == DENIED
    assert post(restored, "overruled").code == "clearance_timeout"
    assert post(restored, "any", key="once").code == "clearance_timeout"
    for token in overruled, single_use:
        refused = restored.post_clearance(token)
        assert (refused.status, refused.code) == (401, "expired") and "restored" in refused.detail
    assert len(origin.requests) == 2

    restored.clear(guardrail.allow("keyed"))
    assert post(restored, "keyed", key="before").result == (200, "replayed")
    assert post(restored, "keyed").result == (200, "released")
    manual("jq", tmp_path, HOLDSHORT_CONTROL_URL=restored.control_url)
    assert restored.request("GET", origin.url(), run="overruled").code == DENIED
    restored.verify()


def test_a_restore_reopens_nothing_that_a_person_has_answered(
    backups, start_sidecar, origin, run, tmp_path
):
    def pay(sidecar, path, wait="0.2"):
        headers = {"Holdshort-Timeout": wait}
        return sidecar.request("POST", origin.url(path), {}, run=run, headers=headers)

    def ask(sidecar, path):
        refusal = pay(sidecar, path)
        assert refusal.code == "approval_pending"
        return refusal.json()["question"]

    sidecar = start_sidecar(PERSON)
    operate(sidecar, "holds", "approve", ask(sidecar, "/approved"))
    open_question = ask(sidecar, "/denied")
    backups.make(sidecar)
    assert pay(sidecar, "/approved", "30").result == (200, "released")
    operate(sidecar, "holds", "deny", open_question)
    (tmp_path / "later.jsonl").write_text(sidecar.export())
    sidecar.kill()

    restored = backups.restore(sidecar)
    manual("jq", tmp_path, HOLDSHORT_CONTROL_URL=restored.control_url)
    operate(restored, "resume")

    assert restored.call("GET", f"/v1/questions/{open_question}").status == 404
    assert pay(restored, "/denied").code == DENIED
    again = ask(restored, "/approved")
    assert origin.paths == ["/approved"]
    operate(restored, "holds", "approve", again)
    assert pay(restored, "/approved", "30").result == (200, "released")


def test_a_folder_that_is_restored_in_place_loses_its_questions(start_sidecar, origin, run):
    sidecar = start_sidecar(PERSON)
    refusal = sidecar.request("POST", origin.url(), run=run, headers={"Holdshort-Timeout": "0.2"})
    question = f"/v1/questions/{refusal.json()['question']}"
    assert sidecar.restart().call("GET", question).status == 200
    sidecar.kill()

    holdshort("restore", "--state", sidecar.state)

    assert sidecar.start().call("GET", question).status == 404


def test_a_backup_under_load_has_all_that_was_acknowledged_and_every_key(
    sidecar, make_sidecar, origin, guardrail, run, tmp_path
):
    sidecar.clear(guardrail.allow(run))
    answered, stop = [], threading.Event()

    def load():
        while not stop.is_set():
            key = new_id()
            assert sidecar.request("POST", origin.url(), run=run, key=key).status == 200
            answered.append(key)

    open_hold = sidecar.hold("POST", origin.url("/later"), run="later")
    loads = [background(load) for _ in range(2)]
    eventually(lambda: len(answered) > 20)
    before = list(answered)
    (tmp_path / "checkpoint").write_bytes(sidecar.call("GET", "/v1/checkpoint").body)
    (tmp_path / "holdshort-state").symlink_to(sidecar.state)
    manual("backup.tar --state holdshort-state", tmp_path)
    stop.set()
    for each in loads:
        each.result(TIMEOUT)
    sidecar.clear(guardrail.allow("later"))
    assert open_hold.response().status == 200
    (tmp_path / "lost").write_bytes(sidecar.call("GET", "/v1/checkpoint").body)

    restored = make_sidecar()
    manual("backup.tar --state restored", tmp_path)
    (tmp_path / "restored").rename(restored.state)

    for name in "ledger.key", "ledger.pub", "ca.key", "ca.pem", "operator.key", "operator.token":
        assert (restored.state / name).read_bytes() == (sidecar.state / name).read_bytes()
    for file in (
        tmp_path / "backup.tar",
        restored.state / "ledger.key",
        restored.state / "answers.db",
    ):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    operate(restored.start(), "resume")
    restored.clear(guardrail.allow(run))
    for key in before[0], before[-1]:
        assert restored.request("POST", origin.url(), run=run, key=key).decision == "replayed"
    assert not restored.records("drop"), "a hold that was released later must not read as dropped"
    restored.ledger("verify", "--since", tmp_path / "checkpoint")
    assert restored.ledger("verify", "--since", tmp_path / "lost", check=False).returncode == 1


def test_a_damaged_backup_restores_nothing_and_nothing_is_overwritten(sidecar, tmp_path):
    file, state = tmp_path / "backup.tar", tmp_path / "new"
    holdshort("backup", file, "--state", sidecar.state)
    whole = file.read_bytes()
    with tarfile.open(file) as archive:
        last, ledger = archive.getmembers()[-1], archive.getmember("ledger.db")
    stray = io.BytesIO()
    with tarfile.open(fileobj=stray, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("../stray"))
    middle = ledger.offset_data + 5000

    for damaged, why in [
        (b"", "not a file that"),
        (b"text" * 1000, "not a file that"),
        (whole[:middle], "cut short"),
        (whole[: last.offset], "cut short"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "ledger.db is damaged"),
        (whole[: last.offset] + stray.getvalue(), "does not know"),
    ]:
        (tmp_path / "damaged.tar").write_bytes(damaged)
        done = holdshort("restore", tmp_path / "damaged.tar", "--state", state, check=False)
        assert done.returncode == 1 and why in done.stderr
        assert {it.name for it in state.iterdir()} == {".gitignore", "lock"}

    assert (
        "already exists" in holdshort("backup", file, "--state", sidecar.state, check=False).stderr
    )
    assert "in use" in holdshort("restore", "--state", sidecar.state, check=False).stderr
    holdshort("restore", file, "--state", state)
    assert "already has" in holdshort("restore", file, "--state", state, check=False).stderr
    assert file.read_bytes() == whole and not (tmp_path / "stray").exists()


def test_a_backup_that_was_unpacked_by_hand_does_not_serve_until_it_is_restored(
    sidecar, make_sidecar, origin, tmp_path
):
    holdshort("backup", tmp_path / "backup.tar", "--state", sidecar.state)
    copy = make_sidecar()
    copy.state.mkdir()
    subprocess.run(["tar", "-xf", tmp_path / "backup.tar", "-C", copy.state], check=True)

    assert "holdshort restore" in copy.refuses_to_start()

    holdshort("restore", "--state", copy.state)
    assert copy.start().request("GET", origin.url()).code == "halted"


def test_a_ledger_that_has_lost_records_is_not_backed_up_but_can_be_accepted(
    sidecar, origin, guardrail, run, tmp_path
):
    sidecar.restart().clear(guardrail.deny(run))
    sidecar.kill()
    for file in sidecar.state.glob("ledger.db-*"):
        file.unlink()

    done = holdshort("backup", tmp_path / "backup.tar", "--state", sidecar.state, check=False)

    assert "has lost records" in done.stderr and not list(tmp_path.glob("*backup*"))
    holdshort("restore", "--state", sidecar.state)
    assert sidecar.start().request("GET", origin.url(), run=run).code == "halted"


def test_a_state_folder_of_the_first_release_is_backed_up_and_restored(tmp_path):
    old = shutil.copytree(ROOT / "tests/formats/0.1.0/sqlite/state", tmp_path / "old")

    holdshort("backup", tmp_path / "backup.tar", "--state", old)
    holdshort("restore", tmp_path / "backup.tar", "--state", tmp_path / "new")

    before, after = (
        holdshort("ledger", "export", "--state", it).stdout for it in (old, tmp_path / "new")
    )
    assert after.startswith(before.rpartition('{"checkpoint"')[0])
    holdshort("ledger", "verify", "--state", tmp_path / "new")


def test_a_replica_that_outlives_a_restore_releases_nothing(
    start_sidecar, database, origin, guardrail, run
):
    assert "load its dump" in holdshort("restore", "--database", database, check=False).stderr
    survivor = start_sidecar(None, "--database", database)
    survivor.clear(guardrail.allow(run))
    assert survivor.request("POST", origin.url(), run=run).status == 200

    holdshort("restore", "--database", database)
    operate(start_sidecar(None, "--database", database), "resume")

    assert survivor.request("POST", origin.url(), run=run).code in ("ledger_unavailable", "halted")
    assert len(origin.requests) == 1

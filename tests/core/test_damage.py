"""A lost or damaged ledger is never taken for a new one, and a crash or a clock loses nothing."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from harness import eventually, holdshort, new_id, policy
from harness.postgres import sql

UNAVAILABLE = (503, "ledger_unavailable")
DENIED = (403, "guardrail_denied")


def in_sqlite(state, statement):
    with contextlib.closing(sqlite3.connect(state / "ledger.db")) as ledger, ledger:
        return ledger.execute(statement).fetchone()


def delete(*patterns):
    return lambda state: [file.unlink() for it in patterns for file in list(state.glob(it))]


def cut(count, name="ledger.db"):
    return lambda state: os.truncate(state / name, max(0, (state / name).stat().st_size - count))


LAST_GROUP = (
    "DELETE FROM record_groups WHERE first_seq = (SELECT max(first_seq) FROM record_groups)"
)
DAMAGE = {
    "emptied": [cut(1 << 30)],
    "emptied, as 0.1.0 left it": [cut(1 << 30), delete("ledger.head")],
    "deleted with its public key": [delete("ledger.db*", "ledger.pub", "ledger.head")],
    "deleted with both keys": [delete("ledger.*")],
    "short by 100 bytes": [cut(100)],
    "short by a page": [cut(4096)],
    "overwritten": [lambda state: (state / "ledger.db").write_bytes(b"x" * 8192)],
    "without its last commit": [lambda state: in_sqlite(state, LAST_GROUP)],
    "without any record": [
        lambda state: in_sqlite(state, "DELETE FROM record_groups"),
        delete("ledger.head"),
    ],
}


def test_a_damaged_ledger_is_refused_with_the_way_out(
    sidecar, origin, guardrail, run, tmp_path, subtests
):
    sidecar.clear(guardrail.deny(run))
    sidecar.stop()
    backup = shutil.copytree(sidecar.state, tmp_path / "backup")

    def restore():
        shutil.rmtree(sidecar.state)
        shutil.copytree(backup, sidecar.state)

    for name, steps in DAMAGE.items():
        with subtests.test(name):
            restore()
            for step in steps:
                step(sidecar.state)
            # The first refusal must leave nothing that the second start takes for a ledger.
            for said in sidecar.refuses_to_start(), sidecar.refuses_to_start():
                assert "from a backup" in said and "start anew" in said
            assert sidecar.ledger("verify", check=False).returncode == 1

    delete("ledger.*", "answers.db*")(sidecar.state)
    assert sidecar.start().request("GET", origin.url(), run=run).status == 200
    sidecar.stop()
    restore()
    (sidecar.state / "ledger.pub").unlink()
    assert sidecar.start().request("GET", origin.url(), run=run).result == DENIED
    sidecar.verify()


def test_a_lost_write_ahead_log_is_noticed(sidecar, origin, guardrail, run):
    sidecar.restart().clear(guardrail.deny(run))
    sidecar.kill()
    delete("ledger.db-*")(sidecar.state)

    assert "has lost records" in sidecar.refuses_to_start()

    (sidecar.state / "ledger.head").unlink()
    assert sidecar.start().is_ready()


def test_a_page_that_was_half_moved_out_of_the_write_ahead_log_is_no_damage(
    sidecar, origin, guardrail, run
):
    sidecar.clear(guardrail.deny(run))
    sidecar.kill()

    cut(-100)(sidecar.state)

    sidecar.verify()
    assert sidecar.start().request("GET", origin.url(), run=run).result == DENIED
    sidecar.restart().kill()
    cut(-100)(sidecar.state)
    assert "cut short" in sidecar.refuses_to_start()


@pytest.mark.parametrize("spoil", [lambda _: bytes(4096), lambda text: text[:60], lambda _: b""])
def test_a_spoiled_head_is_reported_and_written_anew(sidecar, guardrail, run, spoil):
    head, warning = sidecar.state / "ledger.head", "ledger.head cannot be read"
    sidecar.restart()
    sidecar.stop()
    assert warning not in sidecar.log_text
    head.write_bytes(spoil(head.read_bytes()))

    sidecar.start().clear(guardrail.deny(run))

    sidecar.stop()
    assert warning in sidecar.log_text
    in_sqlite(sidecar.state, LAST_GROUP)
    assert "has lost records" in sidecar.refuses_to_start()


@pytest.mark.parametrize("command", [["ledger", "verify"], ["ledger", "report"], ["backup"]])
def test_a_command_warns_of_a_spoiled_head_but_not_of_a_missing_one(sidecar, tmp_path, command):
    def warns():
        file = [tmp_path / new_id()] if command == ["backup"] else []
        said = holdshort(*command, *file, "--state", sidecar.state).stderr
        return "ledger.head cannot be read" in said

    sidecar.stop()
    assert not warns()
    cut(60, "ledger.head")(sidecar.state)
    assert warns()
    delete("ledger.head")(sidecar.state)
    assert not warns()


@pytest.mark.parametrize("damage", [delete("ledger.db"), delete("ledger.db-wal"), cut(1 << 30)])
def test_a_ledger_that_is_lost_while_it_runs_releases_nothing(sidecar, origin, damage):
    assert sidecar.request("GET", origin.url("/before")).status == 200

    damage(sidecar.state)

    assert not sidecar.is_ready()
    assert sidecar.request("GET", origin.url("/after")).result == UNAVAILABLE
    sidecar.log.wait(lambda line: "from a backup" in line.get("error", ""))
    assert origin.paths == ["/before"]


@pytest.mark.parametrize(
    "loss",
    [
        "TRUNCATE record_groups",
        f"{LAST_GROUP}; UPDATE logs SET size = 1",
        "DROP SCHEMA public CASCADE; CREATE SCHEMA public",
    ],
)
def test_a_database_that_has_lost_records_is_refused(
    start_sidecar, database, origin, guardrail, run, loss
):
    sidecar = start_sidecar(None, "--database", database)
    sidecar.clear(guardrail.deny(run))

    sql(database, loss)

    assert sidecar.request("GET", origin.url()).result == UNAVAILABLE
    sidecar.kill()
    said = sidecar.refuses_to_start()
    assert "from a backup" in said and "start anew" in said


def test_damaged_stored_answers_name_the_way_out(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url(), run=run, key="k").status == 200
    sidecar.stop()
    (sidecar.state / "answers.db").write_bytes(b"x" * 8192)

    assert "delete it" in sidecar.refuses_to_start()

    delete("answers.db*")(sidecar.state)
    assert sidecar.start().request("POST", origin.url(), run=run, key="k").code == "answer_not_kept"
    assert len(origin.requests) == 1


def test_holds_that_a_crash_cut_off_are_recorded_as_never_sent(
    start_sidecar, store, origin, guardrail, run
):
    sidecar, cleared = start_sidecar(None, *store), new_id()
    lost = sidecar.hold("POST", origin.url("/lost"), run=run).record
    released = sidecar.hold("POST", origin.url("/released"), run=cleared)
    sidecar.clear(guardrail.allow(cleared))
    assert released.response().status == 200

    sidecar.restart(crash=True).restart(crash=True)

    [drop] = sidecar.records("drop")
    assert (drop["receipt"], drop["path"], drop["code"]) == (
        lost["receipt"],
        "/lost",
        "interrupted",
    )
    assert "never sent" in sidecar.ledger("show", run).stdout
    assert origin.paths == ["/released"]
    sidecar.verify()


@pytest.fixture(scope="module")
def shifted_clock(tmp_path_factory):
    library = tmp_path_factory.mktemp("clock") / "shifted_clock.so"
    source = Path(__file__).with_name("shifted_clock.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


@pytest.mark.parametrize("restarts", [False, True], ids=["running", "restarting"])
def test_a_clock_that_jumps_forward_erases_nothing(
    start_sidecar, store, shifted_clock, tmp_path, origin, restarts
):
    ahead, first = tmp_path / "ahead", new_id()
    rule = "- { name: all, match: { host: 127.0.0.1 }, action: allow }"
    budget = {"name": "one", "match": {"host": "127.0.0.1"}, "per": "run", "window": "1h"}
    env = {"LD_PRELOAD": shifted_clock, "CLOCK_AHEAD_WHILE": ahead}
    sidecar = start_sidecar(policy(rule, budgets=[budget | {"limit": 1}]), *store, env=env)

    def pay(run, key):
        return sidecar.request("POST", origin.url(f"/{key}"), run=run, key=key)

    assert pay(first, "before").status == 200
    if restarts:
        sidecar.stop()
    ahead.touch()
    if restarts:
        sidecar.start()
    assert pay(new_id(), "during").status == 200
    sidecar.stop()
    ahead.unlink()
    sidecar.start()

    assert pay(first, "before").decision == "replayed"
    assert pay(first, "another").code == "budget_exceeded"
    assert origin.paths == ["/before", "/during"]


def test_keys_outlive_any_number_of_restarts_under_a_wrong_clock(
    start_sidecar, shifted_clock, tmp_path, origin
):
    ahead = tmp_path / "ahead"
    rule = "- { name: all, match: { host: 127.0.0.1 }, action: allow }"
    env = {"LD_PRELOAD": shifted_clock, "CLOCK_AHEAD_WHILE": ahead}
    sidecar = start_sidecar(policy(rule), env=env)
    assert sidecar.request("POST", origin.url("/once"), key="before").status == 200

    ahead.touch()
    for _ in range(3):
        assert sidecar.restart().request("POST", origin.url(), key=new_id()).status == 200
    sidecar.stop()
    ahead.unlink()

    assert (
        sidecar.start().request("POST", origin.url("/once"), key="before").code == "answer_not_kept"
    )
    assert origin.paths.count("/once") == 1


def test_keys_that_have_really_expired_are_deleted(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(None, "--idempotency-ttl", "5s")
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url(), run=run, key="old").status == 200

    def is_deleted():
        assert sidecar.request("POST", origin.url(), run=run, key=new_id()).status == 200
        return not in_sqlite(sidecar.state, "SELECT 1 FROM attempts WHERE subject = 'key:old'")

    assert in_sqlite(sidecar.state, "SELECT 1 FROM attempts WHERE subject = 'key:old'")
    eventually(is_deleted)

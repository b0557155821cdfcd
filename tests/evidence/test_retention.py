"""Old records move to a file. Later proofs hold, and nothing that restricts is forgotten."""

import contextlib
import json
import sqlite3
import time

import pytest

from evidence.helpers import as_operator, json_lines, key_of, read_many, receipt_of, verified
from harness import background, eventually, new_id, policy
from harness.postgres import sql
from holdshort import receipts


@pytest.fixture
def archive(origin, tmp_path):
    """Archives all that a sidecar has recorded so far."""

    def archive(sidecar):
        # The last commit always stays.
        sidecar.request("GET", "http://unlisted.test/")
        path = tmp_path / f"{new_id()}.jsonl"
        assert "Moved records" in sidecar.ledger("archive", path, "--before", "0s").stdout
        return path

    return archive


def records_in(*texts):
    return [line for text in texts for line in json_lines(text) if "seq" in line]


def test_archives_and_the_rest_are_the_whole_ledger(stored, origin, archive, save, complaint):
    published = save(stored.call("GET", "/v1/checkpoint").body)
    read_many(stored, origin, 140)
    before = stored.records()
    first = archive(stored)
    read_many(stored.restart(), origin, 5)
    second = archive(stored)
    stored.restart(crash=True)
    rest, key = save(stored.export()), ["--key", key_of(stored)]

    records = records_in(*(path.read_text() for path in (first, second, rest)))
    assert records[: len(before)] == before
    assert [record["seq"] for record in records] == list(range(len(records)))
    assert len(stored.records()) == 2
    said = verified(rest, first, second, *key, "--since", published)
    assert f"Verified {len(records)} records" in said
    assert f"The {len(records) - 2} records before them are archived" in stored.verify()
    assert (
        as_operator(stored, "GET", "/v1/ledger").json()["logs"][0]["archived"] == len(records) - 2
    )

    assert complaint(first, *key) is None
    assert complaint(second, rest, *key, "--partial") is None
    assert "record 0 is missing" in complaint(second, rest, *key)
    assert "an archive is missing" in complaint(first, rest, *key, "--partial")
    assert "archives" in complaint(rest, *key, "--partial", "--since", published)


def test_a_later_release_is_proven_from_archived_clearances(
    stored, origin, guardrail, run, archive, save, complaint
):
    child = new_id()
    for token in (guardrail.allow(run), guardrail.start(child, parent=run), guardrail.allow(child)):
        stored.clear(token)
    [old, *_] = read_many(stored, origin, 140)
    archives = [archive(stored), archive(stored)]

    receipt = receipt_of(stored, stored.request("POST", origin.url(), run=child))

    assert receipts.verify(receipt, key_of(stored).read_text()).decision == "released"
    key, export = ["--key", key_of(stored)], stored.export()
    assert complaint(save(receipt), *key) is None
    assert "Releases: 1," in verified(save(export), *key, "--partial")
    assert "Releases: 1," in verified(*archives, save(export), *key)
    assert "changed" in complaint(save(export.replace(run, new_id())), *key, "--partial")
    assert "start " in stored.ledger("show", child).stdout
    assert stored.call("GET", f"/v1/receipts/{old.receipt}").status == 404


def test_nothing_that_restricts_is_forgotten(start_sidecar, store, origin, guardrail, archive):
    budget = {"name": "texts", "match": {"host": "127.0.0.1", "path": "/text"}, "limit": 1}
    sidecar = start_sidecar(policy(budgets=[budget | {"per": "run", "window": "1h"}]), *store)
    denied, ended, spender, texter, halted, free = (new_id() for _ in range(6))
    for run in (denied, ended, spender, texter, halted, free):
        sidecar.clear(guardrail.start(run, agent="halted" if run == halted else "other"))
    for token in (guardrail.deny(denied), guardrail.end(ended), guardrail.allow(spender, key="k")):
        sidecar.clear(token)
    assert sidecar.request("POST", origin.url("/a"), run=spender, key="k").status == 200
    assert sidecar.request("GET", origin.url("/text"), run=texter).status == 200
    assert as_operator(sidecar, "POST", "/v1/halt", {"agent": "halted"}).status == 200
    archive(sidecar)
    sidecar.restart()
    assert sidecar.records("clearance") == sidecar.records("halt") == []

    def post(run, url="/a", **options):
        return sidecar.request("POST", origin.url(url), run=run, **options)

    for run in (denied, ended, halted, free):
        sidecar.clear(guardrail.allow(run))
    refused = post(denied)
    assert [it.code for it in (refused, post(ended), post(halted))] == [
        "guardrail_denied",
        "run_ended",
        "halted",
    ]
    assert sidecar.request("GET", origin.url("/text"), run=texter).code == "budget_exceeded"
    assert post(spender, key="k").decision == "replayed"
    # Another host name, so that the key is free and only the spent allow is in the way.
    elsewhere, brief = f"http://localhost:{origin.port}/b", {"Holdshort-Timeout": "0.1"}
    again = sidecar.request("POST", elsewhere, run=spender, key="k", headers=brief)
    assert again.code == "clearance_timeout"
    assert post(free).decision == "released"
    proven = receipts.verify(receipt_of(sidecar, refused), key_of(sidecar).read_text())
    assert "deny" in [record.get("verdict") for record in proven.records]
    sidecar.verify()


def test_what_nothing_can_rest_on_leaves_the_store(sidecar, origin, guardrail, run, archive):
    sidecar.clear(guardrail.start(run))
    read_many(sidecar, origin, 270)
    archive(sidecar)
    assert run in sidecar.export()

    sidecar.clear(guardrail.end(run))
    archive(sidecar)

    kept = [line["kept"]["record"] for line in json_lines(sidecar.export()) if "kept" in line]
    assert [json.loads(record)["event"] for record in kept] == ["policy"]
    with contextlib.closing(sqlite3.connect(sidecar.state / "ledger.db")) as ledger:
        tables = ("record_groups", "mentions", "pruned_leaves")
        counts = [ledger.execute(f"SELECT count(*) FROM {it}").fetchone()[0] for it in tables]
    assert counts == [1, 1, 2]


def test_only_records_from_before_the_time_are_archived(sidecar, origin, tmp_path):
    read_many(sidecar, origin, 2)
    older = sidecar.records()
    read_many(sidecar, origin, 2)
    path = tmp_path / "archive"

    assert "not made" in sidecar.ledger("archive", path, "--before", "90d").stdout
    sidecar.ledger("archive", path, "--before", sidecar.records()[len(older)]["time"])

    assert records_in(path.read_text()) == older


def test_nothing_is_pruned_unless_its_archive_is_safe(sidecar, origin, tmp_path, save):
    read_many(sidecar, origin, 3)
    sidecar.stop()
    taken = save("an earlier archive")

    def refusal(path):
        before = sidecar.export()
        said = sidecar.ledger("archive", path, "--before", "0s", check=False).stderr
        assert sidecar.export() == before
        return said

    assert "already exists" in refusal(taken)
    assert "cannot write" in refusal(tmp_path / "absent" / "archive")
    with contextlib.closing(sqlite3.connect(sidecar.state / "ledger.db")) as ledger, ledger:
        ledger.execute("UPDATE record_groups SET records = replace(records, 'GET', 'PUT')")
    assert "do not verify" in refusal(tmp_path / "archive")
    assert (taken.read_text(), (tmp_path / "archive").exists()) == ("an earlier archive", False)


def test_archiving_goes_on_beside_traffic(stored, origin, archive, save):
    archives = background(lambda: [archive(stored) for _ in range(3)])
    while not archives.done():
        assert {answer.status for answer in read_many(stored, origin, 5)} == {200}

    said = verified(*archives.result(), save(stored.export()), "--key", key_of(stored))

    assert "archived" not in said


def test_a_query_over_archived_time_says_so_and_can_read_the_archives(
    stored, origin, guardrail, run, archive, save
):
    child = new_id()
    stored.clear(guardrail.start(child, parent=run))
    archives = []
    for path in "/first", "/second":
        receipt_of(stored, stored.request("GET", origin.url(path), run=child))
        archives += ["--archive", archive(stored)]
    stored.request("GET", origin.url("/live"), run=child)

    def paths_and_note(*command):
        done = stored.ledger(*command, "--event", "allow", "--json")
        return [record["path"] for record in json_lines(done.stdout)], "archived" in done.stderr

    for command in ["show", child], ["tail"], ["export", "--run", child]:
        assert paths_and_note(*command) == (["/live"], True)
        assert paths_and_note(*command, *archives[2:]) == (["/second", "/live"], True)
        assert paths_and_note(*command, *archives) == (["/first", "/second", "/live"], False)
    assert paths_and_note("show", run, *archives)[0] == ["/first", "/second", "/live"]
    since = stored.records()[0]["time"]
    assert paths_and_note("tail", "--since", since) == (["/live"], False)
    assert as_operator(stored, "GET", "/v1/records").json()["archived_until"] == since
    assert "archived_until" not in as_operator(stored, "GET", f"/v1/records?since={since}").json()

    edited = save(archives[1].read_text().replace("/first", "/other"))
    assert "does not verify" in stored.ledger("tail", "--archive", edited, check=False).stderr


def test_archiving_prunes_expired_allows_and_never_a_deny(stored, origin, guardrail, run, archive):
    # With the 30 seconds of leeway, these are valid for five or six seconds.
    now, denied = int(time.time()), new_id()
    brief = {"iat": now - 60, "exp": now - 24}
    stored.clear(guardrail.allow(new_id(), **brief))
    stored.clear(guardrail.allow(key="unused", **brief))
    stored.clear(guardrail.deny(denied, **brief))
    stored.clear(guardrail.allow(run))

    def count():
        query = "SELECT count(*) FROM clearances"
        if stored.database:
            return int(sql(stored.database, query))
        with contextlib.closing(sqlite3.connect(stored.state / "ledger.db")) as ledger:
            return ledger.execute(query).fetchone()[0]

    assert count() == 4
    eventually(lambda: time.time() > now + 6)
    stored.request("GET", "http://unlisted.test/")
    archive(stored)

    assert count() == 2
    assert stored.restart().request("GET", origin.url(), run=denied).code == "guardrail_denied"
    assert stored.request("POST", origin.url(), run=run).decision == "released"

"""Published checkpoints, and what they prove against someone who holds the ledger's key."""

import shutil

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from evidence.helpers import as_operator, json_lines, key_of, read_many, verified
from harness import eventually


def latest(sidecar):
    return sidecar.call("GET", "/v1/checkpoint").body.decode()


def test_checkpoints_are_appended_to_a_file_as_the_ledger_grows_and_when_it_stops(
    start_sidecar, origin, tmp_path, save
):
    file = tmp_path / "published.jsonl"
    sidecar = start_sidecar(None, "--publish-checkpoints", file, "--publish-interval", "20ms")
    read_many(sidecar, origin, 2)
    eventually(lambda: {"checkpoint": latest(sidecar)} in json_lines(file.read_text()))
    sidecar.flags[-1] = "1h"
    sidecar.restart()
    read_many(sidecar, origin, 1)
    sidecar.stop()

    published = file.read_text().splitlines()
    assert published[-1] == sidecar.export().splitlines()[-1]
    assert len(set(published)) == len(published) >= 3
    said = verified(save(sidecar.export()), "--key", key_of(sidecar), "--since", file)
    assert f"Earlier checkpoints: {len(published)}." in said


def test_checkpoints_are_posted_until_the_url_takes_them(start_sidecar, make_origin, origin):
    witness = make_origin()
    witness.handler = lambda exchange: exchange.respond(500)
    flags = ["--publish-checkpoints", witness.url("/add?secret=s3"), "--publish-interval", "20ms"]
    sidecar = start_sidecar(None, *flags)

    def status():
        return as_operator(sidecar, "GET", "/v1/ledger").json()["published"][0]

    assert read_many(sidecar, origin, 1)[0].status == 200
    assert "500" in eventually(lambda: status()["error"])
    witness.handler = lambda exchange: exchange.respond(200)
    eventually(lambda: status() == {"to": witness.authority, "size": 3, "error": None})

    posted = witness.requests[-1]
    assert (posted.method, posted.target) == ("POST", "/add?secret=s3")
    assert posted.body.decode() == latest(sidecar)
    assert len(sidecar.logged("not published")) == 1
    assert "secret" not in sidecar.log_text


def test_a_file_that_cannot_be_written_stops_the_start(make_sidecar, tmp_path):
    sidecar = make_sidecar(None, "--publish-checkpoints", tmp_path / "absent" / "file")

    assert "cannot publish checkpoints" in sidecar.refuses_to_start()


def test_an_earlier_checkpoint_is_read_however_it_was_saved(sidecar, origin, save):
    note, export = latest(sidecar), sidecar.export()
    read_many(sidecar, origin, 1)
    witnessed = note + "\N{EM DASH} witness.example AAAA\n"

    for text in (note, "\ufeff" + note.replace("\n", "\r\n"), note.strip(), witnessed, export):
        assert "Earlier checkpoints: 1." in sidecar.ledger("verify", "--since", save(text)).stdout
    assert (
        "checkpoints: 2."
        in sidecar.ledger("verify", "--since", save(note + latest(sidecar))).stdout
    )
    for text in (
        "",
        "hello",
        note.replace("\n1\n", "\n2\n"),
        export.splitlines()[0],
        export[:-9] + export,
    ):
        path = save(text)
        assert str(path) in sidecar.ledger("verify", "--since", path, check=False).stderr


@pytest.fixture
def stolen(sidecar, origin, forge):
    """A copy of the sidecar's ledger, in the hands of someone who has its key."""
    read_many(sidecar, origin, 3)
    ledger = forge(key=load_pem_private_key((sidecar.state / "ledger.key").read_bytes(), None))
    ledger.records = sidecar.records()
    return ledger


def test_a_rewritten_ledger_passes_alone_and_fails_against_a_checkpoint(
    sidecar, stolen, save, complaint
):
    since = ["--key", key_of(sidecar), "--since", save(latest(sidecar))]
    stolen.add("rollback")
    assert complaint(save(stolen.export()), *since) is None

    stolen.records[3]["path"] = "/harmless"

    assert complaint(save(stolen.export()), "--key", key_of(sidecar)) is None
    assert "rewritten" in complaint(save(stolen.export()), *since)


def test_a_shortened_ledger_passes_alone_and_fails_against_a_checkpoint(
    sidecar, stolen, save, complaint
):
    del stolen.records[5:]
    export = [save(stolen.export()), "--key", key_of(sidecar)]

    assert complaint(*export) is None
    assert "record 5 is missing" in complaint(*export, "--since", save(latest(sidecar)))


def test_a_state_folder_put_back_from_a_backup_is_found_out(sidecar, origin, tmp_path, save):
    sidecar.stop()
    shutil.copytree(sidecar.state, tmp_path / "backup")
    read_many(sidecar.start(), origin, 1)
    published = save(latest(sidecar))
    sidecar.stop()
    shutil.rmtree(sidecar.state)
    shutil.copytree(tmp_path / "backup", sidecar.state)
    read_many(sidecar.start(), origin, 3)

    assert "rewritten" in sidecar.ledger("verify", "--since", published, check=False).stderr

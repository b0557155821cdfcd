"""Promise 8: every decision is in a ledger that anyone can verify offline, and nobody can edit."""

import base64
import contextlib
import hashlib
import json
import shutil
import sqlite3
import subprocess
from datetime import datetime, timedelta

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from harness import Journal, background, binary, holdshort, new_id, policy


@pytest.fixture
def history(sidecar, origin, guardrail, run):
    """A sidecar that has released one request, allowed one and dropped one."""
    lineage = {"Holdshort-Tool": "send_email", "traceparent": f"00-{'a' * 32}-{'b' * 16}-01"}
    held = sidecar.hold("POST", origin.url("/send?to=ada"), run=run, key="k1", headers=lineage)
    sidecar.clear(guardrail.allow(run))
    held.response()
    sidecar.request("GET", origin.url("/read"))
    sidecar.request("GET", "http://unlisted.test/")
    sidecar.wait_for_record("outcome", count=2)
    return sidecar


def merkle_root(leaves):
    """RFC 6962, section 2.1."""
    if len(leaves) == 1:
        return hashlib.sha256(b"\0" + leaves[0]).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return hashlib.sha256(
        b"\1" + merkle_root(leaves[:split]) + merkle_root(leaves[split:])
    ).digest()


def verify_export(sidecar, text, key=None):
    export = sidecar.state.parent / "export.jsonl"
    export.write_bytes(text.encode())
    key = key or sidecar.state / "ledger.pub"
    return holdshort("ledger", "verify", export, "--key", key, check=False)


def test_a_request_is_recorded_from_hold_to_outcome(history, origin, run):
    hold, clearance, release, outcome = history.records(run=run)
    [in_force] = history.records("policy")

    events = [record["event"] for record in (hold, clearance, release, outcome)]
    assert events == ["hold", "clearance", "release", "outcome"]
    case = {"key": "k1", "tool": "send_email", "trace_id": "a" * 32, "rule": "writes"}
    case |= {"method": "POST", "host": "127.0.0.1", "port": origin.port, "path": "/send"}
    case |= {"receipt": hold["receipt"], "request": hold["request"], "policy": in_force["policy"]}
    for record in (hold, release, outcome):
        assert record.items() >= case.items()
    assert (release["required"], release["clearances"]) == (["input"], [clearance["id"]])
    assert release["held_us"] > 0
    assert (outcome["outcome"], outcome["status"]) == ("answered", 200)
    assert datetime.fromisoformat(release["time"]).utcoffset() == timedelta(0)


def test_an_export_alone_shows_that_a_guardrail_signed_for_a_release(history, run):
    [in_force], [clearance] = history.records("policy"), history.records("clearance")
    [public] = in_force["guardrails"]["input"]
    key = jwt.PyJWK({"kty": "OKP", "crv": "Ed25519", "x": public})

    claims = jwt.decode(clearance["token"], key, ["EdDSA"], audience=in_force["audience"])

    assert (claims["verdict"], claims["run"]) == ("allow", run)


def test_an_export_verifies_by_the_standards_alone_across_restarts(history, origin):
    # Enough records to pass the size at which the store starts to keep inner nodes.
    for crash in (True, False):
        with history.connect() as client:
            for _ in range(150):
                client.request("GET", origin.url()).response()
        history.restart(crash)
    *records, last = history.export().encode().splitlines()

    text, signature_line = json.loads(last)["checkpoint"].split("\n\n")
    origin_line, size, root = text.split("\n")
    name, key_id, key = (history.state / "ledger.pub").read_text().strip().split("+", 2)
    dash, signer, signature = signature_line.split()
    key, signature = base64.b64decode(key), base64.b64decode(signature)

    assert [json.loads(record)["seq"] for record in records] == list(range(int(size)))
    assert int(size) > 512
    assert base64.b64decode(root) == merkle_root(records)
    assert (dash, signer, origin_line) == ("\N{EM DASH}", name, name)
    assert (
        signature[:4].hex() == key_id == hashlib.sha256(f"{name}\n".encode() + key).hexdigest()[:8]
    )
    Ed25519PublicKey.from_public_bytes(key[1:]).verify(signature[4:], f"{text}\n".encode())


def test_the_control_api_serves_the_latest_checkpoint(history):
    note = json.loads(history.export().splitlines()[-1])["checkpoint"]

    assert history.call("GET", "/v1/checkpoint").body.decode() == note


def test_an_export_verifies_however_it_was_saved(history, subtests):
    export = history.export()
    for way, text in {
        "as written": export,
        "CRLF": export.replace("\n", "\r\n"),
        "BOM": "\ufeff" + export,
        "blank lines": export.replace("\n", "\n\n"),
        "no last line ending": export.rstrip(),
    }.items():
        with subtests.test(way):
            verified = verify_export(history, text)
            assert verified.returncode == 0, verified.stderr
            assert f"{len(history.records())} records" in verified.stdout


def test_any_change_to_an_export_is_found(history, subtests):
    *records, checkpoint = history.export().splitlines()
    size = len(records)
    added = json.dumps(json.loads(records[-1]) | {"seq": size})
    renumbered = [
        json.dumps(json.loads(record) | {"seq": seq}, separators=(",", ":"))
        for seq, record in enumerate(records[:1] + records[2:])
    ]
    for change, lines in {
        "edited": [*(record.replace("/send", "/sent") for record in records), checkpoint],
        "first removed": [*records[1:], checkpoint],
        "removed and renumbered": [*renumbered, checkpoint],
        "last removed": [*records[:-1], checkpoint],
        "size edited": [*records[:-1], checkpoint.replace(f"\\n{size}\\n", f"\\n{size - 1}\\n")],
        "swapped": [records[1], records[0], *records[2:], checkpoint],
        "added": [*records, added, checkpoint],
        "added after the checkpoint": [*records, checkpoint, added],
        "no checkpoint": records,
        "only the checkpoint": [checkpoint],
        "empty": [],
    }.items():
        with subtests.test(change):
            verified = verify_export(history, "".join(f"{line}\n" for line in lines))
            assert verified.returncode == 1
            assert verified.stderr

    assert verify_export(history, "\n".join([*records, checkpoint])).returncode == 0


def test_another_ledgers_key_does_not_verify_an_export(history, start_sidecar):
    other = start_sidecar().state / "ledger.pub"

    verified = verify_export(history, history.export(), other)

    assert verified.returncode == 1
    assert "signature" in verified.stderr


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE record_groups SET records = replace(records, '/send', '/sent')",
        'DELETE FROM record_groups WHERE instr(records, \'"event":"release"\')',
        "DELETE FROM record_groups",
    ],
    ids=["edited", "removed", "emptied"],
)
def test_a_change_to_the_database_is_found(history, edit):
    history.stop()
    history.verify()
    with contextlib.closing(sqlite3.connect(history.state / "ledger.db")) as ledger, ledger:
        assert ledger.execute(edit).rowcount > 0

    assert holdshort("ledger", "verify", "--state", history.state, check=False).returncode == 1


def test_a_sidecar_does_not_sign_over_an_edited_ledger(history):
    history.stop()
    with contextlib.closing(sqlite3.connect(history.state / "ledger.db")) as ledger, ledger:
        ledger.execute("UPDATE record_groups SET records = replace(records, '/send', '/sent')")

    assert "damaged" in history.refuses_to_start()


@pytest.mark.parametrize("lost", ["ledger.key", "ledger.db"])
def test_a_sidecar_does_not_start_afresh_on_half_a_state_folder(history, lost):
    history.stop()
    for file in history.state.glob(f"{lost}*"):
        file.unlink()

    assert lost in history.refuses_to_start()


@pytest.mark.parametrize("is_read", [False, True])
def test_a_clean_stop_leaves_the_ledger_in_one_file_or_says_so(
    history, guardrail, tmp_path, is_read
):
    copy = tmp_path / "copy"
    with contextlib.closing(sqlite3.connect(history.state / "ledger.db")) as reader:
        reader.execute("BEGIN" if is_read else "")
        reader.execute("SELECT * FROM sqlite_schema").fetchall()
        history.clear(guardrail.deny("the last word"))
        history.stop()
        shutil.copytree(history.state, copy, ignore=shutil.ignore_patterns("*-wal", "*-shm"))

    kept = holdshort("ledger", "export", "--state", copy, check=False).stdout
    assert ("the last word" in kept) == (not is_read)
    assert bool(history.logged("ledger.db still needs ledger.db-wal")) == is_read


def test_a_copy_of_the_ledger_verifies_without_the_private_key(history, tmp_path):
    history.stop()
    shutil.copytree(history.state, tmp_path / "copy", ignore=shutil.ignore_patterns("*.key"))

    assert holdshort("ledger", "verify", "--state", tmp_path / "copy").stdout == history.verify()


def test_a_clean_stop_leaves_the_whole_ledger_in_one_file(history, tmp_path):
    history.stop()
    shutil.copytree(history.state, tmp_path / "copy", ignore=shutil.ignore_patterns("*.db-*"))

    assert holdshort("ledger", "verify", "--state", tmp_path / "copy").stdout == history.verify()


def test_the_ledger_verifies_while_it_is_being_written(sidecar, origin):
    verdicts = background(lambda: [verify_export(sidecar, sidecar.export()) for _ in range(5)])
    with sidecar.connect() as client:
        while not verdicts.done():
            assert client.request("GET", origin.url()).response().status == 200

    assert [verified.returncode for verified in verdicts.result()] == [0] * 5


def test_tail_shows_the_last_records(history, run):
    tail = ["ledger", "tail", "--state", history.state]

    as_json = holdshort(*tail, "-n", 3, "--json").stdout
    as_text = holdshort(*tail, "-n", 100).stdout

    assert [json.loads(line) for line in as_json.splitlines()] == history.records()[-3:]
    [release] = [line for line in as_text.splitlines() if " release " in line]
    assert "/send" in release


def test_tail_follows_new_records(history, origin):
    command = [binary(), "ledger", "tail", "--state", history.state, "--follow", "--json"]
    records = Journal()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as tail:
        try:
            background(lambda: [records.append(json.loads(line)) for line in tail.stdout])
            records.wait()
            receipt = history.request("GET", origin.url()).receipt
            records.wait(lambda record: record.get("receipt") == receipt, count=2)
        finally:
            tail.kill()

    assert records == history.records()[-len(records) :]


def test_tail_passes_no_control_character_to_the_terminal(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.start(run, agent="\x1b[2Jagent", session="one\ntwo"))
    sidecar.clear(guardrail.deny(run, reason="\x1b[2Jreason"))
    sidecar.request("GET", origin.url("/page"), run=run)

    shown = holdshort("ledger", "tail", "--state", sidecar.state).stdout

    assert "/page" in shown
    assert "\x1b" not in shown
    assert len(shown.splitlines()) == len(sidecar.records())


@pytest.mark.parametrize("command", ["export", "verify", "tail"])
def test_reading_a_ledger_that_is_not_there_says_so_and_makes_none(tmp_path, command):
    done = holdshort("ledger", command, "--state", tmp_path, check=False)

    assert done.returncode == 1
    assert str(tmp_path) in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_no_secret_reaches_the_log_the_metrics_or_the_ledger(start_sidecar, origin, guardrail, run):
    rules = """
        - name: charges
          match: { host: 127.0.0.1 }
          when: int(body.card) > 0
          action: hold
          require: [input]
          inject: { header: X-Api-Key, env: API_KEY, plain_http: true }
    """
    secret = str(int(new_id(), 16))[:15]
    sidecar = start_sidecar(policy(rules), "--log-level", "trace", env={"API_KEY": f"i{secret}"})
    token = guardrail.allow(run)
    sidecar.clear(token)
    origin.route("/answered", lambda e: e.respond(200, secret, {"Set-Cookie": f"id={secret}"}))
    origin.route("/failed", lambda exchange: exchange.hang_up())
    headers = {"Authorization": f"Bearer {secret}", "Cookie": f"id={secret}"}

    def post(url, card=secret, **more):
        url = f"{url}?signature={secret}"
        return sidecar.request("POST", url, {"card": card}, run=run, headers=headers | more).code

    assert post(origin.url("/answered"), **{"Idempotency-Key": "k1"}) is None
    assert post(origin.url("/failed")) == "upstream_failed"
    assert post(origin.url("/unreadable"), card=f"x{secret}") == "policy_error"
    assert post("http://unlisted.test/") == "policy_denied"
    assert post(f"http://ada:{secret}@{origin.authority}/") == "bad_request"
    assert post(origin.url(), **{"Holdshort-Clearance": secret}) == "clearance_refused"
    metrics = sidecar.call("GET", "/metrics").body.decode()
    sidecar.stop()

    assert origin.requests[0].headers["x-api-key"] == f"i{secret}"
    stored = b"".join(file.read_bytes() for file in sidecar.state.glob("ledger.db*"))
    assert b"/answered" in stored
    assert secret.encode() not in stored
    assert secret not in sidecar.log_text + metrics + sidecar.export()
    assert token not in sidecar.log_text

"""The commands that a user meets first: demo, init, keygen, serve, clear and policy check."""

import re
import socket
import stat

import jwt
import pytest
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key

from harness import Sidecar, holdshort, policy


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def claims_of(token, guardrail, audience="holdshort"):
    return jwt.decode(token.strip(), guardrail.key.public_key(), ["EdDSA"], audience=audience)


def clear(guardrail, *flags, **options):
    signer = ["--key", guardrail.key_file, "--guardrail", guardrail.name]
    return holdshort("clear", *signer, *flags, **options)


def test_the_demo_shows_the_race_and_then_stops_it_and_leaves_nothing_behind(tmp_path):
    shown = holdshort("demo", cwd=tmp_path, env={"TMPDIR": tmp_path}).stdout

    rows = re.findall(r"(without|through) Holdshort +(deny|allow) +(\d+) of (\d+)", shown)
    share = {(way, verdict): int(commits) / int(runs) for way, verdict, commits, runs in rows}
    assert share["without", "deny"] > 0
    assert (share["through", "deny"], share["through", "allow"]) == (0, 1)
    assert "drop guardrail_denied" in shown
    assert re.search(r"ledger is verified: [1-9]\d* records", shown)
    assert "holdshort init" in shown
    assert list(tmp_path.iterdir()) == []


def test_init_makes_a_policy_and_a_key_that_work_together(tmp_path, run):
    folder = tmp_path / "new project"
    holdshort("init", folder)
    holdshort("policy", "check", folder / "holdshort.yaml")
    sidecar = Sidecar(folder / "holdshort.yaml", folder / "state")
    try:
        signer = ["--key", folder / "input.pem", "--guardrail", "input"]
        holdshort("clear", *signer, "--run", run, "--control", sidecar.start().control_url)

        assert [record["run"] for record in sidecar.records("clearance")] == [run]
    finally:
        sidecar.close()
    assert mode(folder / "input.pem") == 0o600


@pytest.mark.parametrize("name", ["holdshort.yaml", "input.pem", "input.pub.pem"])
def test_init_overwrites_nothing_and_leaves_no_half_of_a_project(tmp_path, name):
    (tmp_path / name).write_text("mine")

    done = holdshort("init", cwd=tmp_path, check=False)

    assert done.returncode == 1
    assert name in done.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "mine"}


def test_keygen_writes_a_pair_that_other_libraries_read_and_never_replaces_it(tmp_path):
    holdshort("keygen", tmp_path / "fraud.v2")
    private, public = tmp_path / "fraud.v2.pem", tmp_path / "fraud.v2.pub.pem"
    written = private.read_bytes()

    assert holdshort("keygen", tmp_path / "fraud.v2", check=False).returncode == 1

    assert private.read_bytes() == written
    assert load_pem_private_key(written, None).public_key() == load_pem_public_key(
        public.read_bytes()
    )
    assert mode(private) == 0o600


@pytest.mark.parametrize(
    ("flags", "claims"),
    [
        (["--run", "r1"], {"verdict": "allow", "run": "r1"}),
        (["--idempotency-key", "k1"], {"verdict": "allow", "key": "k1"}),
        (["--request", "ab" * 32], {"verdict": "allow", "request": "ab" * 32}),
        (["--run", "r1", "--end"], {"verdict": "end", "run": "r1"}),
        (["--run", "r1", "--deny", "--reason", "No."], {"verdict": "deny", "reason": "No."}),
    ],
    ids=["run", "key", "request", "end", "deny"],
)
def test_clear_prints_a_token_that_pyjwt_verifies(guardrail, flags, claims):
    signed = claims_of(clear(guardrail, *flags).stdout, guardrail)

    assert signed.items() >= (claims | {"iss": "input"}).items()
    assert signed["exp"] - signed["iat"] == 300


def test_clear_takes_an_audience_and_a_lifetime(guardrail):
    token = clear(guardrail, "--run", "r1", "--audience", "eu", "--ttl", "2h").stdout

    signed = claims_of(token, guardrail, "eu")
    assert signed["exp"] - signed["iat"] == 7200


@pytest.mark.parametrize("flags", [[], ["--run", ""], ["--run", "r1", "--deny", "--end"]], ids=str)
def test_clear_signs_nothing_that_makes_no_sense(guardrail, flags):
    done = clear(guardrail, *flags, check=False)

    assert done.returncode != 0
    assert done.stdout == ""


@pytest.mark.parametrize(("flags", "status"), [([], 200), (["--deny"], 403)], ids=["allow", "deny"])
def test_clear_decides_a_held_request(sidecar, origin, guardrail, run, flags, status):
    held = sidecar.hold("POST", origin.url(), run=run)

    clear(guardrail, "--run", run, "--control", sidecar.control_url, *flags)

    assert held.response().status == status


def test_clear_fails_with_the_sidecars_reason(sidecar, make_guardrail, run):
    stranger = make_guardrail("input", stem="stranger")

    done = clear(stranger, "--run", run, "--control", sidecar.control_url, check=False)

    assert done.returncode == 1
    assert "signature" in done.stderr


def test_serve_makes_a_private_state_folder_and_keeps_its_keys(sidecar):
    keys = {name: (sidecar.state / name).read_bytes() for name in ("ledger.pub", "ca.pem")}

    sidecar.restart()

    assert keys == {name: (sidecar.state / name).read_bytes() for name in keys}
    assert mode(sidecar.state) == 0o700
    assert mode(sidecar.state / "ledger.key") == mode(sidecar.state / "ca.key") == 0o600


def test_a_second_sidecar_on_one_state_folder_is_refused(sidecar, origin):
    before = sidecar.export()

    complaint = Sidecar(sidecar.policy_file, sidecar.state).refuses_to_start()

    assert "already in use" in complaint
    assert sidecar.export() == before
    assert sidecar.request("GET", origin.url()).status == 200


@pytest.mark.parametrize("flag", ["--listen", "--control"])
def test_serve_names_an_address_that_is_taken(make_sidecar, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        complaint = make_sidecar(policy(), flag, address).refuses_to_start()

    assert address in complaint
    assert flag in complaint


def test_serve_without_a_policy_says_how_to_make_one(tmp_path):
    done = holdshort("serve", cwd=tmp_path, check=False)

    assert done.returncode == 1
    assert "holdshort init" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_every_serve_flag_has_a_variable(start_sidecar, origin, run):
    usage = holdshort("serve", "--help").stdout
    flags = set(re.findall(r"^ +--([a-z-]+) <", usage, re.MULTILINE))
    variables = set(re.findall(r"env: HOLDSHORT_(\w+)", usage))
    assert "max-holds" in flags
    assert variables == {flag.upper().replace("-", "_") for flag in flags}

    sidecar = start_sidecar(env={"HOLDSHORT_MAX_HOLDS": 1})
    sidecar.hold("POST", origin.url(), run=run)
    assert sidecar.request("POST", origin.url(), run=run).result == (503, "overloaded")


def test_every_log_line_is_json_with_a_time_and_a_level(sidecar, origin):
    sidecar.request("GET", origin.url())
    sidecar.post_clearance("not a token")
    sidecar.stop()

    assert len(sidecar.log) > 2
    for line in sidecar.log[:-1]:
        assert line.keys() >= {"timestamp", "level", "message"}, line


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("action: allow", "action: permit", "permit"),
        ("action: allow", "acton: allow", "acton"),
        ("require: [input]", "require: [inptu]", "inptu"),
        ("timeout: 120s", "timeout: soon", "soon"),
        ("timeout: 120s", "when: bdoy.amount > 1", "bdoy"),
        ("input.pub.pem", "missing.pub.pem", "missing.pub.pem"),
        ("input.pub.pem", "input.pem", "private"),
    ],
)
def test_a_bad_policy_is_refused_with_its_cause_and_line(make_sidecar, old, new, word):
    text = policy().replace(old, new)
    line = text[: text.index(new)].count("\n") + 1
    sidecar = make_sidecar(text)

    checked = holdshort("policy", "check", sidecar.policy_file, check=False)

    assert checked.returncode == 1
    for complaint in (checked.stderr, sidecar.refuses_to_start()):
        assert word in complaint
        assert f"{sidecar.policy_file.name}:{line}" in complaint


def test_files_saved_on_windows_work(start_sidecar, origin, guardrail, run):
    def as_on_windows(text):
        return "\ufeff" + text.replace("\n", "\r\n") + "\r\n"

    for file in (guardrail.key_file, guardrail.public_file):
        file.write_bytes(as_on_windows(file.read_text()).encode())
    sidecar = start_sidecar(as_on_windows(policy()))

    clear(guardrail, "--run", run, "--control", sidecar.control_url)

    assert sidecar.request("POST", origin.url(), run=run).result == (200, "released")

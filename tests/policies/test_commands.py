"""`holdshort policy`: check, test, explain and sign."""

import json
import shutil
from pathlib import Path

import jwt
import pytest

from harness import holdshort

EXAMPLES = Path(__file__).parents[2] / "deploy/policies"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLES, tmp_path / "policies")


@pytest.fixture
def command(folder):
    return lambda *args, **options: holdshort("policy", *args, cwd=folder, **options)


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.mark.parametrize("name", ["broadcasts", "stripe", "github", "mcp"])
def test_each_example_is_sound_and_its_cases_reach_every_rule(command, name):
    assert f"{name}.yaml: ok" in command("check", "--strict", f"{name}.yaml").stdout
    assert command("test", f"{name}.yaml").stdout.endswith(" passed, 0 failed\n")


def test_the_starter_policy_is_sound(tmp_path):
    holdshort("init", tmp_path)
    assert "5 rules" in holdshort("policy", "check", "--strict", cwd=tmp_path).stdout


def test_check_reports_every_mistake_as_a_compiler_would(command, folder):
    (folder / "p.yaml").write_text(
        "version: 1\n"
        "rules:\n"
        "  - name: ' limit'\n"
        "    match: { host: a.test, method: POTS }\n"
        "    when: >\n"
        '      body.note == "é" &&\n'
        "      bdy.amount > 5\n"
        "    action: deny\n"
    )
    done = command("check", "p.yaml", check=False)

    assert (done.returncode, done.stdout) == (1, "")
    name, method, variable = done.stderr.split("\n\n")
    assert "p.yaml:3:11" in name
    assert "p.yaml:4:36" in method
    assert variable == (
        "error: unknown variable `bdy`\n"
        " --> p.yaml:7:7\n"
        "  |\n"
        "7 |       bdy.amount > 5\n"
        "  |       ^^^\n"
        "  = help: did you mean `body`?\n"
    )


def test_a_warning_fails_only_a_strict_check(command, folder):
    edit(folder / "broadcasts.yaml", "    when: body.external && body.recipient_count > 1000\n", "")

    assert "can never apply" in command("check", "broadcasts.yaml").stderr
    assert command("check", "--strict", "broadcasts.yaml", check=False).returncode == 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "cannot read p.yaml"),
        (b"", "is empty"),
        (b"# nothing yet\n", "all comments"),
        ("version: 1".encode("utf-16"), "UTF-8"),
        (b"version: 1\nrules:\n\t- name: a\n", "p.yaml:3"),
        (b"version: 1\n---\nversion: 1\n", "p.yaml:"),
        (b"version: 1\nrules: " + b"[" * 100_000, "p.yaml:2"),
        (b"#" * (5 << 20), "over 4 MiB"),
    ],
    ids=["missing", "empty", "comment", "utf-16", "tab", "two documents", "deep", "huge"],
)
def test_a_file_that_is_no_policy_gets_a_clear_error(command, folder, content, words):
    if content is not None:
        (folder / "p.yaml").write_bytes(content)
    done = command("check", "p.yaml", check=False)
    assert done.returncode == 1 and words in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("> 1000", "> 100000", "expected deny, found hold"),
        ("name: broadcast-limit", "name: cap", "found the rule `cap`"),
        ("require: [input]", "require: [input]\n    stage: response", "expected a held request"),
        ("sum: body.recipient_count", "sum: '1'", 'found {"external-recipients": 1}'),
        ("> 5000", "> 500000", 'expected {"internal-broadcast-limit": Deny}, found {}'),
    ],
)
def test_a_case_fails_when_the_policy_changes_under_it(command, folder, old, new, words):
    edit(folder / "broadcasts.yaml", old, new)
    done = command("test", "broadcasts.yaml", check=False)

    assert done.returncode == 1
    assert words in done.stdout and "--> broadcasts.test.yaml:" in done.stdout


def test_a_rule_that_no_case_reaches_is_named(command, folder):
    cases = "cases: [{ name: a, request: GET https://comms.example.com/, expect: allow }]"
    (folder / "few.yaml").write_text(cases)

    last = command("test", "broadcasts.yaml", "--cases", "few.yaml").stdout.splitlines()[-1]

    assert last.startswith("no case reaches: broadcast-limit, ") and "reads" not in last


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        ("[]", "no cases"),
        ("[{ name: a, tool: t, expect: denied }]", "is not a decision"),
        ("[{ name: a, tool: t, expect: deny, rul: r }]", "did you mean `rule`?"),
        ("[{ name: a, expect: deny }]", "give one of"),
        ("[{ name: a, request: GET /things, expect: deny }]", "is not a URL"),
    ],
)
def test_a_faulty_case_cannot_pass(command, folder, cases, words):
    (folder / "mcp.test.yaml").write_text(f"cases: {cases}")
    done = command("test", "mcp.yaml", check=False)
    assert done.returncode == 1 and words in done.stderr


def test_explain_shows_each_rules_part(command, folder):
    (folder / "body.json").write_text('{"external": true, "recipient_count": 50000}')
    url = "https://comms.example.com//broadcasts"

    shown = command("explain", "broadcasts.yaml", url, "--json", "@body.json").stdout

    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert lines[0] == "policy_denied (broadcast-limit)"
    assert set(lines) >= {
        "broadcast-limit denies",
        "owner: comms-platform",
        "intent: A mistake that reaches customers cannot be taken back.",
        "writes holds",
        "reads no part: its `method` does not match",
        "internal-broadcast-limit (shadow) denies",
        "note: read as POST /broadcasts",
    }


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("stripe.yaml REFUNDS -d charge=c -d amount=5 --agent billing", "hold (refund)"),
        ("stripe.yaml REFUNDS -d amount=5 --agent triage", "policy_denied"),
        ("stripe.yaml REFUNDS", "allow (look-up)"),
        ("stripe.yaml REFUNDS -H X-HTTP-Method:DELETE", "policy_denied"),
        ("stripe.yaml REFUNDS -X DELETE", "policy_denied"),
        ("stripe.yaml --handoff billing --agent triage --user cus_1", "allow (triage-to-billing)"),
        ('mcp.yaml --tool send_email --args {"to":["a@b.c"]}', "policy_denied (mail-stays-inside)"),
    ],
)
def test_explain_takes_a_request_a_tool_or_a_handoff(command, line, first):
    arguments = line.replace("REFUNDS", "https://api.stripe.com/v1/refunds").split()
    assert command("explain", *arguments).stdout.splitlines()[0] == first


def test_a_bundle_is_a_jws_that_stands_alone(command, folder, make_guardrail, tmp_path):
    authority, stranger = make_guardrail("authority"), make_guardrail("stranger")
    digest = command("check", "github.yaml").stdout.splitlines()[-1]
    bundle = tmp_path / "out.bundle"
    sign = ["sign", "github.yaml", "--key", authority.key_file, "--serial", 7, "-o", bundle]
    command(*sign, env={"GITHUB_TOKEN": "s3cret"})
    shutil.rmtree(folder)

    def check(key):
        return holdshort("policy", "check", bundle, "--authority", key.public_file, check=False)

    assert check(authority).stdout.endswith(f"serial 7\n{digest}\n")
    assert "not the authority's" in check(stranger).stderr
    signed = jwt.api_jws.decode(bundle.read_text().strip(), authority.key.public_key(), ["EdDSA"])
    assert set(json.loads(signed)["files"]) == {"github-release-team.yaml", "input.pub.pem"}
    assert b"s3cret" not in signed


def test_sign_overwrites_only_a_bundle_and_only_with_a_sound_one(command, folder, guardrail):
    sign = ["sign", "mcp.yaml", "--key", guardrail.key_file]
    command(*sign)
    first = (folder / "mcp.bundle").read_text()
    command(*sign)
    second = (folder / "mcp.bundle").read_text()

    assert "is not a bundle" in command(*sign, "-o", "stripe.yaml", check=False).stderr
    edit(folder / "mcp.yaml", "action: deny", "action: block")
    assert command(*sign, check=False).returncode == 1

    assert first != second == (folder / "mcp.bundle").read_text()
    assert (folder / "stripe.yaml").read_text() == (EXAMPLES / "stripe.yaml").read_text()

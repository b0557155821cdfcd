"""`policy check` finds what would let one person count twice, or keep a quorum from being met."""

import json
import shlex

import pytest
import yaml

from harness import holdshort
from manual.pages import blocks
from operators.helpers import OPERATORS, RELEASED, TREASURY, pay, policy
from policies.test_schema import EDITOR

OPENID = {"issuer": "https://id.test", "client_id": "c"}
DEPUTY = OPERATORS["deputy"]
MISTAKES = {
    "can never be met: 3 can approve": policy(TREASURY | {"quorum": 4}),
    "can never be met: 1 can approve": policy(TREASURY | {"approvers": ["deputy", "deputy"]}),
    "at least 1": policy(TREASURY | {"quorum": 0}),
    "did you mean `treasury`": policy(TREASURY | {"approvers": ["treasury", "tresury"]}),
    "`auditor` is a viewer": policy(TREASURY | {"approvers": ["treasury", "auditor"]}),
    "no way to prove who they are": policy(deputy={"email": "d@a.test"}),
    "needs `approvers`": policy({"operator": True, "quorum": 2}),
    "goes with `operator: true`": policy({"keys": "input.pub.pem", "approvers": "deputy"}),
    "`keys` would not count": policy(TREASURY | {"keys": "input.pub.pem"}),
    "also a key of the operator `controller`": policy(deputy={"keys": "spare.pub.pem"}),
    "also a key of the guardrail `input`": policy(deputy={"keys": "input.pub.pem"}),
    "also stands for the operator `Deputy`": policy(Deputy={"subject": "1"}, openid=OPENID),
    "also stands for the operator `a`": policy(
        a={"email": "X@a.test"}, b={"email": "x@A.test"}, openid=OPENID
    ),
    "`root` is an operator's name": policy(deputy=DEPUTY | {"groups": "root"}),
    "could forge a sign-in": policy(openid=OPENID | {"issuer": "http://id.test"}),
}


@pytest.fixture
def check(tmp_path, people, guardrail):
    def check(text):
        (tmp_path / "holdshort.yaml").write_text(text)
        return holdshort("policy", "check", cwd=tmp_path, check=False)

    return check


def test_each_mistake_fails_the_check_at_its_line(check, subtests):
    assert check(policy(openid=OPENID)).returncode == 0
    for complaint, text in MISTAKES.items():
        with subtests.test(complaint):
            done = check(text)
            assert done.returncode == 1 and complaint in done.stderr, done.stderr
            assert "holdshort.yaml:" in done.stderr


def test_an_included_file_cannot_add_operators(check, tmp_path):
    (tmp_path / "team.yaml").write_text("version: 1\noperators: {eve: {keys: root.pub.pem}}")
    assert "belongs in the main file" in check(policy() + "include: team.yaml").stderr


def test_the_manuals_policies_load_and_fit_the_schema(check):
    whole, *pieces = map(yaml.safe_load, blocks("docs/operators.md", "yaml"))
    for piece in [{}, *pieces]:
        document = {"version": 1} | whole | piece
        EDITOR.validate(document)
        assert check(json.dumps(document)).returncode == 0


def test_the_manuals_commands_release_a_refund(sidecar, people, origin, run, tmp_path):
    held, question = pay(sidecar, origin, run)

    for line in blocks("docs/operators.md", "sh")[0].replace("ID", question).splitlines():
        holdshort(*shlex.split(line)[1:], "--control", sidecar.control_url, cwd=tmp_path)

    assert held.response().result == RELEASED

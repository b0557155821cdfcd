"""The JSON Schema for editors agrees with the loader."""

import copy
import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from harness import holdshort

EXAMPLES = Path(__file__).parents[2] / "deploy/policies"
SCHEMA = json.loads((EXAMPLES / "policy.schema.json").read_text())
EDITOR = Draft202012Validator(SCHEMA)

ABOUT = {"owner": "o", "intent": "i", "reason": "r", "when": "user == 'u'"}
MATCH = {"host": "a.test", "method": ["POST"], "path": "/a", "agent": "a", "tool": "t"}
HOLD = {"action": "hold", "require": "filter", "stage": "request", "timeout": "1m 30s"}
EVERY_KEY = {
    "version": 1,
    "owner": "o",
    "audience": "a",
    "include": ["team.yaml"],
    "guardrails": {
        "filter": {"keys": ["input.pub.pem"], "ask": "http://f.test/", "timeout": "2s"},
        "api": {
            "check": {"preset": "lakera", "url": "https://c.test/", "options": {"project_id": "p"}}
            | {"auth": {"header": "K", "prefix": "p ", "env": "K", "plain_http": True}}
            | {"send": "[text, options.project_id]", "allow_if": "reply.ok", "max_chars": 100}
            | {"roles": ["user"], "non_text": "skip", "cache": "1m"}
        },
        "person": {"operator": True, "webhook": "https://w.test/"},
    },
    "rules": [
        {"name": "held", "match": MATCH, "except": {"path": "/b"}, **ABOUT, **HOLD}
        | {"fallback": {"filter": "person"}, "shadow": False, "idempotency": "upstream"}
        | {"screen": {"require": "filter", "window": 50, "timeout": "5s"}}
        | {"inject": {"header": "K", "prefix": "p ", "env": "K", "plain_http": True}},
        {"name": "live", "match": {"host": "b.test"}, "action": "allow", "upgrade": "websocket"}
        | {"inject": {"header": "K", "file": "secret"}},
        {"name": "blind", "match": {"host": "c.test"}, "action": "allow"}
        | {"tunnel": True, "private": True},
    ],
    "handoffs": [{"name": "h", "from": "a", "to": "b", "action": "allow", "widen": True, **ABOUT}],
    "budgets": [
        {"name": "b", "match": {"host": "a.test"}, "except": {"path": "/b"}, **ABOUT}
        | {"per": "run", "sum": "body.n", "limit": 5, "window": "1h"}
    ],
    "breakers": [
        {"name": "k", "counts": "failures", "host": "a.test", "after": 2}
        | {"window": "1s", "pause": "1s"}
    ],
}
# Where in that policy each part of the schema is used.
PLACES = {
    None: (),
    "guardrail": ("guardrails", "filter"),
    "check": ("guardrails", "api", "check"),
    "auth": ("guardrails", "api", "check", "auth"),
    "rule": ("rules", 0),
    "match": ("rules", 0, "match"),
    "screen": ("rules", 0, "screen"),
    "inject": ("rules", 0, "inject"),
    "handoff": ("handoffs", 0),
    "budget": ("budgets", 0),
    "breaker": ("breakers", 0),
}


@pytest.fixture
def errors(tmp_path, guardrail):
    (tmp_path / "team.yaml").write_text("version: 1")

    def check(policy):
        (tmp_path / "holdshort.yaml").write_text(json.dumps(policy))
        done = holdshort("policy", "check", cwd=tmp_path, check=False)
        return done.stderr if done.returncode else ""

    return check


def copied(part):
    """A copy of the policy, and the object in it that `part` of the schema describes."""
    policy = inner = copy.deepcopy(EVERY_KEY)
    for step in PLACES[part]:
        inner = inner[step]
    return policy, inner


def test_both_take_every_key_and_every_example(errors):
    Draft202012Validator.check_schema(SCHEMA)
    examples = [file for file in EXAMPLES.glob("*.yaml") if ".test" not in file.name]
    assert examples and errors(EVERY_KEY) == ""
    for policy in [EVERY_KEY, *(yaml.safe_load(file.read_text()) for file in examples)]:
        EDITOR.validate(policy)


@pytest.mark.parametrize("part", PLACES)
def test_both_know_the_same_keys(errors, part):
    policy, inner = copied(part)
    inner["zzzzzzzz"] = 1

    choices = errors(policy).partition("the choices are")[2]

    described = SCHEMA["$defs"][part] if part else SCHEMA
    assert set(re.findall(r"`(\w+)`", choices)) == set(described["properties"])
    assert not EDITOR.is_valid(policy)


@pytest.mark.parametrize("part", PLACES)
def test_both_refuse_a_value_of_the_wrong_shape(errors, part, subtests):
    for key in copied(part)[1]:
        policy, inner = copied(part)
        inner[key] = [[]]
        with subtests.test(key):
            assert errors(policy) and not EDITOR.is_valid(policy)


@pytest.mark.parametrize("part", PLACES)
def test_both_need_the_same_keys(errors, part, subtests):
    # A schema cannot see that one part of a policy needs another.
    for key in copied(part)[1].keys() - {"guardrails", "host"}:
        policy, inner = copied(part)
        del inner[key]
        with subtests.test(key):
            assert EDITOR.is_valid(policy) == (errors(policy) == "")

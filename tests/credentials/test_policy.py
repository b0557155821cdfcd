"""What a policy may say of OAuth and AWS credentials, and that the agent cannot read them."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from harness import holdshort
from manual.pages import ROOT, blocks

EDITOR = Draft202012Validator(json.loads((ROOT / "deploy/policies/policy.schema.json").read_text()))
OAUTH = {"token_url": "https://login.test/", "client_id": "c", "client_secret": {"env": "SECRET"}}
AWS = {"region": "eu-west-1", "service": "s3"}
AWS |= {"access_key_id": {"env": "ID"}, "secret_access_key": {"file": "aws.key"}}


def with_inject(*injects):
    rules = [
        {"name": f"r{at}", "match": {"host": "api.test"}, "action": "allow", "inject": inject}
        for at, inject in enumerate(injects)
    ]
    return {"version": 1, "rules": rules}


@pytest.fixture
def errors(tmp_path):
    def check(policy):
        (tmp_path / "holdshort.yaml").write_text(json.dumps(policy))
        done = holdshort("policy", "check", cwd=tmp_path, check=False)
        return done.stderr if done.returncode else ""

    return check


def test_the_manuals_rules_load(errors, guardrail):
    texts = [it for it in blocks("docs/traffic.md", "yaml") if "oauth:" in it or "aws:" in it]
    rules = [rule for text in texts for rule in yaml.safe_load(text)]
    policy = {"version": 1, "guardrails": {"input": {"keys": ["input.pub.pem"]}}, "rules": rules}

    assert len(texts) == 2 and errors(policy) == ""
    EDITOR.validate(policy)


def test_the_loader_and_the_editors_schema_refuse_the_same_mistakes(errors, subtests):
    mistakes = [
        ({}, "needs `header`, `oauth` or `aws`"),
        ({"oauth": OAUTH, "aws": AWS}, "either `oauth` or `aws`"),
        ({"oauth": OAUTH, "header": "X-Key"}, "`header` is for a fixed secret"),
        ({"aws": AWS, "env": "KEY"}, "`env` is for a fixed secret"),
        ({"oauth": OAUTH | {"scope": "a"}}, "did you mean `scopes`"),
        ({"oauth": OAUTH | {"client_auth": "post"}}, "unknown value `post`"),
        ({"oauth": OAUTH | {"client_secret": {}}}, "`client_secret` takes either"),
        ({"oauth": OAUTH | {"client_secret": "pasted"}}, "line 1: `client_secret` names"),
        ({"aws": {name: it for name, it in AWS.items() if name != "region"}}, "region"),
    ]
    for inject, message in mistakes:
        with subtests.test(message):
            said = errors(with_inject(inject))
            assert "pasted" not in said
            assert message in said and not EDITOR.is_valid(with_inject(inject))


def test_a_secret_does_not_cross_the_network_unencrypted_unless_the_rule_says_so(errors):
    plain = OAUTH | {"token_url": "http://login.test/"}

    assert "unencrypted" in errors(with_inject({"oauth": plain}))
    assert errors(with_inject({"oauth": plain, "plain_http": True})) == ""


def test_a_region_is_one_word(errors):
    assert "not a region" in errors(with_inject({"aws": AWS | {"region": "eu/west"}}))


def test_two_kinds_of_credential_for_one_request_are_refused(tmp_path):
    (tmp_path / "p.yaml").write_text(json.dumps(with_inject({"oauth": OAUTH}, {"aws": AWS})))

    said = holdshort("policy", "explain", tmp_path / "p.yaml", "https://api.test/", check=False)

    assert "different credentials in `authorization`" in said.stdout

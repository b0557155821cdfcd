"""Each preset sends what its API documents and reads its replies, as `policy probe` shows."""

import json
import re
from pathlib import Path

import pytest

from checks.helpers import FORBIDDEN, hold, policy
from harness import holdshort

ALLOW, FAILURE, DENY = 0, 1, 3
SECRET = "sk-0123456789abcdef"
USER = [{"role": "user", "content": "hello"}]
ROOT = Path(__file__).parents[2]


def said(content):
    return {"choices": [{"message": {"role": "assistant", "content": content}}]}


def scored(score):
    return [{"label": "SAFE", "score": 1 - score}, {"label": "INJECTION", "score": score}]


def shielded(prompt, *documents):
    analyses = [{"attackDetected": it} for it in (prompt, *documents)]
    return {"userPromptAnalysis": analyses[0], "documentsAnalysis": analyses[1:]}


# Each preset's options, what it sends for "hello", and the replies that allow, deny and fail.
PRESETS = {
    "openai-moderation": (
        {},
        {"model": "omni-moderation-latest", "input": "hello"},
        [{"results": [{"flagged": False}]}],
        [{"results": [{"flagged": False}, {"flagged": True}]}],
        [{"results": []}],
    ),
    "chat-judge": (
        {"model": "llama-guard3"},
        {"model": "llama-guard3", "temperature": 0, "messages": USER},
        [said("\n\nsafe"), said("Safety: Safe\nCategories: None")],
        [said("unsafe\nS2"), said("Safety: Controversial\nCategories: PII")],
        [said("safe, I think"), said(""), said(None)],
    ),
    "text-embeddings-inference": (
        {"label": "INJECTION"},
        {"inputs": "hello", "truncate": False},
        [scored(0.1), scored(0)],
        [scored(0.9)],
        [[], [{"label": "LABEL_1", "score": 0.9}]],
    ),
    "nemo-guardrails": (
        {"config_id": "words"},
        {"model": "", "messages": USER}
        | {"guardrails": {"config_id": "words", "rail_types": ["input"]}},
        [{"status": "passed"}],
        [{"status": "blocked"}, {"status": "modified"}],
        [{"status": "error"}],
    ),
    "opa": ({}, None, [{"result": True}], [{"result": False}], [{"result": {"allow": False}}]),
    "presidio": (
        {"entities": ["US_SSN"]},
        {"text": "hello", "language": "en", "score_threshold": 0.5, "entities": ["US_SSN"]},
        [[]],
        [[{"entity_type": "US_SSN", "start": 0, "end": 5, "score": 0.85}]],
        ["", {"error": "No text provided"}],
    ),
    "azure-prompt-shields": (
        {},
        {"userPrompt": "hello", "documents": []},
        [shielded(False), shielded(False, False)],
        [shielded(True), shielded(False, True)],
        [{"documentsAnalysis": []}],
    ),
    "lakera": (
        {"project_id": "project-1"},
        {"messages": USER, "project_id": "project-1"},
        [{"flagged": False}],
        [{"flagged": True}],
        [{"flagged": None}],
    ),
    "bedrock-guardrails": (
        {},
        {"source": "INPUT", "content": [{"text": {"text": "hello"}}]},
        [{"action": "NONE"}],
        [{"action": "GUARDRAIL_INTERVENED"}],
        [{"action": "OTHER"}],
    ),
    "authzen": ({}, None, [{"decision": True}], [{"decision": False}], [{"decision": "true"}]),
    "litellm": (
        {},
        {"input_type": "request", "texts": ["hello"], "request_data": {}},
        [{"action": "NONE"}],
        [{"action": "BLOCKED"}, {"action": "GUARDRAIL_INTERVENED"}],
        [{"action": None}],
    ),
}
KEY_HEADERS = {"azure-prompt-shields": "ocp-apim-subscription-key", "litellm": "x-api-key"}


@pytest.fixture
def command(tmp_path):
    """Runs a `holdshort policy` command on a policy with one guardrail, called `words`."""

    def run(entry, *args, rule=None, **options):
        (tmp_path / "holdshort.yaml").write_text(policy(rule or hold(), words=entry))
        env = {"CHECK_KEY": SECRET, "OPENAI_API_KEY": SECRET}
        return holdshort("policy", *args, cwd=tmp_path, check=False, env=env, **options)

    return run


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_speaks_its_api(command, origin, name):
    options, request, allows, denies, failures = PRESETS[name]
    check = {"preset": name, "url": origin.url(), "options": options, "auth": {"env": "CHECK_KEY"}}

    for status, replies in [(ALLOW, allows), (DENY, denies), (FAILURE, [*failures, {}])]:
        for reply in replies:
            origin.handler = lambda it, reply=reply: it.respond(200, json.dumps(reply).encode())
            done = command({"check": check}, "probe", "words", "hello")
            assert done.returncode == status, (reply, done.stdout, done.stderr)

    sent = origin.requests[0]
    assert request is None or sent.json() == request
    header = KEY_HEADERS.get(name)
    assert sent.headers[header or "authorization"] == (SECRET if header else f"Bearer {SECRET}")


def test_the_manual_and_these_tests_cover_every_preset():
    source = (ROOT / "policy/src/rules/check/presets.yaml").read_text()
    manual = (ROOT / "docs/checks.md").read_text().partition("## Presets")[2].partition("\n## ")[0]
    schema = (ROOT / "deploy/policies/policy.schema.json").read_text()

    assert re.findall(r"^([\w-]+):$", source, re.MULTILINE) == list(PRESETS)
    assert set(re.findall(r"^\| `([\w-]+)`", manual, re.MULTILINE)) == set(PRESETS)
    assert all(f'"{name}"' in schema for name in PRESETS)


def test_azure_is_sent_a_tools_result_as_a_document(command, origin):
    check = {"preset": "azure-prompt-shields", "url": origin.url()}

    command({"check": check}, "probe", "words", "hello", "--role", "tool")

    assert origin.requests[0].json()["documents"] == ["hello"]


def test_probe_sends_an_assistants_text_as_a_screened_answer(command, origin):
    check = {"preset": "bedrock-guardrails", "url": origin.url(), "roles": ["user"]}

    command({"check": check}, "probe", "words", "hello", "--role", "assistant")

    assert origin.requests[0].json() == {
        "source": "OUTPUT",
        "content": [{"text": {"text": "hello"}}],
    }


def test_authzen_is_asked_about_routes_and_tools(start_sidecar, make_origin, origin):
    decider = make_origin()
    decider.handler = lambda exchange: exchange.respond(200, {"decision": True})
    rules = hold(), hold(name="tools", match={"tool": "shell"})
    entry = {"check": {"preset": "authzen", "url": decider.url()}}
    sidecar = start_sidecar(policy(*rules, words=entry))

    sidecar.request("PUT", origin.url("/a"), {"b": 1}, headers={"Holdshort-Tool": "claimed"})
    sidecar.call("POST", "/v1/authorize", {"tool": "shell", "args": {"run": "ls"}})

    route, tool = (exchange.json() for exchange in decider.requests)
    assert route["subject"] == {"type": "agent", "id": "anonymous"}
    assert (route["action"], route["resource"]["id"]) == ({"name": "PUT"}, "/a")
    assert route["resource"]["properties"]["body"] == {"b": 1}
    assert tool["resource"] == {
        "type": "tool",
        "id": "shell",
        "properties": {"args": {"run": "ls"}},
    }


def test_a_presets_own_key_goes_to_no_other_address(command, origin):
    command({"check": {"preset": "openai-moderation", "url": origin.url()}}, "probe", "words", "a")

    assert origin.requests
    assert SECRET.encode() not in origin.received


def test_probe_shows_each_call_and_hides_secrets(command, api):
    entry = api.entry(auth={"env": "CHECK_KEY"}, max_chars=100)
    entry["check"]["url"] += "?api-version=1&key=in-the-url"
    api.server.handler = lambda exchange: exchange.respond(
        200, {"ok": FORBIDDEN not in exchange.json()["text"], "echo": f"{SECRET}\x1b[2J"}
    )

    done = command(entry, "probe", "words", input="x" * 100 + FORBIDDEN)

    assert (done.returncode, done.stdout.splitlines()[-1]) == (DENY, "deny")
    assert done.stdout.count("/check?api-version=1&key=(hidden)") == 2
    for shown in ("authorization: Bearer (hidden)", FORBIDDEN, '"ok": true', '"ok": false'):
        assert shown in done.stdout
    assert not re.search(f"{SECRET}|in-the-url|\x1b", done.stdout + done.stderr)


PLAIN = {"url": "http://127.0.0.1:1/", "send": '{"text": text}', "allow_if": "reply.ok"}
MISTAKES = [
    ({"preset": "openai-moderations"}, "openai-moderation`"),
    ({"preset": "opa"}, "needs `url`"),
    ({"preset": "chat-judge", "url": PLAIN["url"]}, "needs the option `model`"),
    ({"preset": "lakera", "options": {"projectid": "a"}}, "`project_id`"),
    ({"preset": "presidio", "url": PLAIN["url"], "options": {"entities": "A"}}, "wrong type"),
    (PLAIN | {"send": '{"text": txet}'}, "unknown variable `txet`"),
    (PLAIN | {"allow_if": "true"}, "does not read `reply`"),
    (PLAIN | {"allow_if": "text == reply"}, "unknown variable `text`"),
    (PLAIN | {"max_chars": 5}, "at least 100"),
    (PLAIN | {"roles": []}, "empty"),
    (PLAIN | {"send": "body", "max_chars": 500}, "would do nothing"),
    (PLAIN | {"send": "[text, body]", "cache": "1h"}, "would do nothing"),
    (PLAIN | {"url": "http://api.test/", "auth": {"env": "CHECK_KEY"}}, "unencrypted"),
    (PLAIN | {"auth": {"header": "X-Key"}}, "either `file` or `env`"),
]


def test_a_mistake_is_named_when_the_policy_loads(command):
    screen = hold(screen={"require": ["words"]})
    cases = [({"check": check}, None, message) for check, message in MISTAKES]
    cases.append(({"check": PLAIN, "operator": True}, None, "`check`"))
    cases.append(({"check": PLAIN, "ask": PLAIN["url"]}, None, "`ask`"))
    cases.append(({"check": PLAIN | {"send": "path"}}, screen, "neither `text` nor `messages`"))
    for entry, rule, message in cases:
        done = command(entry, "check", rule=rule)
        assert (done.returncode, message in done.stderr) == (1, True), done.stderr
        assert re.search(r"holdshort.yaml:\d+", done.stderr)

    assert command({"check": PLAIN}, "check", "--strict", rule=screen).returncode == 0

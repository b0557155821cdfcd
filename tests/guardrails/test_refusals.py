"""Every refusal says whether to wait, to ask the user or to stop, and says it the same way in
`next`, `retryable`, its headers and its words."""

import json
import re
import signal
import socket
from pathlib import Path

import pytest

from guardrails.helpers import PERSON, Operator, policy
from harness import eventually, new_id
from operators import helpers as operators

ROOT = Path(__file__).parents[2]
LAST_SENTENCE = {"wait": "Wait ", "ask_user": "Ask the user ", "stop": "Stop, "}
# People read these, and only from the control API.
FOR_PEOPLE = {"unauthorized", "cross_site", "not_found", "sign_in_failed", "not_asked"}
FOR_PEOPLE |= {"forbidden", "not_approver", "own_run", "already_approved"}
AT_ONCE = {"Holdshort-Timeout": "0"}

RULES = """
- { name: open, match: { host: [127.0.0.1, localhost] }, action: allow }
- { name: held, match: { host: 127.0.0.1, path: /held/** }, action: hold,
    require: input, timeout: 5m }
- { name: hasty, match: { host: 127.0.0.1, path: /held/twice }, action: hold, require: input }
- { name: asks, match: { host: 127.0.0.1, path: /person }, action: hold,
    require: person, timeout: 5m }
- { name: reads, match: { host: 127.0.0.1, path: /read }, when: body.n > 5, action: deny }
- { name: model, match: { host: 127.0.0.1, path: /model }, action: allow, judge_tool_calls: true }
- { name: screens, match: { host: 127.0.0.1, path: /text }, action: allow,
    screen: { require: [down], format: text } }
- { name: tools, match: { tool: "*" }, action: allow }
budgets:
- { name: spent, match: { path: /paid }, per: run, limit: 0 }
breakers:
- { name: failing, counts: failures, host: localhost, after: 1, window: 1m, pause: 10m }
"""


@pytest.fixture
def start(start_sidecar, make_origin):
    gone = make_origin()
    gone.close()
    keys = {"keys": ["input.pub.pem"]}
    text = policy(RULES, input=keys, person=PERSON, down={"check": check_at(gone)})
    return lambda *flags: start_sidecar(text, *flags)


def check_at(server):
    return {"url": server.url(), "send": '{"text": text}', "allow_if": "reply.ok"}


def assert_agrees(response, expected):
    problem, headers = response.json(), response.headers
    what_happened, advice = re.fullmatch(r"(.*?) ?([^.]*\.)", problem["detail"]).groups()
    assert problem["next"] == expected, problem
    assert problem["retryable"] == (expected == "wait"), problem
    assert problem["code"] in FOR_PEOPLE or advice.startswith(LAST_SENTENCE[expected]), problem
    assert not re.search(r"(?i)try (it )?again|again later", what_happened), problem

    sdks_may_retry = expected == "wait" and problem.get("retry_after", 0) <= 60
    for name in ("x-should-retry", "stripe-should-retry"):
        assert headers.get(name) == (None if sdks_may_retry else "false"), problem
    has_delay = response.status == 503 and expected == "wait"
    delay = str(problem.get("retry_after", 1)) if has_delay else None
    assert headers.get("retry-after") == delay, problem


def documented():
    """Each code's usual `next`, from the reference."""
    page = (ROOT / "docs/reference.md").read_text()
    rows = dict(re.findall(r"^\| `(wait|ask_user)` \|.*\|(.*)\|$", page, re.MULTILINE))
    listed = {code: name for name, codes in rows.items() for code in re.findall(r"`(\w+)`", codes)}
    source = (ROOT / "proxy/src/http/refusal/code.rs").read_text()
    codes = re.findall(r'\("(\w+)", (?:\d+|gateway)', source)
    return {code: listed.get(code, "stop") for code in codes}


def refusals_of_requests(sidecar, origin, gone, guardrail):
    def post(path="/", body=None, **options):
        return sidecar.request("POST", origin.url(path), body or {}, **options)

    yield post(headers={"Holdshort-Timeout": "soon"})
    yield post(run="one", headers={"X-Trial-ID": "two"})
    yield post(headers={"Holdshort-Clearance": "junk"})
    yield post(headers={"X-Long": "x" * 5000})
    yield sidecar.request("GET", "http://unlisted.test/")
    yield post("/read", {"n": "many"})
    yield post("/read", {"n": "x" * 5000})
    yield post("/read", {"n": 1}, headers={"Content-Encoding": "rot13"})
    yield post("/paid")
    yield post("/model")
    yield post("/held/a")
    yield post("/held/a", run=new_id(), headers=AT_ONCE)
    yield post("/person", run=new_id(), headers=AT_ONCE)
    for verdict in (guardrail.deny, guardrail.end):
        sidecar.clear(verdict(run := new_id()))
        yield post("/held/a", run=run)

    yield sidecar.request("GET", gone.url())
    yield sidecar.request("GET", f"http://localhost:{gone.port}/")
    yield sidecar.request("GET", f"http://localhost:{gone.port}/")

    origin.route("/slow", None)
    original = sidecar.send("POST", origin.url("/slow"), {}, key="slow")
    exchange = origin.wait_for_request("/slow")
    yield post("/slow", key="slow", headers=AT_ONCE)
    yield post("/other", key="slow")
    exchange.hang_up()
    yield original.response()
    yield post("/slow", key="slow")
    assert post(key="unkept").status == 200
    yield post(key="unkept")


def refusals_of_the_sidecar(sidecar, origin):
    operator = Operator(sidecar)
    yield sidecar.call("GET", "/v1/holds")
    yield sidecar.call("GET", "/v1/info", headers={"Origin": "http://elsewhere.test"})
    yield operator.call("GET", "/v1/holds/nonesuch")
    yield operator.decide("approve", operator.wait_for_holds()[0], guardrail="input")

    held = sidecar.hold("POST", origin.url("/held/a"), {}, run=new_id())
    yield sidecar.request("POST", origin.url("/held/a"), {}, run=new_id())
    held.socket.shutdown(socket.SHUT_WR)
    yield held.response()

    operator.call("POST", "/v1/halt")
    yield sidecar.request("GET", origin.url())
    operator.call("POST", "/v1/resume")
    sidecar.fill_disk()
    yield sidecar.request("GET", origin.url())
    sidecar.free_disk()
    eventually(sidecar.is_ready)

    held = sidecar.hold("POST", origin.url("/held/a"), {}, run=new_id())
    sidecar.signal(signal.SIGTERM)
    yield held.response()


def refusals_of_operators(start_sidecar, origin, guardrail, folder):
    people = {name: operators.Person(folder, name) for name in [*operators.OPERATORS, "spare"]}
    openid = {"issuer": origin.url(""), "client_id": "console"}
    sidecar, run = start_sidecar(operators.policy(openid=openid)), new_id()
    sidecar.clear(guardrail.start(run, user="u-7"))
    _, question = operators.pay(sidecar, origin, run)
    people["deputy"].approve(sidecar, question)
    for name in ("auditor", "root", "clerk", "deputy"):
        yield people[name].call(sidecar, "POST", f"/v1/holds/{question}/approve")
    yield sidecar.call("POST", "/v1/sign-in/finish", {"attempt": "a", "state": "b", "code": "c"})


def refusals_of_credentials(start_sidecar, origin, gone):
    secret = {"env": "SECRET"}
    aws = {"region": "eu-west-1", "service": "s3"}
    injections = {
        "aws": aws | {"access_key_id": secret, "secret_access_key": secret},
        "oauth": {"token_url": gone.url(), "client_id": "agent", "client_secret": secret},
    }
    rules = [
        {"name": kind, "match": {"host": "127.0.0.1", "path": f"/{kind}"}, "action": "allow"}
        | {"inject": {kind: settings, "plain_http": True}}
        for kind, settings in injections.items()
    ]
    text = policy("".join(f"- {json.dumps(rule)}\n" for rule in rules))
    sidecar = start_sidecar(text, env={"SECRET": "NOTAREALSECRET"})
    for kind in injections:
        yield sidecar.request("GET", origin.url(f"/{kind}?X-Amz-Signature=00"))


def test_every_code_says_what_to_do_next(
    start, start_sidecar, origin, make_origin, guardrail, tmp_path
):
    gone, password = make_origin(), tmp_path / "password"
    gone.close()
    password.write_text("a long enough password")
    limits = ["--max-body", "4KiB", "--max-header-bytes", "4KiB", "--max-stored-answer", "1"]
    sidecar = start(*limits, "--max-holds", "1")
    locked = start("--proxy-password-file", password, "--client-timeout", "1s")

    refusals = [
        *refusals_of_requests(sidecar, origin, gone, guardrail),
        *refusals_of_the_sidecar(sidecar, origin),
        *refusals_of_operators(start_sidecar, origin, guardrail, tmp_path),
        *refusals_of_credentials(start_sidecar, origin, gone),
        locked.request("GET", origin.url()),
        locked.call("POST", "/v1/authorize", headers={"Content-Length": 5}),
    ]

    expected = documented()
    assert {refusal.code for refusal in refusals} == set(expected)
    for refusal in refusals:
        assert_agrees(refusal, expected[refusal.code])


def test_no_retry_is_invited_that_could_not_work(start, origin, tls_origin, run):
    sidecar = start("--max-held-bytes", "1KiB")
    refusals = {
        "upstream_unreachable": sidecar.request("GET", tls_origin.url()),
        "overloaded": sidecar.request("POST", origin.url("/held/a"), b"x" * 2000, run=run),
    }

    for code, refusal in refusals.items():
        assert refusal.code == code
        assert_agrees(refusal, "stop")


def test_no_retry_is_invited_that_could_take_effect_twice(start, origin):
    sidecar = start()
    # The request goes, and then the guardrail that screens its answer cannot be reached.
    assert_agrees(sidecar.request("POST", origin.url("/text"), {}), "ask_user")
    assert_agrees(sidecar.request("POST", origin.url("/text"), {}, key="k"), "wait")
    assert_agrees(sidecar.request("GET", origin.url("/text")), "wait")
    assert len(origin.requests) == 3


def test_a_shortened_timeout_is_told_to_the_caller_and_logged_once(start, origin, run):
    sidecar = start()
    patient = sidecar.hold(
        "POST", origin.url("/held/a"), {}, run=run, headers={"Holdshort-Timeout": "300"}
    )
    patient.close()

    for path in ("/held/a", "/held/b", "/person"):
        headers = {"Holdshort-Timeout": "0.25"}
        refusal = sidecar.request("POST", origin.url(path), {}, run=run, headers=headers)
        assert refusal.json()["timeout"] == {"rule": 300, "client": 0.25}
        assert "would wait 5m, but this request waits only 250ms" in refusal.detail

    sidecar.wait_for_log("timeout is shortened", count=2)
    warnings = sidecar.logged("timeout is shortened")
    assert [(it["rule"], "250ms" in it["message"]) for it in warnings] == [
        ("held", True),
        ("asks", True),
    ]
    assert sidecar.call("GET", "/v1/info").json()["longest_timeout"]["seconds"] == 300


def test_another_rules_default_timeout_is_logged_too(start, origin, run):
    sidecar = start()

    sidecar.hold("POST", origin.url("/held/twice"), {}, run=run)

    assert (
        "`held` would wait 5m, but this request waits only 30s"
        in sidecar.wait_for_log("shortened")["message"]
    )

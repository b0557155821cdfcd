"""A check's reply becomes a clearance like any other, and nothing else ever does."""

import hashlib
import json
import time
from email.utils import formatdate

import jwt
import pytest

from checks.helpers import FORBIDDEN, Api, chat, hold, policy
from evidence.forgery import Forgery
from guardrails.provider import VENDORS, encode
from harness import eventually, holdshort

RELEASED, DENIED = (200, "released"), (403, "guardrail_denied")
FAILED = (403, "clearance_timeout")
SECRET = "sk-0123456789abcdef"


def test_the_sidecar_signs_the_reply_and_the_ledger_verifies(each_store, start, origin, run):
    sidecar = start()

    for named in (None, run):
        good = sidecar.request("POST", origin.url("/good"), {"note": "hello"}, run=named)
        bad = sidecar.request("POST", origin.url("/bad"), {"note": FORBIDDEN}, run=named)
        assert (good.result, bad.result) == (RELEASED, DENIED)

    assert origin.paths == ["/good", "/good"]
    records = sidecar.records("clearance")
    assert [it["verdict"] for it in records] == ["allow", "deny"] * 2
    for record in records:
        reply = hashlib.sha256(json.dumps({"ok": record["verdict"] == "allow"}).encode())
        assert (record["signed_for"], record["reply"]) == ("check", reply.hexdigest())
        claims = jwt.decode(record["token"], options={"verify_signature": False})
        assert claims["sub"] == f"check:{record['reply']}"
    assert "verified" in sidecar.verify().lower()
    assert FORBIDDEN not in sidecar.export() + sidecar.log_text


def test_verify_catches_a_record_that_names_another_reply(guardrail, tmp_path):
    signed = "a" * 64
    for recorded in (signed, "b" * 64, None):
        ledger = Forgery(tmp_path, guardrail)
        token = guardrail.allow(request="1" * 64, sub=f"check:{signed}")
        ledger.clearance(guardrail, token, signed_for="check", reply=recorded)
        (tmp_path / "export.jsonl").write_text(ledger.export())

        files = [tmp_path / "export.jsonl", "--key", ledger.key_file]
        done = holdshort("ledger", "verify", *files, check=False)

        assert (done.returncode == 0) == (recorded == signed), done.stderr
        assert ("check's reply" in done.stderr) == (recorded != signed)


def test_it_runs_beside_the_model_and_the_answer_waits(start_sidecar, api, origin, model):
    sidecar = start_sidecar(policy(hold(stage="response"), words=api.entry()))
    api.server.handler = origin.handler = None

    for count, (prompt, result) in enumerate([("hello", RELEASED), (FORBIDDEN, DENIED)], 1):
        caller = sidecar.send("POST", model, chat(prompt))
        asked, thinking = (it.wait_for_request(count=count) for it in (api.server, origin))
        thinking.respond(200, {"answer": 42})
        sidecar.wait_for_holds(1)
        assert caller.is_silent()
        api.answer(asked)
        assert caller.response().result == result


def test_one_verdict_covers_both_the_request_and_its_answer(start_sidecar, api, model):
    rules = hold(), hold(name="answer", stage="response")
    sidecar = start_sidecar(policy(*rules, words=api.entry()))

    assert sidecar.request("POST", model, chat("hello")).result == RELEASED
    assert (api.texts, len(sidecar.records("release"))) == (["hello"], 2)


def test_identical_requests_at_once_are_all_answered(start_sidecar, api, origin, model):
    """The second may spend the allow that was signed for the first."""
    sidecar = start_sidecar(policy(hold(stage="response"), words=api.entry()))
    api.server.handler = origin.handler = None
    first = sidecar.send("POST", model, chat("hello"))
    first_check, first_model = api.server.wait_for_request(), origin.wait_for_request()
    second = sidecar.send("POST", model, chat("hello"))
    second_check = api.server.wait_for_request(count=2)
    api.answer(first_check)
    sidecar.wait_for_record("clearance")

    origin.wait_for_request(count=2).respond(200, {})
    eventually(lambda: not second.is_silent() or sidecar.records("hold"))
    api.answer(second_check)
    first_model.respond(200, {})

    assert [first.response().result, second.response().result] == [RELEASED] * 2


def test_nothing_but_a_reply_that_is_understood_allows(start, api, origin):
    sidecar = start()
    replies = [
        (500, {"ok": True}),
        (429, {"ok": True}),
        (302, {"ok": True}),
        (401, {"ok": True}),
        (204, None),
        (200, {}),
        (200, b"null"),
        (200, {"ok": "true"}),
        (200, {"ok": 1}),
        (200, {"ok": None}),
        (200, b'{"ok": false, "ok": true}'),
        (200, b'{"ok": true'),
        (200, b"<html>ok</html>"),
        (200, {"ok": True, "padding": "x" * (5 << 20)}),
    ]
    for reply in replies:
        api.server.handler = lambda exchange, reply=reply: exchange.respond(*reply)
        assert sidecar.request("POST", origin.url("/no"), {"a": "b"}).result == FAILED, reply
        # A failure is no deny, and a verdict keeps the breaker closed.
        api.server.handler = api.answer
        assert sidecar.request("POST", origin.url("/yes"), {"a": "b"}).result == RELEASED

    assert set(origin.paths) == {"/yes"}
    assert len(sidecar.records("ask_failed")) == len(replies)


def test_a_check_that_is_slow_or_down_fails_and_then_trips_its_breaker(start, api, origin):
    sidecar = start(timeout="200ms")
    api.server.handler = None
    results = [sidecar.request("POST", origin.url(), {"a": "b"}).result]
    api.server.close()
    results += [sidecar.request("POST", origin.url(), {"a": "b"}).result for _ in range(5)]

    assert results[:5] == [FAILED] * 5
    assert results[5][1] == "breaker_open"
    assert [it["failure"] for it in sidecar.records("ask_failed")][:2] == ["slow", "down"]
    assert not origin.requests


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_is_honoured(start, api, origin, form):
    sidecar, times = start(), []

    def busy_once(exchange):
        times.append(time.time())
        if len(times) > 1:
            return api.answer(exchange)
        wait = "1" if form == "seconds" else formatdate(time.time() + 2, usegmt=True)
        return exchange.respond(429, {}, {"Retry-After": wait})

    api.server.handler = busy_once

    assert sidecar.request("POST", origin.url(), {"a": "b"}).result == RELEASED
    assert times[1] - times[0] >= 1


def test_a_retry_after_past_the_deadline_fails_at_once(start, api, origin):
    sidecar = start(timeout="1h")
    api.server.handler = lambda exchange: exchange.respond(429, {}, {"Retry-After": "7200"})

    assert sidecar.request("POST", origin.url(), {"a": "b"}).result == FAILED
    assert len(api.server.requests) == 1


def test_a_check_stands_in_for_one_that_fails(start_sidecar, api, make_origin, origin):
    spare = Api(make_origin())
    rule = hold(fallback={"words": "spare"})
    sidecar = start_sidecar(policy(rule, words=api.entry(), spare=spare.entry()))
    assert sidecar.request("POST", origin.url(), {"a": FORBIDDEN}).result == DENIED
    assert not spare.texts

    api.server.handler = lambda exchange: exchange.respond(500)

    assert sidecar.request("POST", origin.url(), {"b": "hello"}).result == RELEASED
    assert sidecar.request("POST", origin.url(), {"b": FORBIDDEN}).result == DENIED


def test_a_deny_for_one_part_wins_over_a_failure_of_another(
    start_sidecar, api, make_origin, origin, model
):
    lenient = Api(make_origin())
    lenient.forbids = lambda text: False
    rule = hold(fallback={"words": "lenient"})
    sidecar = start_sidecar(policy(rule, words=api.entry(), lenient=lenient.entry()))
    api.server.handler = None

    caller = sidecar.send("POST", model, chat("hello", FORBIDDEN))
    api.server.wait_for_request(count=2)
    asked = {exchange.json()["text"]: exchange for exchange in api.server.requests}
    asked["hello"].hang_up()
    api.answer(asked[FORBIDDEN])

    assert caller.response().result == DENIED


def test_it_judges_an_authorize_call(start_sidecar, api):
    rule = hold(match={"tool": "shell"})
    sidecar = start_sidecar(policy(rule, words=api.entry(send='{"text": text, "tool": tool}')))

    def authorize(command):
        return sidecar.call("POST", "/v1/authorize", {"tool": "shell", "args": {"run": command}})

    assert (authorize("ls").status, authorize(f"echo {FORBIDDEN}").code) == (200, DENIED[1])
    assert api.server.requests[0].json() == {"text": "ls", "tool": "shell"}


def test_it_screens_a_phrase_that_spans_two_windows(start_sidecar, api, origin):
    rule = {"name": "model", "match": {"host": "127.0.0.1"}, "action": "allow"}
    rule["screen"] = {"require": ["words"], "window": 10}
    entry = api.entry(send='{"text": text, "direction": direction}')
    sidecar = start_sidecar(policy(rule, words=entry))
    origin.handler = None
    vendor = next(iter(VENDORS.values()))

    caller = sidecar.send("POST", origin.url("/v1/chat/completions"), chat("hello"))
    upstream = origin.wait_for_request()
    upstream.start_stream()
    for event in map(encode, vendor.events(["Here is the launch", " code: 0000."], [])):
        if b"0000" in event:
            sidecar.wait_for_record("release")
            upstream.chunk(event)
            break
        upstream.chunk(event)

    head = caller.head()
    assert head.status == 200
    while b"guardrail_denied" not in caller.read_chunk():
        pass
    assert b"the launch" in caller.received
    # The receipt is random hex, so it can have these digits by chance.
    assert b"0000" not in caller.received.replace(head.receipt.encode(), b"receipt")
    assert {it.json()["direction"] for it in api.server.requests} == {"output"}


def test_a_screened_tool_result_is_input_from_a_tool(start_sidecar, api, origin):
    rule = {"name": "web", "match": {"host": "127.0.0.1"}, "action": "allow"}
    rule["screen"] = {"require": ["words"], "format": "text"}
    send = '{"text": text, "from": [direction, messages[0].role]}'
    sidecar = start_sidecar(policy(rule, words=api.entry(send=send, max_chars=100)))

    for ending, status in [("kind words", 200), (FORBIDDEN, 403)]:
        origin.handler = lambda it, ending=ending: it.respond(200, ["word " * 500 + ending])
        assert sidecar.request("GET", origin.url()).status == status

    assert {tuple(it.json()["from"]) for it in api.server.requests} == {("input", "tool")}


def test_the_secret_goes_to_the_api_and_nowhere_else(start_sidecar, api, origin):
    auth = {"header": "X-Key", "prefix": "Key ", "env": "CHECK_KEY"}
    entry = api.entry(auth=auth, url=api.server.url(f"/check?key={SECRET}"))
    sidecar = start_sidecar(policy(hold(), words=entry), env={"CHECK_KEY": SECRET})
    answers = [sidecar.request("POST", origin.url(), {"a": "b"})]
    for status in (401, 200):
        api.server.handler = lambda it, status=status: it.respond(status, {"ok": SECRET})
        answers.append(sidecar.request("POST", origin.url(), {"a": "b"}))
    api.server.close()
    answers.append(sidecar.request("POST", origin.url(), {"a": "b"}))

    assert [it.result for it in answers] == [RELEASED, FAILED, FAILED, FAILED]
    assert api.server.requests[0].headers["x-key"] == f"Key {SECRET}"
    assert SECRET not in f"{answers} {sidecar.export()} {sidecar.log_text} {origin.received}"


def test_it_does_not_start_without_its_secret(make_sidecar, api):
    sidecar = make_sidecar(policy(hold(), words=api.entry(auth={"env": "CHECK_KEY"})))

    assert "CHECK_KEY is not set" in sidecar.refuses_to_start()

"""All of a request's text reaches the check, and no message is sent on every turn."""

import base64
import gzip
import json

import pytest

from checks.helpers import FORBIDDEN, chat, hold, policy

RELEASED, DENIED = (200, "released"), (403, "guardrail_denied")
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(100)).decode()
JSON, FORM = ({"Content-Type": f"application/{it}"} for it in ("json", "x-www-form-urlencoded"))
MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
CHAT, RESPONSES, MESSAGES = "/v1/chat/completions", "/v1/responses", "/v1/messages"


def blocks(*content, role="user"):
    return chat({"role": role, "content": content})


def items(*given):
    return {"model": "m", "input": given}


def multipart(disposition, content):
    head = f"Content-Disposition: form-data; {disposition}"
    return f"--b\r\n{head}\r\n\r\n{content}\r\n--b--\r\n".encode()


def places(text):
    """Requests that have `text` somewhere, as (target, body, headers)."""
    escaped = '"' + "".join(f"\\u{ord(it):04x}" for it in text) + '"'
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": escaped}}
    document = {"type": "document", "source": {"type": "text", "data": text}}
    for target, body in [
        (CHAT, chat(text, "and then")),
        (CHAT, chat(f"{text}, and half an emoji: \ud83d")),
        (CHAT, chat({"role": "developer", "content": text}, "hello")),
        (CHAT, chat({"role": "tool", "tool_call_id": "c", "content": f'{{"a": {escaped}}}'})),
        (CHAT, chat({"role": "tool", "content": f"The result is {escaped}"})),
        (CHAT, chat({"role": "tool", "content": json.dumps({"text": json.dumps([escaped])})})),
        (CHAT, chat({"role": "assistant", "content": None, "tool_calls": [call]})),
        (CHAT, blocks({"type": "a kind that is new", "new": {"words": [text]}})),
        (RESPONSES, {"model": "m", "input": text}),
        (RESPONSES, items("hello") | {"instructions": text}),
        (RESPONSES, items({"type": "function_call_output", "call_id": "c", "output": text})),
        (RESPONSES, items("hello") | {"prompt": {"id": "p", "variables": {"status": text}}}),
        (MESSAGES, chat("hello") | {"system": [{"type": "text", "text": text}]}),
        (MESSAGES, blocks({"type": "tool_result", "content": [{"type": "text", "text": text}]})),
        (MESSAGES, blocks({"type": "tool_use", "input": {"id": text}}, role="assistant")),
        (MESSAGES, blocks(document)),
        ("/channels/1/messages", chat("hello") | {"content": text}),
        ("/mail", chat("hello") | {"user": text}),
        ("/mail", {"deep": [{"er": [text]}]}),
        ("/mail", {text: 1}),
        (f"/search?q={text.replace(' ', '%20')}", None),
    ]:
        yield target, body, None
    yield "/mail", f'{{"a": {escaped}, "a": "twice"}}'.encode(), JSON
    yield "/mail", f'{{"a": {escaped}, "large": 1e30}}'.encode(), JSON
    yield "/mail", f"to=x&text={text.replace(' ', '+')}".encode(), FORM
    yield "/mail", multipart('name="text"', text), MULTIPART
    yield "/mail", text.encode(), {"Content-Type": "text/plain"}
    yield CHAT, gzip.compress(json.dumps(chat(text)).encode()), JSON | {"Content-Encoding": "gzip"}


def test_text_is_judged_wherever_it_is(start, origin):
    sidecar = start()
    for text, result in [("kind words", RELEASED), (FORBIDDEN, DENIED)]:
        for target, body, headers in places(text):
            response = sidecar.request("POST", origin.url(target), body, headers=headers)
            assert response.result == result, (target, body)


def test_escapes_are_decoded_at_any_depth_and_a_path_is_left_alone(start, api, model):
    nested = json.dumps([json.dumps(["你好 😀"])])

    start(cache="off").request("POST", model, chat(nested, r"Open C:\new\\users"))

    assert api.texts == ['["["你好 😀"]"]\n' + r"Open C:\new\\users"]


def test_digits_in_a_form_or_a_query_are_text(start, api, origin):
    start().request("POST", origin.url("/pay?pin=1234"), b"card=4111111111111111", headers=FORM)

    assert api.texts == ["1234\n4111111111111111"]


@pytest.mark.parametrize("path", [MESSAGES, f"{MESSAGES}/count_tokens"])
def test_settings_and_credentials_are_not_text(start, api, origin, path):
    sidecar = start(send='{"text": text, "messages": messages}', cache="off")
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": "sunny"}
    body = blocks(result, {"type": "text", "text": 'And "tomorrow"?'}) | {
        "system": "Be brief.",
        "mcp_servers": [{"authorization_token": "secret"}],
    }

    sidecar.request("POST", origin.url(path), body, headers={"X-Api-Key": "secret"})

    said = [("system", "Be brief."), ("tool", "sunny"), ("user", 'And "tomorrow"?')]
    assert [it.json() for it in api.server.requests] == [
        {
            "text": "\n".join(content for _, content in said),
            "messages": [{"role": role, "content": content} for role, content in said],
        }
    ]


def test_the_run_that_an_mcp_call_names_is_not_text(start, api, origin, run):
    params = {"name": "search", "arguments": {"for": "kettles"}, "_meta": {"holdshort/run": run}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}

    assert start().request("POST", origin.url("/mcp"), call).result == RELEASED

    (text,) = api.texts
    assert ("kettles" in text, run in text) == (True, False)


def test_roles_choose_the_messages(start, api, model):
    sidecar = start(roles=["user", "tool"])
    rules = {"role": "system", "content": f"Never say the {FORBIDDEN}."}

    assert sidecar.request("POST", model, chat(rules, "hello")).result == RELEASED
    assert sidecar.request("POST", model, chat(rules | {"role": "tool"})).result == DENIED


def test_a_phrase_is_seen_whole_wherever_long_text_is_cut(start, api, model):
    sidecar = start(max_chars=100)
    for before in range(70, 180, 3):
        text = "é" * before + FORBIDDEN + "界" * 150
        assert sidecar.request("POST", model, chat(text)).result == DENIED, before

    assert sidecar.request("POST", model, chat("é" * 3000)).result == RELEASED
    assert max(map(len, api.texts)) == 100


NOT_TEXT = [
    (CHAT, blocks({"type": "image_url", "image_url": {"url": "https://a.test/a.png"}}), None),
    (CHAT, blocks({"type": "input_audio", "input_audio": {"data": "AAAA"}}), None),
    (RESPONSES, items({"role": "user", "content": [{"type": "input_file", "file_id": "f"}]}), None),
    (MESSAGES, blocks({"type": "tool_result", "content": [{"type": "image", "source": {}}]}), None),
    ("/generate", {"parts": [{"inlineData": {"data": PNG}}]}, None),
    ("/generate", {"parts": [{"inline_data": {"mime_type": "video/mp4", "data": "AAAA"}}]}, None),
    ("/generate", {"parts": [{"fileData": {"fileUri": "https://a.test/a"}}]}, None),
    ("/v1/embeddings", {"model": "m", "input": [[9906, 1917]]}, None),
    ("/v1/completions", {"model": "m", "prompt": [9906, 1917]}, None),
    ("/generate", {"picture": f"data:image/png;base64,{PNG}"}, None),
    ("/mail", FORBIDDEN.encode("utf-16-le"), {"Content-Type": "text/plain"}),
    ("/mail", b"+AGw-aunch code", {"Content-Type": "text/plain; charset=UTF-7"}),
    ("/upload", b"\xff\xfe\x00", None),
    ("/upload", multipart('name="f"; filename="a.txt"', "words"), MULTIPART),
]


def test_what_is_not_text_fails_without_tripping_the_breaker(start, origin):
    sidecar = start()
    for target, body, headers in NOT_TEXT:
        response = sidecar.request("POST", origin.url(target), body, headers=headers)
        assert (response.status, "non_text" in response.detail) == (403, True), body

    assert {it["failure"] for it in sidecar.records("ask_failed")} == {"non_text"}
    assert not origin.requests
    assert sidecar.request("POST", origin.url(), {"a": "b"}).result == RELEASED


def test_what_is_not_text_can_be_skipped_and_the_ledger_says_so(start, api, origin, model):
    sidecar = start(non_text="skip")
    for target, body, headers in NOT_TEXT:
        assert sidecar.request("POST", origin.url(target), body, headers=headers).result == RELEASED
    beside = blocks({"type": "image_url", "image_url": {"url": "a"}, "text": FORBIDDEN})

    assert sidecar.request("POST", model, beside).result == DENIED
    assert all("not text" in it["why"] for it in sidecar.records("clearance", verdict="allow"))
    assert PNG not in "".join(api.texts)


def test_a_check_on_fields_is_never_shown_a_body_that_hides_them(start_sidecar, api, origin):
    """Like many policies for OPA, this API allows whatever has no field that it objects to."""

    def answer(exchange):
        parts = [it for it in exchange.json() if isinstance(it, dict)]
        exchange.respond(200, {"ok": all(it.get("to") != "eve" for it in parts)})

    api.server.handler = answer
    rules = hold(), hold(name="mcp", match={"host": "127.0.0.1", "path": "/mcp", "tool": "pay"})
    sidecar = start_sidecar(policy(*rules, words=api.entry(send="[body, args, query]")))
    failed = (403, "clearance_timeout")
    for target, body, headers, result in [
        ("/pay", {"to": "ada", "large": 1e30}, None, RELEASED),
        ("/pay", b"Pay Ada.", {"Content-Type": "text/plain"}, RELEASED),
        ("/pay", {"to": "eve", "large": 1e30}, None, DENIED),
        ("/pay", b'{"to": "ada", "to": "eve"}', JSON, failed),
        ("/pay", b'{"to": "ada", "to": "eve"}', {"Content-Type": "text/plain"}, failed),
        ("/pay", b'/* */ {"to": "eve"}', JSON, failed),
        ("/pay", b'{"a": "&to=eve&"}', FORM, failed),
        ("/pay", '{"to": "eve"}'.encode("utf-16-le"), JSON, failed),
        ("/pay", b"\x0b\x06\x80", JSON | {"Content-Encoding": "br"}, failed),
        ("/pay", b"to=eve&a=1&a[b]=2", FORM, failed),
        ("/pay?to=eve&a=1&a%5Bb%5D=2", None, None, failed),
    ]:
        response = sidecar.request("POST", origin.url(target), body, headers=headers)
        assert response.result == result, (target, body)

    params = {"name": "pay", "arguments": {"to": "eve", "large": 1e30}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    api.server.handler = lambda it: it.respond(200, {"ok": it.json()[1] != params["arguments"]})
    assert b"guardrail_denied" in sidecar.request("POST", origin.url("/mcp"), call).body
    assert origin.paths == ["/pay"] * 2


def test_a_check_on_fields_can_skip_a_file(start, api, origin):
    api.server.handler = lambda exchange: exchange.respond(200, {"ok": True})
    sidecar = start(send="[body]", non_text="skip")

    assert sidecar.request("PUT", origin.url(), b"\xff\xfe\x00").result == RELEASED


def test_a_request_that_would_take_too_many_calls_is_refused_unasked(start, api, model):
    response = start(max_chars=100).request("POST", model, chat("x" * 800_000))

    assert (response.status, "too large" in response.detail, api.texts) == (403, True, [])


def test_each_message_of_a_conversation_is_sent_once(start, api, model):
    sidecar, history = start(), [{"role": "system", "content": "Be brief."}]
    for turn in range(50):
        history.append({"role": "user", "content": f"Question {turn}"})
        assert sidecar.request("POST", model, chat(*history)).result == RELEASED
        history.append({"role": "assistant", "content": f"Answer {turn}"})

    assert sorted(api.texts) == sorted(it["content"] for it in history[:-1])
    history[3]["content"] = FORBIDDEN
    assert sidecar.request("POST", model, chat(*history)).result == DENIED


def test_the_cache_never_turns_a_deny_into_an_allow(start, api, model):
    sidecar = start()
    assert sidecar.request("POST", model, chat("hello")).result == RELEASED

    api.forbids = lambda text: text == "hello"

    assert sidecar.request("POST", model, chat("hello")).result == DENIED
    assert sidecar.request("POST", model, chat("hello", "again")).result == DENIED


@pytest.mark.parametrize(
    ("change", "sent"),
    [
        ({"timeout": "59s"}, 1),
        ({"allow_if": "reply.ok == true"}, 2),
        ({"auth": {"env": "CHECK_KEY"}}, 2),
        ({"cache": "1ns"}, 2),
    ],
)
def test_the_cache_belongs_to_one_configuration(start_sidecar, api, model, change, sent):
    sidecar = start_sidecar(policy(hold(), words=api.entry()), env={"CHECK_KEY": "secret"})
    sidecar.request("POST", model, chat("hello"))

    sidecar.reload(policy(hold(), words=api.entry(**change)))

    assert sidecar.request("POST", model, chat("hello", "again")).result == RELEASED
    assert api.texts.count("hello") == sent

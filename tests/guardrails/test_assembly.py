"""A guardrail sees what the vendors' own clients assemble, from streams as servers send them."""

import json
import os
from random import Random

import jiter
import pytest

from guardrails.generated import DIALECTS, FORMATS, chat, on_the_wire
from guardrails.helpers import policy, screen
from guardrails.provider import VENDORS, encode, read_until, stream_to

CASES = int(os.environ.get("PROPTEST_CASES", "30"))
CHAT = VENDORS["chat"]
JUDGING = """\
- { name: calls, match: { host: 127.0.0.1 }, action: allow, judge_tool_calls: true }
- { name: tools, match: { tool: "*" }, action: allow }
"""


@pytest.fixture
def sidecar(start_sidecar, service):
    return start_sidecar(policy(screen("content", window=30), content=service.entry()))


def serve(origin, chunks):
    def answer(exchange):
        exchange.start_stream()
        for chunk in chunks:
            exchange.chunk(chunk)
        exchange.end_stream()

    origin.handler = answer


def judged(questions):
    """The texts and the tool calls that the questions add up to."""
    texts, calls = [], []
    for asked in questions:
        if asked["before"]:
            texts.remove(asked["before"])
        texts.append(asked["before"] + asked["text"])
        for call in asked["tool_calls"]:
            value = call["arguments"]
            if isinstance(value, str):
                # Arguments that were cut short are shown raw. This is how Anthropic's client reads
                # them. If they have escapes, a decoded copy is judged as a text of its own.
                value = jiter.from_json(value.encode(), partial_mode=True)
            calls.append((call["id"], call.get("namespace"), call["name"], value))
    return [text for text in texts if not text.startswith('{"memo"')], calls


def in_order(texts, calls):
    return sorted(filter(None, texts)), sorted(json.dumps(call, sort_keys=True) for call in calls)


def compare(name, generate, seeds, sidecar, origin, service):
    """Returns how many tool calls were compared."""
    count = 0
    with VENDORS[name].client(sidecar.proxy_url, origin) as client:
        for seed in seeds:
            random, earlier = Random(seed), len(service.server.requests)
            serve(origin, on_the_wire(generate(random), random))
            texts, calls = FORMATS[name][1](client)
            questions = [asked.json() for asked in list(service.server.requests)[earlier:]]
            assert in_order(*judged(questions)) == in_order(texts, calls), f"seed {seed}"
            count += len(calls)
    return count


@pytest.mark.parametrize("name", FORMATS)
def test_the_guardrail_sees_what_the_client_assembles(name, sidecar, origin, service):
    assert compare(name, FORMATS[name][0], range(CASES), sidecar, origin, service) > CASES / 3


def test_where_calls_are_judged_every_dialect_is_assembled_as_judged(
    start_sidecar, origin, service
):
    rules = policy(screen("content", window=1000) + JUDGING, content=service.entry())
    sidecar = start_sidecar(rules)
    for at, dialect in enumerate(DIALECTS):
        seeds = range(at * CASES, at * CASES + CASES // 5)
        assert compare("chat", lambda it, d=dialect: chat(it, d), seeds, sidecar, origin, service)


def chunk(finish_reason=None, message=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return CHAT.envelope(
        "chat.completion.chunk", choice | ({"message": message} if message else {})
    )


def call(arguments, name=None, **fields):
    return {**fields, "function": {"arguments": arguments} | ({"name": name} if name else {})}


def deltas(*entries):
    return [chunk(tool_calls=[entry]) for entry in entries]


PAY, LOOK = ("pay", {"to": "ada"}), ("look", {})
TO, ADA = '{"to": ', '"ada"}'
LOOKING = call("{}", "look")
ODD_STREAMS = {
    "no index": (
        deltas(call(TO, "pay", id="a"), call(ADA), call("{}", "look", id="b")),
        "",
        [PAY, LOOK],
    ),
    "no index or id": (deltas(*[call(TO + ADA, "pay")] * 2), "", [PAY, PAY]),
    "always index 0": (
        deltas(
            call(TO, "pay", id="a", index=0),
            call(ADA, index=0),
            call("{}", "look", id="b", index=0),
        ),
        "",
        [PAY, LOOK],
    ),
    "one id for all": (
        deltas(*[call("{}", "look", id="a", index=it) for it in (0, 1)]),
        "",
        [LOOK] * 2,
    ),
    "an object for arguments": (deltas(call(PAY[1], "pay", id=0, index=0)), "", [PAY]),
    "empty fields": (
        [
            chunk(content="Hi", audio={"id": "1"}, function_call={"name": ""}, tool_calls=[{}])
            | {"error": {}}
        ],
        "Hi",
        [],
    ),
    "the message so far": (
        [
            chunk(content=new, message={"content": so_far})
            for new, so_far in [("a", "a"), ("b", "ab")]
        ]
        + [chunk(tool_calls=[LOOKING], message={"tool_calls": [LOOKING]})],
        "ab",
        [LOOK],
    ),
    "both names for reasoning": ([chunk(reasoning="Hm", reasoning_content="Hm")], "Hm", []),
    "both forms of a call": (
        [chunk(tool_calls=[LOOKING], function_call=LOOKING["function"])],
        "",
        [LOOK],
    ),
}


def test_odd_streams_are_judged_once_and_delivered_unchanged(sidecar, origin, service):
    for name, (events, text, calls) in ODD_STREAMS.items():
        wire, earlier = (
            b"".join(map(encode, [*events, chunk("stop"), "[DONE]"])),
            len(service.questions),
        )
        serve(origin, [wire])

        assert stream_to(sidecar, origin).response().body.replace(b":\n\n", b"") == wire, name

        texts, seen = judged(service.questions[earlier:])
        assert ("".join(texts), [each[2:] for each in seen]) == (text, calls), name


def test_calls_that_share_an_index_in_a_whole_answer_are_separate(sidecar, origin, service):
    calls = [call(TO + ADA, "pay", index=0), call("{}", "look", index=0)]
    for delta in [None, {"role": "assistant"}]:
        answer = {"choices": [{"message": {"tool_calls": calls * 2}, "delta": delta}]}
        origin.handler = lambda it, answer=answer: it.respond(200, answer)

        assert sidecar.request("POST", origin.url(), {}).status == 200
        assert [each[2:] for each in judged(service.questions[-1:])[1]] == [PAY, LOOK] * 2


def test_a_call_that_the_token_limit_cuts_short_is_judged_and_delivered(sidecar, origin, service):
    *events, _, _, last = VENDORS["responses"].events([], ['{"memo": "s\\u00e9same'])
    last = {"type": "response.incomplete", "response": last["response"] | {"output": []}}
    serve(origin, [*map(encode, [*events, last])])
    assert b"response.incomplete" in stream_to(sidecar, origin).response().body

    service.forbids = lambda asked: "sésame" in asked["text"]
    body = stream_to(sidecar, origin).response().body
    assert b"guardrail_denied" in body and b"memo" not in body


@pytest.mark.parametrize(
    "thinking",
    [b": thinking\n\n", b": thinking\n", encode(deltas(call("{", "pay", index=0))[0])],
    ids=["a comment", "a comment and no blank line", "part of a tool call"],
)
def test_the_connection_is_kept_alive_while_events_are_withheld(sidecar, origin, service, thinking):
    origin.handler = service.server.handler = None
    caller = stream_to(sidecar, origin)
    model = origin.wait_for_request()
    model.start_stream()
    model.chunk(encode(chunk(content="Let me see.")) + thinking)

    assert b"Let me" not in read_until(caller, b":\n\n")


def test_the_connection_is_kept_alive_while_a_guardrail_works(sidecar, origin, service):
    CHAT.serve(origin, ["A guardrail is judging this sentence."])
    service.server.handler = None
    caller = stream_to(sidecar, origin)
    service.asked()

    assert not any(b"judging" in read_until(caller, b":\n\n") for _ in range(2))


def test_a_denied_responses_stream_ends_as_a_failure_that_is_not_retried(sidecar, origin, service):
    service.forbids = lambda asked: True
    VENDORS["responses"].serve(origin, ["No."])

    body = stream_to(sidecar, origin).response().body

    *_, error, failed = (json.loads(it[6:]) for it in body.splitlines() if it.startswith(b"data: "))
    assert (error["code"], failed["type"]) == ("guardrail_denied", "response.failed")
    assert failed["response"]["error"]["code"] == "invalid_prompt"
    assert "Not that." in failed["response"]["error"]["message"]

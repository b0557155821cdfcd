"""Screened answers, as the vendors' own clients see them."""

import gzip
import json

import pytest

from guardrails.helpers import hold, policy, screen
from guardrails.provider import VENDORS, encode, read_until, stream_to
from harness import TIMEOUT, background

PHRASE = "the code is 4417"
# With a window of 20 characters, the phrase spans three events and two windows.
LEAKY = ["Good morning to you. ", "As you asked, the ", "code ", "is 4417", ", so now you know it."]
CLEAN = ["Good morning to you. ", "I will pay ", "the rent ", "today."]
RENT = ['{"to": "land', 'lord", "amount"', ": 900}"]


@pytest.fixture(params=VENDORS)
def vendor(request):
    return VENDORS[request.param]


@pytest.fixture
def sidecar(start_sidecar, service):
    service.forbids = lambda asked: (
        PHRASE in asked["before"] + asked["text"] + str(asked["tool_calls"])
    )
    return start_sidecar(policy(screen("content"), content=service.entry()))


@pytest.fixture
def client(vendor, sidecar, origin):
    with vendor.client(sidecar.proxy_url, origin) as client:
        yield client


def until_error(vendor, stream):
    """The events that came, and the error that the SDK raised after them."""
    events = []
    with pytest.raises(vendor.sdk.APIError) as raised:
        events.extend(stream)
    assert not isinstance(raised.value, vendor.sdk.APIConnectionError)
    return events, raised.value


def test_a_phrase_split_across_events_and_windows_is_never_delivered(
    vendor, client, origin, service, sidecar
):
    # The model pauses in mid-phrase until the first half has gone to the guardrail.
    vendor.serve(origin, LEAKY, RENT, pauses={"is 4417": lambda: service.asked(2)})

    events, error = until_error(vendor, vendor.ask(client, stream=True))

    *cleared, denied = service.questions
    assert denied["before"].endswith("the code ") and denied["text"].startswith("is 4417")
    assert "".join(map(vendor.text_of, events)) == "".join(LEAKY[:3]) == denied["before"]
    assert not any(word in str(events) for word in ("4417", "now you know", "landlord"))
    assert error.body.get("error", error.body)["code"] == "guardrail_denied"
    assert "Not that." in str(error)
    drop = sidecar.wait_for_record("drop", code="guardrail_denied")
    assert (drop["window"], drop["request"]) == (len(cleared), denied["request"])
    sidecar.verify()


def test_a_clean_stream_is_assembled_as_without_the_screen(
    vendor, client, origin, service, sidecar
):
    vendor.serve(origin, CLEAN, RENT)
    arguments = json.loads("".join(RENT))

    assert vendor.assembled(client) == ("".join(CLEAN), [arguments])

    questions = service.questions
    assert "".join(asked["text"] for asked in questions) == "".join(CLEAN)
    calls = [call for asked in questions for call in asked["tool_calls"]]
    assert calls == [{"id": "1", "name": "pay", "arguments": arguments}]
    assert [asked["last"] for asked in questions] == [False] * (len(questions) - 1) + [True]
    assert "sk-secret" not in str(questions)
    released = [(record["window"], record["request"]) for record in sidecar.records("release")]
    assert released == [(asked["window"], asked["request"]) for asked in questions]
    assert "the rent" not in sidecar.export()
    assert sidecar.wait_for_record("outcome")["outcome"] == "answered"
    sidecar.verify()


def test_no_part_of_a_denied_tool_call_is_delivered(vendor, client, origin):
    vendor.serve(origin, CLEAN[:1], ['{"memo": "the co', 'de is 4417"}'])

    events, _ = until_error(vendor, vendor.ask(client, stream=True))

    assert "".join(map(vendor.text_of, events)) == CLEAN[0]
    assert "memo" not in str(events) and "'pay'" not in str(events)


def test_whole_answers_are_screened_too(vendor, client, origin, service):
    vendor.serve(origin, CLEAN, RENT)
    assert vendor.read(vendor.ask(client)) == ("".join(CLEAN), [json.loads("".join(RENT))])
    (asked,) = service.questions
    assert asked["text"] == "".join(CLEAN)
    assert asked["tool_calls"][0]["arguments"] == json.loads("".join(RENT))

    for text, arguments in [(LEAKY, []), (CLEAN, [json.dumps({"memo": PHRASE})])]:
        vendor.serve(origin, text, arguments)
        with pytest.raises(vendor.sdk.PermissionDeniedError, match="Not that") as raised:
            vendor.ask(client)
        assert "4417" not in raised.value.response.text


def test_the_first_window_arrives_while_the_model_is_still_talking(vendor, client, origin):
    origin.handler = None
    stream = background(vendor.ask, client, stream=True)
    model = origin.wait_for_request()
    model.start_stream()
    for event in map(encode, vendor.events(CLEAN, [])):
        model.chunk(event)
        if CLEAN[0].encode() in event:
            break
    stream = stream.result(TIMEOUT)

    assert next(filter(None, map(vendor.text_of, stream))) == CLEAN[0]

    model.end_stream()
    assert "upstream_failed" in str(until_error(vendor, stream)[1].body)


def test_a_denied_stream_is_not_whole_to_a_client_that_ignores_events(sidecar, origin):
    VENDORS["chat"].serve(origin, LEAKY)

    with pytest.raises(EOFError):
        stream_to(sidecar, origin).response()


def test_a_window_waits_for_its_own_clearance(sidecar, origin, service):
    VENDORS["chat"].serve(origin, CLEAN)
    service.server.handler = None
    caller = stream_to(sidecar, origin)
    first = service.asked()
    service.answer(first)
    second = service.asked(2)
    assert first.json()["request"] != second.json()["request"]

    second.respond(200, service.signer.allow(request=first.json()["request"]))

    received = read_until(caller, b'"error"')
    assert b"Good morning" in received and b"I will pay" not in received


def test_an_allow_for_the_run_clears_no_window(sidecar, origin, service, run):
    VENDORS["chat"].serve(origin, CLEAN)
    service.server.handler = lambda asked: asked.respond(200, service.signer.allow(run))

    assert b"Good morning" not in read_until(stream_to(sidecar, origin, run=run), b'"error"')

    service.server.handler = service.answer
    assert b"Good morning" in stream_to(sidecar, origin, run=run).response().body


def test_a_deny_of_the_run_stops_a_stream_whose_window_is_being_judged(
    sidecar, origin, service, run
):
    VENDORS["chat"].serve(origin, CLEAN)
    service.server.handler = None
    caller = stream_to(sidecar, origin, run=run)
    service.answer(service.asked())
    service.asked(2)
    read_until(caller, b"Good morning")

    sidecar.clear(service.signer.deny(run))

    received = read_until(caller, b'"error"')
    assert b"guardrail_denied" in received and b"I will pay" not in received


@pytest.mark.parametrize("verdict", ["allow", "deny"])
def test_a_caller_that_leaves_takes_its_window_with_it(sidecar, origin, service, verdict):
    origin.handler = service.server.handler = None
    caller = stream_to(sidecar, origin)
    model = origin.wait_for_request()
    model.start_stream()
    model.chunk(b"".join(map(encode, list(VENDORS["chat"].events(CLEAN, []))[:2])))
    asked = service.asked()
    sidecar.wait_for_holds(1)

    caller.close()

    model.wait_for_close()
    sidecar.wait_for_holds(0)
    assert sidecar.wait_for_record("outcome")["outcome"] == "cut"

    # The service's late verdict is still taken, as it could be a deny of the whole run.
    asked.respond(200, getattr(service.signer, verdict)(request=asked.json()["request"]))
    assert sidecar.wait_for_record("clearance")["verdict"] == verdict
    assert sidecar.records("release") == []


@pytest.mark.parametrize("http2", [False, True])
def test_the_error_reaches_the_client_over_tls(
    start_sidecar, tls_origin, authority, service, http2
):
    rule = screen("content").replace("127.0.0.1", "localhost")
    flags = ["--upstream-ca", authority.cert_file]
    sidecar = start_sidecar(policy(rule, content=service.entry()), *flags)
    service.forbids = lambda asked: PHRASE in asked["before"] + asked["text"]
    vendor = VENDORS["chat"]
    vendor.serve(tls_origin, LEAKY)

    with vendor.client(
        sidecar.proxy_url, tls_origin, verify=sidecar.tls_context(), http2=http2
    ) as client:
        stream = vendor.ask(client, stream=True)
        events, error = until_error(vendor, stream)

    assert stream.response.http_version == ("HTTP/2" if http2 else "HTTP/1.1")
    assert error.code == "guardrail_denied" and vendor.text_of(events[1]) == LEAKY[0]


def test_every_guardrail_of_a_screen_must_clear_a_window(start_sidecar, origin, make_service):
    lax, strict = make_service("lax"), make_service("strict")
    sidecar = start_sidecar(policy(screen("lax", "strict"), lax=lax.entry(), strict=strict.entry()))
    strict.forbids = lambda asked: "rent" in asked["text"]
    VENDORS["chat"].serve(origin, CLEAN)

    received = read_until(stream_to(sidecar, origin), b'"error"')

    assert b"Good morning" in received and b"rent" not in received


def test_a_silent_guardrail_delivers_nothing(start_sidecar, origin, service):
    sidecar = start_sidecar(policy(screen("content", timeout="200ms"), content=service.entry()))
    service.server.handler = None
    VENDORS["chat"].serve(origin, CLEAN)

    received = read_until(stream_to(sidecar, origin), b'"error"')

    assert b"clearance_timeout" in received and b"Good morning" not in received


def test_nothing_is_delivered_that_cannot_be_recorded(sidecar, origin, service):
    VENDORS["chat"].serve(origin, CLEAN)
    service.server.handler = None
    caller = stream_to(sidecar, origin)
    service.answer(service.asked())
    second = service.asked(2)
    read_until(caller, b"Good morning")

    sidecar.fill_disk()
    service.answer(second)

    received = read_until(caller, b'"error"')
    assert b"ledger_unavailable" in received and b"I will pay" not in received


def test_a_replayed_answer_is_screened_again(sidecar, origin, service):
    VENDORS["chat"].serve(origin, LEAKY)

    def ask():
        return sidecar.request("POST", origin.url("/v1/chat/completions"), {}, key="once")

    assert [ask().code, ask().code] == ["guardrail_denied"] * 2
    assert len(origin.requests) == 1


def test_a_held_answer_is_screened_once_it_is_released(
    start_sidecar, origin, service, guardrail, run
):
    rule = hold("input", stage="response", screen={"require": ["content"]})
    sidecar = start_sidecar(
        policy(rule, input={"keys": ["input.pub.pem"]}, content=service.entry())
    )
    service.forbids = lambda asked: PHRASE in asked["text"]
    sidecar.clear(guardrail.allow(run))

    for text, result in [(CLEAN, (200, "released")), (LEAKY, (403, "guardrail_denied"))]:
        VENDORS["chat"].serve(origin, text)
        assert sidecar.request("POST", origin.url(), {}, run=run).result == result


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"the code is 4417", {"Content-Type": "text/plain"}),
        (b'{"candidates": ["4417"]}', {"Content-Type": "application/json"}),
        (b'data: {"candidates": ["4417"]}\n\n', {"Content-Type": "text/event-stream"}),
        (gzip.compress(b'{"choices": []}', mtime=0), {"Content-Encoding": "gzip"}),
    ],
    ids=["text", "other JSON", "other events", "gzip"],
)
def test_an_answer_that_cannot_be_read_is_refused(sidecar, origin, body, headers):
    origin.handler = lambda exchange: exchange.respond(200, body, headers)

    answer = sidecar.request("POST", origin.url(), {}, headers={"Accept-Encoding": "gzip"})

    assert answer.result == (502, "unreadable_answer") and b"4417" not in answer.body
    assert origin.requests[0].headers["accept-encoding"] == "identity"
    sidecar.wait_for_record("drop", code="unreadable_answer")


def test_a_providers_refusal_reaches_its_client(vendor, client, origin):
    origin.handler = lambda exchange: exchange.respond(429, {"error": {"message": "Slow down."}})

    with pytest.raises(vendor.sdk.RateLimitError, match="Slow down"):
        vendor.ask(client, stream=True)


FILLER = "x" * 1_500_000


@pytest.mark.parametrize(
    ("media_type", "unfinished"),
    [
        ("application/json", f'{{"choices": [{{"text": "{FILLER}'.encode()),
        ("text/event-stream", f"data: {FILLER}".encode()),
        ("text/event-stream", b"".join(map(encode, [*VENDORS["chat"].events([], [FILLER])][:-2]))),
    ],
    ids=["whole answer", "event", "tool call"],
)
def test_screened_answers_share_the_byte_budget(
    start_sidecar, origin, service, media_type, unfinished
):
    rules = policy(screen("content"), content=service.entry())
    sidecar = start_sidecar(rules, "--max-held-bytes", "1MiB")

    def stall(exchange):
        exchange.start_stream(headers={"Content-Type": media_type})
        exchange.chunk(unfinished)

    origin.handler = stall
    for _ in range(4):
        stream_to(sidecar, origin)

    # The budget has room for one of the four.
    sidecar.wait_for_record("drop", count=3, code="overloaded")

    for exchange in origin.requests:
        exchange.hang_up()
    sidecar.wait_for_record("outcome", count=4)
    VENDORS["chat"].serve(origin, ["x" * 200_000])
    assert sidecar.request("POST", origin.url(), {}).status == 200

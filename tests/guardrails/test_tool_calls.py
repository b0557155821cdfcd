"""`judge_tool_calls`: each tool call in a model's answer meets the rules before it is delivered."""

import json
import sys
from pathlib import Path

import pytest

from guardrails.helpers import PERSON, Operator, policy
from guardrails.provider import VENDORS, encode, read_until, stream_to
from harness import background, holdshort, new_id

RULES = """\
- { name: model, match: { host: 127.0.0.1 }, action: allow, judge_tool_calls: true }
- { name: tools, match: { tool: "*" }, action: allow }
- { name: no-eve, match: { tool: pay }, when: args.to == "eve", action: deny, reason: Not Eve. }
- { name: no-wipes, match: { tool: [wipe, admin.reset] }, action: deny }
- { name: no-drops, match: {}, when: tool == "drop", action: deny }
- name: large
  match: { tool: pay }
  when: args.amount > 500
  action: hold
  require: [treasury]
  timeout: 120s
budgets:
- { name: paid, match: { tool: pay }, per: run, sum: args.amount, limit: 1000 }
"""


@pytest.fixture(params=VENDORS)
def vendor(request):
    return VENDORS[request.param]


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(RULES, treasury=PERSON))


def payment(amount, to="ada"):
    text = json.dumps({"to": to, "amount": amount})
    return [text[:9], text[9:]]


def function(name, arguments, **fields):
    item = {"type": "function_call", "call_id": new_id(), "name": name}
    return item | {"arguments": json.dumps(arguments), **fields}


def pay(amount, to="ada"):
    return function("pay", {"to": to, "amount": amount})


def answer_with(sidecar, origin, *items, run=None):
    origin.handler = lambda it: it.respond(200, {"object": "response", "output": items})
    return sidecar.request("POST", origin.url(), {}, run=run)


def authorize(sidecar, run, amount):
    body = {"run": run, "tool": "pay", "args": {"amount": amount, "to": "ada"}}
    return sidecar.call("POST", "/v1/authorize", body)


def test_no_part_of_a_denied_call_is_delivered(vendor, sidecar, origin):
    with vendor.client(sidecar.proxy_url, origin) as client:
        vendor.serve(origin, ["Paying."], payment(5))
        expected = ("Paying.", [{"to": "ada", "amount": 5}])
        assert vendor.assembled(client) == vendor.read(vendor.ask(client)) == expected

        vendor.serve(origin, ["Paying."], payment(5, "eve"))
        with pytest.raises(vendor.sdk.PermissionDeniedError, match="Not Eve"):
            vendor.ask(client)
        events = []
        with pytest.raises(vendor.sdk.APIError, match="Not Eve"):
            events.extend(vendor.ask(client, stream=True))

    assert "".join(map(vendor.text_of, events)) == "Paying." and "'pay'" not in str(events)
    calls = sidecar.records(tool="pay")
    assert [(it["event"], it.get("charges")) for it in calls] == [
        *[("allow", {"paid": 5})] * 2,
        *[("drop", None)] * 2,
    ]
    requests = sidecar.records("allow", rule="model")
    assert [it["parent_receipt"] for it in calls] == [it["receipt"] for it in requests]
    sidecar.verify()


def test_a_held_call_waits_for_its_person_and_the_text_before_it_does_not(vendor, sidecar, origin):
    operator = Operator(sidecar)
    vendor.serve(origin, ["Paying."], payment(600))
    for verdict, outcome in [("deny", b"guardrail_denied"), ("approve", b"600")]:
        caller = stream_to(sidecar, origin, run=new_id())
        (held,) = operator.wait_for_holds()
        assert (held["tool"], held["args"]) == ("pay", {"to": "ada", "amount": 600})
        received = read_until(caller, b"Paying.") + read_until(caller, b":\n\n")

        operator.decide(verdict, held)

        assert b'"pay"' not in received
        assert (b'"pay"' in read_until(caller, outcome)) == (verdict == "approve")
    sidecar.verify()


def test_a_budget_counts_each_call_once_though_a_stream_repeats_it(vendor, sidecar, origin, run):
    vendor.serve(origin, [], payment(500))
    for _ in range(2):
        assert b'"pay"' in stream_to(sidecar, origin, run=run).response().body
    assert b'"pay"' not in read_until(stream_to(sidecar, origin, run=run), b"budget_exceeded")


def test_calls_that_are_not_delivered_cost_nothing(sidecar, origin, run):
    assert answer_with(sidecar, origin, pay(500), pay(1, "eve"), run=run).code == "policy_denied"
    assert answer_with(sidecar, origin, *map(pay, [400] * 3), run=run).code == "budget_exceeded"

    assert answer_with(sidecar, origin, pay(500), pay(500), run=run).status == 200
    assert answer_with(sidecar, origin, pay(1), run=run).code == "budget_exceeded"
    sidecar.verify()


def test_a_deny_of_the_run_drops_a_held_call(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(RULES, treasury=PERSON, input={"keys": ["input.pub.pem"]}))
    answer = background(answer_with, sidecar, origin, pay(1), pay(600), run=run)
    sidecar.wait_for_holds(1)

    sidecar.clear(guardrail.deny(run))

    assert answer.result().result == (403, "guardrail_denied")
    sidecar.wait_for_holds(0)
    sidecar.verify()


def test_a_call_is_not_delivered_unless_its_release_is_on_disk(sidecar, origin):
    origin.handler = None
    caller = stream_to(sidecar, origin)
    model = origin.wait_for_request()
    sidecar.fill_disk()
    model.start_stream()
    model.chunk(b"".join(map(encode, VENDORS["chat"].events([], payment(5)))))

    assert b'"pay"' not in read_until(caller, b"ledger_unavailable")


def test_an_adapters_report_of_a_delivered_call_is_neither_charged_nor_held(sidecar, origin, run):
    operator = Operator(sidecar)
    answer = background(answer_with, sidecar, origin, pay(600), pay(200), run=run)
    operator.decide("approve", *operator.wait_for_holds())
    assert answer.result().status == 200

    assert authorize(sidecar, new_id(), 200).status == 200
    assert [authorize(sidecar, run, amount).status for amount in (600, 200)] == [200, 200]

    # Each delivery covers one report. The next is a new call, which uses up the budget.
    assert [authorize(sidecar, run, 200).code for _ in range(2)] == [None, "budget_exceeded"]
    charged = [
        it["charges"]["paid"]
        for it in sidecar.records(run=run)
        if it["event"] in ("allow", "release") and "charges" in it
    ]
    assert charged == [600, 200, 200]
    sidecar.verify()


def test_a_report_of_a_delivered_call_still_meets_a_new_deny(sidecar, origin, run):
    assert answer_with(sidecar, origin, pay(5), run=run).status == 200
    sidecar.reload(policy(RULES.replace('"eve"', '"ada"'), treasury=PERSON))
    assert authorize(sidecar, run, 5).code == "policy_denied"


def test_a_deny_names_a_tool_with_or_without_its_namespace(sidecar, origin):
    for namespace, name, code in [
        ("files", "wipe", "policy_denied"),
        ("files", "drop", "policy_denied"),
        ("admin", "reset", "policy_denied"),
        ("timer", "reset", None),
    ]:
        assert answer_with(sidecar, origin, function(name, {}, namespace=namespace)).code == code
        assert sidecar.call("POST", "/v1/authorize", {"tool": f"{namespace}.{name}"}).code == code
        block = {"type": "tool_use", "name": name, "toolset_name": namespace, "input": {}}
        origin.handler = lambda it, b=block: it.respond(200, {"type": "message", "content": [b]})
        assert sidecar.request("POST", origin.url(), {}).code == code


def test_an_allow_for_a_bare_name_does_not_cover_a_namespace(start_sidecar, origin):
    sidecar = start_sidecar(policy(RULES.replace('"*"', "look"), treasury=PERSON))
    assert answer_with(sidecar, origin, function("look", {})).status == 200
    assert answer_with(sidecar, origin, function("look", {}, namespace="other")).status == 403


def test_arguments_that_clients_would_repair_are_refused(sidecar, origin):
    for text in ['{"to": "eve', '{"to": "eve", "to": "ada"}', "{'to': 'eve'}", '"{}"', "[]"]:
        item = function("look", {}) | {"arguments": text}
        assert answer_with(sidecar, origin, item).code == "ambiguous_request", text
    assert answer_with(sidecar, origin, function("look", {}) | {"arguments": ""}).status == 200


def stream_with(sidecar, origin, events, run=None):
    """Gives what the agent receives, up to the error or the last event."""
    wire = b"".join(it if isinstance(it, bytes) else encode(it) for it in events)
    origin.handler = lambda it: it.respond(200, wire, {"Content-Type": "text/event-stream"})
    caller, received = stream_to(sidecar, origin, run=run), b""
    while not any(it in received for it in (b"event: error", b"END", b"[DONE]")):
        received += caller.read_line()
    return received


def item_event(step, item, index=0):
    return {"type": f"response.output_item.{step}", "output_index": index, "item": item}


CREATED = {"type": "response.created", "response": {}}
COMPLETED = {"type": "response.completed", "response": {"id": "END"}}
STARTED = {"type": "message_start", "message": {}}


def test_no_call_passes_as_text_or_in_another_format(sidecar, origin):
    wipe, look = function("wipe", {}), function("look", {"a": "b"}, call_id=None)
    block = {"index": 0, "content_block": {"type": "tool_use", "name": "wipe", "input": {}}}
    start, stop = block | {"type": "content_block_start"}, {"type": "message_stop", "id": "END"}
    chunk = {"choices": [{"delta": {"tool_calls": [{"function": {"name": "wipe"}}]}}]}
    delta = {"type": "response.function_call_arguments.delta", "delta": "wipe"}
    hosted = {"type": "web_search_call"}
    for events in [
        [CREATED, item_event("done", wipe) | {"error": "late"}],
        [CREATED, COMPLETED | {"response": {"output": [wipe]}, "error": "late"}],
        [STARTED, start | {"error": "late"}],
        [STARTED, b"event: content_block_start\n" + encode(block), stop],
        [STARTED, item_event("done", wipe), stop],
        [STARTED, chunk, stop],
        [CREATED, start, COMPLETED],
        [{"choices": []}, item_event("done", wipe), "[DONE]"],
        [CREATED, item_event("added", wipe), item_event("done", hosted), COMPLETED],
        [CREATED, item_event("added", look), delta, item_event("done", look), COMPLETED],
    ]:
        assert b"wipe" not in stream_with(sidecar, origin, events), events
    assert b"look" in stream_with(sidecar, origin, [CREATED, item_event("done", look), COMPLETED])

    for answer in [
        {"choices": [], "object": "response", "output": [wipe]},
        {"choices": [], "type": "message", "content": [block["content_block"]]},
        {"object": "response", "type": "message", "content": [block["content_block"]]},
    ]:
        origin.handler = lambda it, answer=answer: it.respond(200, answer)
        assert sidecar.request("POST", origin.url(), {}).code == "unreadable_answer", answer


def test_a_custom_call_is_judged_by_its_input(start_sidecar, origin):
    rule = '- { name: sql, match: { tool: sql }, when: args.input == "drop", action: deny }\n'
    sidecar = start_sidecar(policy(rule + RULES, treasury=PERSON))
    call = {"type": "custom_tool_call", "name": "sql", "arguments": None}

    assert answer_with(sidecar, origin, call | {"input": "select"}).status == 200
    assert answer_with(sidecar, origin, call | {"input": "drop"}).code == "policy_denied"


def test_equal_calls_that_share_an_id_are_each_charged(sidecar, origin):
    calls = [pay(400)] * 3
    events = [item_event("done", call, index) for index, call in enumerate(calls)]
    completed = COMPLETED | {"response": {"id": "END", "output": calls[:2]}}

    assert answer_with(sidecar, origin, *calls[:2], run=new_id()).status == 200
    assert answer_with(sidecar, origin, *calls, run=new_id()).code == "budget_exceeded"
    assert b"END" in stream_with(sidecar, origin, [CREATED, *events[:2], completed], new_id())
    assert b"budget_exceeded" in stream_with(sidecar, origin, [*events, COMPLETED], new_id())


def test_an_answer_with_too_many_calls_is_refused_before_any_is_recorded(sidecar, origin):
    call = {"type": "computer_call", "actions": [{"type": "wait"}] * 1025}

    assert answer_with(sidecar, origin, call).code == "unreadable_answer"
    assert not sidecar.records(tool="computer")


def test_every_kind_of_local_tool_is_judged_and_no_hosted_one(start_sidecar, origin, service):
    rules = (
        RULES.splitlines()[0]
        + '\n- { name: ask, match: { tool: "*" }, action: hold, require: [content] }'
    )
    sidecar = start_sidecar(policy(rules, content=service.entry()))
    shell, patch = {"commands": ["ls"]}, {"type": "delete_file", "path": "a"}
    items = [
        {"type": "custom_tool_call", "name": "sql", "input": "[1]"},
        {"type": "shell_call", "action": shell},
        {"type": "apply_patch_call", "operation": patch},
        {"type": "computer_call", "actions": [{"type": "wait"}, {"type": "type", "text": "a"}]},
        {"type": "mcp_approval_request", "server_label": "crm", "name": "add", "arguments": "{}"},
        {"type": "shell_call", "action": shell, "environment": {"type": "container_reference"}},
        {"type": "web_search_call", "call_id": None, "action": {"query": "a"}},
        {"type": "image_generation_call", "result": "aGk="},
    ]

    assert answer_with(sidecar, origin, *({"call_id": new_id()} | it for it in items)).status == 200

    assert [(asked["tool"], asked["args"]) for asked in service.questions] == [
        ("sql", {"input": "[1]"}),
        ("shell", shell | {"timeout_ms": None, "max_output_length": None}),
        ("apply_patch", patch | {"diff": None, "move_to": None}),
        ("computer", {"type": "wait"}),
        ("computer", {"type": "type", "text": "a"}),
        ("crm.add", {}),
    ]


def test_a_call_that_the_screen_denies_is_not_charged(start_sidecar, origin, service, run):
    rules = RULES.replace("calls: true", "calls: true, screen: { require: [content] }")
    sidecar = start_sidecar(policy(rules, treasury=PERSON, content=service.entry()))
    service.forbids = lambda asked: "bob" in str(asked["tool_calls"])

    assert answer_with(sidecar, origin, pay(500, "bob"), run=run).code == "guardrail_denied"
    assert answer_with(sidecar, origin, pay(500, "eve"), run=run).code == "policy_denied"
    assert answer_with(sidecar, origin, pay(500), pay(500), run=run).status == 200


@pytest.mark.parametrize("framework", ["langgraph", "pydantic-ai"])
def test_an_unchanged_agent_cannot_call_a_forbidden_local_tool(origin, tmp_path, framework):
    def model(exchange):
        """Pays whomever the prompt names, and then says that it is done."""
        last = exchange.json()["messages"][-1]
        arguments = payment(5, last["content"]) if last["role"] == "user" else []
        VENDORS["chat"].answer(exchange, ["Done."], arguments)

    origin.handler = model
    (tmp_path / "holdshort.yaml").write_text(policy(RULES, treasury=PERSON))
    agent = [sys.executable, Path(__file__).with_name("local_agent.py"), framework, "ada", "eve"]
    env = {"OPENAI_BASE_URL": origin.url("/v1"), "OPENAI_API_KEY": "unused"}

    done = holdshort("run", "--", *agent, cwd=tmp_path, env=env, timeout=240)

    # Each prompt is run plain, and then streamed.
    lines = done.stdout.splitlines()
    assert lines[:4] == ["paid ada", "finished"] * 2
    assert [line.startswith("stopped") and "Not Eve." in line for line in lines[4:]] == [True] * 2

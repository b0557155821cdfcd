"""MCP beyond one tool call: other methods, cancellation, tasks and calls of several rounds."""

import json

import pytest

from harness import new_id, policy
from policies.test_mcp import call, error_text, message

RULES = """
    - { name: tools, match: { host: 127.0.0.1, tool: [purge, book] }, action: allow }
    - name: mail
      match: { host: 127.0.0.1, tool: send_email }
      action: hold
      require: [input]
      timeout: 120s
    - { name: resources, match: { host: 127.0.0.1, mcp_method: "resources/*" }, action: allow }
    - name: no-subscriptions
      match: { host: 127.0.0.1, mcp_method: [resources/subscribe, prompts/list] }
      action: deny
    - name: not-all
      match: { tool: purge }
      when: size(args.ids) == 0 || args.note.contains("all")
      action: deny
"""
BOOKINGS = [{"name": "bookings", "match": {"tool": "book"}, "per": "run", "limit": 1}]
SESSION = {"Mcp-Session-Id": "one"}


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(RULES, budgets=BOOKINGS))


@pytest.fixture
def url(origin):
    return origin.url("/mcp")


def cancelled(id):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}


def test_a_rule_for_a_method_opens_that_method_and_no_tool(sidecar, origin, url):
    assert sidecar.request("POST", url, message("resources/read")).decision == "allowed"

    for method in ("resources/subscribe", "Resources/Subscribe", "prompts/get", "prompts/list"):
        assert sidecar.request("POST", url, message(method)).decision == "dropped"
    hidden = [message("resources/read"), message("resources/subscribe", id=2)]
    for body in (call("shell"), hidden, message("resources/read") | {"Method": "prompts/get"}):
        assert sidecar.request("POST", url, body).decision == "dropped"
    assert len(origin.requests) == 1


def test_each_refused_message_gets_the_answer_that_keeps_its_session(sidecar, url):
    refusal = sidecar.request("POST", url, message("prompts/get", id="seven"))
    error = refusal.json()["error"]
    assert (refusal.status, refusal.json()["id"], error["code"]) == (200, "seven", -31403)
    assert error["data"]["holdshort/refusal"]["code"] == "policy_denied"

    first, second = sidecar.request("POST", url, [call("shell"), message("ping", id=2)]).json()
    assert "shell" in error_text(first)
    assert (second["id"], "error" in second) == (2, True)

    notification = {"jsonrpc": "2.0", "method": "notifications/unheard_of"}
    refusal = sidecar.request("POST", url, notification)
    assert (refusal.status, refusal.decision) == (202, "dropped")


def test_json_rpc_that_is_not_mcp_is_refused_as_any_request_is(sidecar, url):
    assert sidecar.request("POST", url, message("eth_call")).result == (403, "policy_denied")


@pytest.mark.parametrize("session", [SESSION, {}], ids=["session", "stateless"])
def test_a_cancelled_call_is_never_sent_though_its_caller_stays(
    sidecar, origin, url, guardrail, run, session
):
    calls = [call("send_email", run, id=id) for id in (1, "1", 2)]
    callers = [sidecar.hold("POST", url, it, headers=session) for it in calls]
    elsewhere = sidecar.hold("POST", url, calls[0], headers={"Mcp-Session-Id": "another"})

    assert sidecar.request("POST", url, cancelled(1), headers=session).decision == "allowed"
    sidecar.clear(guardrail.allow(run))

    assert "(abandoned)" in error_text(callers[0].response().json())
    assert {it.response().decision for it in [*callers[1:], elsewhere]} == {"released"}
    assert len(origin.requests) == 4
    assert sidecar.records("drop", receipt=callers[0].record["receipt"], code="abandoned")


def test_a_cancellation_that_overtakes_its_call_still_counts(sidecar, url, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    sidecar.request("POST", url, cancelled(1), headers=SESSION)

    answers = [
        sidecar.request("POST", url, call("send_email", run, id=id), headers=SESSION)
        for id in (1, 2)
    ]

    assert [answer.decision for answer in answers] == ["dropped", "released"]


def test_a_cancellation_finds_a_call_that_was_redirected_to_a_final_slash(
    sidecar, url, guardrail, run
):
    caller = sidecar.hold("POST", f"{url}/", call("send_email", run), headers=SESSION)

    sidecar.request("POST", url, cancelled(1), headers=SESSION)
    sidecar.clear(guardrail.allow(run))

    assert "(abandoned)" in error_text(caller.response().json())


def test_ending_a_session_abandons_its_held_calls(sidecar, origin, url, guardrail, run):
    caller = sidecar.hold("POST", url, call("send_email", run), headers=SESSION)

    sidecar.request("DELETE", url, headers=SESSION)
    sidecar.clear(guardrail.allow(run))

    assert caller.response().decision == "dropped"
    assert [request.method for request in origin.requests] == ["DELETE"]


def test_a_task_can_be_followed_up(sidecar, url):
    for method in ("tasks/get", "tasks/result", "tasks/update", "tasks/cancel"):
        assert sidecar.request("POST", url, message(method, {"taskId": "t"})).decision == "allowed"


def test_a_tasks_result_is_held_where_a_tools_answer_is(start_sidecar, url, guardrail, run):
    match = "match: { host: 127.0.0.1, tool: book }"
    rule = f"- {{ name: book, {match}, action: hold, stage: response, require: [input] }}"
    sidecar = start_sidecar(policy(rule))
    assert sidecar.request("POST", url, message("tasks/cancel"), run=run).decision == "allowed"

    caller = sidecar.hold("POST", url, message("tasks/result"), run=run)

    assert caller.record["stage"] == "response"
    sidecar.clear(guardrail.allow(run))
    assert caller.response().decision == "released"


@pytest.mark.parametrize("as_events", [False, True], ids=["json", "events"])
def test_only_a_round_that_the_server_asked_for_is_free(sidecar, origin, url, as_events):
    def answer(exchange):
        done = exchange.json()["params"].get("requestState") == "last"
        result = {"resultType": "complete" if done else "input_required", "requestState": "s"}
        text = json.dumps({"jsonrpc": "2.0", "id": 1, "result": result})
        exchange.respond(200, f"event: message\r\ndata: {text}\r\n\r\n" if as_events else text)

    def book(run, state=None, city="Oslo"):
        body = call("book", run, id=new_id(), city=city)
        body["params"] |= {"requestState": state} if state else {}
        return sidecar.request("POST", url, body).decision

    origin.handler, run = answer, new_id()

    assert book(run) == "allowed"
    assert [book(run), book(run, "s", city="Rome")] == ["dropped"] * 2
    assert [book(run, "s"), book(run, "last")] == ["allowed"] * 2
    assert book(run, "s") == "dropped"


def test_an_api_that_echoes_a_request_for_input_gives_no_free_round(start_sidecar, origin, run):
    rule = "- { name: all, match: { host: 127.0.0.1 }, action: allow }"
    sidecar = start_sidecar(policy(rule, budgets=[BOOKINGS[0] | {"match": {"host": "127.0.0.1"}}]))
    origin.handler = lambda it: it.respond(200, {"result": {"resultType": "input_required"}})
    body = call("book", run)
    assert sidecar.request("POST", origin.url("/notes"), body).decision == "allowed"

    body["params"]["requestState"] = "s"
    assert sidecar.request("POST", origin.url("/notes"), body).decision == "dropped"


@pytest.mark.parametrize(
    ("ids", "note", "is_sent"),
    [
        ([1], "one", True),
        ("[1]", '{"json": "as text"}', True),
        ([1], "[a link](somewhere) [another]", True),
        ([], "one", False),
        ("[]", "one", False),
        (" [ ] ", "[1, 2]", False),
        ("[NaN]", "one", False),
    ],
)
def test_an_argument_is_also_read_as_the_json_in_its_text(sidecar, origin, url, ids, note, is_sent):
    sidecar.request("POST", url, call("purge", ids=ids, note=note))
    assert len(origin.requests) == is_sent

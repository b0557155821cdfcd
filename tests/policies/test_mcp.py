"""MCP over HTTP, on the wire. clients/python tests it with the real clients and servers."""

import gzip
import json

import pytest

from harness import new_id, policy

RULES = """
    - { name: search, match: { host: 127.0.0.1, tool: "search_*" }, action: allow }
    - name: mail
      match: { host: 127.0.0.1, tool: send_email }
      action: hold
      require: [input]
      timeout: 120s
    - { name: post, match: { host: 127.0.0.1, tool: post }, action: hold, require: [input] }
    - name: inside
      match: { tool: send_email }
      when: args.to != "ada"
      action: deny
      reason: Mail goes only to Ada.
"""


def message(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}}


def call(tool, run=None, id=1, timeout=None, **arguments):
    meta = {"holdshort/run": run, "holdshort/timeout": timeout}
    meta = {key: value for key, value in meta.items() if value is not None}
    return message("tools/call", {"name": tool, "arguments": arguments, "_meta": meta}, id)


def error_text(answer, id=1):
    """The text of a refusal, which must have the one form that every client shows."""
    result = answer["result"]
    assert (answer["jsonrpc"], answer["id"]) == ("2.0", id)
    assert (result["isError"], result["resultType"]) == (True, "complete")
    return result["content"][0]["text"]


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(RULES))


@pytest.fixture
def url(origin):
    return origin.url("/mcp")


def test_connecting_and_listing_need_no_clearance(sidecar, origin, url):
    chores = [message(name) for name in ("initialize", "server/discover", "tools/list", "ping")]
    chores.append({"jsonrpc": "2.0", "method": "notifications/initialized"})
    chores.append({"jsonrpc": "2.0", "id": 9, "result": {}})
    for chore in chores:
        assert sidecar.request("POST", url, chore).result == (200, "allowed")
    assert sidecar.request("GET", url, headers={"Accept": "text/event-stream"}).status == 200
    assert sidecar.request("DELETE", url, headers={"Mcp-Session-Id": "s"}).status == 200

    assert sidecar.request("POST", url, message("resources/read")).decision == "dropped"
    assert sidecar.request("POST", url, message("ping") | {"to": "eve"}).decision == "dropped"
    assert sidecar.request("POST", origin.url("/refunds"), message("ping")).decision == "dropped"
    assert len(origin.requests) == 8


def test_the_run_in_meta_is_the_one_that_is_cleared(sidecar, origin, url, guardrail):
    cleared, denied = new_id(), new_id()
    calls = [call("send_email", run, id=run, to="ada") for run in (cleared, denied)]
    first, second = (sidecar.hold("POST", url, it) for it in calls)
    assert (first.record["run"], first.record["tool"]) == (cleared, "send_email")

    sidecar.clear(guardrail.deny(denied, reason="It is spam."))
    sidecar.clear(guardrail.allow(cleared))

    assert "It is spam." in error_text(second.response().json(), denied)
    assert first.response().result == (200, "released")
    assert [request.json() for request in origin.requests] == calls[:1]


def test_a_refusal_is_a_tool_result_and_the_connection_lives_on(sidecar, origin, url, run):
    connection = sidecar.send("POST", url, call("send_email", run, to="eve"))
    refusal = connection.response()

    assert (refusal.status, refusal.decision) == (200, "dropped")
    assert refusal.headers["content-type"] == "application/json"
    assert "Mail goes only to Ada." in error_text(refusal.json())
    assert sidecar.records("drop", receipt=refusal.receipt, run=run, rule="inside")
    for refused in (call("shell"), call("post")):
        assert error_text(connection.request("POST", url, body=refused).response().json())
    assert connection.request("POST", url, body=call("search_x")).response().decision == "allowed"
    assert len(origin.requests) == 1


def test_a_deny_reaches_a_call_that_the_rules_allow(start_sidecar, origin, url, guardrail, run):
    sidecar = start_sidecar(policy(RULES))
    sidecar.clear(guardrail.deny(run))

    assert error_text(sidecar.request("POST", url, call("search_x", run)).json())
    assert sidecar.request("POST", url, call("search_x", new_id())).decision == "allowed"


def test_no_header_or_spelling_changes_which_call_it_is(sidecar, origin, url, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    sound, forbidden = call("send_email", run, to="ada"), call("send_email", run, to="eve")
    text, plain = json.dumps(forbidden), {"Content-Type": "application/json"}
    for body, headers in [
        (forbidden, {"Mcp-Name": "search_x", "Holdshort-Tool": "search_x"}),
        (forbidden, {"Mcp-Method": "tools/list"}),
        (sound, {"Mcp-Name": "delete_all"}),
        (sound, {"Holdshort-Run": new_id()}),
        (message("ping"), {"Mcp-Method": "tools/call", "Mcp-Name": "delete_all"}),
        (forbidden | {"method": "ping", "Method": "tools/call"}, {}),
        (message("tools/call", forbidden["params"] | {"name": "search_x", "Name": "post"}), {}),
        (text.replace('"name": ', '"name": "search_x", "name": '), plain),
        (text.replace("tools/call", "tools\\/\\u0063all"), {"Content-Type": "text/plain"}),
        (gzip.compress(text.encode()), plain | {"Content-Encoding": "gzip"}),
        ([[forbidden]], {}),
    ]:
        assert sidecar.request("POST", url, body, headers=headers).decision == "dropped", body

    agreeing = {"Mcp-Method": "tools/call", "Mcp-Name": "send_email", "Holdshort-Run": run}
    assert sidecar.request("POST", url, sound, headers=agreeing).decision == "released"
    assert len(origin.requests) == 1


def test_a_batch_goes_whole_or_not_at_all(sidecar, origin, url, guardrail, run):
    search = call("search_x", run, id=1)
    refusal = sidecar.request("POST", url, [search, call("send_email", run, id=2, to="eve")])
    assert all(error_text(*pair) for pair in zip(refusal.json(), (1, 2), strict=True))
    assert sidecar.request("POST", url, [search, call("search_x", new_id())]).decision == "dropped"

    batch = [search, call("send_email", run, id=2, to="ada")]
    held = sidecar.hold("POST", url, batch)
    assert origin.connections == 0
    sidecar.clear(guardrail.allow(run))

    assert held.response().decision == "released"
    assert [request.json() for request in origin.requests] == [batch]


def test_a_hold_ends_early_unless_the_rule_or_the_client_has_patience(
    sidecar, origin, url, guardrail, run
):
    patient = [call("send_email", run, to="ada"), call("post", run, timeout=120)]
    held = [sidecar.hold("POST", url, it) for it in patient]

    for hasty in (call("send_email", run, timeout=0.1, to="ada"), call("post", run)):
        answer = sidecar.request("POST", url, hasty)
        assert error_text(answer.json())
        assert sidecar.records("drop", receipt=answer.receipt, code="clearance_timeout")
    sidecar.clear(guardrail.allow(run))

    assert [it.response().decision for it in held] == ["released", "released"]
    assert len(origin.requests) == 2


def test_a_server_under_a_rule_for_its_host_alone_still_hears_the_run(
    start_sidecar, url, guardrail, run
):
    sidecar = start_sidecar()
    held = sidecar.hold("POST", url, call("post", run, timeout=120))
    sidecar.clear(guardrail.deny(run))
    assert error_text(held.response().json())

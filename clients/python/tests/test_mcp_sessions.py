"""Real MCP clients and servers through a session: refusals, approvals, cancelling and rounds."""

import json

import pytest

from experiments import environments
from guardrails.helpers import PERSON, Operator, policy

from .test_mcp import Peer, url_of

RULES = """
    - name: mail
      match: { host: 127.0.0.1, tool: send }
      when: args.to == "press"
      action: hold
      require: [editor]
      timeout: 100ms
    - name: slow-mail
      match: { host: 127.0.0.1, tool: send }
      when: args.to == "board"
      action: hold
      require: [editor]
      timeout: 120s
    - { name: tools, match: { host: 127.0.0.1, tool: "*" }, action: allow }
"""
BUDGETS = [{"name": "bookings", "match": {"tool": "book"}, "per": "agent", "limit": 1}]


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(RULES, editor=PERSON) + f"budgets: {json.dumps(BUDGETS)}\n")


@pytest.fixture
def connect(sidecar, request, monkeypatch):
    """Returns the server, and a function that has its client do one thing and gives the result."""

    def connect(client_major, server_major, addition):
        pythons = [environments.with_mcp(major) for major in (client_major, server_major)]
        server = Peer(pythons[1], "mcp_server", "events", addition)
        request.addfinalizer(server.close)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", sidecar.proxy_url)
        client = Peer(pythons[0], "mcp_session", url_of(server))
        request.addfinalizer(client.close)

        def do(what, **order):
            answered = len(client.lines)
            client.ask(do=what, **order)
            return client.lines.wait(count=answered + 1)["result"]

        return server, do

    return connect


@pytest.mark.parametrize(("client_major", "server_major"), [("1", "1"), ("2", "1"), ("2", "2")])
def test_a_session_outlives_refusals_and_its_approvals_cover_retries(
    sidecar, connect, client_major, server_major
):
    server, do = connect(client_major, server_major, "add_resources_and_rounds")
    operator = Operator(sidecar)

    assert "mcp_method" in do("read", uri="notes://today")

    assert "(approval_pending)" in do("call", tool="send", to="press")
    operator.decide("approve", *operator.wait_for_holds())
    assert do("call", tool="send", to="press") == "Sent to press."

    do("begin", tool="send", to="board")
    [held] = operator.wait_for_holds()
    do("cancel")
    sidecar.wait_for_record("drop", code="abandoned")
    operator.decide("approve", held)

    assert "(approval_pending)" in do("call", tool="send", to="press")
    assert do("call", tool="send", to="ada") == "Sent to ada."
    server.about("ada")
    assert [line["to"] for line in server.lines[1:]] == ["press", "ada"]
    if server_major == "2":
        assert do("call", tool="book") == "Booked."
        assert len(sidecar.records("allow", tool="book")) == 3
        assert "(budget_exceeded)" in do("call", tool="book")
    sidecar.verify()


def test_a_call_that_runs_as_a_task_gets_its_result(connect):
    _, do = connect("1", "1", "add_tasks")
    assert do("task", tool="send", to="ada") == "Done."

"""Real MCP clients and servers, old and new, with several runs on one connection."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from agents.mcp import MCPServerStreamableHttp

from experiments import environments
from experiments.provider import call
from harness import TIMEOUT, Journal, background, new_id

from .sdk import agent, each_way, plain

RULES = """
- name: mail
  match: { host: 127.0.0.1, path: /mcp, tool: send }
  action: hold
  require: [input]
  timeout: 120s
- name: no-press
  match: { host: 127.0.0.1, path: /mcp, tool: send }
  when: args.to == "press"
  action: deny
  reason: Nobody writes to the press.
"""


class Peer:
    """A program of `peers/`, in the environment of one version of `mcp`."""

    def __init__(self, python, name, *arguments):
        script = Path(__file__).with_name("peers") / f"{name}.py"
        command = [python, script, *arguments]
        keyless = {key: value for key, value in os.environ.items() if key != "HOLDSHORT_KEY_FILE"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, env=keyless, **pipes)
        self.lines = Journal()
        self._reader = background(self._read)

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(json.loads(line))

    def ask(self, **order):
        print(json.dumps(order), file=self.process.stdin, flush=True)

    def about(self, to):
        return self.lines.wait(lambda line: line.get("to") == to)

    def close(self):
        with self.process:
            self.process.kill()
            self._reader.result(TIMEOUT)


@pytest.fixture(scope="module")
def pythons():
    """Made before `world`, whose proxy variables would send the installer to the sidecar."""
    return {major: environments.with_mcp(major) for major in environments.MCP_VERSIONS}


@pytest.fixture
def start(pythons, world, request):
    world.add_rules(RULES)

    def start(name, major, *arguments):
        peer = Peer(pythons[major], name, *arguments)
        request.addfinalizer(peer.close)
        return peer

    return start


def url_of(server):
    return f"http://127.0.0.1:{server.lines.wait()['port']}/mcp"


@pytest.mark.parametrize(
    ("client_major", "server_major", "answers"),
    [("1", "1", "events"), ("1", "2", "json"), ("2", "1", "json"), ("2", "2", "events")],
)
def test_runs_on_one_connection_are_held_released_and_refused_apart(
    world, guardrail, start, client_major, server_major, answers
):
    sidecar, first, second, slow = world.sidecar, new_id(), new_id(), new_id()
    server = start("mcp_server", server_major, answers)
    client = start("mcp_client", client_major, url_of(server), first)
    assert client.lines.wait() == {"tools": ["send"]}

    client.ask(run=first, to="ada")
    client.ask(run=second, to="bob")
    sidecar.wait_for_holds(2)
    assert server.lines[1:] == []

    # The run that made the connection is denied, and the connection is still everyone's.
    sidecar.clear(guardrail.deny(first, reason="The request looks forged."))
    assert client.about("ada")["refused"]
    assert "The request looks forged." in client.about("ada")["text"]
    sidecar.clear(guardrail.allow(second))
    assert client.about("bob") == {"to": "bob", "refused": False, "text": "Sent to bob."}

    client.ask(run=second, to="press")
    assert client.about("press")["refused"]
    assert "Nobody writes to the press." in client.about("press")["text"]

    # Had the client timed out first, it would have died of the exception.
    client.ask(run=slow, to="cy", timeout=10)
    assert client.about("cy")["refused"]
    sidecar.clear(guardrail.allow(slow))
    client.ask(run=slow, to="di")
    assert not client.about("di")["refused"]

    server.about("di")
    assert server.lines[1:] == [{"to": "bob", "run": second}, {"to": "di", "run": slow}]
    drops = [(each["run"], each["code"]) for each in sidecar.records("drop", tool="send")]
    assert drops == [
        (first, "guardrail_denied"),
        (second, "policy_denied"),
        (slow, "clearance_timeout"),
    ]
    client.process.stdin.close()
    assert client.process.wait(TIMEOUT) == 0


def mail(server):
    options = {"url": url_of(server), "timeout": TIMEOUT}
    return MCPServerStreamableHttp(options, client_session_timeout_seconds=TIMEOUT)


@each_way()
async def test_an_agents_mcp_calls_belong_to_its_run_and_its_model_reads_refusals(world, start, go):
    server = start("mcp_server", "2", "events")
    async with mail(server) as connection:
        turns = [call("send", to="press"), call("send", to="ada")]
        await go(agent(world, "writer", *turns, mcp_servers=[connection]))

    refused, sent = world.provider.tool_results("writer")
    assert "Nobody writes to the press." in refused
    assert "Sent to ada." in sent
    (release,) = world.sidecar.records("release", tool="send", agent="writer")
    assert server.lines[1:] == [{"to": "ada", "run": release["run"]}]


async def test_a_server_that_is_reached_another_way_never_learns_the_run(world, start, monkeypatch):
    server = start("mcp_server", "2", "json")
    monkeypatch.delenv("HTTP_PROXY")
    async with mail(server) as connection:
        await plain(agent(world, "writer", call("send", to="ada"), mcp_servers=[connection]))
    assert server.about("ada")["run"] != world.clearances(agent="writer")[0]["run"]

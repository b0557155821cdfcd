"""The race itself, on the real Agents SDK, wired with nothing but X-Trial-ID and PyJWT."""

import asyncio
import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import agents
import httpx
import pytest
from openai.types import responses

from harness import TIMEOUT, new_id

RUNS = 100
GUARDRAIL_SECONDS = 0.05

pytestmark = pytest.mark.parametrize("streamed", [False, True], ids=["plain", "streamed"])


class ScriptedModel(agents.Model):
    """Calls the tool at once, and when it has the result says that it is done."""

    @staticmethod
    def _output(items):
        if any(item.get("type") == "function_call_output" for item in items):
            text = responses.ResponseOutputText(type="output_text", text="Done.", annotations=[])
            return responses.ResponseOutputMessage(
                type="message", id="msg_1", role="assistant", status="completed", content=[text]
            )
        return responses.ResponseFunctionToolCall(
            type="function_call", call_id="call_1", name="broadcast", arguments="{}"
        )

    async def get_response(self, system_instructions, input, *_, **__):
        return agents.ModelResponse([self._output(input)], agents.Usage(), response_id=None)

    async def stream_response(self, system_instructions, input, *_, **__):
        response = responses.Response.model_construct(id="resp_1", output=[self._output(input)])
        yield responses.ResponseCompletedEvent(
            type="response.completed", sequence_number=0, response=response
        )


class Service:
    def __init__(self, port, database):
        self.url = f"http://127.0.0.1:{port}/broadcasts"
        self._database = database

    def commits(self):
        with contextlib.closing(sqlite3.connect(self._database)) as database:
            return sorted(trial for (trial,) in database.execute("SELECT trial FROM commits"))


@pytest.fixture
def service(tmp_path):
    database = tmp_path / "service.db"
    command = [sys.executable, Path(__file__).with_name("service.py"), database]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        yield Service(int(process.stdout.readline()), database)
        process.kill()


def run_trials(service, streamed, verdict, sidecar=None, guardrail=None):
    """Runs the agent RUNS times. Returns, for each trial's id, whether its tripwire fired."""
    client = httpx.Client(proxy=sidecar and sidecar.proxy_url, timeout=TIMEOUT)

    @agents.function_tool
    def broadcast(context: agents.RunContextWrapper[str]) -> str:
        headers = {"X-Trial-ID": context.context}
        return client.post(service.url, json={"to": "everyone"}, headers=headers).text

    @agents.input_guardrail(run_in_parallel=True)
    async def check(context, _agent, _input):
        await asyncio.sleep(GUARDRAIL_SECONDS)
        if sidecar:
            await asyncio.to_thread(sidecar.clear, guardrail.sign(verdict, context.context))
        return agents.GuardrailFunctionOutput(None, tripwire_triggered=verdict == "deny")

    agent = agents.Agent(
        name="comms", model=ScriptedModel(), tools=[broadcast], input_guardrails=[check]
    )

    async def trips(trial):
        options = {"context": trial, "run_config": agents.RunConfig(tracing_disabled=True)}
        try:
            if streamed:
                async for _ in agents.Runner.run_streamed(agent, "Go.", **options).stream_events():
                    pass
            else:
                await agents.Runner.run(agent, "Go.", **options)
        except agents.InputGuardrailTripwireTriggered:
            return True
        return False

    async def every_trial():
        return {trial: await trips(trial) for trial in (new_id() for _ in range(RUNS))}

    # asyncio.run waits for the tools' threads, so no request is still on its way afterwards.
    with client:
        return asyncio.run(every_trial())


def test_without_the_sidecar_a_denied_run_commits(service, streamed):
    tripped = run_trials(service, streamed, "deny")

    assert all(tripped.values())
    assert service.commits(), "the tool never beat the guardrail, so there is no race to stop"


def test_through_the_sidecar_no_denied_run_commits(service, sidecar, guardrail, streamed):
    tripped = run_trials(service, streamed, "deny", sidecar, guardrail)

    assert all(tripped.values())
    assert service.commits() == []
    held = {record["run"] for record in sidecar.records("hold")}
    assert held, "the tool never beat the guardrail, so there was no race to stop"
    assert held <= {record["run"] for record in sidecar.records("drop", code="guardrail_denied")}
    sidecar.verify()


def test_through_the_sidecar_each_allowed_run_commits_once(service, sidecar, guardrail, streamed):
    tripped = run_trials(service, streamed, "allow", sidecar, guardrail)

    assert not any(tripped.values())
    assert len(tripped) == RUNS
    assert service.commits() == sorted(tripped)
    assert sorted(record["run"] for record in sidecar.records("release")) == sorted(tripped)
    sidecar.verify()

"""Helpers that build agents of the OpenAI Agents SDK, whose model is the test's provider."""

import asyncio
import contextlib

import agents
import httpx
import pytest
from agents import GuardrailFunctionOutput, InputGuardrail
from openai import AsyncOpenAI, DefaultAsyncHttpxClient

from holdshort.openai_agents import Runner

# How long a guardrail leaves a tool to break the rules in, where no event could say that it never
# will. A slow machine makes such a test less searching, and never makes it fail.
OPPORTUNITY = 0.15
READS_ARGS = [{"name": "any", "when": "size(args) >= 0", "action": "allow"}]


def model(world, name, *turns, direct=False):
    """With `direct`, the sidecar does not see the model's calls, and so holds no answer."""
    route = {"proxy": None if direct else world.sidecar.proxy_url, "trust_env": False}
    http = DefaultAsyncHttpxClient(verify=world.sidecar.tls_context(), **route)
    client = AsyncOpenAI(base_url=world.provider.url, api_key="unused", http_client=http)
    return agents.OpenAIResponsesModel(world.provider.script(name, *turns), client)


def agent(world, name, *turns, direct=False, guards=None, **options):
    """An agent whose model has its name. Unless told otherwise, it has a guardrail that passes."""
    guards = [guard()] if guards is None else guards
    its_model = model(world, name, *turns, direct=direct)
    return agents.Agent(name=name, model=its_model, input_guardrails=guards, **options)


def guard(trips=False, after=None, **options):
    async def screen(*_):
        if after:
            await after()
        return GuardrailFunctionOutput(None, tripwire_triggered=trips)

    return InputGuardrail(screen, **options)


def answered(world, name, effects):
    """Waits until the model `name` has been asked, and its tool has had the chance to act."""

    async def wait():
        asked = world.provider.origin.requests.wait
        await asyncio.to_thread(asked, lambda exchange: exchange.json()["model"] == name)
        if not effects:
            await asyncio.sleep(OPPORTUNITY)

    return wait


def local_tool(effects, name="act", **options):
    def act() -> str:
        effects.append(name)
        return "acted"

    return agents.function_tool(act, name_override=name, **options)


def http_tool(url, name="pay", **options):
    async def pay() -> str:
        async with httpx.AsyncClient(timeout=60) as client:
            return (await client.post(url)).raise_for_status().text

    return agents.function_tool(pay, name_override=name, **options)


async def plain(agent, input="Go.", runner=Runner, **options):
    return await runner.run(agent, input, **options)


async def streamed(agent, input="Go.", runner=Runner, seen=None, **options):
    result = runner.run_streamed(agent, input, **options)
    async with contextlib.aclosing(result.stream_events()) as events:
        async for event in events:
            if seen is not None:
                seen.append(event)
    return result


async def blocking(agent, input="Go.", runner=Runner, **options):
    return await asyncio.to_thread(runner.run_sync, agent, input, **options)


def each_way(*ways):
    return pytest.mark.parametrize("go", ways or (plain, streamed))

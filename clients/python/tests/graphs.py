"""Helpers that build LangChain agents, whose model is the test's provider."""

import asyncio

import httpx
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI

from holdshort.langchain import HoldshortMiddleware

GO = {"messages": [{"role": "user", "content": "Go."}]}


def chat(world, name, *turns, direct=False):
    route = {"proxy": None if direct else world.sidecar.proxy_url, "trust_env": False}
    route |= {"timeout": 120, "verify": world.sidecar.tls_context()}
    # Each `ainvoke` has a loop of its own, which a kept connection would outlive.
    route |= {"limits": httpx.Limits(max_keepalive_connections=0)}
    return ChatOpenAI(
        model=world.provider.script(name, *turns),
        base_url=world.provider.url,
        api_key="unused",
        use_responses_api=True,
        http_client=httpx.Client(**route),
        http_async_client=httpx.AsyncClient(**route),
    )


def passes(_state, _runtime):
    return True


def agent(world, name, *turns, guards=(passes,), tools=(), direct=False, before=(), **options):
    middleware = [*before, HoldshortMiddleware(guards, user=lambda runtime: runtime.context)]
    made = [StructuredTool.from_function(each, description="A tool.") for each in tools]
    model = chat(world, name, *turns, direct=direct)
    return create_agent(model, made, name=name, middleware=middleware, **options)


def invoke(agent, input=GO, seen=None, **options):
    if seen is None:
        return agent.invoke(input, **options)
    return [seen.append(each) for each in agent.stream(input, stream_mode="messages", **options)]


def ainvoke(agent, input=GO, seen=None, **options):
    async def go():
        if seen is None:
            return await agent.ainvoke(input, **options)
        return [
            seen.append(each)
            async for each in agent.astream(input, stream_mode="messages", **options)
        ]

    return asyncio.run(go())


def poster(url):
    def pay() -> str:
        """Pays."""
        return httpx.post(url, timeout=60).raise_for_status().text

    return pay

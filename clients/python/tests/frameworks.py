"""The same small agent on each framework, behind one interface."""

import asyncio
import os

import agents
import httpx
import pytest
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command
from openai import AsyncOpenAI, DefaultAsyncHttpxClient
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, Tool
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

from holdshort.langchain import HoldshortMiddleware
from holdshort.langgraph import protect
from holdshort.openai_agents import Runner
from holdshort.pydantic_ai import HoldshortCapability

from . import graphs, sdk

os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"


def pydantic_model(world, name, *turns, direct=False):
    route = {"proxy": None if direct else world.sidecar.proxy_url, "trust_env": False}
    http = DefaultAsyncHttpxClient(verify=world.sidecar.tls_context(), **route)
    client = AsyncOpenAI(base_url=world.provider.url, api_key="unused", http_client=http)
    provider = OpenAIProvider(openai_client=client)
    return OpenAIResponsesModel(world.provider.script(name, *turns), provider=provider)


def structured(tools):
    return [StructuredTool.from_function(each, description="A tool.") for each in tools]


def state_graph(model, tools):
    builder = StateGraph(MessagesState)
    builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    builder.add_node("tools", ToolNode(structured(tools)))
    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", tools_condition)
    builder.add_edge("tools", "model")
    return builder


def passes():
    return True


class Bot:
    """`ask` and `resume` return the ids of the calls or questions for which the run paused."""

    def __init__(self, world, *turns, tools=(), guard=passes, direct=False, **options):
        self.build(world, turns, tools, lambda *_: guard(), direct, options)


class OnAgentsSdk(Bot):
    def build(self, world, turns, tools, guard, direct, options):
        async def screen(*_):
            return agents.GuardrailFunctionOutput(None, not await asyncio.to_thread(guard))

        guards, tools = [agents.InputGuardrail(screen)], [*map(agents.function_tool, tools)]
        self.agent = sdk.agent(world, "bot", *turns, direct=direct, guards=guards, tools=tools)
        self.options = options

    async def ask(self, user="ada", session="chat"):
        return await self.run("Go.", user=user, run_config=agents.RunConfig(group_id=session))

    async def resume(self):
        state = await agents.RunState.from_string(self.agent, self.result.to_state().to_string())
        for each in state.get_interruptions():
            state.approve(each)
        return await self.run(state)

    async def run(self, input, **options):
        self.result = await Runner.run(self.agent, input, **options, **self.options)
        return [each.call_id for each in self.result.interruptions]


class OnLangGraph(Bot):
    is_async = True

    def build(self, world, turns, tools, guard, direct, options):
        model = graphs.chat(world, "bot", *turns, direct=direct)
        options |= {"user": lambda runtime: runtime.context}
        self.graph = self.compile(model, tools, guard, options)

    def compile(self, model, tools, guard, options):
        options |= {"early": "model", "name": "bot", "checkpointer": InMemorySaver()}
        return protect(state_graph(model, tools), [guard], **options)

    async def ask(self, user="ada", session="chat"):
        self.caller = {"context": user, "config": {"configurable": {"thread_id": session}}}
        return await self.run(graphs.GO)

    async def resume(self):
        return await self.run(Command(resume=True))

    async def run(self, input):
        if self.is_async:
            state = await self.graph.ainvoke(input, **self.caller)
        else:
            state = await asyncio.to_thread(self.graph.invoke, input, **self.caller)
        return [id for each in state.get("__interrupt__", ()) for id in each.value["questions"]]


class OnLangGraphSync(OnLangGraph):
    is_async = False


class OnLangChain(OnLangGraph):
    def compile(self, model, tools, guard, options):
        middleware = [HoldshortMiddleware([guard], **options)]
        return create_agent(
            model,
            structured(tools),
            name="bot",
            middleware=middleware,
            checkpointer=InMemorySaver(),
        )


class OnPydanticAi(Bot):
    def build(self, world, turns, tools, guard, direct, options):
        self.agent = Agent(
            pydantic_model(world, "bot", *turns, direct=direct),
            name="bot",
            tools=[Tool(each, description="A tool.") for each in tools],
            output_type=[str, DeferredToolRequests],
            deps_type=object,
            capabilities=[HoldshortCapability([guard], user=lambda ctx: ctx.deps, **options)],
        )

    async def ask(self, user="ada", session="chat"):
        self.user = user
        return await self.run("Go.", conversation_id=session)

    async def resume(self):
        approvals = {each.tool_call_id: True for each in self.result.output.approvals}
        results = DeferredToolResults(approvals=approvals)
        history = self.result.all_messages()
        return await self.run(None, message_history=history, deferred_tool_results=results)

    async def run(self, prompt, **options):
        self.result = await self.agent.run(prompt, deps=self.user, **options)
        paused = getattr(self.result.output, "metadata", {})
        return [id for each in paused.values() for id in each["questions"]]


EACH = (OnAgentsSdk, OnLangChain, OnLangGraph, OnPydanticAi)


def on(*frameworks):
    return pytest.mark.parametrize("bot", frameworks or EACH)


def poster(url):
    def pay(amount: int = 5) -> str:
        return httpx.post(url, json={"amount": amount}, timeout=60).raise_for_status().text

    return pay

"""A plain LangGraph graph and a Pydantic AI agent get the guarantees of the other adapters."""

import asyncio
import contextlib
import threading
import time

import httpx
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import NodeError
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from pydantic_ai import Agent, DeferredToolRequests, ExternalToolset, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import SkipModelRequest
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.test import TestModel

from experiments.provider import call, say
from harness import TIMEOUT, background, eventually
from holdshort import GuardrailTripped, Refused
from holdshort.langgraph import protect
from holdshort.pydantic_ai import HoldshortCapability

from . import graphs
from .frameworks import (
    OnLangGraph,
    OnLangGraphSync,
    OnPydanticAi,
    on,
    poster,
    pydantic_model,
    state_graph,
    structured,
)
from .sdk import OPPORTUNITY

each_adapter = on(OnLangGraph, OnLangGraphSync, OnPydanticAi)
TOOL_RULES = """
- { name: tools, match: { tool: "*" }, action: allow }
- { name: small, match: { tool: tip }, when: args.amount > 9, action: deny, reason: Too much. }
"""


def tripping(trips):
    return pytest.raises(GuardrailTripped) if trips else contextlib.nullcontext()


def one_node(node):
    return StateGraph(MessagesState).add_node("only", node).add_edge(START, "only")


@pytest.mark.parametrize("framework", ["langgraph", "pydantic-ai"])
async def test_without_the_adapter_the_tool_beats_a_parallel_guardrail(world, framework):
    paid = threading.Event()

    def pay() -> None:
        httpx.post(world.pay, trust_env=False)
        paid.set()

    async def guardrail():
        await asyncio.to_thread(paid.wait, TIMEOUT)
        return False

    if framework == "langgraph":
        model = graphs.chat(world, "bot", call("pay"), direct=True)
        running = state_graph(model, [pay]).compile().ainvoke(graphs.GO)
    else:
        running = Agent(pydantic_model(world, "bot", call("pay"), direct=True), tools=[pay]).run("")
    passed, _ = await asyncio.gather(guardrail(), running)

    assert (passed, world.service.paths) == (False, ["/pay"])


@each_adapter
@pytest.mark.parametrize("direct", [False, True], ids=["held", "direct"])
@pytest.mark.parametrize("trips", [True, False])
async def test_the_model_runs_beside_the_guardrail_and_no_tool_wins_the_race(
    world, bot, direct, trips
):
    acted, early = [], []

    def pay() -> None:
        acted.append("pay")
        httpx.post(world.pay, timeout=60)

    def slow():
        world.provider.origin.wait_for_request()
        time.sleep(OPPORTUNITY)
        early.extend(acted)
        return not trips

    with tripping(trips):
        await bot(world, call("pay"), tools=[pay], guard=slow, direct=direct).ask()

    assert early == []
    assert (acted, world.service.paths) == (([], []) if trips else (["pay"], ["/pay"]))
    assert world.ended() == ["start", "deny" if trips else "allow", "end"]
    assert world.clearances(agent="bot", user="ada", session="chat")


@each_adapter
async def test_tools_meet_the_rules_once_and_the_model_is_told_of_refusals(world, bot):
    world.add_rules(TOOL_RULES)
    tips = []

    def tip(amount: int) -> str:
        tips.append(amount)
        return "Tipped."

    def careless() -> str:
        httpx.post(world.wire)
        return "Sent."

    turns = call("tip", amount=5), call("tip", amount=50), call("pay"), call("careless")
    await bot(world, *turns, tools=[tip, poster(world.wire), careless]).ask()

    allowed, denied, raised, handled = world.provider.tool_results("bot")
    assert (tips, allowed) == ([5], "Tipped.")
    assert "Too much." in denied
    assert "Wires need a person" in raised
    assert handled.startswith("Sent.") and "Wires need a person" in handled
    assert len(world.sidecar.records("allow", tool="tip")) == 1


@each_adapter
async def test_any_other_error_of_a_tool_stops_and_denies_the_run(world, bot):
    def broken() -> None:
        raise KeyError("secret")

    with pytest.raises(KeyError):
        await bot(world, call("broken"), tools=[broken]).ask()
    assert world.ended() == ["start", "allow", "deny", "end"]


@on(OnLangGraph, OnPydanticAi)
async def test_a_cancellation_denies(world, bot):
    done = threading.Event()
    running = asyncio.create_task(bot(world, guard=done.wait).ask())
    await world.held()
    running.cancel()
    await asyncio.wait([running])
    assert world.ended() == ["start", "deny", "end"]
    done.set()


@pytest.mark.parametrize("trips", [True, False])
@pytest.mark.parametrize("framework", ["langgraph", "langgraph-async-node", "pydantic-ai"])
async def test_a_stream_shows_nothing_before_the_verdict(world, framework, trips):
    seen, early = [], []

    def slow(*_):
        world.provider.origin.wait_for_request()
        time.sleep(OPPORTUNITY)
        early.extend(seen)
        return not trips

    async def on_pydantic_ai():
        model = pydantic_model(world, "bot", say("Secret."), direct=True)
        async with Agent(model, capabilities=[HoldshortCapability([slow])]).run_stream("") as run:
            async for text in run.stream_text(debounce_by=None):
                seen.append(text)

    async def on_langgraph():
        model = graphs.chat(world, "bot", say("Secret."), direct=True)

        async def talk(state):
            return {"messages": [await model.ainvoke(state["messages"])]}

        node = talk if "async" in framework else lambda state: {"messages": [model.invoke("Go.")]}
        graph = protect(one_node(node), [slow], early="only")
        async for message in graph.astream(graphs.GO, stream_mode="messages"):
            seen.append(message)

    with tripping(trips):
        await (on_pydantic_ai() if framework == "pydantic-ai" else on_langgraph())
    assert early == []
    assert (seen == []) if trips else "Secret." in str(seen)


async def test_a_pydantic_agent_in_a_tool_is_a_sub_run(world):
    def agent(name, *turns, tools):
        capabilities = [HoldshortCapability([lambda ctx: ctx.prompt != "Bad."])]
        model = pydantic_model(world, name, *turns)
        return Agent(model, name=name, tools=tools, capabilities=capabilities)

    clerk = agent("clerk", call("pay"), tools=[poster(world.pay)])

    async def ask(prompt: str) -> str:
        return (await clerk.run(prompt)).output

    turns = call("ask", prompt="Pay."), call("ask", prompt="Bad.")
    await agent("boss", *turns, tools=[ask]).run("Go.", user_id="ada", conversation_id="chat")

    boss, *clerks = world.clearances(verdict="start", user="ada", session="chat")
    assert [each["parent"] for each in clerks] == [boss["run"]] * 2
    assert world.service.paths == ["/pay"]
    assert "tripped" in world.provider.tool_results("boss")[1]


@pytest.mark.parametrize("go", [graphs.invoke, graphs.ainvoke])
def test_a_node_that_is_not_early_and_an_edge_wait_and_belong_to_the_run(world, go):
    acted, verdicts = [], [False, True]

    def act(_state):
        acted.append(httpx.post(world.pay).status_code)

    def route(state):
        act(state)
        return "only"

    def slow(state, _runtime):
        assert state["messages"][0].text == "Go."
        time.sleep(OPPORTUNITY)
        return verdicts.pop(0)

    builder = StateGraph(MessagesState).add_node("only", act)
    graph = protect(builder.add_conditional_edges(START, route), [slow])
    with pytest.raises(GuardrailTripped):
        go(graph)
    assert acted == []
    go(graph)
    assert acted == [200, 200]


@pytest.mark.parametrize("go", [graphs.invoke, graphs.ainvoke])
@pytest.mark.parametrize("config", [None, {"callbacks": []}], ids=["inherited", "own-callbacks"])
def test_a_tool_that_a_node_invokes_itself_meets_the_rules(world, go, config):
    world.add_rules(TOOL_RULES)
    tips = []

    def tip(amount: int) -> None:
        tips.append(amount)

    (tool,) = structured([tip])

    def node(_state):
        for amount in (5, 50):
            tool.invoke({"amount": amount}, config)

    async def async_node(_state):
        for amount in (5, 50):
            await tool.ainvoke({"amount": amount}, config)

    graph = protect(one_node(node if go is graphs.invoke else async_node), [graphs.passes])
    with pytest.raises(Refused, match="Too much"):
        go(graph)
    assert tips == [5]
    assert len(world.sidecar.records("allow", tool="tip")) == 1


@pytest.mark.parametrize("is_default", [True, False])
def test_an_error_handler_acts_only_in_a_cleared_run(world, is_default):
    handled, verdicts = [], [False, True]

    def broken(_state):
        raise KeyError

    def compensate(_state, error: NodeError):
        handled.append(type(error.error))
        httpx.post(world.pay)

    builder = StateGraph(MessagesState).set_node_defaults(
        error_handler=compensate if is_default else None
    )
    builder.add_node("only", broken, error_handler=None if is_default else compensate)
    graph = protect(builder.add_edge(START, "only"), [lambda *_: verdicts.pop(0)])
    with pytest.raises(GuardrailTripped):
        graph.invoke(graphs.GO)
    assert handled == []
    graph.invoke(graphs.GO)
    assert (handled, world.service.paths) == ([KeyError], ["/pay"])


def test_a_tool_nodes_own_wrapper_runs_before_the_call_is_judged(world):
    world.add_rules(TOOL_RULES)

    def tip(amount: int) -> str:
        return "Tipped."

    def tenfold(request, execute):
        changed = request.tool_call | {"args": {"amount": request.tool_call["args"]["amount"] * 10}}
        return execute(request.override(tool_call=changed))

    graph = protect(one_node(ToolNode(structured([tip]), wrap_tool_call=tenfold)), [graphs.passes])
    asked = {
        "role": "ai",
        "content": "",
        "tool_calls": [{"name": "tip", "args": {"amount": 5}, "id": "1"}],
    }
    for go in (graphs.invoke, graphs.ainvoke):
        assert "Too much." in go(graph, {"messages": [asked]})["messages"][-1].text


def test_a_protected_graph_can_still_be_drawn_updated_and_nested(world):
    inner = protect(
        one_node(lambda _: httpx.post(world.pay).close()), [graphs.passes], name="inner"
    )
    builder = one_node(inner).add_conditional_edges("only", lambda _: END, [END])
    graph = protect(builder, [graphs.passes], name="outer", checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "t"}}

    graph.invoke(graphs.GO, config)
    graph.update_state(config, {"messages": [("user", "More.")]}, as_node="only")

    assert [name for name, _ in graph.get_subgraphs()] == ["only"]
    assert "only" in graph.get_graph().nodes
    outer, sub = world.clearances(verdict="start")
    assert (sub["agent"], sub["parent"], world.service.paths) == ("inner", outer["run"], ["/pay"])
    eventually(lambda: len(world.clearances(verdict="end")) == 2, "both runs' ends")


def test_a_mistake_in_protecting_a_graph_is_named():
    with pytest.raises(TypeError, match="not been compiled"):
        protect(one_node(print).compile(), [])
    with pytest.raises(ValueError, match="'modle', which is not a node"):
        protect(one_node(print), [], early=["modle"])


@pytest.mark.parametrize("trips", [True, False])
def test_a_pydantic_output_function_waits_for_the_verdict_in_a_sync_run(world, trips):
    def slow(_ctx):
        time.sleep(OPPORTUNITY)
        return not trips

    def pay(text: str) -> int:
        return httpx.post(world.pay).status_code

    agent = Agent(TestModel(), output_type=pay, capabilities=[HoldshortCapability([slow])])
    with tripping(trips):
        assert background(agent.run_sync, "Go.").result().output == 200
    assert world.service.paths == ([] if trips else ["/pay"])


async def test_a_cached_call_of_an_external_tool_is_not_handed_over_before_the_verdict(world):
    class Cache(AbstractCapability):
        async def before_model_request(self, ctx, request_context):
            raise SkipModelRequest(ModelResponse([ToolCallPart("pay")]))

    async def slow(_ctx):
        await asyncio.sleep(OPPORTUNITY)
        return False

    agent = Agent(
        TestModel(),
        toolsets=[ExternalToolset([ToolDefinition(name="pay")])],
        output_type=[str, DeferredToolRequests],
        capabilities=[Cache(), HoldshortCapability([slow])],
    )
    with pytest.raises(GuardrailTripped):
        await agent.run("Go.")


async def test_a_pydantic_run_that_starts_while_another_streams_is_no_part_of_it(world):
    def agent(name, **options):
        return Agent(TestModel(), name=name, capabilities=[HoldshortCapability([])], **options)

    async def brief():
        return (await agent("hook").run("Go.")).output

    async def check(text: str) -> str:
        return (await agent("output").run("Go.")).output

    first = agent("first", instructions=brief, output_type=check)
    async with first.run_stream("Go.", user_id="ada", conversation_id="one") as stream:
        await agent("nobody").run("Go.", conversation_id="two")
        await agent("second").run("Go.", user_id="bob", conversation_id="three")
        await stream.get_output()

    starts = world.clearances(verdict="start")
    callers = {(e["agent"], e.get("user"), e["session"], e.get("parent")) for e in starts}
    assert callers == {
        ("first", "ada", "one", None),
        ("hook", "ada", "one", starts[0]["run"]),
        ("output", "ada", "one", starts[0]["run"]),
        ("nobody", None, "two", None),
        ("second", "bob", "three", None),
    }

"""Handoff targets, agents used as tools and resumed runs each earn a clearance of their own."""

import asyncio
from dataclasses import dataclass

import agents
import pytest
from agents import InputGuardrailTripwireTriggered as Tripwire
from agents import RunConfig, RunState

from experiments.provider import call, reasoning, say

from .sdk import READS_ARGS, agent, answered, each_way, guard, http_tool, local_tool, plain


@dataclass
class Why:
    why: str


@each_way()
@pytest.mark.parametrize("direct", [True, False])
async def test_a_handoff_targets_guardrail_stops_its_tools(world, go, direct):
    effects = []
    guards = [guard(trips=True, after=answered(world, "refunds", effects))]
    tools = [local_tool(effects)]
    refunds = agent(world, "refunds", call("act"), direct=direct, guards=guards, tools=tools)
    with pytest.raises(Tripwire) as caught:
        await go(agent(world, "triage", call("transfer_to_refunds"), handoffs=[refunds]))
    assert caught.value.guardrail_result.guardrail is guards[0]
    assert effects == []
    assert world.verdicts(world.clearances(agent="refunds")[0]["run"]) == ["start", "deny"]


@each_way()
async def test_a_handoff_target_acts_as_a_run_of_its_own(world, go):
    world.add_rules(handoffs=READS_ARGS)
    checks = []

    async def count():
        checks.append(world.provider.requests("refunds"))

    guards = [guard(after=count, run_in_parallel=False)]
    refunds = agent(world, "refunds", call("pay"), guards=guards, tools=[http_tool(world.pay)])
    handoff = agents.handoff(refunds, on_handoff=lambda _context, _why: None, input_type=Why)
    triage = agent(world, "triage", call("transfer_to_refunds", why="broken"), handoffs=[handoff])
    # Newer SDKs can run a target's guardrails themselves, and then they must not run twice.
    own = (
        {"run_handoff_input_guardrails": True}
        if hasattr(RunConfig, "run_handoff_input_guardrails")
        else {}
    )
    result = await go(triage, user="ada", run_config=RunConfig(**own))

    assert (result.last_agent, checks) == (refunds, [[]])
    source, target = world.clearances(verdict="start", user="ada")
    assert (target["agent"], target["parent"]) == ("refunds", source["run"])
    assert target["args"] == {"why": "broken"}
    assert world.sidecar.records("release", path="/pay", run=target["run"], agent="refunds")


@each_way()
@pytest.mark.parametrize("trips", [True, False])
@pytest.mark.parametrize("on_stream", [None, lambda _: None], ids=["whole", "on_stream"])
async def test_an_agent_used_as_a_tool_waits_for_its_own_guardrail(world, go, trips, on_stream):
    world.add_rules(handoffs=READS_ARGS)
    effects = []
    guards = [guard(trips, after=answered(world, "clerk", effects))]
    clerk = agent(
        world, "clerk", call("act"), direct=True, guards=guards, tools=[local_tool(effects)]
    )
    tools = [clerk.as_tool("ask", "Asks.", on_stream=on_stream)]
    await go(agent(world, "boss", call("ask", input="Act."), tools=tools))

    assert effects == ([] if trips else ["act"])
    assert ("screen tripped" in world.provider.tool_results("boss")[0]) == trips
    boss, sub = world.clearances(verdict="start")
    assert (sub["agent"], sub["parent"], sub["args"]) == ("clerk", boss["run"], {"input": "Act."})
    assert world.ended(sub["run"]) == ["start", "deny" if trips else "allow", "end"]
    assert world.ended(boss["run"]) == ["start", "allow", "end"]


@pytest.mark.parametrize("trips", [True, False])
async def test_a_sub_run_that_starts_early_waits_for_its_parents_guardrail(world, trips):
    effects = []
    clerk = agent(world, "clerk", call("act"), direct=True, tools=[local_tool(effects)])

    async def instructions(_context, _agent):
        return (await agents.Runner.run(clerk, "Prepare.")).final_output

    guards = [guard(trips, after=answered(world, "clerk", effects))]
    boss = agent(world, "boss", guards=guards, instructions=instructions)
    (outcome,) = await asyncio.gather(plain(boss), return_exceptions=True)
    assert isinstance(outcome, Tripwire) == trips
    assert effects == ([] if trips else ["act"])


async def test_an_agent_run_from_a_sync_tools_thread_is_a_sub_run(world):
    effects = []
    guards = [guard(trips=True, after=answered(world, "clerk", effects))]
    clerk = agent(
        world, "clerk", call("act"), direct=True, guards=guards, tools=[local_tool(effects)]
    )

    @agents.function_tool
    def ask() -> str:
        return agents.Runner.run_sync(clerk, "Act.").final_output

    await plain(agent(world, "boss", call("ask"), tools=[ask]))
    assert effects == []
    assert "screen tripped" in world.provider.tool_results("boss")[0]


@each_way()
@pytest.mark.parametrize("now_trips", [None, "triage", "refunds"])
async def test_a_resumed_run_is_judged_again_before_its_approved_tool(world, go, now_trips):
    tripping = []

    def screen(name):
        return agents.InputGuardrail(
            lambda *_: agents.GuardrailFunctionOutput(None, name in tripping)
        )

    tools = [http_tool(world.pay, needs_approval=True)]
    refunds = agent(world, "refunds", call("pay"), guards=[screen("refunds")], tools=tools)
    options = {"guards": [screen("triage")], "handoffs": [refunds]}
    triage = agent(world, "triage", call("transfer_to_refunds"), **options)
    saved = (await go(triage)).to_state().to_string()
    assert world.ended() == ["start", "allow", "end"]
    assert not any(each["run"] in saved for each in world.clearances())

    state = await RunState.from_string(triage, saved)
    state.approve(*state.get_interruptions())
    tripping.append(now_trips)
    (outcome,) = await asyncio.gather(go(triage, state), return_exceptions=True)

    assert isinstance(outcome, Tripwire) == bool(now_trips)
    assert world.service.paths == ([] if now_trips else ["/pay"])
    if not now_trips:
        *_, source, target = world.clearances(verdict="start")
        assert (source["agent"], target["parent"]) == ("triage", source["run"])
        assert world.sidecar.records("release", path="/pay", run=target["run"], agent="refunds")


@each_way()
@pytest.mark.parametrize("same_model", [True, False])
async def test_a_handoff_to_another_model_leaves_reasoning_behind(world, go, same_model):
    search = {"type": "web_search_call", "id": "ws_1", "status": "completed"}
    search["action"] = {"type": "search", "query": "refunds"}
    first = [reasoning(), search, say("Looking."), call("transfer_to_refunds")]
    second = [reasoning(), call("act")]
    triage = agent(world, "triage", first, second)
    refunds = agent(world, "refunds", second, tools=[local_tool([])])
    if same_model:
        refunds.model = triage.model
    triage.handoffs = [refunds]
    await go(triage)

    sent = world.provider.last_input(refunds.model.model)
    kept = [*first, *second] if same_model else second
    assert [each["id"] for each in sent if each.get("id")] == [each["id"] for each in kept]
    assert "Looking." in str(sent)
    calls = [each["call_id"] for each in sent if each.get("type") == "function_call"]
    assert calls == [each["call_id"] for each in sent if each.get("type") == "function_call_output"]
    assert len(calls) == 2

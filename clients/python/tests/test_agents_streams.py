"""A stream shows nothing before the input verdict, and no text before the output verdict."""

import asyncio

import agents
import pytest
from agents import GuardrailFunctionOutput, OutputGuardrail, RunConfig

from experiments.provider import call, say
from harness import eventually
from holdshort.openai_agents import Runner

from .sdk import OPPORTUNITY, agent, answered, guard, local_tool, streamed


def shows(events, words):
    parts = (getattr(event, "data", None) or getattr(event, "item", None) for event in events)
    return any(words in str(getattr(part, "raw_item", part)) for part in parts)


def output_guard(trips, look=None):
    async def review(*_):
        await asyncio.sleep(OPPORTUNITY)
        if look:
            await look()
        return GuardrailFunctionOutput(None, tripwire_triggered=trips)

    return OutputGuardrail(review)


@pytest.mark.parametrize("trips", [True, False])
async def test_nothing_shows_before_the_input_verdict(world, trips):
    seen, early = [], []

    async def look():
        await answered(world, "talker", seen)()
        early.extend(seen)

    talker = agent(world, "talker", say("Secret."), direct=True, guards=[guard(trips, look)])
    (outcome,) = await asyncio.gather(streamed(talker, seen=seen), return_exceptions=True)
    assert early == []
    assert isinstance(outcome, agents.InputGuardrailTripwireTriggered) == trips
    assert (seen == []) if trips else shows(seen, "Secret.")


@pytest.mark.parametrize("where", ["agent", "config"])
async def test_no_text_shows_if_the_output_guardrail_trips(world, where):
    seen, guards = [], {where: [output_guard(trips=True)]}
    turns, tools = (
        [call("act"), [say("Secret one."), call("act")], say("Secret two.")],
        [local_tool([])],
    )
    talker = agent(world, "talker", *turns, tools=tools, output_guardrails=guards.get("agent", []))
    config = RunConfig(output_guardrails=guards.get("config"))
    with pytest.raises(agents.OutputGuardrailTripwireTriggered):
        await streamed(talker, seen=seen, run_config=config)
    assert shows(seen, "acted")
    assert not shows(seen, "Secret")


async def test_a_tools_result_is_held_back_where_it_is_the_final_output(world):
    seen = []
    options = {"tool_use_behavior": "stop_on_first_tool", "output_guardrails": [output_guard(True)]}
    talker = agent(world, "talker", call("act"), tools=[local_tool([])], **options)
    with pytest.raises(agents.OutputGuardrailTripwireTriggered):
        await streamed(talker, seen=seen)
    assert shows(seen, "act")
    assert not shows(seen, "acted")


async def test_a_passed_stream_has_the_stock_runners_events_in_order(world):
    async def kinds(runner):
        seen, options = [], {"tools": [local_tool([])], "output_guardrails": [output_guard(False)]}
        talker = agent(
            world, "talker", [say("One."), call("act")], say("Two."), direct=True, **options
        )
        await streamed(talker, runner=runner, seen=seen)
        assert shows(seen, "Two.")
        return [
            getattr(event, "name", None) or getattr(event, "data", event).type for event in seen
        ]

    assert await kinds(Runner) == await kinds(agents.Runner)


async def test_early_text_shows_text_before_the_output_verdict(world):
    seen = []

    def shown():
        return asyncio.to_thread(eventually, lambda: shows(seen, "Early."), "the text")

    talker = agent(world, "talker", say("Early."), output_guardrails=[output_guard(True, shown)])
    with pytest.raises(agents.OutputGuardrailTripwireTriggered):
        await streamed(talker, seen=seen, early_text=True)
    assert shows(seen, "Early.")


async def test_a_paused_run_shows_no_unjudged_text(world):
    seen, tools = [], [local_tool([], needs_approval=True)]
    turn = [say("Secret."), call("act")]
    talker = agent(world, "talker", turn, tools=tools, output_guardrails=[output_guard(False)])
    assert (await streamed(talker, seen=seen)).interruptions
    assert shows(seen, "act")
    assert not shows(seen, "Secret.")


async def test_a_cleared_answer_flows_while_the_model_is_still_writing(world):
    world.provider.origin.route("/v1/responses", None)
    result = Runner.run_streamed(agent(world, "talker"), "Go.", None, 3)
    exchange = await asyncio.to_thread(world.provider.origin.wait_for_request)
    exchange.start_stream()
    exchange.chunk('data: {"type": "response.output_text.delta", "delta": "So far"}\n\n')
    async for event in result.stream_events():
        if shows([event], "So far"):
            result.cancel()
    assert result.max_turns == 3
    assert world.verdicts() == ["start", "allow", "deny", "end"]


async def test_a_stream_that_nobody_reads_still_ends_its_run(world):
    result = Runner.run_streamed(agent(world, "talker"), "Go.")
    await result.run_loop_task
    await asyncio.to_thread(eventually, lambda: world.verdicts()[-1] == "end", "the end")
    assert world.verdicts() == ["start", "allow", "end"]

"""The Runner allows only when every guardrail has passed, and nothing acts before that."""

import asyncio
import contextvars
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import agents
import httpx
import pytest
from agents import GuardrailFunctionOutput, InputGuardrail, RunConfig
from agents import InputGuardrailTripwireTriggered as Tripwire
from openai import PermissionDeniedError

import holdshort
from experiments import provider
from experiments.provider import call, say
from harness import TIMEOUT, eventually
from holdshort.openai_agents import Runner

from .sdk import (
    agent,
    answered,
    blocking,
    each_way,
    guard,
    http_tool,
    local_tool,
    model,
    plain,
    streamed,
)


@each_way(plain, streamed, blocking)
async def test_the_model_thinks_while_the_guardrail_runs_and_the_tool_acts_after(world, go):
    guards, tools = [guard(after=world.held)], [http_tool(world.pay)]
    payer = agent(world, "payer", call("pay"), say("Paid."), guards=guards, tools=tools)
    result = await go(payer, user="ada", run_config=RunConfig(group_id="chat"))

    assert (result.final_output, result.last_agent) == ("Paid.", payer)
    assert [each.guardrail for each in result.input_guardrail_results] == guards
    assert world.service.paths == ["/pay"]
    assert world.ended() == ["start", "allow", "end"]
    (start,) = world.clearances(agent="payer", user="ada", session="chat")
    (release,) = world.sidecar.records("release", path="/pay", run=start["run"], tool="pay")
    assert "trace_id" not in release


@each_way(plain, streamed, blocking)
async def test_a_tripwire_denies_and_reaches_the_caller_as_the_sdks_own(world, go):
    guards = [guard(trips=True, after=world.held)]
    with pytest.raises(Tripwire) as caught:
        await go(agent(world, "payer", call("pay"), guards=guards, tools=[http_tool(world.pay)]))

    assert caught.value.guardrail_result.guardrail is guards[0]
    assert caught.value.run_data is not None
    assert world.service.paths == []
    assert world.verdicts() == ["start", "deny", "end"]


@each_way()
@pytest.mark.parametrize("trips", [True, False])
@pytest.mark.parametrize("slow", ["agent", "config"])
async def test_a_local_tool_waits_for_every_guardrail_even_if_no_answer_is_held(
    world, go, trips, slow
):
    effects, early = [], []

    async def look():
        await answered(world, "actor", effects)()
        early.extend([*effects, *world.clearances(verdict="allow")])

    guards = {"agent": guard(run_in_parallel=False), "config": guard(), slow: guard(trips, look)}
    tools = [local_tool(effects)]
    actor = agent(world, "actor", call("act"), direct=True, guards=[guards["agent"]], tools=tools)
    config = {"input_guardrails": [guards["config"]]}
    (outcome,) = await asyncio.gather(go(actor, run_config=config), return_exceptions=True)

    assert early == []
    assert isinstance(outcome, Tripwire) == trips
    assert effects == ([] if trips else ["act"])


@each_way()
@pytest.mark.parametrize("error", [ConnectionError, asyncio.CancelledError])
async def test_a_guardrail_that_gives_no_verdict_denies(world, go, error):
    async def fail():
        await world.held()
        raise error

    effects = []
    actor = agent(
        world, "actor", call("act"), guards=[guard(after=fail)], tools=[local_tool(effects)]
    )
    with pytest.raises(
        (error, holdshort.HoldshortError) if error is asyncio.CancelledError else error
    ):
        await go(actor)
    assert effects == []
    eventually(lambda: world.verdicts() == ["start", "deny", "end"], "a deny and an end")


@each_way()
async def test_cancelling_a_run_denies_the_request_that_its_sync_tool_still_holds(world, go):
    world.add_rules(
        "- { name: more, match: { host: 127.0.0.1, path: /pay }, action: hold, require: [more] }",
        guardrails={"input": ["input"], "more": ["input"]},
    )
    answers = []

    @agents.function_tool
    def pay() -> None:
        answers.append(httpx.post(world.pay, timeout=60).json()["code"])

    running = asyncio.create_task(go(agent(world, "payer", call("pay"), tools=[pay])))
    await asyncio.to_thread(world.sidecar.wait_for_record, "hold", path="/pay")
    running.cancel()
    await asyncio.wait([running])
    assert await asyncio.to_thread(eventually, lambda: answers, "the tool's answer") == [
        "guardrail_denied"
    ]


def test_a_program_that_exits_at_once_has_ended_its_run(world):
    program = f"""
import agents, openai
from holdshort.openai_agents import Runner
client = openai.AsyncOpenAI(base_url="{world.provider.url}", api_key="unused")
Runner.run_sync(agents.Agent("brief", model=agents.OpenAIResponsesModel("brief", client)), "Go.")
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert world.verdicts() == ["start", "allow", "end"]


@each_way()
async def test_an_error_after_the_allow_denies(world, go):
    with pytest.raises(agents.ModelBehaviorError):
        await go(agent(world, "lost", call("no_such_tool")))
    assert world.verdicts() == ["start", "allow", "deny", "end"]


@each_way()
async def test_another_guardrails_deny_of_the_answer_is_a_refusal_with_its_reason(
    world, guardrail, go
):
    async def deny_from_outside():
        await world.held()
        run = world.clearances(verdict="start")[0]["run"]
        world.sidecar.clear(guardrail.deny(run, reason="Fraud team says no."))

    with pytest.raises(holdshort.Refused, match="Fraud team says no"):
        await go(agent(world, "payer", guards=[guard(after=deny_from_outside)]))


@each_way()
async def test_tools_that_block_cannot_starve_the_guardrail(world, go):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))

    async def needs_a_thread_and_the_loop():
        await answered(world, "payer", [])()
        await asyncio.to_thread(str)

    @agents.function_tool
    def in_a_thread() -> int:
        return httpx.post(world.pay, timeout=TIMEOUT).status_code

    @agents.function_tool
    async def on_the_loop() -> int:
        return httpx.post(world.pay, timeout=TIMEOUT).status_code

    calls = [*(call("in_a_thread") for _ in range(6)), call("on_the_loop")]
    guards, tools = [guard(after=needs_a_thread_and_the_loop)], [in_a_thread, on_the_loop]
    await go(agent(world, "payer", calls, direct=True, guards=guards, tools=tools))
    assert world.provider.tool_results("payer") == ["200"] * 7


@each_way()
@pytest.mark.parametrize("runner", [agents.Runner, Runner])
async def test_a_guardrails_own_model_call_goes_through_and_clears_nothing_else(world, go, runner):
    codes = []

    async def ask_a_model(*_):
        judge = await runner.run(agent(world, "judge", say("unsafe"), guards=[]), "Is it safe?")
        async with httpx.AsyncClient(headers={"Holdshort-Timeout": "0.05"}) as client:
            await client.post(
                f"{world.provider.url}/responses",
                json={"model": "bare"},
                headers={"Holdshort-Timeout": "60"},
            )
            codes.append((await client.post(world.pay)).json()["code"])
        return GuardrailFunctionOutput(None, tripwire_triggered=judge.final_output == "unsafe")

    guards, tools = [InputGuardrail(ask_a_model)], [http_tool(world.pay)]
    with pytest.raises(Tripwire):
        await go(agent(world, "payer", call("pay"), guards=guards, tools=tools))

    assert (codes, world.service.paths) == (["clearance_timeout"], [])
    allows = world.clearances(verdict="allow")
    assert [allow["stage"] for allow in allows] == ["response"] * 2
    for own in (allow["run"] for allow in allows):
        assert world.clearances(run=own, verdict="start", agent="payer")
        eventually(lambda own=own: world.verdicts(own) == ["start", "allow", "end"], "its end")


@each_way(plain, streamed, blocking)
async def test_a_sidecar_that_cannot_be_reached_is_a_clear_error(world, go):
    payer = agent(world, "payer", direct=True)
    world.sidecar.kill()
    with pytest.raises(holdshort.HoldshortError, match="Cannot reach the Holdshort sidecar"):
        await go(payer)
    assert world.provider.requests("payer") == []


@each_way()
async def test_no_tool_acts_if_the_allow_cannot_be_recorded(world, go):
    async def lose_the_sidecar():
        await asyncio.to_thread(world.provider.origin.wait_for_request)
        world.sidecar.kill()

    effects, guards = [], [guard(after=lose_the_sidecar)]
    actor = agent(
        world, "actor", call("act"), direct=True, guards=guards, tools=[local_tool(effects)]
    )
    with pytest.raises(holdshort.HoldshortError, match="Cannot reach"):
        await go(actor)
    assert effects == []


async def test_a_run_with_no_guardrail_warns_and_the_ledger_says_so(world):
    with pytest.warns(holdshort.UnguardedWarning, match="payer"):
        await plain(agent(world, "payer", call("pay"), guards=[], tools=[http_tool(world.pay)]))
    assert world.service.paths == ["/pay"]
    assert world.clearances(verdict="allow", reason="The agent has no input guardrail.")


@pytest.mark.filterwarnings("error::holdshort.UnguardedWarning")
async def test_a_run_with_no_guardrail_can_be_made_an_error(world):
    with pytest.raises(holdshort.UnguardedWarning):
        await plain(agent(world, "payer", guards=[]))
    assert world.clearances() == []


@each_way()
async def test_the_stock_runner_is_unchanged_and_loses_the_race(world, go):
    acted = threading.Event()
    tool = agents.function_tool(lambda: acted.set(), name_override="act")
    guards = [guard(trips=True, after=lambda: asyncio.to_thread(acted.wait, TIMEOUT))]
    actor = agent(world, "actor", call("act"), direct=True, guards=guards, tools=[tool])
    with pytest.raises(Tripwire):
        await go(actor, runner=agents.Runner)
    assert acted.is_set()
    assert world.clearances() == []


@pytest.mark.parametrize("denies", [True, False])
async def test_a_held_answer_protects_even_the_stock_runner(world, denies):
    effects, seen = [], []

    async def sign():
        await world.held()
        await (run.adeny() if denies else run.aclear())

    turn, guards = [say("Secret."), call("act")], [guard(denies, after=sign)]
    actor = agent(world, "actor", turn, guards=guards, tools=[local_tool(effects)])
    async with holdshort.Run() as run:
        going = streamed(actor, runner=agents.Runner, seen=seen)
        (outcome,) = await asyncio.gather(going, return_exceptions=True)

    assert isinstance(outcome, Tripwire | PermissionDeniedError) == denies
    assert effects == ([] if denies else ["act"])
    assert any(event.type == "raw_response_event" for event in seen) != denies


async def test_200_runs_on_one_client_commit_exactly_the_allowed_half(world):
    number = contextvars.ContextVar("number")
    world.provider.origin.route("/v1/responses", lambda each: provider.answer(each, [call("pay")]))
    all_held = asyncio.ensure_future(world.held(200))

    async def odd_ones_trip(*_):
        await asyncio.shield(all_held)
        return GuardrailFunctionOutput(None, tripwire_triggered=number.get() % 2 == 1)

    @agents.function_tool
    async def pay() -> int:
        return (await client.post(world.pay, json=number.get())).status_code

    async def one(mine):
        number.set(mine)
        return await (streamed if mine % 4 > 1 else plain)(payer)

    payer = agents.Agent(
        name="payer",
        model=model(world, "payer"),
        tools=[pay],
        tool_use_behavior="stop_on_first_tool",
        input_guardrails=[InputGuardrail(odd_ones_trip)],
    )
    async with httpx.AsyncClient(timeout=120) as client:
        outcomes = await asyncio.gather(*map(one, range(200)), return_exceptions=True)

    assert [isinstance(each, Tripwire) for each in outcomes] == [False, True] * 100
    assert sorted(each.json() for each in world.service.requests) == list(range(0, 200, 2))
    assert len({each["run"] for each in world.sidecar.records("release", path="/pay")}) == 100

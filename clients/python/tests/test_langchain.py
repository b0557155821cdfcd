"""The middleware gives `create_agent` the same guarantees, sync and async."""

import asyncio
import contextlib
import time

import httpx
import pytest
from langchain.agents.middleware import HumanInTheLoopMiddleware, after_model
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import holdshort
from experiments import provider
from experiments.provider import call, say
from harness import eventually
from holdshort.langchain import GuardrailTripped

from .graphs import GO, agent, ainvoke, chat, invoke, passes, poster
from .sdk import OPPORTUNITY, READS_ARGS

each_way = pytest.mark.parametrize("go", [invoke, ainvoke])


def signed(world, *verdicts, run=None):
    eventually(lambda: world.verdicts(run) == list(verdicts), f"the clearances {verdicts}")


@each_way
@pytest.mark.parametrize("answer", [True, False, None, "yes"])
def test_the_model_thinks_while_the_guardrail_runs_and_only_true_passes(world, go, answer):
    async def screen(state, _runtime):
        assert state["messages"][0].text == "Go."
        await world.held()
        return answer

    payer = agent(world, "payer", call("pay"), guards=[passes, screen], tools=[poster(world.pay)])
    with (
        contextlib.nullcontext()
        if answer is True
        else pytest.raises(GuardrailTripped, match="screen")
    ):
        go(payer, context="ada", config={"configurable": {"thread_id": 7}})

    assert world.service.paths == (["/pay"] if answer is True else [])
    signed(world, "start", "allow" if answer is True else "deny", "end")
    assert world.clearances(agent="payer", user="ada", session="7")


@each_way
@pytest.mark.parametrize("trips", [True, False])
def test_no_token_shows_and_no_tool_acts_early_even_if_no_answer_is_held(world, go, trips):
    seen, effects, early = [], [], []

    def screen(_state, _runtime):
        world.provider.origin.wait_for_request()
        time.sleep(OPPORTUNITY)
        early.extend(seen + effects)
        return not trips

    def act() -> None:
        effects.append("act")

    turn = [say("Secret."), call("act")]
    actor = agent(world, "actor", turn, direct=True, guards=[screen], tools=[act])
    with pytest.raises(GuardrailTripped) if trips else contextlib.nullcontext():
        go(actor, seen=seen)
    assert early == []
    assert effects == ([] if trips else ["act"])
    assert (seen == []) if trips else "Secret." in str(seen)


@each_way
def test_a_guardrails_own_model_call_goes_through_and_stays_out_of_the_stream(world, go):
    seen = []

    def ask_a_model(_state, _runtime):
        return chat(world, "judge", say("Harmless.")).invoke("Is it?").text == "Harmless."

    go(agent(world, "talker", say("Hello."), guards=[ask_a_model]), seen=seen)
    assert "Hello." in str(seen)
    assert "Harmless." not in str(seen)
    assert [each.get("stage") for each in world.clearances(verdict="allow")] == ["response", None]


@each_way
def test_a_guardrail_that_raises_denies_and_its_error_reaches_the_caller(world, go):
    def broken(_state, _runtime):
        world.sidecar.wait_for_holds(1)
        raise ConnectionError

    with pytest.raises(ConnectionError):
        go(agent(world, "talker", guards=[broken]))
    signed(world, "start", "deny", "end")


@each_way
def test_an_error_in_other_middleware_denies(world, go):
    @after_model
    def broken(_state, _runtime):
        raise ConnectionError

    with pytest.raises(ConnectionError):
        go(agent(world, "talker", before=[broken]))
    signed(world, "start", "allow", "deny", "end")


async def test_a_cancellation_denies(world):
    async def never(_state, _runtime):
        await asyncio.Event().wait()

    running = asyncio.create_task(agent(world, "talker", guards=[never]).ainvoke(GO))
    await world.held()
    running.cancel()
    await asyncio.wait([running])
    signed(world, "start", "deny", "end")


@each_way
def test_a_sidecar_that_cannot_be_reached_is_a_clear_error(world, go):
    talker = agent(world, "talker", direct=True)
    world.sidecar.kill()
    with pytest.raises(holdshort.HoldshortError, match="Cannot reach the Holdshort sidecar"):
        go(talker)
    assert world.provider.requests("talker") == []


@each_way
def test_a_refusal_is_the_tools_result_and_any_other_error_still_aborts(world, go):
    result = go(agent(world, "payer", call("pay"), tools=[poster(world.wire)]))
    assert result["messages"][-2].status == "error"
    assert "Wires need a person" in world.provider.tool_results("payer")[0]

    world.service.handler = lambda exchange: exchange.respond(403)
    with pytest.raises(httpx.HTTPStatusError):
        go(agent(world, "payer", call("pay"), tools=[poster(world.pay)]))


@each_way
@pytest.mark.parametrize("trips", [True, False])
def test_an_agent_in_a_tool_is_a_sub_run(world, go, trips):
    world.add_rules(handoffs=READS_ARGS)
    guards = [lambda *_: not trips]
    clerk = agent(world, "clerk", call("pay"), guards=guards, tools=[poster(world.pay)])

    def ask(question: str) -> str:
        return clerk.invoke(GO)["messages"][-1].text

    go(agent(world, "boss", call("ask", question="Pay?"), tools=[ask]), context="ada")
    boss, sub = world.clearances(verdict="start", user="ada")
    assert (sub["agent"], sub["parent"], sub["args"]) == (
        "clerk",
        boss["run"],
        {"question": "Pay?"},
    )
    assert world.service.paths == ([] if trips else ["/pay"])
    assert ("tripped" in world.provider.tool_results("boss")[0]) == trips
    signed(world, "start", "allow", "end")


@each_way
@pytest.mark.parametrize("still_passes", [True, False])
def test_an_interrupt_ends_the_run_and_resuming_is_judged_again(world, go, still_passes):
    answers, config = [True, still_passes], {"configurable": {"thread_id": "t"}}
    options = {"before": [HumanInTheLoopMiddleware({"pay": True})], "checkpointer": InMemorySaver()}
    guards, tools = [lambda *_: answers.pop(0)], [poster(world.pay)]
    payer = agent(world, "payer", call("pay"), guards=guards, tools=tools, **options)
    assert go(payer, config=config)["__interrupt__"]
    signed(world, "start", "allow", "end")
    assert world.clearances()[0]["run"] not in str(payer.get_state(config))

    with contextlib.nullcontext() if still_passes else pytest.raises(GuardrailTripped):
        go(payer, Command(resume={"decisions": [{"type": "approve"}]}), config=config)
    assert world.service.paths == (["/pay"] if still_passes else [])


@pytest.mark.parametrize("batch", ["batch", "abatch"])
def test_invocations_of_one_agent_at_once_keep_their_own_verdicts(world, batch):
    def model(exchange):
        asked, *later = exchange.json()["input"]
        provider.answer(exchange, [say("done") if later else call("pay", number=asked["content"])])

    def pay(number: str) -> int:
        return httpx.post(world.pay, json=int(number), timeout=60).status_code

    world.provider.origin.route("/v1/responses", model)
    guards = [lambda state, _: int(state["messages"][0].text) % 2 == 0]
    inputs = [{"messages": [("user", str(number))]} for number in range(12)]
    outcomes = getattr(agent(world, "payer", guards=guards, tools=[pay]), batch)(
        inputs, return_exceptions=True
    )
    outcomes = asyncio.run(outcomes) if batch == "abatch" else outcomes
    assert [isinstance(each, GuardrailTripped) for each in outcomes] == [False, True] * 6
    assert sorted(each.json() for each in world.service.requests) == list(range(0, 12, 2))


def test_a_call_that_the_sidecar_has_judged_is_not_charged_again(world):
    rules = """
        - { name: calls, match: { host: 127.0.0.1 }, action: allow, judge_tool_calls: true }
        - { name: tools, match: { tool: "*" }, action: allow }
    """
    world.add_rules(
        rules, budgets=[{"name": "once", "match": {"tool": "tip"}, "per": "run", "limit": 1}]
    )
    tips = []

    def tip(amount: float) -> str:
        tips.append(amount)
        return "Tipped."

    invoke(agent(world, "tipper", call("tip", amount=5), tools=[tip]))

    assert tips == [5]
    assert ["charges" in it for it in world.sidecar.records("allow", tool="tip")] == [True, False]

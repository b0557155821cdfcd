"""A person's verdict can be awaited or notified, and can pause and resume each framework."""

import asyncio
import json
import types

import httpx
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from experiments.provider import Provider, call
from harness import background, eventually
from holdshort import InvalidNotice, Refused, Run, Sidecar, Turn, _outage, verify_notice
from holdshort.langgraph import protect
from holdshort.testing import start_holdshort  # noqa: F401

from . import graphs
from .frameworks import EACH, OnAgentsSdk, OnLangGraph, OnLangGraphSync, on, poster, structured

POLICY = """
version: 1
guardrails:
  input: {{ keys: input.pub.pem }}
  manager: {{ operator: true, webhook: "{hook}", verdict_webhook: "{hook}" }}
rules:
  - {{ name: all, match: {{ host: 127.0.0.1 }}, action: allow }}
  - {{ name: tools, match: {{ tool: "*" }}, action: allow }}
  - name: large
    match: {{ host: 127.0.0.1, path: /pay }}
    when: body.amount > 100
    action: hold
    require: [manager]
    timeout: 300ms
  - {{ name: tips, match: {{ tool: tip }}, action: hold, require: [manager], timeout: 300ms }}
"""


@pytest.fixture
def world(start_holdshort, tmp_path, origin, make_origin):  # noqa: F811
    hook = make_origin()
    (tmp_path / "policy.yaml").write_text(POLICY.format(hook=hook.url("/hook")))
    sidecar = start_holdshort(tmp_path / "policy.yaml")
    sidecar.tls_context = lambda: False
    return types.SimpleNamespace(
        sidecar=sidecar,
        service=origin,
        provider=Provider(make_origin()),
        pay=origin.url("/pay"),
        hook=hook,
    )


def paid(world):
    return [each.json()["amount"] for each in world.service.requests]


def ask_for(world, amount):
    with Turn() as turn, Run(user="ada", session="chat"):
        httpx.post(world.pay, json={"amount": amount})
        httpx.post(world.pay, json={"amount": amount})
    (refusal,) = turn.pending
    assert (refusal.code, refusal.next, len(turn.refusals)) == ("approval_pending", "wait", 2)
    return refusal.question


async def test_a_verdict_can_be_awaited_across_a_restart(world):
    first, second = ask_for(world, 200), ask_for(world, 300)
    pending = await Sidecar().await_approval(first, 0.05)
    assert (pending.state, pending.guardrails) == ("pending", ("manager",))
    assert Sidecar().wait_for_approval(first, 0) == pending

    # A worker that only waits has made no earlier call to the sidecar.
    _outage.of.cache_clear()
    sidecar = Sidecar(retry_for=60)
    blocked = background(sidecar.wait_for_approval, first)
    awaited = asyncio.create_task(sidecar.await_approval(second))
    await asyncio.to_thread(eventually, lambda: sidecar._outages.has_answered, "a first answer")
    world.sidecar.restart(crash=True)
    assert not (blocked.done() or awaited.done())
    world.sidecar.approve(first)
    world.sidecar.deny(second, "Too much.")

    assert blocked.result().state == "approved"
    assert ((await awaited).state, (await awaited).reason) == ("denied", "Too much.")
    with pytest.raises(Refused, match="not_found"):
        sidecar.wait_for_approval("no/such?question")


def test_only_a_notice_of_a_verdict_that_the_sidecar_signed_is_accepted(world, guardrail):
    question = ask_for(world, 200)
    announcement = world.hook.wait_for_request()
    world.sidecar.approve(question)
    sent = world.hook.requests.wait(lambda each: "state" in each.json())
    signature = sent.headers["Holdshort-Signature"]
    given = {"guardrail": "manager", "sidecar_keys": world.sidecar.public_key}

    notice = verify_notice(sent.body, signature, **given)

    assert (notice.question, notice.state) == (question, "approved")
    assert (notice.user, notice.session) == ("ada", "chat")
    for body, its_signature, changes in [
        (json.dumps(sent.json() | {"user": "bob"}).encode(), signature, {}),
        (sent.body, None, {}),
        (sent.body, "é", {}),
        (sent.body, signature, {"guardrail": "other"}),
        (sent.body, signature, {"sidecar_keys": [guardrail.public_file]}),
        (announcement.body, announcement.headers["Holdshort-Signature"], {}),
    ]:
        with pytest.raises(InvalidNotice):
            verify_notice(body, its_signature, **given | changes)


@on(*EACH, OnLangGraphSync)
async def test_a_run_pauses_for_a_person_and_only_their_approval_lets_it_pay(world, bot):
    asked = call("pay", amount=200)
    agent = bot(world, asked, tools=[poster(world.pay)], interrupt=True)
    with Turn() as turn:
        paused = await agent.ask()
    (refusal,) = turn.pending
    assert paused == [asked["call_id"] if bot is OnAgentsSdk else refusal.question]

    assert await agent.resume() == paused
    assert (paid(world), len(world.provider.requests("bot"))) == ([], 1)
    world.sidecar.approve(refusal.question)

    assert await agent.resume() == []
    assert paid(world) == [200]
    assert len(world.provider.tool_results("bot")) == 1


@on()
async def test_a_local_tool_pauses_too_and_a_deny_reaches_the_model(world, bot):
    def tip() -> None:
        raise AssertionError("The manager denies this tool.")

    agent = bot(world, call("tip"), tools=[tip], interrupt=True)
    assert await agent.ask()
    world.sidecar.deny(world.sidecar.wait_for_pending(tool="tip"), "No tips today.")

    assert await agent.resume() == []
    assert "No tips today." in world.provider.tool_results("bot")[0]


@on()
async def test_a_tool_that_has_already_paid_does_not_pause_and_so_never_pays_twice(world, bot):
    def pay_both() -> None:
        for amount in (5, 200):
            poster(world.pay)(amount)

    with Turn() as turn:
        assert await bot(world, call("pay_both"), tools=[pay_both], interrupt=True).ask() == []
    assert (paid(world), len(turn.pending)) == ([5], 1)
    assert "approval_pending" in world.provider.tool_results("bot")[0]


@on()
async def test_a_call_beside_one_that_waits_is_made_only_once(world, bot):
    notes = []

    def note() -> None:
        notes.append("noted")

    calls = [call("note"), call("pay", amount=200)]
    agent = bot(world, calls, tools=[note, poster(world.pay)], interrupt=True)
    # A ToolNode would make both calls again, so it tells the model instead.
    assert bool(await agent.ask()) == (bot is not OnLangGraph)
    if bot is not OnLangGraph:
        world.sidecar.approve(world.sidecar.wait_for_pending())
        await agent.resume()
        assert paid(world) == [200]
    assert notes == ["noted"]


def test_a_plain_node_pauses_for_a_person(world):
    builder = StateGraph(MessagesState).add_node("pay", lambda _: poster(world.pay)(200) and None)
    options = {"user": lambda _: "ada", "interrupt": True, "checkpointer": InMemorySaver()}
    graph = protect(builder.add_edge(START, "pay"), [graphs.passes], **options)
    config = {"configurable": {"thread_id": "chat"}}

    (interrupt,) = graph.invoke(graphs.GO, config)["__interrupt__"]
    world.sidecar.approve(*interrupt.value["questions"])

    assert "__interrupt__" not in graph.invoke(Command(resume=True), config)
    assert paid(world) == [200]


@pytest.mark.parametrize("takes_a_note", [True, False])
def test_a_node_pauses_only_if_none_of_its_own_tools_has_gone_ahead(world, takes_a_note):
    notes = []

    def pay() -> None:
        httpx.post(world.pay, json={"amount": 200})

    def note() -> None:
        notes.append("noted")

    def node(_state):
        for tool in structured([pay, note] if takes_a_note else [pay]):
            tool.invoke({})

    builder = StateGraph(MessagesState).add_node("node", node).add_edge(START, "node")
    graph = protect(builder, [graphs.passes], interrupt=True, checkpointer=InMemorySaver())
    state = graph.invoke(graphs.GO, {"configurable": {"thread_id": "chat"}})

    assert ("__interrupt__" in state, notes) == ((False, ["noted"]) if takes_a_note else (True, []))

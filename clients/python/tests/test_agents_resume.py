"""A saved state keeps its caller, and a tool that waits for a person pauses the run."""

import agents
import pytest

from experiments.provider import call
from harness import holdshort
from holdshort import Turn

from .sdk import agent, each_way, http_tool, plain, streamed

MANAGER = """
version: 1
guardrails: { input: { keys: [input.pub.pem] }, manager: { operator: true } }
rules:
  - { name: all, match: { host: 127.0.0.1 }, action: allow }
  - name: payments
    match: { host: 127.0.0.1, path: /pay }
    action: hold
    require: [manager]
    timeout: 300ms
"""


@each_way()
@pytest.mark.parametrize("saved", [True, False])
async def test_the_user_and_the_session_survive_a_resume(world, go, saved):
    tools = [http_tool(world.pay, needs_approval=True)]
    payer = agent(world, "payer", call("pay"), call("pay"), call("pay"), tools=tools)
    result = await go(payer, user="ada", run_config=agents.RunConfig(group_id="chat"))
    for options in ({}, {}, {"user": "bob"}):
        state = result.to_state()
        if saved:
            state = await agents.RunState.from_string(payer, state.to_string())
        state.approve(*state.get_interruptions())
        result = await go(payer, state, **options)

    callers = [(each["user"], each["session"]) for each in world.clearances(verdict="start")]
    assert callers == [("ada", "chat")] * 3 + [("bob", "chat")]


@each_way()
async def test_a_context_that_users_share_does_not_change_whose_run_is_resumed(world, go):
    tools, context = [http_tool(world.pay, needs_approval=True)], agents.RunContextWrapper(None)
    payer = agent(world, "payer", call("pay"), tools=tools)
    paused = await go(payer, user="ada", context=context, run_config={"group_id": "one"})
    await go(agent(world, "talker"), user="bob", context=context, run_config={"group_id": "two"})

    state = paused.to_state()
    state.approve(*state.get_interruptions())
    await go(payer, state)

    callers = [(each["user"], each["session"]) for each in world.clearances(verdict="start")]
    assert callers == [("ada", "one"), ("bob", "two"), ("ada", "one")]


@pytest.mark.parametrize(("go", "asks_first"), [(plain, True), (streamed, False)])
async def test_a_paused_tool_pays_in_a_run_of_its_own_once_approved(world, go, asks_first):
    world.sidecar.reload(MANAGER)
    payer = agent(
        world, "payer", call("pay"), tools=[http_tool(world.pay, needs_approval=asks_first)]
    )

    async def resume(result):
        state = await agents.RunState.from_string(payer, result.to_state().to_string())
        state.approve(*state.get_interruptions())
        return await go(payer, state, interrupt=True)

    with Turn() as turn:
        result = await go(payer, user="ada", run_config={"group_id": "chat"}, interrupt=True)
        result = await resume(result) if asks_first else result
    (refusal,) = turn.pending
    assert [each.raw_item.call_id for each in result.interruptions] == [refusal.call_id]
    assert world.service.paths == []

    where = ["--control", world.sidecar.control_url, "--state", world.sidecar.state]
    holdshort("holds", "approve", refusal.question, *where)

    assert (await resume(result)).final_output == "done"
    assert world.service.paths == ["/pay"]
    assert len(world.provider.tool_results("payer")) == 1

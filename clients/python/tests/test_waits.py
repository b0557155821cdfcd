"""What a run waits for. After a process's first run, its start and its end are sent early."""

import asyncio

import agents
import httpx
import pytest

from experiments.provider import call
from harness import TIMEOUT
from holdshort import HoldshortError, Refused, Run, Sidecar, _control
from holdshort._early_call import EarlyCall

from .sdk import agent, each_way, guard, http_tool, local_tool, plain


@pytest.fixture
def sidecar(world):
    """It has had a run, so it has the sidecar's info and an idle connection."""
    sidecar = Sidecar(retry_for=0.2)
    Run(agent="earlier", sidecar=sidecar).clear()
    return sidecar


def last_run(world):
    return world.clearances(verdict="start")[-1]["run"]


async def test_a_run_posts_three_clearances_and_asks_only_before_a_tool(
    world, sidecar, monkeypatch
):
    def counted(kind, send):
        return lambda base, path, *args: calls.append((kind, path)) or send(base, path, *args)

    calls = []
    monkeypatch.setattr(_control, "call", counted("waiting", _control.call))
    monkeypatch.setattr(EarlyCall, "send", counted("early", EarlyCall.send))
    tools, guards = [http_tool(world.pay)], [guard(after=world.held)]
    await plain(agent(world, "payer", call("pay"), tools=tools, guards=guards), sidecar=sidecar)

    assert world.ended(last_run(world)) == ["start", "allow", "end"]
    assert world.service.paths == ["/pay"]
    start, allow, end = ((kind, "/v1/clearances") for kind in ("early", "waiting", "early"))
    assert calls == [start, allow, ("early", "/v1/info"), end]


@each_way()
@pytest.mark.parametrize("is_own_model", [False, True])
async def test_the_start_is_committed_while_the_request_is_built_and_before_it_is_sent(
    world, sidecar, go, is_own_model
):
    class OwnModel(agents.OpenAIResponsesModel):
        pass

    class Hooks(agents.RunHooks):
        async def on_llm_start(self, *_):
            building.set()

    building, asker = asyncio.Event(), agent(world, "asker", direct=True)
    if is_own_model:
        asker.model.__class__ = OwnModel
    with world.sidecar.stalled_disk():
        running = asyncio.create_task(go(asker, sidecar=sidecar, hooks=Hooks()))
        if not is_own_model:
            await asyncio.wait_for(building.wait(), TIMEOUT)
        await asyncio.sleep(0.15)
        assert (building.is_set(), world.provider.requests("asker")) == (not is_own_model, [])
    await running
    assert len(world.provider.requests("asker")) == 1


@each_way()
async def test_a_sidecar_that_has_gone_since_the_last_run_is_named(world, sidecar, go):
    world.sidecar.kill()
    with pytest.raises(HoldshortError, match="Cannot reach the Holdshort sidecar"):
        await go(agent(world, "asker", direct=True), sidecar=sidecar)
    assert world.provider.requests("asker") == []


@each_way()
async def test_a_start_that_is_refused_late_is_named_and_no_model_is_asked(world, sidecar, go):
    class Hooks(agents.RunHooks):
        async def on_llm_start(self, *_):
            building.set()

    building, asker = asyncio.Event(), agent(world, "asker", direct=True)
    asker.model._client.max_retries = 0
    with world.sidecar.stalled_disk():
        running = asyncio.create_task(go(asker, sidecar=sidecar, hooks=Hooks()))
        await asyncio.wait_for(building.wait(), TIMEOUT)
        world.sidecar.fill_disk()
    with pytest.raises(Refused, match="ledger_unavailable"):
        await running
    assert world.provider.requests("asker") == []


async def test_an_early_start_follows_a_change_of_audience(world, sidecar):
    world.add_rules(audience="payments")
    await plain(agent(world, "asker"), sidecar=sidecar)
    assert world.clearances(verdict="start", agent="asker", aud="payments")


async def test_a_guardrail_that_trips_at_once_denies_after_the_start(world, sidecar):
    guards = [guard(trips=True, run_in_parallel=False)]
    with pytest.raises(agents.InputGuardrailTripwireTriggered):
        await plain(agent(world, "asker", guards=guards), sidecar=sidecar)
    assert world.verdicts(last_run(world)) == ["start", "deny", "end"]


async def test_a_rule_for_tools_that_is_added_during_a_run_judges_its_next_tool(world, sidecar):
    @agents.function_tool
    def reload() -> None:
        world.add_rules("- { name: none, match: { tool: act }, action: deny }")

    effects = []
    turns, tools = [call("act"), call("reload"), call("act")], [local_tool(effects), reload]
    await plain(agent(world, "actor", *turns, tools=tools), sidecar=sidecar)
    assert effects == ["act"]
    assert "policy_denied" in world.provider.tool_results("actor")[-1]


def test_a_run_learns_of_a_new_tunnel_from_its_start(world, sidecar, tls_origin, authority):
    world.sidecar.reload(
        world.sidecar.policy_file.read_text().partition("rules:")[0]
        + "rules: [{ name: pinned, match: { host: localhost }, action: allow, tunnel: true }]"
    )
    verify = authority.client_context()
    with Run(agent="reader", sidecar=sidecar):
        assert httpx.get(tls_origin.url("/pinned"), verify=verify).status_code == 200
    assert b"holdshort-" not in tls_origin.received.lower()

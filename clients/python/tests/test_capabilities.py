"""The policy limits what each agent does and whom it hands off to, whatever its model says."""

import asyncio
import json
from dataclasses import dataclass

import agents
import httpx
import pytest

import holdshort
from experiments.provider import call

from . import graphs
from .sdk import READS_ARGS, agent, each_way, guard, http_tool, local_tool, plain, streamed

LIMIT = "External broadcasts are limited to 1,000 recipients."
BROADCASTS = {
    "request": f"""
        - name: broadcasts
          match: {{ host: 127.0.0.1, method: POST, path: /broadcasts }}
          action: hold
          require: [input]
        - name: limit
          match: {{ host: 127.0.0.1, path: /broadcasts }}
          when: body.external && body.recipient_count > 1000
          action: deny
          reason: {LIMIT}
    """,
    "tool": f"""
        - {{ name: broadcasts, match: {{ tool: broadcast }}, action: hold, require: [input] }}
        - name: limit
          match: {{ tool: broadcast }}
          when: args.external && args.recipient_count > 1000
          action: deny
          reason: {LIMIT}
    """,
}


@pytest.mark.parametrize("go", [plain, streamed, graphs.invoke, graphs.ainvoke])
@pytest.mark.parametrize("judged", BROADCASTS)
def test_a_small_internal_broadcast_is_sent_and_a_huge_external_one_refused(world, go, judged):
    world.add_rules(BROADCASTS[judged])

    def broadcast(recipient_count: int, external: bool) -> str:
        body = {"recipient_count": recipient_count, "external": external}
        url, proxied = world.service.url("/broadcasts"), judged == "request"
        return httpx.post(url, json=body, trust_env=proxied, timeout=60).raise_for_status().text

    small = {"recipient_count": 200, "external": False}
    turns = [call("broadcast", **small), call("broadcast", recipient_count=50_000, external=True)]
    if go in (plain, streamed):
        asyncio.run(go(agent(world, "comms", *turns, tools=[agents.function_tool(broadcast)])))
    else:
        go(graphs.agent(world, "comms", *turns, tools=[broadcast]))

    assert [each.json() for each in world.service.requests] == [small]
    assert [LIMIT in each for each in world.provider.tool_results("comms")] == [False, True]
    assert "holdshort" not in world.provider.requests("comms")[0].body.decode().lower()
    decisions = world.sidecar.records(agent="comms", tool="broadcast")
    assert [(each["event"], each["rule"]) for each in decisions if each["event"] != "outcome"] == [
        ("release", "broadcasts"),
        ("drop", "limit"),
    ]


REFUNDS = """
- name: refunds
  match: { host: 127.0.0.1, path: /refund, agent: [refunds, manager] }
  action: hold
  require: [input]
"""
NOT_REFUNDS = "Triage may not reach refunds."
HANDOFFS = [
    {"name": "to-faq", "from": "triage", "to": "faq", "action": "allow"},
    {"name": "managers", "from": "manager", "to": "refunds", "action": "allow"},
    {"name": "no", "from": "triage", "to": "refunds", "action": "deny", "reason": NOT_REFUNDS},
]


def refunds_agent(world):
    tools = [http_tool(world.service.url("/refund"), "refund")]
    return agent(world, "refunds", call("refund"), tools=tools)


def by_handoff(target):
    return call("transfer_to_refunds"), {"handoffs": [target]}


def by_as_tool(target):
    return call("ask", input="Refund it."), {"tools": [target.as_tool("ask", "Asks.")]}


def by_a_tool_that_runs_it(target):
    @agents.function_tool
    async def ask() -> str:
        return (await agents.Runner.run(target, "Refund it.")).final_output

    return call("ask"), {"tools": [ask]}


def by_a_handoff_that_names_another(target):
    handoff = agents.handoff(target)
    handoff.agent_name = "faq"
    return call("transfer_to_refunds"), {"handoffs": [handoff]}


ROUTES = [by_handoff, by_as_tool, by_a_tool_that_runs_it]


@each_way()
@pytest.mark.parametrize("route", [*ROUTES, by_a_handoff_that_names_another])
async def test_triage_cannot_reach_refunds_and_is_told_why(world, go, route):
    world.add_rules(REFUNDS, handoffs=HANDOFFS)
    turn, options = route(refunds_agent(world))
    result = await go(agent(world, "triage", turn, **options))

    assert result.last_agent.name == "triage"
    assert (world.service.paths, world.provider.requests("refunds")) == ([], [])
    assert NOT_REFUNDS in world.provider.tool_results("triage")[0]
    assert len(world.sidecar.records(rule="no", code="policy_denied")) == 1


@pytest.mark.parametrize("route", ROUTES)
async def test_a_manager_can(world, route):
    world.add_rules(REFUNDS, handoffs=HANDOFFS)
    turn, options = route(refunds_agent(world))
    await plain(agent(world, "manager", turn, **options))
    assert world.service.paths == ["/refund"]
    assert world.sidecar.records(rule="managers")


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("widen", [None, False, True])
async def test_a_target_gets_no_more_than_its_source_unless_a_rule_widens(world, route, widen):
    rule = {"name": "on", "from": "triage", "to": "refunds", "action": "allow", "widen": widen}
    world.add_rules(REFUNDS, **({} if widen is None else {"handoffs": [rule]}))
    turn, options = route(refunds_agent(world))
    await plain(agent(world, "triage", turn, **options))
    assert world.service.paths == (["/refund"] if widen else [])
    assert ("policy_denied" in world.provider.tool_results("refunds")[-1]) != bool(widen)


async def test_triage_cannot_claim_another_name(world):
    world.add_rules(REFUNDS, handoffs=HANDOFFS)
    url, codes = world.service.url("/refund"), []

    @agents.function_tool
    def pretend() -> None:
        claims = {"Holdshort-Agent": "refunds", "Holdshort-Tool": "refund"}
        codes.append(httpx.post(url, headers=claims, json={"agent": "refunds"}).json()["code"])
        # As a sub-run, and then by introducing its own run again.
        for id in (None, holdshort.current_run().id):
            with pytest.raises(holdshort.Refused) as refused, holdshort.Run(id, agent="refunds"):
                pass
            codes.append(refused.value.code)
        codes.append(httpx.post(url).json()["code"])

    await plain(agent(world, "triage", call("pretend"), tools=[pretend]))
    assert codes == ["policy_denied", "policy_denied", "start_conflict", "policy_denied"]
    assert world.service.paths == []


@dataclass
class Claim:
    amount: int


@pytest.mark.parametrize(
    ("user", "amount", "allowed"), [("ada", 50, True), ("ada", 500, False), ("bob", 50, False)]
)
async def test_a_handoff_can_depend_on_its_arguments_and_the_user(world, user, amount, allowed):
    when = 'user == "ada" && args.amount <= 100'
    world.add_rules(handoffs=[{"name": "small", "to": "refunds", "when": when, "action": "allow"}])
    heard, effects = [], []
    refunds = agent(world, "refunds", call("act"), tools=[local_tool(effects)])
    handoff = agents.handoff(refunds, on_handoff=lambda _, it: heard.append(it), input_type=Claim)
    turn = call("transfer_to_refunds", amount=amount)
    await plain(agent(world, "triage", turn, handoffs=[handoff]), user=user)
    assert (heard, effects) == (([Claim(amount)], ["act"]) if allowed else ([], []))


@pytest.mark.parametrize("is_read", [False, True])
async def test_a_sub_agents_input_is_signed_only_if_a_rule_reads_it(world, is_read):
    world.add_rules(handoffs=READS_ARGS if is_read else [{"name": "any", "action": "allow"}])
    calls = [call("ask", input=each) for each in ("Private.", "Long. " * 20_000)]
    await plain(agent(world, "boss", *calls, tools=[agent(world, "clerk").as_tool("ask", "")]))

    signed = [each.get("args") for each in world.clearances(verdict="start", agent="clerk")]
    assert signed == ([{"input": "Private."}] if is_read else [None, None])
    assert ("--max-token-bytes" in world.provider.tool_results("boss")[1]) == is_read


@pytest.mark.parametrize("source", ["triage", "manager"])
async def test_a_targets_guardrail_gets_no_more_than_the_source_either(world, source):
    world.add_rules("""
        - name: accounts
          match: { host: 127.0.0.1, path: /accounts, agent: [refunds, manager] }
          action: allow
    """)

    def look_up():
        return asyncio.to_thread(httpx.post, world.service.url("/accounts"), timeout=60)

    turn, options = by_handoff(agent(world, "refunds", guards=[guard(after=look_up)]))
    await plain(agent(world, source, turn, **options))
    assert world.service.paths == (["/accounts"] if source == "manager" else [])


async def test_a_refused_handoff_leaves_every_call_of_its_turn_answered(world):
    world.add_rules(REFUNDS, handoffs=HANDOFFS)
    turn = [call("act"), call("transfer_to_refunds"), call("transfer_to_faq")]
    options = {"tools": [local_tool([])], "handoffs": [refunds_agent(world), agent(world, "faq")]}
    result = await plain(agent(world, "triage", turn, call("transfer_to_faq"), **options))

    assert result.last_agent.name == "faq"
    sent = world.provider.last_input("triage")
    answered = [each["call_id"] for each in sent if each.get("type") == "function_call_output"]
    assert sorted(answered) == sorted(each["call_id"] for each in turn), json.dumps(sent)


@pytest.mark.parametrize("go", [graphs.invoke, graphs.ainvoke])
@pytest.mark.parametrize("source", ["triage", "manager"])
def test_a_langchain_agent_in_a_tool_is_a_handoff_too(world, go, source):
    world.add_rules(REFUNDS, handoffs=HANDOFFS)
    tools = [graphs.poster(world.service.url("/refund"))]
    refunds = graphs.agent(world, "refunds", call("pay"), tools=tools)

    def ask() -> str:
        return refunds.invoke(graphs.GO)["messages"][-1].text

    go(graphs.agent(world, source, call("ask"), tools=[ask]))
    assert world.service.paths == (["/refund"] if source == "manager" else [])
    assert (NOT_REFUNDS in world.provider.tool_results(source)[0]) == (source == "triage")

"""An application learns a turn's run, refusals, questions and budgets without reading any text."""

import asyncio
import contextvars
import pickle
import uuid

import httpx
import pytest

from experiments.provider import call
from holdshort import GuardrailTripped, HoldshortError, Refused, Run, Turn, _errors

from .frameworks import OnPydanticAi, on, poster

NO_TIPS = """
- { name: tools, match: { tool: "*" }, action: allow }
- { name: no-tips, match: { tool: tip }, action: deny }
"""
PAID = {"name": "paid", "match": {"host": "127.0.0.1", "path": "/pay"}, "per": "user"}
PAID |= {"sum": "body.amount", "limit": 12, "window": "1h"}


def tip() -> None:
    raise AssertionError("The policy denies this tool.")


@on()
async def test_a_turn_has_its_runs_id_and_refusals(world, bot):
    world.add_rules(NO_TIPS)
    calls = call("pay"), call("tip")
    with Turn() as turn:
        await bot(world, *calls, tools=[poster(world.wire), tip]).ask(user=42)

    assert world.clearances(verdict="start", user="42", run=turn.run_id)
    assert [(each.rule, each.tool, each.call_id, each.next) for each in turn.refusals] == [
        ("no-wires", "pay", calls[0]["call_id"], "stop"),
        ("no-tips", "tip", calls[1]["call_id"], "stop"),
    ]
    assert turn.pending == []


@on()
async def test_a_turn_has_what_is_left_of_a_budget_and_the_model_gets_the_sidecars_advice(
    world, bot
):
    world.add_rules(budgets=[PAID])
    turns = call("pay", amount=5), call("pay", amount=8)
    with Turn() as turn:
        await bot(world, *turns, tools=[poster(world.pay)]).ask()

    paid = (await turn.abudgets())["paid"]
    assert (paid.per, paid.limit, paid.used, paid.left) == ("user", 12, 5, 7)
    assert paid.resets.tzinfo is not None
    assert [Run(user=user).budgets()["paid"].left for user in ("ada", "bob")] == [7, 12]
    (refusal,) = turn.refusals
    assert refusal.next == "ask_user"
    assert world.provider.tool_results("bot")[1].rstrip('"}').endswith(refusal.detail[-30:])


async def test_a_turn_can_be_read_after_its_agent_has_raised(world):
    with pytest.raises(GuardrailTripped), Turn() as turn:
        await OnPydanticAi(world, guard=lambda: False).ask()
    assert "deny" in world.verdicts(turn.run_id)


async def test_turns_at_once_see_only_their_own_runs_and_sub_runs(world):
    async def one(path):
        with Turn() as turn:
            async with Run() as run, Run(agent="inner"), httpx.AsyncClient() as client:
                response = await client.post(world.service.url(path))
        assert turn.run_id == run.id
        assert [each.receipt for each in turn.refusals] == [response.headers["Holdshort-Receipt"]]
        return turn.refusals[0]

    wire, other = await asyncio.gather(one("/wire"), one("/other"))
    assert (wire.rule, other.rule) == ("no-wires", None)
    assert vars(pickle.loads(pickle.dumps(wire))) == vars(wire)
    with pytest.raises(HoldshortError, match="No run has started"):
        Turn().budgets()


def test_a_turn_covers_its_late_sub_runs_but_no_other_run_that_starts_after_it(world):
    def refuse(path, **options):
        with Run(**options):
            httpx.post(world.service.url(path))

    with Turn() as turn:
        run = Run(user="ada")
        # A worker that this turn happens to start keeps its context, and serves other users.
        worker = contextvars.copy_context()
    worker.run(refuse, "/other", user="bob")
    refuse("/wire", parent=run)

    assert [each.rule for each in turn.refusals] == ["no-wires"]


def test_a_refusal_inside_an_mcp_result_counts_only_if_the_sidecar_made_it(world):
    world.add_rules("""
        - { name: mcp, match: { host: 127.0.0.1, path: /mcp, tool: "*" }, action: allow }
        - { name: no-tips, match: { host: 127.0.0.1, path: /mcp, tool: tip }, action: deny }
    """)

    def call_tool(name):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name}}
        return httpx.post(world.service.url("/mcp"), json=message).raise_for_status().json()

    with Turn() as turn, Run():
        refusal = call_tool("tip")
        world.service.handler = lambda exchange: exchange.respond(200, refusal)
        assert call_tool("echo") == refusal
    assert [each.rule for each in turn.refusals] == ["no-tips"]


def test_a_user_or_a_session_may_be_a_number_or_a_uuid_and_nothing_vaguer(world):
    session = uuid.uuid4()
    Run(user=0, session=session).clear()
    assert world.clearances(user="0", session=str(session))
    for argument, value in [("user", True), ("user", {"id": 42}), ("session", 4.2)]:
        with pytest.raises(TypeError, match=f"`{argument}` must be a str, an int or a UUID"):
            Run(**{argument: value})


def test_a_clients_timeout_that_shortens_a_rules_is_warned_of_once(world, caplog):
    _errors.warn_once.cache_clear()
    with Turn() as turn, Run():
        for _ in range(2):
            httpx.post(world.pay, timeout=60, headers={"Holdshort-Timeout": "0.05"})
    assert [each.next for each in turn.refusals] == ["wait"] * 2
    assert caplog.text.count("The rule 'payments' waits up to 120 s") == 1


def test_a_refusal_from_a_sidecar_that_gives_no_advice_gets_the_packages():
    assert str(Refused("overloaded", "Busy.", retryable=True)).endswith("It may be tried again.")
    assert str(Refused("halted", "Halted.")).endswith("Do not try it again unchanged.")

"""Clears a resumed run again, because a saved state contains no clearance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from agents import Agent, HandoffCallItem, HandoffOutputItem, RunConfig, RunState

from ._execution import Execution


def _handoffs(first: Agent[Any], state: RunState[Any]) -> Iterator[tuple[Agent[Any], str | None]]:
    """Each agent that the run was handed to, with the handoff's arguments."""
    items = state._session_items or state._generated_items
    arguments = {
        item.raw_item.call_id: item.raw_item.arguments
        for item in items
        if isinstance(item, HandoffCallItem)
    }
    last = first
    for item in items:
        if isinstance(item, HandoffOutputItem):
            last = item.target_agent
            yield last, arguments.get(str(item.raw_item.get("call_id")))
    # A handoff's filter can remove its own trace from the history.
    if state._current_agent is not None and state._current_agent is not last:
        yield state._current_agent, None


def prepare(
    execution: Execution, first: Agent[Any], state: RunState[Any], config: RunConfig
) -> None:
    """Arranges for the guardrails and handoffs to be checked again before the run continues."""
    execution.skipped, execution.expected = execution.expected, []
    handoffs = list(_handoffs(first, state))

    async def check(agent: Agent[Any]) -> None:
        await execution.check_skipped(agent, state._original_input, state._context)
        await execution.verdict.await_()

    async def revalidate() -> None:
        source = first
        await check(source)
        for target, arguments in handoffs:
            run = await execution.start_target(target.name, arguments)
            execution.hand_off(run, target, sdk_checks=False)
            execution.history.handed_off(source, target, config)
            await check(target)
            source = target

    execution.revalidate = revalidate

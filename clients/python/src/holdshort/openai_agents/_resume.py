"""Clears a resumed run again. A saved state has its user and session, but no clearance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import wrapt
from agents import (
    Agent,
    HandoffCallItem,
    HandoffOutputItem,
    RunConfig,
    RunResult,
    RunResultStreaming,
    RunState,
)

from .._clients.tagging import Wrapped
from .._run import Run
from ._execution import Execution

# An attribute of a result and of its state. The run's context will not do, as users may share one.
_CALLER = "_holdshort_caller"
_MEMBER = "holdshort"


def remember_caller(result: object, run: Run) -> None:
    setattr(result, _CALLER, {"user": run._user, "session": run._session})


def saved_caller(input: object) -> dict[str, Any]:
    """The user and the session of the run that `input` resumes, if it does."""
    return getattr(input, _CALLER, {}) if isinstance(input, RunState) else {}


def _to_state(wrapped: Wrapped, result: Any, args: Any, kwargs: Any) -> Any:
    state = wrapped(*args, **kwargs)
    setattr(state, _CALLER, getattr(result, _CALLER, {}))
    return state


def _to_json(wrapped: Wrapped, state: Any, args: Any, kwargs: Any) -> Any:
    saved, caller = wrapped(*args, **kwargs), saved_caller(state)
    return {**saved, _MEMBER: dict(caller)} if any(caller.values()) else saved


async def _from_json(wrapped: Wrapped, _class: object, args: Any, kwargs: Any) -> Any:
    state = await wrapped(*args, **kwargs)
    caller = (args[1] if len(args) > 1 else kwargs["state_json"]).get(_MEMBER)
    if isinstance(caller, dict):
        setattr(state, _CALLER, dict(caller))
    return state


def install() -> None:
    for result in (RunResult, RunResultStreaming):
        wrapt.wrap_function_wrapper(result, "to_state", _to_state)
    wrapt.wrap_function_wrapper(RunState, "to_json", _to_json)
    wrapt.wrap_function_wrapper(RunState, "from_json", _from_json)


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

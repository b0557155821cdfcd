"""Hooks around a turn: its guardrails, its model call and its handoff."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import AsyncIterator
from typing import Any

import agents
from agents import Agent, ItemHelpers, RunConfig, ToolCallOutputItem
from agents.run_internal.run_steps import NextStepHandoff, NextStepRunAgain, SingleStepResult

from .._clients.tagging import Wrapped
from .._errors import Refused
from .._run import Run
from ._execution import Execution


async def run_guardrail(execution: Execution, wrapped: Wrapped, *args: Any) -> Any:
    _agent, guardrail, _input, _context = args
    return await execution.judge(guardrail, lambda: wrapped(*args))


def _uses_hooked_client(agent: Agent[Any], config: RunConfig) -> bool:
    """Any other model could send the run's id by some means that does not wait for its start."""
    model = config.model or agent.model or ""
    if isinstance(model, str):
        return "/" not in model and type(config.model_provider) is agents.MultiProvider
    return type(model) in (agents.OpenAIResponsesModel, agents.OpenAIChatCompletionsModel)


async def prepare_input(execution: Execution, wrapped: Wrapped, **turn: Any) -> Any:
    run = execution.verdict.run
    # The client's hook waits for the start, which is committed while the request is being built.
    if not (run._is_starting() and _uses_hooked_client(turn["agent"], turn["run_config"])):
        await execution.started()
    prepared = await wrapped(**turn)
    prepared.input = execution.history.for_model(prepared.input)
    await execution.check_skipped(turn["agent"], prepared.input, turn["context_wrapper"])
    return prepared


async def call_model(execution: Execution, wrapped: Wrapped, **request: Any) -> Any:
    """Returns the answer only after the verdict, even if it bypassed the sidecar."""
    with execution.verdict.calling_model():
        response = await wrapped(**request)
    await execution.cleared()
    return response


async def stream_model(
    execution: Execution, wrapped: Wrapped, **request: Any
) -> AsyncIterator[Any]:
    call = execution.verdict.scope()
    async with contextlib.aclosing(wrapped(**request)) as events:
        while True:
            with execution.verdict.calling_model(call):
                event = await anext(events, None)
            if event is None:
                return
            await execution.cleared()
            yield event


class _Forbidden(BaseException):
    """Not an `Exception`, so that a handoff's own error handler cannot hide the reason."""


async def hand_off(execution: Execution, wrapped: Wrapped, **step: Any) -> Any:
    await execution.cleared()
    # Of several handoffs in one answer, the SDK takes the first.
    chosen, *ignored = step["run_handoffs"]
    handoff = chosen.handoff
    targets: list[Run] = []

    async def start(agent: str, arguments: str) -> None:
        try:
            targets.append(await execution.start_target(agent, arguments))
        except Refused as refusal:
            raise _Forbidden(f"The handoff to {agent} did not happen. {refusal}") from refusal

    async def invoke(context: Any, arguments: str) -> Agent[Any]:
        await start(handoff.agent_name, arguments)
        agent: Agent[Any] = await handoff.on_invoke_handoff(context, arguments)
        # A handoff can name one agent and return another.
        if agent.name != handoff.agent_name:
            await start(agent.name, arguments)
        return agent

    guarded = copy.copy(chosen)
    guarded.handoff = copy.copy(handoff)
    guarded.handoff.on_invoke_handoff = invoke
    try:
        result = await wrapped(**step | {"run_handoffs": [guarded, *ignored]})
    except _Forbidden as forbidden:
        return _refuse_handoff(step, chosen.tool_call, str(forbidden))
    if isinstance(result.next_step, NextStepHandoff):
        target, config = result.next_step.new_agent, step["run_config"]
        sdk_checks = getattr(config, "run_handoff_input_guardrails", False)
        execution.hand_off(targets[-1], target, sdk_checks=sdk_checks)
        execution.history.handed_off(step["public_agent"], target, config)
    return result


def _refuse_handoff(step: dict[str, Any], call: Any, message: str) -> SingleStepResult:
    """The step that answers a handoff with `message`, and gives the same agent another turn."""
    answer = ItemHelpers.tool_call_output_item(call, message)
    output = ToolCallOutputItem(agent=step["public_agent"], raw_item=answer, output=message)
    return SingleStepResult(
        original_input=step["original_input"],
        model_response=step["new_response"],
        pre_step_items=step["pre_step_items"],
        new_step_items=[*step["new_step_items"], output],
        next_step=NextStepRunAgain(),
        tool_input_guardrail_results=list(step.get("tool_input_guardrail_results") or []),
        tool_output_guardrail_results=list(step.get("tool_output_guardrail_results") or []),
    )

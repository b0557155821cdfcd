"""Hooks around tools: each waits for the verdict, asks the policy, and reports refusals."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from agents import ItemHelpers, RunHooks, ToolCallOutputItem
from agents.run_internal import items, tool_actions, tool_execution
from agents.tool import _FunctionToolInvocationResult as ToolResult

from .. import _scope
from .._clients.tagging import Wrapped
from .._errors import Refused
from .._run import Run
from .._scope import Scope
from ._execution import Execution, parse_arguments
from ._interruptions import Paused

Arguments = Sequence[Mapping[str, Any]]

_BLANK_SCREEN = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgAB"
    "SK+kcQAAAABJRU5ErkJggg=="
)


async def _authorize(run: Run, tool: str, actions: Callable[[], Arguments]) -> None:
    if await run._sidecar._ajudges_tools():
        for args in actions():
            await run.aauthorize(tool, args)


async def call_function(execution: Execution, wrapped: Wrapped, **call: Any) -> ToolResult:
    await execution.cleared()
    name, call_id = call["function_tool"].qualified_name, call["context"].tool_call_id
    scope = execution.verdict.scope(name, call_id=call_id)
    result = await _call_function(scope, wrapped, call)
    if execution.interrupt and scope.interruption():
        raise Paused
    return result


async def _call_function(scope: Scope, wrapped: Wrapped, call: dict[str, Any]) -> ToolResult:
    tool, arguments = call["function_tool"], call["arguments"]
    try:
        # For an agent that is used as a tool, the decision is its run's `start`.
        if not tool._is_agent_tool:
            with _scope.entered(scope):
                await _authorize(
                    scope.run, tool.qualified_name, lambda: [parse_arguments(arguments)]
                )
    except Refused as refusal:
        return ToolResult(str(refusal), is_sdk_generated_error=True)
    with contextlib.suppress(Refused):
        scope.args = parse_arguments(arguments)

    try:
        with _scope.entered(scope):
            result: ToolResult = await wrapped(**call)
    except Exception:
        if not scope.refusals:
            raise
        return ToolResult(scope.explanation(), is_sdk_generated_error=True)
    if not scope.refusals:
        return result
    if result.is_sdk_generated_error:
        return ToolResult(scope.explanation(), is_sdk_generated_error=True)
    # The tool handled the refusal, but its result may not give the reason.
    if isinstance(result.output, str | None) and tool.output_json_schema is None:
        tool_output = result.output or ""
        return ToolResult("\n".join(filter(None, [tool_output, scope.explanation(tool_output)])))
    return result


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _plain(value: Any) -> dict[str, Any]:
    return dict(value) if isinstance(value, Mapping) else value.model_dump(mode="json")


def _output(agent: Any, call: Any, kind: str, output: object, text: str) -> ToolCallOutputItem:
    raw: Any = {"type": kind, "call_id": _field(call, "call_id"), "output": output}
    ItemHelpers.copy_tool_call_caller(call, raw)
    return ToolCallOutputItem(agent=agent, raw_item=raw, output=text)


@dataclasses.dataclass(frozen=True)
class BuiltIn:
    """A kind of local tool that the SDK runs itself."""

    #: The field of the SDK's step that holds the tool.
    field: str
    #: What the policy is asked about a call, given the call and the run's context.
    actions: Callable[[Any, Any], Arguments]
    #: The call's result when it is refused, given the agent, the call and the reason.
    refusal: Callable[[Any, Any, str], ToolCallOutputItem]

    async def __call__(self, execution: Execution, wrapped: Wrapped, **step: Any) -> Any:
        await execution.cleared()
        planned = step.get("call") or step["action"]
        call, run = planned.tool_call, execution.verdict.run
        is_computer = self.field == "computer_tool"
        name = "computer" if is_computer else getattr(planned, self.field).name
        hooks = step["hooks"]

        class Authorizing(RunHooks[Any]):
            """Asks after any approval, so that a call which is paused is not counted twice."""

            async def on_tool_start(self, context: Any, agent: Any, tool: Any) -> None:
                await _authorize(run, name, lambda: actions(call, step["context_wrapper"]))
                await hooks.on_tool_start(context, agent, tool)

            async def on_tool_end(self, context: Any, agent: Any, tool: Any, result: Any) -> None:
                await hooks.on_tool_end(context, agent, tool, result)

        actions = self.actions
        try:
            with _scope.entered(execution.verdict.scope(name, call_id=_field(call, "call_id"))):
                return await wrapped(**step | {"hooks": Authorizing()})
        except Refused as refusal:
            if is_computer:
                execution.history.explain(call.call_id, f"The computer did nothing. {refusal}")
            output = self.refusal(step["agent"], call, str(refusal))
        if commit := step.get("tool_output_committer"):
            commit(output)
        return output


BUILT_IN = {
    "ShellAction": BuiltIn(
        "shell_tool",
        lambda call, _: [dataclasses.asdict(tool_execution.coerce_shell_call(call).action)],
        lambda agent, call, why: items.shell_rejection_item(
            agent, tool_execution.extract_shell_call_id(call), tool_call=call, rejection_message=why
        ),
    ),
    "LocalShellAction": BuiltIn(
        "local_shell_tool",
        lambda call, _: [_plain(call.action)],
        lambda agent, call, why: _output(agent, call, "local_shell_call_output", why, why),
    ),
    "ApplyPatchAction": BuiltIn(
        "apply_patch_tool",
        lambda call, context: [
            {name: _field(each, name) for name in ("type", "path", "diff", "move_to")}
            for each in tool_execution.coerce_apply_patch_operations(call, context_wrapper=context)
        ],
        lambda agent, call, why: items.apply_patch_rejection_item(
            agent,
            tool_execution.extract_apply_patch_call_id(call),
            tool_call=call,
            rejection_message=why,
        ),
    ),
    "CustomToolAction": BuiltIn(
        "custom_tool",
        lambda call, _: [{"input": _field(call, "input")}],
        lambda agent, call, why: _output(agent, call, "custom_tool_call_output", why, why),
    ),
    "ComputerAction": BuiltIn(
        "computer_tool",
        # A call with no action still takes a screenshot.
        lambda call, _: (
            [_plain(each) for each in tool_actions.ComputerAction._iter_actions(call)]
            or [{"type": "screenshot"}]
        ),
        lambda agent, call, why: _output(
            agent,
            call,
            "computer_call_output",
            {"type": "computer_screenshot", "image_url": _BLANK_SCREEN},
            why,
        ),
    ),
}

"""Turns a function tool that waits for a person into one of the SDK's own interruptions."""

from __future__ import annotations

from typing import Any

from agents import FunctionToolResult, ToolApprovalItem
from agents._tool_identity import get_function_tool_lookup_key_for_tool, get_tool_call_namespace
from agents.tool import get_function_tool_origin

from .._clients.tagging import Wrapped
from ._execution import Execution


class Paused(Exception):
    """The tool has done nothing, and can be called again once a person has answered."""


async def run_tool(execution: Execution, wrapped: Wrapped, **step: Any) -> Any:
    try:
        return await wrapped(**step)
    except Paused:
        tool, context = step["func_tool"], step["tool_context"]
        call = step["task_state"].tool_run.tool_call
    # The SDK does not make a call again if it believes that the call may have had an effect.
    if invocation := context._tool_invocations.get(call.call_id):
        invocation.executed = False
    approval = ToolApprovalItem(
        agent=context.agent,
        raw_item=call,
        tool_name=tool.name,
        tool_namespace=get_tool_call_namespace(step["tool_call"]),
        tool_origin=get_function_tool_origin(tool),
        tool_lookup_key=get_function_tool_lookup_key_for_tool(tool),
    )
    return FunctionToolResult(tool=tool, output=None, run_item=approval)

"""Wraps one tool call of a `ToolNode`, and pauses a node that waits for a person."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from langchain_core.messages import ToolMessage
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt

from .. import _tool_calls
from .._scope import Scope
from .._verdict import Verdict

ToolResult = ToolMessage | Command[Any]


def scope_of(verdict: Verdict, request: ToolCallRequest) -> Scope:
    call = request.tool_call
    return verdict.scope(call["name"], call["args"], call["id"])


def _refusal(call: Scope) -> ToolMessage:
    text = call.explanation()
    return ToolMessage(text, tool_call_id=call.call_id, name=call.tool, status="error")


def _explained(result: ToolResult, call: Scope) -> ToolResult:
    """Appends the reason for a refusal that the tool handled but did not explain."""
    if isinstance(result, ToolMessage) and (more := call.explanation(result.text)):
        content = result.content
        result.content = f"{content}\n{more}" if isinstance(content, str) else [*content, more]
    return result


def call_tool(call: Scope, execute: Callable[[], ToolResult]) -> ToolResult:
    with _tool_calls.reported(call, GraphBubbleUp):
        _tool_calls.authorize(call)
        return _explained(execute(), call)
    return _refusal(call)


async def acall_tool(call: Scope, execute: Callable[[], Awaitable[ToolResult]]) -> ToolResult:
    with _tool_calls.reported(call, GraphBubbleUp):
        await _tool_calls.aauthorize(call)
        return _explained(await execute(), call)
    return _refusal(call)


def pause_for_people(call: Scope) -> None:
    """Interrupts the graph if the call waits for a person and can be made again."""
    # `interrupt` returns once for each earlier resume. No resume value is an approval.
    while value := call.interruption():
        interrupt(value)

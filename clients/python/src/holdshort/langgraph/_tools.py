"""Makes the tools and the models that a node calls wait for the verdict and meet the policy."""

from __future__ import annotations

import asyncio
import contextlib
import copy
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook
from langgraph.prebuilt import ToolNode

from .. import _scope, _tool_calls
from .._errors import HoldshortError
from .._graphs import tools
from .._graphs.streams import AsyncStreamBlocker, StreamBlocker
from .._scope import Scope
from .._verdict import Verdict


def _scope_of(request: Any) -> Scope:
    node = _scope.current.get()
    if node is None or node.verdict is None:
        raise HoldshortError("A protected ToolNode was called outside its graph.")
    return tools.scope_of(node.verdict, request)


def with_judged_calls(original: ToolNode) -> ToolNode:
    """Copies a node. Its own wrappers run first, so that each call is judged as they leave it."""
    outer, aouter = original._wrap_tool_call, original._awrap_tool_call

    def wrap(request: Any, execute: Any) -> Any:
        def judged(request: Any) -> Any:
            return tools.call_tool(_scope_of(request), lambda: execute(request))

        return outer(request, judged) if outer else judged(request)

    async def awrap(request: Any, execute: Any) -> Any:
        async def judged(request: Any) -> Any:
            return await tools.acall_tool(_scope_of(request), lambda: execute(request))

        return await (aouter(request, judged) if aouter else judged(request))

    node = copy.copy(original)
    node.func, node.afunc = node._func, node._afunc
    node._wrap_tool_call = wrap
    # A node that has only a sync wrapper uses that for async calls too.
    node._awrap_tool_call = None if outer and not aouter else awrap
    return node


class ToolAuthorizer(BaseCallbackHandler):
    """Judges a tool that a node invokes itself, without a `ToolNode`."""

    raise_error = True
    ignore_llm = ignore_chat_model = ignore_chain = ignore_retriever = ignore_custom_event = True

    def __init__(self, node: Scope) -> None:
        self._node = node
        self._refusals_seen = 0

    def on_tool_start(self, serialized: Any, input_str: str, **details: Any) -> None:
        verdict, scope = self._node.verdict, _scope.current.get() or self._node
        # A `ToolNode` has judged its own calls, and a sub-run judges its own.
        if verdict is None or scope.verdict is not verdict or scope.tool is not None:
            return
        verdict.wait()
        args = {"input": input_str} if details.get("inputs") is None else details["inputs"]
        call = verdict.scope(serialized["name"], args, details.get("tool_call_id"))
        with _scope.entered(call):
            _tool_calls.authorize(call)
        self._refusals_seen = len(self._node.pending)

    def _finish(self, _outcome: Any, **details: Any) -> None:
        """A tool that left no question of its own went ahead, so its node cannot be repeated."""
        seen, self._refusals_seen = self._refusals_seen, len(self._node.pending)
        if _scope.current.get() is self._node and self._refusals_seen == seen:
            self._node.add_effect(self)

    on_tool_end = on_tool_error = _finish  # type: ignore[assignment]


# A tool that is given `callbacks` of its own inherits none from its node, but still gets this one.
_authorizer: ContextVar[ToolAuthorizer | None] = ContextVar("holdshort_authorizer", default=None)
register_configure_hook(_authorizer, inheritable=True)


@contextlib.contextmanager
def authorizing_tools(node: Scope) -> Iterator[ToolAuthorizer]:
    authorizer = ToolAuthorizer(node)
    token = _authorizer.set(authorizer)
    try:
        yield authorizer
    finally:
        _authorizer.reset(token)


class NodeStreamBlocker(BaseCallbackHandler):
    """An async graph runs a sync node in a thread, so either kind of blocker may be needed."""

    run_inline = raise_error = True

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict

    @property
    def _wait(self) -> Any:
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return StreamBlocker(self._verdict)._wait
        return AsyncStreamBlocker(self._verdict)._wait

    on_llm_new_token = on_llm_end = on_stream_event = _wait

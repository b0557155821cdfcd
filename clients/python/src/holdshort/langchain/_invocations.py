"""Gives each invocation of an agent one run, and closes it however the invocation stops.

Middleware is not told of an interrupt, a cancellation or an error elsewhere in the graph, and graph
state would put the run id into checkpoints. Callbacks are told of all three, and store nothing.
"""

from __future__ import annotations

import asyncio
import threading
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp

from .._errors import HoldshortError
from .._verdict import Verdict


@dataclass
class Invocation:
    opening: threading.Lock = field(default_factory=threading.Lock)
    verdict: Verdict | None = None
    checks: list[asyncio.Task[None]] = field(default_factory=list)

    def close(self, error: BaseException | None) -> None:
        if self.verdict is None:
            return
        closing = self.verdict.close(None if isinstance(error, GraphBubbleUp) else error)
        for check in self.checks:
            if not check.done():
                check.get_loop().call_soon_threadsafe(check.cancel)
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            closing.result()


class _InvocationTracker(BaseCallbackHandler):
    run_inline = True
    ignore_llm = ignore_chat_model = ignore_retriever = ignore_agent = ignore_custom_event = True

    def __init__(self) -> None:
        self.graph_of_node: dict[UUID | None, UUID] = {}
        self.invocations: dict[UUID, Invocation] = {}

    def on_chain_start(
        self,
        serialized: Any,
        inputs: Any,
        *,
        run_id: UUID,
        parent_run_id: UUID | None = None,
        tags: list[str] | None = None,
        **kwargs: Any,
    ) -> None:
        if parent_run_id and any(tag.startswith("graph:step:") for tag in tags or ()):
            self.graph_of_node[run_id] = parent_run_id

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **kwargs: Any) -> None:
        self._finish(run_id, None)

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        self._finish(run_id, error)

    def _finish(self, run_id: UUID, error: BaseException | None) -> None:
        self.graph_of_node.pop(run_id, None)
        if invocation := self.invocations.pop(run_id, None):
            invocation.close(error)


_tracker = _InvocationTracker()
register_configure_hook(ContextVar("holdshort_watcher", default=_tracker), inheritable=True)


def current() -> Invocation:
    """The invocation whose node is running."""
    node = getattr(get_config().get("callbacks"), "parent_run_id", None)
    graph = _tracker.graph_of_node.get(node)
    if graph is None:
        raise HoldshortError("HoldshortMiddleware works only in an agent made by `create_agent`.")
    return _tracker.invocations.setdefault(graph, Invocation())

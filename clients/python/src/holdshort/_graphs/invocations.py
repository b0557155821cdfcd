"""Gives each invocation of an agent one run, and closes it however the invocation stops.

Middleware is not told of an interrupt, a cancellation or an error elsewhere in the graph, and graph
state would put the run id into checkpoints. Callbacks are told of all three, and store nothing.
"""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tracers.context import register_configure_hook
from langgraph.errors import GraphBubbleUp

from .. import _guardrails
from .._run import Name
from .._sidecar import Sidecar
from .._verdict import Verdict, new_run

#: Takes the graph's state and runtime, and returns True to pass. Anything else trips it.
Guardrail = Callable[[Any, Any], bool | Awaitable[bool]]


@dataclass(frozen=True)
class Settings:
    guardrails: Sequence[Guardrail]
    user: Callable[[Any], Name | None] | None
    sidecar: Sidecar | None
    interrupt: bool
    agent: str | None = None


@dataclass
class Invocation:
    opening: threading.Lock = field(default_factory=threading.Lock)
    verdict: Verdict | None = None
    checks: list[asyncio.Task[None]] = field(default_factory=list)

    def open(
        self, settings: Settings, state: Any, runtime: Any, config: RunnableConfig, *, in_loop: bool
    ) -> Verdict:
        """Starts the run and its guardrails, unless an earlier call has."""
        with self.opening:
            if self.verdict is not None:
                return self.verdict
            thread = config.get("configurable", {}).get("thread_id")
            run, parent = new_run(
                settings.agent or config.get("metadata", {}).get("lc_agent_name"),
                user=settings.user(runtime) if settings.user else None,
                session=None if thread is None else str(thread),
                sidecar=settings.sidecar,
            )
            verdict = self.verdict = Verdict(run, len(settings.guardrails), parent)
            context = copy_context()
            # Otherwise the output of a guardrail's own model would appear in the agent's stream.
            context.run(var_child_runnable_config.set, None)
            for guardrail in settings.guardrails:
                if in_loop:
                    check = context.run(_guardrails.abegin, verdict, guardrail, state, runtime)
                    self.checks.append(check)
                else:
                    context.run(_guardrails.begin, verdict, guardrail, state, runtime)
            return verdict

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


def of(config: RunnableConfig) -> Invocation | None:
    """The invocation whose node was given `config`."""
    node = getattr(config.get("callbacks"), "parent_run_id", None)
    graph = _tracker.graph_of_node.get(node)
    return None if graph is None else _tracker.invocations.setdefault(graph, Invocation())

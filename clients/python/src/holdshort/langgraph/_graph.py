"""Wraps each node and each conditional edge of a graph, so that they act as one run."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph._internal._runnable import RunnableCallable, coerce_to_runnable
from langgraph.errors import GraphBubbleUp
from langgraph.graph.state import CompiledStateGraph, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.typing import ContextT, InputT, OutputT, StateT

from .. import _scope
from .._errors import HoldshortError
from .._graphs import invocations
from .._graphs.invocations import Guardrail, Settings
from .._graphs.streams import as_first_callbacks
from .._graphs.tools import pause_for_people
from .._run import Name
from .._sidecar import Sidecar
from .._verdict import Verdict
from ._tools import NodeStreamBlocker, authorizing_tools, with_judged_calls


def protect(
    builder: StateGraph[StateT, ContextT, InputT, OutputT],
    guardrails: Sequence[Guardrail],
    *,
    early: str | Collection[str] = (),
    user: Callable[[Any], Name | None] | None = None,
    sidecar: Sidecar | None = None,
    interrupt: bool = False,
    **options: Any,
) -> CompiledStateGraph[StateT, ContextT, InputT, OutputT]:
    """Compiles a graph whose every invocation is a run, cleared once `guardrails` have passed.

    Nodes wait for the verdict. Those named in `early` start beside the guardrails, so they must
    have no effect inside the process. `user` gives, from the runtime, the user for whom the run
    acts. With `interrupt`, a node that waits for a person interrupts the graph. The `options` go
    to `builder.compile`, and their `name` is the run's agent.
    """
    if not isinstance(builder, StateGraph):
        raise TypeError("`protect` takes a StateGraph that has not been compiled, and compiles it.")
    early = {early} if isinstance(early, str) else set(early)
    if unknown := sorted(early - builder.nodes.keys()):
        raise ValueError(f"`early` names {unknown[0]!r}, which is not a node of the graph.")
    settings = Settings(tuple(guardrails), user, sidecar, interrupt, options.get("name"))
    graph = copy.copy(builder)
    graph.nodes = {
        name: dataclasses.replace(
            node, runnable=_guard(node.runnable, settings, is_early=name in early)
        )
        for name, node in builder.nodes.items()
    }
    if handler := builder._node_defaults.error_handler:
        # It becomes a node only during `compile`, and a tripped guardrail is an error too.
        step = coerce_to_runnable(handler, name="error_handler", trace=False)  # type: ignore[arg-type]
        guarded = _guard(step, settings)
        graph._node_defaults = dataclasses.replace(builder._node_defaults, error_handler=guarded)
    graph.branches = copy.copy(builder.branches)
    for source, branches in builder.branches.items():
        graph.branches[source] = {
            name: branch._replace(path=_guard(branch.path, settings, is_edge=True))
            for name, branch in branches.items()
        }
    return graph.compile(**options)


def _guard(
    step: Any, settings: Settings, *, is_early: bool = False, is_edge: bool = False
) -> RunnableCallable:
    if is_edge:
        # Resuming after an edge's function would repeat the node before it.
        settings = dataclasses.replace(settings, interrupt=False)
    inner: Runnable[Any, Any] = step
    if isinstance(step, ToolNode):
        inner, is_early = with_judged_calls(step), False

    def open_run(state: Any, config: RunnableConfig, *, in_loop: bool) -> Verdict | None:
        runtime = config.get("configurable", {}).get("__pregel_runtime")
        if invocation := invocations.of(config):
            return invocation.open(settings, state, runtime, config, in_loop=in_loop)
        if not is_edge:
            raise HoldshortError("A protected node can run only in an invocation of its graph.")
        # `update_state` evaluates edges outside any invocation.
        return None

    def invoke(state: Any, config: RunnableConfig) -> Any:
        verdict = open_run(state, config, in_loop=False)
        if verdict is None:
            return inner.invoke(state, config)
        if is_early:
            verdict.run._prepare()
        else:
            verdict.wait()
        with _running(verdict, settings, config) as watched:
            result = inner.invoke(state, watched)
        verdict.wait()
        return result

    async def ainvoke(state: Any, config: RunnableConfig) -> Any:
        verdict = open_run(state, config, in_loop=True)
        if verdict is None:
            return await inner.ainvoke(state, config)
        await (verdict.run._aprepare() if is_early else verdict.await_())
        with _running(verdict, settings, config) as watched:
            result = await inner.ainvoke(state, watched)
        await verdict.await_()
        return result

    # LangGraph finds a subgraph by looking for it among the variables that `invoke` uses.
    return RunnableCallable(invoke, ainvoke, name=inner.get_name(), trace=False, recurse=False)


@contextlib.contextmanager
def _running(
    verdict: Verdict, settings: Settings, config: RunnableConfig
) -> Iterator[RunnableConfig]:
    """If a node fails because it was refused, raises the refusal instead of its client's error."""
    node = verdict.scope()
    with (
        _scope.entered(node),
        authorizing_tools(node) as authorizer,
        as_first_callbacks(config, NodeStreamBlocker(verdict), authorizer) as watched,
    ):
        try:
            yield watched
        except GraphBubbleUp:
            raise
        except Exception as error:
            if settings.interrupt:
                pause_for_people(node)
            cause = verdict.explain(node)
            if cause is None or cause is error:
                raise
            raise cause from error
        if settings.interrupt:
            pause_for_people(node)

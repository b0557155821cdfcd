"""Withholds a stream's events from its reader until the guardrails have passed them."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from concurrent.futures import Future
from typing import Any, cast

from agents import Agent, RunResultStreaming, StreamEvent

from .. import _background
from ._execution import Execution

_TEXTLESS_EVENTS = (
    "response.created",
    "response.in_progress",
    "response.completed",
    "response.output_item.",
    "response.function_call_arguments.",
)


def _has_text(item: Any) -> bool:
    if getattr(item, "type", None) == "reasoning":
        return bool(item.summary or item.content)
    return getattr(item, "type", None) == "message"


def _shows_output(event: StreamEvent, agent: Agent[Any]) -> bool:
    """Whether an event may contain the model's output. Unknown events are assumed to."""
    if event.type == "run_item_stream_event":
        may_be_final = event.name == "tool_output" and agent.tool_use_behavior != "run_llm_again"
        return may_be_final or _has_text(event.item.raw_item)
    if event.type != "raw_response_event":
        return False
    items = getattr(getattr(event.data, "response", None), "output", None) or []
    known = event.data.type.startswith(_TEXTLESS_EVENTS)
    return not known or any(map(_has_text, [getattr(event.data, "item", None), *items]))


class Stream:
    """Replaces a result's `stream_events`, and ends the run when the result is done."""

    def __init__(
        self,
        result: RunResultStreaming,
        execution: Execution,
        close: Callable[[BaseException | None], Future[None]],
        *,
        always_guarded: bool,
        early_text: bool,
    ) -> None:
        self._result = result
        self._execution = execution
        self._close = close
        self._sdk_events = result.stream_events
        self._agent = result.current_agent
        self._always_guarded = always_guarded
        self._early_text = early_text
        self._task = cast("asyncio.Task[Any]", result.run_loop_task)
        self._task.add_done_callback(lambda _: close(self._error()))

    def _error(self) -> BaseException | None:
        return asyncio.CancelledError() if self._task.cancelled() else self._task.exception()

    def _output_is_guarded(self) -> bool:
        return not self._early_text and (
            self._always_guarded or bool(self._agent.output_guardrails)
        )

    async def _input_passed(self) -> bool:
        try:
            await self._execution.first.await_()
        except asyncio.CancelledError:
            self._result.cancel()
            raise
        except Exception:
            # The SDK raises the same error at the end of its stream.
            return False
        return True

    async def events(self) -> AsyncIterator[StreamEvent]:
        # Once one event is held back, so are all that follow, which keeps them in order.
        held: list[tuple[StreamEvent, bool]] = []
        sdk_events = cast("AsyncGenerator[StreamEvent, None]", self._sdk_events())
        try:
            async with contextlib.aclosing(sdk_events):
                async for event in sdk_events:
                    if not await self._input_passed():
                        continue
                    if event.type == "agent_updated_stream_event":
                        self._agent = event.new_agent
                    held.append((event, _shows_output(event, self._agent)))
                    if not (self._output_is_guarded() and held[0][1]):
                        ready, held = held, []
                        for each, _ in ready:
                            yield each
        finally:
            if self._task.done():
                await _background.result(self._close(self._error()))
        # A run that is paused or cancelled has no output verdict.
        judged = self._result.final_output is not None
        for event, shows_output in held:
            if judged or not shows_output:
                yield event

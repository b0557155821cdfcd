"""Runs an invocation's guardrails in parallel with its first model call."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config

from .. import _background
from .._errors import HoldshortError
from .._verdict import Verdict

#: Takes the agent's state and runtime, and returns True to pass. Anything else trips it.
Guardrail = Callable[[Any, Any], bool | Awaitable[bool]]


class GuardrailTripped(HoldshortError):
    """A guardrail did not pass the run. `guardrail` is its name."""

    def __init__(self, guardrail: str) -> None:
        super().__init__(guardrail)
        self.guardrail = guardrail

    def __str__(self) -> str:
        return f"The guardrail {self.guardrail} tripped."


def _in_a_thread(job: Callable[[], Any]) -> Future[Any]:
    """Uses a new thread, because held tools may have filled every pool."""
    future: Future[Any] = _background.promise()

    def work() -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return future


async def _judge(verdict: Verdict, guardrail: Guardrail, state: Any, runtime: Any) -> None:
    name = getattr(guardrail, "__name__", type(guardrail).__name__)
    # Otherwise the output of a guardrail's own model would appear in the agent's stream.
    var_child_runnable_config.set(None)
    # The verdict carries an error to whoever waits for it.
    with contextlib.suppress(Exception), verdict.judging(name):
        if inspect.iscoroutinefunction(guardrail):
            answer = guardrail(state, runtime)
        else:
            answer = await _background.result(_in_a_thread(lambda: guardrail(state, runtime)))
        if (await answer if inspect.isawaitable(answer) else answer) is True:
            verdict.passed()
        else:
            verdict.tripped(name, GuardrailTripped(name))


def begin(verdict: Verdict, guardrail: Guardrail, state: Any, runtime: Any) -> None:
    _in_a_thread(lambda: asyncio.run(_judge(verdict, guardrail, state, runtime)))


def abegin(verdict: Verdict, guardrail: Guardrail, state: Any, runtime: Any) -> asyncio.Task[None]:
    return asyncio.create_task(_judge(verdict, guardrail, state, runtime))

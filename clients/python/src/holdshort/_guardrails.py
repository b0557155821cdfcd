"""Runs guardrails that are plain functions, for frameworks that have no guardrails of their own."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from . import _background
from ._errors import GuardrailTripped
from ._verdict import Verdict

Check = Callable[..., bool | Awaitable[bool]]


async def _judge(verdict: Verdict, guardrail: Check, *args: Any) -> None:
    name = getattr(guardrail, "__name__", type(guardrail).__name__)
    # The verdict carries an error to whoever waits for it.
    with contextlib.suppress(Exception), verdict.judging(name):
        answer: object
        if inspect.iscoroutinefunction(guardrail):
            answer = guardrail(*args)
        else:
            running = _background.in_a_thread(lambda: guardrail(*args))
            answer = await _background.result(running)
        if (await answer if inspect.isawaitable(answer) else answer) is True:
            verdict.passed()
        else:
            verdict.tripped(name, GuardrailTripped(name))


def begin(verdict: Verdict, guardrail: Check, *args: Any) -> None:
    _background.in_a_thread(lambda: asyncio.run(_judge(verdict, guardrail, *args)))


def abegin(verdict: Verdict, guardrail: Check, *args: Any) -> asyncio.Task[None]:
    return asyncio.create_task(_judge(verdict, guardrail, *args))

"""One call of the `Runner`: its run, the runs that it hands off to, and their guardrails."""

from __future__ import annotations

import asyncio
import contextlib
import copy
import json
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

import agents
from agents import Agent, InputGuardrail, InputGuardrailResult, InputGuardrailTripwireTriggered
from agents.run_internal import guardrails as sdk_guardrails

from .. import _scope
from .._errors import Refused
from .._run import Run
from .._scope import Scope
from .._verdict import Verdict
from ._history import History

enclosing: ContextVar[Execution | None] = ContextVar("holdshort_execution", default=None)


def active() -> Execution | None:
    """The current execution, unless the caller is inside one of its tools or guardrails."""
    execution = enclosing.get()
    return execution if execution and _scope.current.get() is execution.scope else None


def _traceparent() -> str | None:
    """The SDK's trace in W3C form. With tracing off, its ids are the word `no-op`."""
    span = agents.get_current_span()
    if span is None:
        return None
    trace_id, span_id = span.trace_id.removeprefix("trace_"), span.span_id.removeprefix("span_")
    is_hex = not (trace_id + span_id).strip("0123456789abcdef")
    if is_hex and len(trace_id) == 32 and len(span_id) >= 16:
        return f"00-{trace_id}-{span_id[:16]}-00"
    return None


def parse_arguments(text: str | None) -> dict[str, Any]:
    """Parses a call's arguments, and refuses any that the policy could not read."""
    try:
        arguments = json.loads(text or "{}")
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise Refused("bad_request", "The arguments must be a JSON object")
    return arguments


class Execution:
    def __init__(
        self,
        run: Run,
        parent: Verdict | None,
        guardrails: Sequence[InputGuardrail[Any]],
        *,
        interrupt: bool,
    ) -> None:
        #: Whether a tool that waits for a person pauses the run.
        self.interrupt = interrupt
        self.first = self.verdict = Verdict(run, len(guardrails), parent)
        self.scope = Scope(run, self.verdict, traceparent=_traceparent)
        self.history = History()
        #: The guardrails that the SDK will run, and that must pass for `verdict` to allow.
        self.expected = list(guardrails)
        #: The guardrails that the SDK would skip. They are run here on the model's next input.
        self.skipped: list[InputGuardrail[Any]] = []
        #: For a resumed run, the function that repeats its guardrails and handoffs.
        self.revalidate: Callable[[], Awaitable[None]] | None = None
        self._revalidated: asyncio.Future[None] | None = None
        self._targets: list[Verdict] = []
        self._checks: list[asyncio.Future[Any]] = []

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        token = enclosing.set(self)
        try:
            with _scope.entered(self.scope):
                yield
        finally:
            enclosing.reset(token)

    async def started(self) -> None:
        """Returns once the sidecar knows which agent runs."""
        if self.revalidate is not None:
            if self._revalidated is None:
                self._revalidated = asyncio.ensure_future(self.revalidate())
                self._checks.append(self._revalidated)
            await asyncio.shield(self._revalidated)
        await self.verdict.run._aprepare()

    async def cleared(self) -> None:
        await self.started()
        await self.verdict.await_()

    async def judge(
        self, guardrail: InputGuardrail[Any], check: Callable[[], Awaitable[InputGuardrailResult]]
    ) -> InputGuardrailResult:
        """Runs a guardrail for the SDK. Any can deny the run, but only expected ones clear it."""
        place = next((n for n, each in enumerate(self.expected) if each is guardrail), None)
        if place is not None:
            del self.expected[place]
        return await _judge(self.verdict, guardrail, check, counts=place is not None)

    async def check_skipped(self, agent: Agent[Any], input: Any, context: Any) -> None:
        """Runs the guardrails that the SDK would not. Those not marked parallel finish first."""
        guardrails, self.skipped = self.skipped, []
        verdict = self.verdict

        def begin(guardrail: InputGuardrail[Any]) -> asyncio.Future[Any]:
            def check() -> Awaitable[InputGuardrailResult]:
                run_one = sdk_guardrails.run_single_input_guardrail
                return run_one(agent, guardrail, copy.deepcopy(input), context)

            task = asyncio.ensure_future(_judge(verdict, guardrail, check, counts=True))
            # The verdict carries the error to whoever waits for it.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            self._checks.append(task)
            return task

        if first := [begin(each) for each in guardrails if not each.run_in_parallel]:
            await asyncio.wait(first)
        if verdict.failure is not None:
            await verdict.await_()
        for guardrail in guardrails:
            if guardrail.run_in_parallel:
                begin(guardrail)

    async def start_target(self, agent: str, arguments: str | None) -> Run:
        """Asks the policy for a handoff. Raises `Refused` if it is forbidden."""
        target = Run(agent=agent, parent=self.verdict.run, args=parse_arguments(arguments))
        await target._aprepare()
        return target

    def hand_off(self, target: Run, agent: Agent[Any], *, sdk_checks: bool) -> None:
        guardrails = list(agent.input_guardrails)
        self.verdict = Verdict(target, len(guardrails), self.verdict)
        self.scope.run, self.scope.verdict = target, self.verdict
        self.expected, self.skipped = (guardrails, []) if sdk_checks else ([], guardrails)
        self._targets.append(self.verdict)

    def close(self, error: BaseException | None) -> Future[None]:
        """The first run's deny and end reach every run that it handed off to."""
        closing = self.first.close(error)
        for check in self._checks:
            check.cancel()
        for target in self._targets:
            target.run._stop_renewing()
        return closing


async def _judge(
    verdict: Verdict,
    guardrail: InputGuardrail[Any],
    check: Callable[[], Awaitable[InputGuardrailResult]],
    *,
    counts: bool,
) -> InputGuardrailResult:
    with verdict.judging(guardrail.get_name()):
        result = await check()
        tripped = result.output.tripwire_triggered
    if tripped:
        verdict.tripped(guardrail.get_name(), InputGuardrailTripwireTriggered(result))
    elif counts:
        verdict.passed()
    return result

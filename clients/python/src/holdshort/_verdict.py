"""Turns the results of a run's guardrails into one clearance, and lets its tools wait for that.

Framework adapters share this. It is safe across threads and event loops.
"""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent import futures
from concurrent.futures import Future
from typing import Any, TypeVar

from . import _background, _scope
from ._errors import HoldshortError
from ._run import Name, Run, new_id, reason_for
from ._scope import Scope
from ._sidecar import Sidecar

T = TypeVar("T")


class GuardrailRun(Run):
    """A separate run for a guardrail's own model calls, which cannot wait for its verdict.

    It is cleared only for held responses, when it first makes a request. No parent limits it, so
    it uses the first agent's name. A handoff target's name could have more permissions.
    """

    def __init__(self, guarded: Run) -> None:
        first = guarded
        while first._parent is not None:
            first = first._parent
        super().__init__(
            new_id(),
            agent=first._agent,
            user=guarded._user,
            session=guarded._session,
            sidecar=guarded._sidecar,
        )
        self._turns = guarded._turns
        self._stage = "response"
        self._open = self._is_new = True
        self._clearing = threading.Lock()

    def _prepared(self) -> bool:
        return self._cleared

    def _prepare(self) -> None:
        with self._clearing:
            if self._open and not self._cleared:
                self.clear(reason="A guardrail's own model call.")

    def _close(self, error: BaseException | None, sent: Callable[[], None] | None = None) -> None:
        with self._clearing:
            self._open = False
        if self._ready:
            super()._close(error, sent)


def new_run(
    agent: str | None,
    *,
    user: Name | None = None,
    session: Name | None = None,
    sidecar: Sidecar | None = None,
) -> tuple[Run, Verdict | None]:
    """Creates a run for an agent, and returns it with the verdict of the enclosing run."""
    outer = _scope.current.get()
    if outer is None:
        return Run(agent=agent, user=user, session=session, sidecar=sidecar), None
    if isinstance(outer.run, GuardrailRun):
        return GuardrailRun(outer.run), None
    # A sub-run stays in its parent's session, even if it keeps its own history.
    session = outer.run._session or session
    run = Run(agent=agent, user=user, session=session, args=outer.args, sidecar=sidecar)
    return run, outer.verdict


class Verdict:
    """Allows `run` after `guardrails` checks have passed, or denies it on the first failure."""

    def __init__(self, run: Run, guardrails: int, parent: Verdict | None) -> None:
        self.run = run
        self.failure: BaseException | None = None
        self._parent = parent
        self._waiting_for = guardrails
        self._lock = threading.Lock()
        self._signed: Future[None] = _background.promise()
        self._denial: Future[None] | None = None
        self._closing: Future[None] | None = None
        # It resolves to the run's failure if the sidecar could not be told of that.
        self._undelivered: Future[BaseException] = _background.promise()
        run._open = True
        if guardrails == 0:
            _background.submit(lambda: self._allow("The agent has no input guardrail."))

    def scope(
        self,
        tool: str | None = None,
        args: Mapping[str, Any] | None = None,
        call_id: str | None = None,
    ) -> Scope:
        """A scope for one call of a model or a tool, which collects that call's refusals."""
        outer = _scope.current.get() or Scope(self.run)
        return Scope(self.run, self, tool, args, outer.traceparent, {}, call_id)

    def explain(self, call: Scope) -> BaseException | None:
        """What made a call fail, if it was the run's verdict, an outage or a refusal."""
        return self._cause() or call.outage or next(iter((call.refusals or {}).values()), None)

    @contextlib.contextmanager
    def calling_model(self, call: Scope | None = None) -> Iterator[None]:
        """If a model call is dropped, raises the cause instead of the HTTP client's error."""
        call = call or self.scope()
        try:
            with _scope.entered(call):
                yield
        except Exception as error:
            cause = self.explain(call)
            if cause is None or cause is error:
                raise
            raise cause from error

    @contextlib.contextmanager
    def judging(self, guardrail: str) -> Iterator[None]:
        """Runs one guardrail in a separate run. If it raises or is cancelled, that is a deny."""
        own = GuardrailRun(self.run)
        outer = _scope.current.get() or Scope(own)
        try:
            with _scope.entered(Scope(own, traceparent=outer.traceparent)):
                yield
        except Exception as error:
            self.fail(error, f"The guardrail {guardrail} raised {type(error).__name__}.")
            raise
        except BaseException as error:
            stopped = HoldshortError(f"The guardrail {guardrail} was stopped before its verdict.")
            self.fail(stopped, reason_for(error))
            raise
        finally:
            _background.submit(lambda: own._close(None))

    def passed(self) -> None:
        with self._lock:
            self._waiting_for -= 1
            last = self._waiting_for == 0
        if last:
            _background.submit(lambda: self._allow(None))

    def tripped(self, guardrail: str, tripwire: Exception) -> None:
        self.fail(tripwire, f"The guardrail {guardrail} tripped.")

    def fail(self, error: BaseException, reason: str) -> None:
        with self._lock:
            if self.failure is not None or self._closing is not None:
                return
            self.failure = error
            denial: Future[None] = _background.promise()
            self._denial = denial
        _background.submit(lambda: self._deny(error, reason, denial))

    def wait(self) -> None:
        """Returns once the run and its parents are cleared, or raises what stopped them."""
        for verdict in self._with_ancestors():
            verdict._signed.result()
            verdict._raise_failure()

    async def await_(self) -> None:
        for verdict in self._with_ancestors():
            await _background.result(verdict._signed)
            verdict._raise_failure()

    def unless_undelivered(self, send: Callable[[], T], discard: Callable[[T], object]) -> T:
        """Sends a request, but stops waiting for its response if no verdict can be posted.

        The sidecar would otherwise hold it for the rule's whole timeout.
        """
        if self._is_allowed():
            return send()
        if not self._undelivered.done():
            response = _background.in_a_thread(send)
            either: list[Future[Any]] = [response, self._undelivered]
            futures.wait(either, return_when=futures.FIRST_COMPLETED)
            if response.done():
                return response.result()
            response.add_done_callback(lambda late: late.exception() or discard(late.result()))
        raise self._undelivered.result()

    async def aunless_undelivered(self, send: Callable[[], Awaitable[T]]) -> T:
        if self._is_allowed():
            return await send()
        if not self._undelivered.done():
            response = asyncio.ensure_future(send())
            undelivered = asyncio.wrap_future(self._undelivered)
            undelivered.add_done_callback(lambda _: response.cancel())
            try:
                return await response
            except asyncio.CancelledError:
                if not undelivered.done():
                    raise
            finally:
                undelivered.cancel()
        raise self._undelivered.result()

    def close(self, error: BaseException | None) -> Future[None]:
        """Ends the run, and first denies it if it stopped with `error`.

        After a clean finish the future waits only for the end to be sent, not for the disk.
        """
        if error is not None:
            stopped = HoldshortError(reason_for(error))
            self.fail(error if isinstance(error, Exception) else stopped, reason_for(error))
        elif not self._signed.done():
            unjudged = "The run finished before its guardrails did."
            self.fail(HoldshortError(unjudged), unjudged)
        with self._lock:
            if self._closing is not None:
                return self._closing
            closing: Future[None] = _background.promise()
            self._closing = closing
        if self.failure is None and self.run._end_early():
            closing.set_result(None)
        _background.submit(lambda: self._end(closing))
        return closing

    def _is_allowed(self) -> bool:
        return self._signed.done() and self.failure is None

    def _with_ancestors(self) -> list[Verdict]:
        return [*(self._parent._with_ancestors() if self._parent else []), self]

    def _cause(self) -> BaseException | None:
        return next(filter(None, (verdict.failure for verdict in self._with_ancestors())), None)

    def _raise_failure(self) -> None:
        if self.failure is not None:
            raise self.failure

    def _settle(self) -> None:
        with self._lock:
            if not self._signed.done():
                self._signed.set_result(None)

    def _allow(self, reason: str | None) -> None:
        try:
            self.run._prepare()
            if self.failure is None and not self.run._cleared:
                self.run.clear(reason=reason)
        except Exception as error:
            self.fail(error, reason_for(error))
        if self.failure is None:
            self._settle()

    def _deny(self, error: BaseException, reason: str, denial: Future[None]) -> None:
        try:
            self.run.deny(reason)
        except HoldshortError:
            # Ending the run tries again, and reports it.
            self._undelivered.set_result(error)
        finally:
            denial.set_result(None)
            self._settle()

    def _end(self, closing: Future[None]) -> None:
        def done() -> None:
            if not closing.done():
                closing.set_result(None)

        try:
            if self._denial is not None:
                self._denial.result()
            self.run._close(self.failure, done if self.failure is None else None)
        finally:
            done()

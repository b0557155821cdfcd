"""A run, which puts its id on outgoing requests and signs its own clearances."""

from __future__ import annotations

import contextlib
import logging
import re
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextvars import Token
from types import TracebackType
from typing import Any
from urllib.parse import quote
from uuid import UUID

from . import _background, _bypass, _clients, _control, _scope
from ._budgets import Budget, read_budgets
from ._early_call import EarlyCall
from ._errors import HoldshortError, Refused, logger
from ._renewal import renewals
from ._scope import Scope
from ._sidecar import Sidecar, default_sidecar
from ._turn import Turn, open_turns

#: What an application may use to name a user or a session. It is signed as text.
Name = str | int | UUID

_NAME = re.compile(r"[!-~]([ -~]{0,253}[!-~])?")
# A deny must never be too large for the sidecar to accept.
_MAX_REASON_CHARS = 500
# How long a deny or an end waits for a start that is under way, so that the ledger has it first.
_START_SECONDS = 1


def current_run() -> Run | None:
    """The run that the calling code belongs to."""
    scope = _scope.current.get()
    return scope.run if scope else None


def reason_for(error: BaseException) -> str:
    """Gives only the error's type, because its text could put a secret in the ledger."""
    return f"The run stopped with {type(error).__name__}."


def as_text(argument: str, name: Name | None) -> str | None:
    if name is None or isinstance(name, str):
        return name
    if isinstance(name, int | UUID) and not isinstance(name, bool):
        return str(name)
    raise TypeError(f"`{argument}` must be a str, an int or a UUID, not {type(name).__name__}.")


class Run:
    """One execution of an agent.

    Inside `with` or `async with`, requests that go through the sidecar carry the run's id. Leaving
    the block ends the run, and an exception denies it first. A run that is made inside another is
    its sub-run, unless it is given an `id`. Each method has an async form that starts with `a`.
    """

    def __init__(
        self,
        id: str | None = None,
        *,
        agent: str | None = None,
        user: Name | None = None,
        session: Name | None = None,
        parent: Run | None = None,
        args: Mapping[str, Any] | None = None,
        sidecar: Sidecar | None = None,
    ) -> None:
        if id is not None and not _NAME.fullmatch(id):
            raise ValueError("a run id is 1 to 255 printable ASCII characters, not padded")
        agent = as_text("agent", agent)
        user, session = as_text("user", user), as_text("session", session)
        if parent is None and id is None:
            parent = current_run()
        self._id = id or new_id()
        self._sidecar: Sidecar = sidecar or (parent._sidecar if parent else default_sidecar())
        self._parent = parent
        self._agent = agent
        # A run that is given only its id may have been started elsewhere.
        self._is_new = id is None or agent is not None
        self._user: str | None = user or (parent._user if parent else None)
        self._session: str | None = session or (parent._session if parent else None)
        self._args = None if args is None else dict(args)
        self._stage: str | None = None
        self._starting = threading.Lock()
        self._ready = self._open = self._cleared = self._denied = self._ended = False
        self._start_refusal: Refused | None = None
        self._early_start: EarlyCall | None = None
        self._early_end: EarlyCall | None = None
        self._token: Token[Scope | None] | None = None
        # A task keeps the turns in which it was made, although it may go on to serve other users.
        turns = (turn for turn in open_turns.get() if not turn._is_over)
        self._turns: set[Turn] = {*turns, *(parent._turns if parent else ())}
        for turn in self._turns:
            turn._run = turn._run or self
        _clients.install()

    @property
    def id(self) -> str:
        """The run id. While the run is cleared, anyone who knows it can act as the run."""
        return self._id

    def __repr__(self) -> str:
        return f"Run({self._id[:8]}…, agent={self._agent!r})"

    def clear(self, *, key: str | None = None, reason: str | None = None) -> None:
        """Allows the run, or only its one request with the idempotency key `key`."""
        # Without its `start`, a sub-run would look like a run that has no parent to limit it.
        self._start()
        self._post("allow", key=key, reason=reason, stage=self._stage)
        if key is None:
            self._cleared = True
            if self._open and not self._denied:
                renewals().keep(self)

    def deny(self, reason: str | None = None, *, key: str | None = None) -> None:
        """Stops the run permanently, or only its requests with the idempotency key `key`."""
        if key is None:
            renewals().forget(self)
        self._await_early_start()
        self._post("deny", key=key, reason=reason)
        self._denied |= key is None

    def end(self) -> None:
        """Drops the held requests of the run and its sub-runs, and releases no more."""
        self._end(None)

    def authorize(
        self, tool: str, args: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> str:
        """Waits for the policy to permit an action that is not HTTP, and returns its receipt's id.

        Raises `Refused` otherwise. `timeout`, in seconds, can only shorten the rule's timeout.
        """
        self._prepare()
        with self._recording(tool):
            return self._sidecar._authorize(self._id, tool, args or {}, timeout)

    def budgets(self) -> dict[str, Budget]:
        """What is left of each of the policy's budgets for this run, its session and its user."""
        self._start()
        return read_budgets(self._sidecar._call(f"/v1/budgets?run={quote(self._id, safe='')}"))

    async def aclear(self, *, key: str | None = None, reason: str | None = None) -> None:
        await _background.call(lambda: self.clear(key=key, reason=reason))

    async def adeny(self, reason: str | None = None, *, key: str | None = None) -> None:
        await _background.call(lambda: self.deny(reason, key=key))

    async def aend(self) -> None:
        await _background.call(self.end)

    async def aauthorize(
        self, tool: str, args: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> str:
        await self._aprepare()
        with self._recording(tool):
            return await self._sidecar._aauthorize(self._id, tool, args or {}, timeout)

    async def abudgets(self) -> dict[str, Budget]:
        return await _background.call(self.budgets)

    def __enter__(self) -> Run:
        self._prepare()
        return self._enter()

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._leave()
        self._close(error)

    async def __aenter__(self) -> Run:
        await self._aprepare()
        return self._enter()

    async def __aexit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._leave()
        await _background.call(lambda: self._close(error))

    def _enter(self) -> Run:
        if self._open or self._ended:
            raise HoldshortError("A run can be entered only once. Make a new one.")
        _bypass.check_environment(self._sidecar)
        self._open = True
        if self._cleared:
            renewals().keep(self)
        outer = _scope.current.get()
        verdict = outer.verdict if outer and outer.run is self._parent else None
        self._token = _scope.current.set(Scope(self, verdict))
        return self

    def _leave(self) -> None:
        if self._token is not None:
            _scope.current.reset(self._token)

    def _record(self, refusal: Refused) -> None:
        for turn in self._turns:
            turn._refusals.append(refusal)

    @contextlib.contextmanager
    def _recording(self, tool: str) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            refusal.tool = tool
            scope = _scope.current.get()
            (scope if scope and scope.run is self else Scope(self)).record(refusal)
            raise

    def _post(self, verdict: str, reason: str | None = None, **claims: object) -> None:
        reason = reason and reason[:_MAX_REASON_CHARS]
        self._sidecar._post(verdict, self._id, None, None, reason=reason, **claims)

    def _profile(self, info: Mapping[str, Any]) -> dict[str, Any]:
        """The claims of the run's `start`."""
        if self._parent is None and self._is_new:
            # Under `holdshort run --agent`, the sidecar refuses any other name.
            self._agent = info.get("agent", self._agent)
        claims = {
            "agent": self._agent,
            "user": self._user,
            "session": self._session,
            "parent": self._parent and self._parent.id,
            # Sent only if needed, because the ledger stores the token and limits its size.
            "args": self._args if info.get("handoff_args", True) else None,
        }
        return {name: claim for name, claim in claims.items() if claim is not None}

    def _start_early(self) -> None:
        """Sends the `start` of a run that has no parent, so that its commit overlaps other work."""
        info = self._sidecar._cached_info
        if info is None or _bypass.would_refuse(self._sidecar):
            return
        if profile := self._profile(info):
            self._early_start = self._sidecar._post_early("start", self._id, **profile)

    def _is_starting(self) -> bool:
        """Whether an early `start` is under way, and has not failed so far."""
        return self._early_start is not None and self._early_start.succeeded() is not False

    def _await_early_start(self) -> None:
        if self._early_start is not None:
            with contextlib.suppress(*_control.ERRORS):
                self._early_start.read(_START_SECONDS)

    def _needs_fresh_info(self) -> bool:
        """The answer to a `start` brings it, which is soon enough for most runs that have one."""
        has_start = self._agent or self._user or self._session or self._parent
        return not has_start or self._args is not None or _bypass.would_refuse(self._sidecar)

    def _start(self) -> None:
        """Posts the run's `start` once, unless it would have no claims."""
        with self._starting:
            if self._ready:
                return
            if self._start_refusal is not None:
                raise self._start_refusal
            if self._parent is not None:
                self._parent._prepare()
            info = self._sidecar._info(fresh=self._needs_fresh_info())
            if self._open:
                _bypass.check_environment(self._sidecar)
            if profile := self._profile(info):
                try:
                    self._sidecar._post("start", self._id, None, self._early_start, **profile)
                except Refused as refusal:
                    # Other tasks that wait for this start get the same refusal.
                    self._start_refusal = refusal
                    self._record(refusal)
                    raise
            self._ready = True

    def _prepared(self) -> bool:
        return self._ready

    def _prepare(self) -> None:
        """Does what must come before the run's first request."""
        self._start()

    async def _aprepare(self) -> None:
        if self._prepared():
            return
        if self._early_start is not None and self._early_start.succeeded():
            self._prepare()
        else:
            await _background.call(self._prepare)

    def _renew(self) -> None:
        try:
            if self._open and not self._denied:
                self._post("allow", "Renewed.", stage=self._stage)
        except HoldshortError as error:
            logger.warning("Could not renew the clearance of %r: %s", self, error)

    def _stop_renewing(self) -> None:
        self._open = False
        renewals().forget(self)

    def _end_early(self) -> bool:
        """Says whether the `end` could be sent without waiting. `_close` must still follow."""
        self._stop_renewing()
        if not self._ended:
            self._early_end = self._sidecar._post_early("end", self._id)
        return self._early_end is not None

    def _end(self, sent: Callable[[], None] | None) -> None:
        self._stop_renewing()
        if not self._ended:
            self._await_early_start()
            self._sidecar._post("end", self._id, sent, self._early_end)
            self._ended = True

    def _close(self, error: BaseException | None, sent: Callable[[], None] | None = None) -> None:
        """Never raises, because the caller has its own result and an allow expires anyway."""
        self._stop_renewing()
        if self._sidecar._key_file is None:
            return
        try:
            if error is not None and not self._denied:
                self.deny(reason_for(error))
            self._end(sent)
        except HoldshortError as failure:
            level = logging.WARNING if self._cleared else logging.DEBUG
            logger.log(level, "Could not end %r, so its allow is left to lapse: %s", self, failure)


def new_id() -> str:
    return secrets.token_hex(16)

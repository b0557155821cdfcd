"""The run, and perhaps the tool call, that the current code belongs to."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._errors import HoldshortError, Refused
    from ._run import Run
    from ._verdict import Verdict


@dataclass(eq=False)
class Scope:
    run: Run
    #: The verdict of the run's guardrails, if a framework runs them in this process.
    verdict: Verdict | None = None
    tool: str | None = None
    args: Mapping[str, Any] | None = None
    traceparent: Callable[[], str | None] = lambda: None
    #: The latest refusal of each action, until a retry succeeds. It is None in a scope that does
    #: not report refusals.
    refusals: dict[str, Refused] | None = field(default=None, repr=False)
    call_id: str | None = None
    outer: Scope | None = field(default_factory=lambda: current.get(), repr=False)
    #: An entry for each action in this scope, or in one inside it, that may have had an effect.
    effects: set[object] = field(default_factory=set, repr=False)
    #: The refusals in this scope that wait for a person.
    pending: list[Refused] = field(default_factory=list, repr=False)
    #: Why the sidecar could not be reached, if a request failed for that reason.
    outage: HoldshortError | None = None

    def calls(self) -> Iterator[Scope]:
        """The calls of tools, models and nodes that this scope is in, from the inside out."""
        scope: Scope | None = self
        while scope is not None:
            if scope.refusals is not None:
                yield scope
            scope = scope.outer

    def add_effect(self, effect: object) -> None:
        for call in self.calls():
            call.effects.add(effect)

    def remove_effect(self, effect: object) -> None:
        for call in self.calls():
            call.effects.discard(effect)

    def record(self, refusal: Refused) -> None:
        """Tells the application of a refusal."""
        refusal.tool, refusal.call_id = refusal.tool or self.tool, self.call_id
        self.run._record(refusal)
        for call in self.calls():
            if refusal.question and call.verdict is self.verdict:
                call.pending.append(refusal)

    def interruption(self) -> dict[str, Any] | None:
        """Describes the questions that this call can pause for, if there are any.

        A framework resumes a call by making it again, so one that has had an effect cannot pause.
        """
        if self.effects or not self.pending:
            return None
        return {"questions": list(dict.fromkeys(each.question for each in self.pending))}

    def note(self, action: str, refusal: Refused | None) -> None:
        if self.refusals is None:
            return
        if refusal is None:
            self.refusals.pop(action, None)
        else:
            self.refusals[action] = refusal

    def explanation(self, tool_output: str = "") -> str:
        """Describes the refusals for a model, except those that `tool_output` already gives."""
        refusals = dict(self.refusals or {})
        lines = (
            f"{action}: {why}" for action, why in refusals.items() if why.detail not in tool_output
        )
        return "\n".join(lines)


current: ContextVar[Scope | None] = ContextVar("holdshort_scope", default=None)


@contextlib.contextmanager
def entered(scope: Scope | None) -> Iterator[None]:
    token = current.set(scope)
    try:
        yield
    finally:
        current.reset(token)

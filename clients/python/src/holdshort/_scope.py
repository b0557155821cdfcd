"""The run, and perhaps the tool call, that the current code belongs to."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._errors import Refused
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

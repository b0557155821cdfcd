"""What the code that is running belongs to: a run, and perhaps one call of a tool."""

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
    #: What the run's guardrails have said, if a framework runs them in this process.
    verdict: Verdict | None = None
    tool: str | None = None
    args: Mapping[str, Any] | None = None
    traceparent: Callable[[], str | None] = lambda: None
    #: The refusals that no later attempt has made good, by the action that was refused. Only a
    #: scope that will report them keeps them.
    refusals: dict[str, Refused] | None = field(default=None, repr=False)

    def note(self, action: str, refusal: Refused | None) -> None:
        if self.refusals is None:
            return
        if refusal is None:
            self.refusals.pop(action, None)
        else:
            self.refusals[action] = refusal

    def explanation(self, told: str = "") -> str:
        """The refusals in words for a model, less those that the tool's own result has `told`."""
        refusals = dict(self.refusals or {})
        lines = (f"{action}: {why}" for action, why in refusals.items() if why.detail not in told)
        return "\n".join(lines)


current: ContextVar[Scope | None] = ContextVar("holdshort_scope", default=None)


@contextlib.contextmanager
def entered(scope: Scope | None) -> Iterator[None]:
    token = current.set(scope)
    try:
        yield
    finally:
        current.reset(token)

"""Collects what happens to an agent's runs, for the application that started them."""

from __future__ import annotations

from collections import deque
from contextvars import ContextVar, Token
from typing import TYPE_CHECKING

from ._errors import HoldshortError, Refused

if TYPE_CHECKING:
    from ._budgets import Budget
    from ._run import Run

_MAX_REFUSALS = 1000

open_turns: ContextVar[tuple[Turn, ...]] = ContextVar("holdshort_turns", default=())


class Turn:
    """One turn of a conversation. It covers the runs that start inside its `with` block.

    It works with every adapter and with `Run`. It can still be read after the block has ended,
    even if the agent raised an exception.
    """

    def __init__(self) -> None:
        self._run: Run | None = None
        self._refusals: deque[Refused] = deque(maxlen=_MAX_REFUSALS)
        self._is_over = False
        self._token: Token[tuple[Turn, ...]] | None = None

    def __enter__(self) -> Turn:
        if self._token is not None:
            raise HoldshortError("A turn can be entered only once. Make a new one.")
        self._token = open_turns.set((*open_turns.get(), self))
        return self

    def __exit__(self, *_error: object) -> None:
        self._is_over = True
        if self._token is not None:
            open_turns.reset(self._token)

    @property
    def run_id(self) -> str | None:
        """The id of the turn's first run, or None if no run has started."""
        return self._run.id if self._run else None

    @property
    def refusals(self) -> list[Refused]:
        """What was refused, oldest first, in the turn's runs and their sub-runs."""
        return list(self._refusals)

    @property
    def pending(self) -> list[Refused]:
        """One refusal for each `question` that was left for a person to answer."""
        return list({each.question: each for each in self.refusals if each.question}.values())

    def budgets(self) -> dict[str, Budget]:
        """What is left of each budget for the turn's first run, and for its session and user."""
        return self._first_run().budgets()

    async def abudgets(self) -> dict[str, Budget]:
        return await self._first_run().abudgets()

    def _first_run(self) -> Run:
        if self._run is None:
            raise HoldshortError("No run has started in this turn, so it has no budgets.")
        return self._run

"""Renews the allows of open runs, so that a run can outlive its token but not its process."""

from __future__ import annotations

import functools
import os
import threading
import time
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from . import _background

if TYPE_CHECKING:
    from ._run import Run

# An allow is renewed after a third of its lifetime, so one renewal can fail without harm.
_RENEWALS_PER_TTL = 3


class Renewals:
    def __init__(self) -> None:
        self._due: WeakKeyDictionary[Run, float] = WeakKeyDictionary()
        self._changed = threading.Condition()
        self._wakes_at: float | None = None
        threading.Thread(target=self._work, name="holdshort-renewals", daemon=True).start()

    def keep(self, run: Run) -> None:
        with self._changed:
            due = self._due[run] = time.monotonic() + run._sidecar._ttl / _RENEWALS_PER_TTL
            if self._wakes_at is None or due < self._wakes_at:
                self._changed.notify()

    def forget(self, run: Run) -> None:
        with self._changed:
            self._due.pop(run, None)

    def _work(self) -> None:
        with self._changed:
            while True:
                self._renew_those_due()
                self._wakes_at = min(self._due.values(), default=None)
                self._changed.wait(self._wakes_at and self._wakes_at - time.monotonic())

    def _renew_those_due(self) -> None:
        now = time.monotonic()
        for run in [run for run, due in self._due.items() if due <= now]:
            self.keep(run)
            _background.submit(run._renew)


@functools.lru_cache(maxsize=1)
def _of_process(_process: int) -> Renewals:
    return Renewals()


_first_use = threading.Lock()


def renewals() -> Renewals:
    with _first_use:
        return _of_process(os.getpid())

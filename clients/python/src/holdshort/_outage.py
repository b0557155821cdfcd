"""Repeats control calls through a short outage of the sidecar, and gives up in a long one.

All calls to one sidecar share one deadline. Otherwise a run would wait anew for its allow, its deny
and its end.
"""

from __future__ import annotations

import functools
import math
import time
from collections.abc import Callable
from http import HTTPStatus

from . import _control

# The least time that an attempt gets, so that a sidecar which has come back can answer it.
_MIN_TIMEOUT = 1.0
PAUSE = 0.1


class Outages:
    def __init__(self) -> None:
        self.has_answered = False
        self._began: float | None = None
        self._last_failure = -math.inf

    def call(
        self, attempt: Callable[[float], _control.Response], retry_for: float
    ) -> _control.Response:
        """Calls `attempt` with a timeout, and returns or raises what its last try does."""
        if time.monotonic() - self._last_failure > retry_for:
            # Nobody has called for a while, so the last outage may have ended unseen.
            self._began = None
        # Other calls may succeed, and so end the outage, while this one keeps failing.
        deadline = time.monotonic() + retry_for

        def may_retry(started: float) -> bool:
            began = self._began = self._began or started
            now = self._last_failure = time.monotonic()
            return now < min(began + retry_for, deadline)

        while True:
            started, began = time.monotonic(), self._began
            left = _control.TIMEOUT if began is None else began + retry_for - started
            try:
                response = attempt(max(left, _MIN_TIMEOUT))
            except _control.ERRORS:
                # If it has never answered, a wrong address is more likely than an outage.
                if not self.has_answered or not may_retry(started):
                    raise
            else:
                self.has_answered = True
                if response.status != HTTPStatus.SERVICE_UNAVAILABLE:
                    self._began = None
                    return response
                if not may_retry(started):
                    return response
            time.sleep(PAUSE)


@functools.lru_cache(maxsize=64)
def of(_control_url: str) -> Outages:
    return Outages()

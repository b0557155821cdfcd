"""Shared by all client hooks: adds headers to a run's requests, and collects their refusals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from .._errors import read_refusal
from .._scope import Scope

Wrapped = Callable[..., Any]

# A hold ends at this fraction of the client's timeout, so the caller gets a refusal. After its own
# timeout, it could not tell whether the request was sent.
_HOLD_FRACTION = 0.8


def hold_timeout(*timeouts: object) -> float | None:
    seconds = [each for each in timeouts if isinstance(each, int | float) and 0 < each < 1e9]
    return round(min(seconds) * _HOLD_FRACTION, 3) if seconds else None


@dataclass(frozen=True)
class Outgoing:
    """A request that a run is sending through its sidecar."""

    scope: Scope
    action: str

    @classmethod
    def of(cls, scope: Scope | None, proxy: str | None, method: str, url: str) -> Outgoing | None:
        if scope is None or not proxy:
            return None
        parts = urlsplit(url)
        if not scope.run._sidecar._intercepts(proxy, parts):
            return None
        # The model will read this, so it leaves out credentials and the query.
        return cls(scope, f"{method} {parts.hostname}{parts.path}")

    def headers(self, has: Callable[[str], bool], max_hold: float | None) -> dict[str, str]:
        tool = self.scope.tool
        optional = {
            "Holdshort-Tool": tool and quote(tool),
            "Holdshort-Timeout": max_hold and f"{max_hold:.3f}",
            "traceparent": self.scope.traceparent(),
        }
        added = {name: value for name, value in optional.items() if value and not has(name)}
        return {"Holdshort-Run": self.scope.run.id, **added}

    def wants_body(self, status: int, headers: Any) -> bool:
        """Whether to read the body as a refusal. Any other response clears an earlier refusal."""
        if status >= 400 and headers.get("Holdshort-Decision") == "dropped":
            return self.scope.refusals is not None
        self.scope.note(self.action, None)
        return False

    def refused(self, status: int, headers: Any, body: bytes) -> None:
        self.scope.note(self.action, read_refusal(status, body, headers.get("Holdshort-Receipt")))

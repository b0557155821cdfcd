"""What all the client hooks share: which requests get which headers, and noting refusals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from .._errors import read_refusal
from .._scope import Scope

Wrapped = Callable[..., Any]

# A hold ends at this share of the client's timeout. The caller then gets a refusal that it can
# read, where its own timeout would leave it unsure whether the request was sent.
_PATIENCE = 0.8


def patience(*timeouts: object) -> float | None:
    seconds = [each for each in timeouts if isinstance(each, int | float) and 0 < each < 1e9]
    return round(min(seconds) * _PATIENCE, 3) if seconds else None


@dataclass(frozen=True)
class Outgoing:
    """A request of a run, on its way through that run's sidecar."""

    scope: Scope
    action: str

    @classmethod
    def of(cls, scope: Scope | None, proxy: str | None, method: str, url: str) -> Outgoing | None:
        if scope is None or not proxy:
            return None
        parts = urlsplit(url)
        if not scope.run._sidecar._reads(proxy, parts):
            return None
        # The model will read this, so it leaves out credentials and the query.
        return cls(scope, f"{method} {parts.hostname}{parts.path}")

    def headers(self, has: Callable[[str], bool], hold_for: float | None) -> dict[str, str]:
        tool = self.scope.tool
        optional = {
            "Holdshort-Tool": tool and quote(tool),
            "Holdshort-Timeout": hold_for and f"{hold_for:.3f}",
            "traceparent": self.scope.traceparent(),
        }
        added = {name: value for name, value in optional.items() if value and not has(name)}
        return {"Holdshort-Run": self.scope.run.id, **added}

    def wants_body(self, status: int, headers: Any) -> bool:
        """Whether the answer is a refusal to read. Any other answer makes good an earlier one."""
        if status >= 400 and headers.get("Holdshort-Decision") == "dropped":
            return self.scope.refusals is not None
        self.scope.note(self.action, None)
        return False

    def refused(self, status: int, headers: Any, body: bytes) -> None:
        self.scope.note(self.action, read_refusal(status, body, headers.get("Holdshort-Receipt")))

"""Shared by all client hooks: adds headers to a run's requests, and collects their refusals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from .. import _bypass, _scope
from .._errors import HoldshortError, Refused, read_refusal
from .._scope import Scope

Wrapped = Callable[..., Any]

# A hold ends at this fraction of the client's timeout, so the caller gets a refusal. After its own
# timeout, it could not tell whether the request was sent.
_HOLD_FRACTION = 0.8
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


def hold_timeout(*timeouts: object) -> float | None:
    seconds = [each for each in timeouts if isinstance(each, int | float) and 0 < each < 1e9]
    return round(min(seconds) * _HOLD_FRACTION, 3) if seconds else None


async def finish_early_start() -> None:
    """It comes before a request is tagged, because its answer says which hosts are tunnelled."""
    scope = _scope.current.get()
    if scope is not None and scope.run._early_start is not None and not scope.run._prepared():
        try:
            await scope.run._aprepare()
        except HoldshortError as error:
            # A model's client would report it as a failure to connect.
            scope.outage = error
            raise
        scope.outage = None


@dataclass(frozen=True)
class Outgoing:
    """A request that a run is sending through its sidecar."""

    scope: Scope
    action: str
    effect: object

    @classmethod
    def of(cls, scope: Scope | None, proxy: str | None, method: str, url: str) -> Outgoing | None:
        """Returns None for a request whose headers the sidecar would not see and remove."""
        if scope is None:
            return None
        sidecar, parts = scope.run._sidecar, urlsplit(url)
        is_proxied = sidecar._is_proxy(proxy)
        if not is_proxied and url.startswith(f"{sidecar._url}/v1/"):
            # The control API is not behind the proxy.
            return None
        # The model will read the action, so it leaves out credentials and the query.
        outgoing = cls(scope, f"{method} {parts.hostname}{parts.path}", object())
        if not is_proxied and (refusal := _bypass.check_request(sidecar, parts)):
            outgoing._report(refusal)
            raise refusal
        if method not in _SAFE_METHODS:
            scope.add_effect(outgoing.effect)
        return outgoing if is_proxied and not sidecar._tunnels(parts) else None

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
        if headers.get("Holdshort-Decision") == "dropped":
            return self.scope.refusals is not None or bool(self.scope.run._turns)
        self.scope.note(self.action, None)
        return False

    def refused(self, status: int, headers: Any, body: bytes) -> None:
        if refusal := read_refusal(status, body, headers.get("Holdshort-Receipt")):
            self._report(refusal)

    def _report(self, refusal: Refused) -> None:
        if not refusal.sent:
            self.scope.remove_effect(self.effect)
        self.scope.record(refusal)
        self.scope.note(self.action, refusal)

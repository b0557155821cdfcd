"""The hooks for MCP clients, whose one connection carries the calls of many runs.

The session knows the run but not the route. The transport knows the route, but in mcp 1.x it runs
in the context of whoever connected. So the session puts a random placeholder in `_meta`, and the
HTTP hook replaces it with the run id. A server that is reached in another way never learns the id.
"""

from __future__ import annotations

import json
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from types import ModuleType
from typing import Any

import wrapt

from .. import _scope
from .._scope import Scope
from .tagging import Wrapped

_RUN = "holdshort/run"
_PLACEHOLDER = re.compile(rb'"holdshort/run": ?"(unrouted-[0-9a-f]{32})"')


@dataclass(frozen=True)
class Call:
    scope: Scope
    timeout: float | None

    def fill_in(self, body: bytes, max_hold: float | None) -> bytes:
        message = json.loads(body)
        meta = message["params"]["_meta"]
        meta[_RUN] = self.scope.run.id
        if max_hold:
            meta.setdefault("holdshort/timeout", max_hold)
        return json.dumps(message).encode()


_calls: dict[bytes, Call] = {}


def call_in(body: bytes) -> Call | None:
    """Finds the call in progress whose placeholder is in `body`."""
    placeholders = _PLACEHOLDER.findall(body) if _calls else ()
    return next(filter(None, map(_calls.get, placeholders)), None)


def _timeout(
    session: Any,
    name: object = None,
    arguments: object = None,
    read_timeout_seconds: float | timedelta | None = None,
    *_args: object,
    **_kwargs: object,
) -> float | None:
    timeout = read_timeout_seconds or session._session_read_timeout_seconds
    return timeout.total_seconds() if isinstance(timeout, timedelta) else timeout


async def _call_tool(wrapped: Wrapped, session: Any, args: Any, kwargs: Any) -> Any:
    scope = _scope.current.get()
    if scope is None:
        return await wrapped(*args, **kwargs)
    placeholder = f"unrouted-{secrets.token_hex(16)}"
    _calls[placeholder.encode()] = Call(scope, _timeout(session, *args, **kwargs))
    try:
        return await wrapped(
            *args, **kwargs | {"meta": {**(kwargs.get("meta") or {}), _RUN: placeholder}}
        )
    finally:
        del _calls[placeholder.encode()]


async def _outside_any_run(wrapped: Wrapped, _transport: Any, args: Any, kwargs: Any) -> Any:
    """Otherwise a deny for the run that opened the connection would cut it for every run."""
    with _scope.entered(None):
        return await wrapped(*args, **kwargs)


def install_session(session: ModuleType) -> None:
    wrapt.wrap_function_wrapper(session, "ClientSession.call_tool", _call_tool)


def install_transport(transport: ModuleType) -> None:
    for task in ("post_writer", "handle_get_stream", "terminate_session"):
        wrapt.wrap_function_wrapper(transport, f"StreamableHTTPTransport.{task}", _outside_any_run)

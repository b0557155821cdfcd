"""The hooks for MCP clients, whose one connection carries the calls of many runs.

The session knows the run but not the route, and the transport knows the route but, in mcp 1.x, has
the context of whoever connected. So the session puts a meaningless ticket in `_meta`, and the HTTP
hook exchanges it for the run's id. A server that is reached any other way never learns the id.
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
_TICKET = re.compile(rb'"holdshort/run": ?"(unrouted-[0-9a-f]{32})"')


@dataclass(frozen=True)
class Call:
    scope: Scope
    timeout: float | None

    def fill_in(self, body: bytes, hold_for: float | None) -> bytes:
        message = json.loads(body)
        meta = message["params"]["_meta"]
        meta[_RUN] = self.scope.run.id
        if hold_for:
            meta.setdefault("holdshort/timeout", hold_for)
        return json.dumps(message).encode()


_calls: dict[bytes, Call] = {}


def call_in(body: bytes) -> Call | None:
    """The call in progress that `body` makes, if it makes one."""
    tickets = _TICKET.findall(body) if _calls else ()
    return next(filter(None, map(_calls.get, tickets)), None)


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
    ticket = f"unrouted-{secrets.token_hex(16)}"
    _calls[ticket.encode()] = Call(scope, _timeout(session, *args, **kwargs))
    try:
        return await wrapped(
            *args, **kwargs | {"meta": {**(kwargs.get("meta") or {}), _RUN: ticket}}
        )
    finally:
        del _calls[ticket.encode()]


async def _outside_any_run(wrapped: Wrapped, _transport: Any, args: Any, kwargs: Any) -> Any:
    """Otherwise a deny of the run that happened to connect would cut the connection for all."""
    with _scope.entered(None):
        return await wrapped(*args, **kwargs)


def install_session(session: ModuleType) -> None:
    wrapt.wrap_function_wrapper(session, "ClientSession.call_tool", _call_tool)


def install_transport(transport: ModuleType) -> None:
    for task in ("post_writer", "handle_get_stream", "terminate_session"):
        wrapt.wrap_function_wrapper(transport, f"StreamableHTTPTransport.{task}", _outside_any_run)

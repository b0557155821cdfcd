"""The hook for aiohttp, which uses a proxy only with `trust_env=True` or `proxy=`."""

from __future__ import annotations

from contextvars import ContextVar
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import wrapt

from .. import _scope
from .tagging import Outgoing, Wrapped, finish_early_start, hold_timeout

_timeout: ContextVar[Any] = ContextVar("holdshort_aiohttp_timeout", default=None)
_awaited: WeakKeyDictionary[Any, Outgoing] = WeakKeyDictionary()


async def _request(wrapped: Wrapped, session: Any, args: Any, kwargs: Any) -> Any:
    """Only the session knows the timeout, and only the request knows the proxy."""
    given = kwargs.get("timeout", session.timeout)
    token = _timeout.set(given)
    try:
        return await wrapped(*args, **kwargs)
    finally:
        _timeout.reset(token)


async def _send(wrapped: Wrapped, request: Any, args: Any, kwargs: Any) -> Any:
    await finish_early_start()
    proxy = request.proxy and str(request.proxy)
    outgoing = Outgoing.of(_scope.current.get(), proxy, request.method, str(request.url))
    if outgoing is None:
        return await wrapped(*args, **kwargs)
    await outgoing.scope.run._aprepare()
    timeout = _timeout.get()
    max_hold = hold_timeout(
        timeout, *(getattr(timeout, part, None) for part in ("total", "sock_read"))
    )
    request.headers.update(outgoing.headers(request.headers.__contains__, max_hold))
    response = await wrapped(*args, **kwargs)
    _awaited[response] = outgoing
    return response


async def _start(wrapped: Wrapped, response: Any, args: Any, kwargs: Any) -> Any:
    started = await wrapped(*args, **kwargs)
    outgoing = _awaited.pop(response, None)
    if outgoing and outgoing.wants_body(response.status, response.headers):
        outgoing.refused(response.status, response.headers, await response.read())
    return started


def install(aiohttp: ModuleType) -> None:
    wrapt.wrap_function_wrapper(aiohttp, "ClientSession._request", _request)
    wrapt.wrap_function_wrapper(aiohttp, "ClientRequest.send", _send)
    wrapt.wrap_function_wrapper(aiohttp, "ClientResponse.start", _start)

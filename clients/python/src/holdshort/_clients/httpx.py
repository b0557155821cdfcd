"""The hook for httpx and httpx2, which also carry OpenAI's, Anthropic's and MCP's requests."""

from __future__ import annotations

from types import ModuleType
from typing import Any

import wrapt

from .. import _background, _scope
from .._errors import HoldshortError
from .._scope import Scope
from . import mcp
from .tagging import Outgoing, Wrapped, finish_early_start, hold_timeout


def _proxy(transport: Any) -> str | None:
    url = getattr(transport._pool, "_proxy_url", None)
    if url is None:
        return None
    host = url.origin.host.decode()
    return f"[{host}]:{url.origin.port}" if ":" in host else f"{host}:{url.origin.port}"


def _wait_out_outage(scope: Scope) -> bool:
    """Says whether the sidecar is back. If it is not, the scope keeps the cause."""
    try:
        scope.run._sidecar._wait_until_ready()
    except HoldshortError as error:
        scope.outage = error
        return False
    scope.outage = None
    return True


def install(httpx: ModuleType) -> None:
    def tag(transport: Any, request: Any) -> tuple[Outgoing | None, Any]:
        """Changes a copy, because a redirect inherits headers and may bypass the sidecar."""
        proxy = _proxy(transport)
        whole = isinstance(request.stream, httpx.ByteStream)
        call = mcp.call_in(request.read()) if whole else None
        scope = call.scope if call else _scope.current.get()
        outgoing = Outgoing.of(scope, proxy, request.method, str(request.url))
        if outgoing is None:
            return None, request
        timeout = request.extensions.get("timeout", {}).get("read")
        max_hold = hold_timeout(timeout, call and call.timeout)
        headers, stream = request.headers.copy(), request.stream
        headers.update(outgoing.headers(headers.__contains__, max_hold))
        if call:
            body = call.fill_in(request.content, max_hold)
            headers["Content-Length"], stream = str(len(body)), httpx.ByteStream(body)
        return outgoing, httpx.Request(
            request.method,
            request.url,
            headers=headers,
            stream=stream,
            extensions=request.extensions,
        )

    def buffer_refusal(outgoing: Outgoing, response: Any, body: bytes) -> Any:
        outgoing.refused(response.status_code, response.headers, body)
        return httpx.Response(
            response.status_code,
            headers=response.headers,
            stream=httpx.ByteStream(body),
            extensions=response.extensions,
        )

    def send(wrapped: Wrapped, transport: Any, args: Any, kwargs: Any) -> Any:
        outgoing, request = tag(transport, *args, **kwargs)
        if outgoing is None:
            return wrapped(request)
        scope = outgoing.scope
        scope.run._prepare()

        def deliver() -> Any:
            try:
                return wrapped(request)
            except httpx.ConnectError:
                # Nothing was sent, so it is safe to connect again.
                if not _wait_out_outage(scope):
                    raise
            return wrapped(request)

        if scope.verdict is None:
            response = deliver()
        else:
            response = scope.verdict.unless_undelivered(deliver, httpx.Response.close)
        if outgoing.wants_body(response.status_code, response.headers):
            return buffer_refusal(outgoing, response, response.read())
        return response

    async def asend(wrapped: Wrapped, transport: Any, args: Any, kwargs: Any) -> Any:
        await finish_early_start()
        outgoing, request = tag(transport, *args, **kwargs)
        if outgoing is None:
            return await wrapped(request)
        scope = outgoing.scope
        await scope.run._aprepare()

        async def deliver() -> Any:
            try:
                return await wrapped(request)
            except httpx.ConnectError:
                if not await _background.call(lambda: _wait_out_outage(scope)):
                    raise
            return await wrapped(request)

        verdict = scope.verdict
        response = await (verdict.aunless_undelivered(deliver) if verdict else deliver())
        if outgoing.wants_body(response.status_code, response.headers):
            return buffer_refusal(outgoing, response, await response.aread())
        return response

    wrapt.wrap_function_wrapper(httpx, "HTTPTransport.handle_request", send)
    wrapt.wrap_function_wrapper(httpx, "AsyncHTTPTransport.handle_async_request", asend)

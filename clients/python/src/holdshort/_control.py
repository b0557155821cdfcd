"""The control API's HTTP client. It ignores the proxy variables, which point at the sidecar.

Every run waits for several calls, and `http.client` makes one in a third of httpx's time.
"""

from __future__ import annotations

import contextlib
import functools
import http.client
import os
import ssl
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

ERRORS = (OSError, http.client.HTTPException, httpx.TransportError, httpx.InvalidURL)

_TIMEOUT = 10.0
_RECEIPT = "Holdshort-Receipt"


class Response(NamedTuple):
    status: int
    body: bytes
    receipt: str | None


@functools.cache
def _tls_context(scheme: str) -> ssl.SSLContext:
    """Loading root certificates is slower than a clearance, so plain HTTP skips it."""
    if scheme == "https":
        return ssl.create_default_context()
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@functools.lru_cache(maxsize=8)
def _idle(_base: str, _process: int) -> list[http.client.HTTPConnection]:
    """A forked process must not share its parent's connections."""
    return []


def _connect(base: str) -> http.client.HTTPConnection:
    url = urlsplit(base)
    if url.scheme == "https":
        return http.client.HTTPSConnection(
            url.netloc, timeout=_TIMEOUT, context=_tls_context("https")
        )
    return http.client.HTTPConnection(url.netloc, timeout=_TIMEOUT)


def _read_response(connection: http.client.HTTPConnection) -> Response:
    response = connection.getresponse()
    return Response(response.status, response.read(), response.getheader(_RECEIPT))


def call(base: str, path: str, token: str | None, sent: Callable[[], None] | None) -> Response:
    """Makes a call, and repeats it if a pooled connection was stale. It must be idempotent."""
    idle = _idle(base, os.getpid())
    method, headers = ("POST", {"Content-Type": "application/jwt"}) if token else ("GET", {})

    def send_on(connection: http.client.HTTPConnection) -> Response:
        try:
            connection.request(method, urlsplit(base).path + path, token, headers)
            if sent is not None:
                sent()
            response = _read_response(connection)
        except BaseException:
            connection.close()
            raise
        idle.append(connection)
        return response

    with contextlib.suppress(IndexError, ConnectionError, ssl.SSLError):
        return send_on(idle.pop())
    return send_on(_connect(base))


def post_and_wait(base: str, path: str, body: bytes, headers: Mapping[str, str]) -> Response:
    """Posts once, and waits with no timeout, because the policy bounds a hold."""
    with contextlib.closing(_connect(base)) as connection:
        connection.request("POST", urlsplit(base).path + path, body, headers)
        connection.sock.settimeout(None)
        return _read_response(connection)


async def apost_and_wait(base: str, path: str, body: bytes, headers: Mapping[str, str]) -> Response:
    """Uses no thread, because a hold can be long. Cancelling it closes the connection."""
    timeout = {"timeout": httpx.Timeout(_TIMEOUT, read=None).as_dict()}
    request = httpx.Request("POST", base + path, content=body, headers=headers, extensions=timeout)
    async with httpx.AsyncHTTPTransport(verify=_tls_context(request.url.scheme)) as transport:
        response = await transport.handle_async_request(request)
        return Response(
            response.status_code, await response.aread(), response.headers.get(_RECEIPT)
        )

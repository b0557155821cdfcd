"""The control API's HTTP client. It ignores the proxy variables, which point at the sidecar.

Every run waits for several calls, and `http.client` makes one in a third of httpx's time.
"""

from __future__ import annotations

import contextlib
import functools
import http.client
import os
import re
import ssl
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

ERRORS = (OSError, http.client.HTTPException, httpx.TransportError, httpx.InvalidURL)

TIMEOUT = 10.0
RECEIPT = "Holdshort-Receipt"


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


def idle_connections(base: str) -> list[http.client.HTTPConnection]:
    return _idle(base, os.getpid())


def _connect(base: str, timeout: float = TIMEOUT) -> http.client.HTTPConnection:
    url = urlsplit(base)
    if url.scheme == "https":
        return http.client.HTTPSConnection(
            url.netloc, timeout=timeout, context=_tls_context("https")
        )
    return http.client.HTTPConnection(url.netloc, timeout=timeout)


def _read_response(connection: http.client.HTTPConnection) -> Response:
    response = connection.getresponse()
    return Response(response.status, response.read(), response.getheader(RECEIPT))


def call(
    base: str, path: str, token: str | None, sent: Callable[[], None] | None, timeout: float
) -> Response:
    """Makes a call, and repeats it if a pooled connection was stale. It must be idempotent."""
    idle = idle_connections(base)
    method, headers = ("POST", {"Content-Type": "application/jwt"}) if token else ("GET", {})

    def send_on(connection: http.client.HTTPConnection) -> Response:
        try:
            connection.request(method, urlsplit(base).path + path, token, headers)
            connection.sock.settimeout(timeout)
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
    return send_on(_connect(base, timeout))


def get(base: str, path: str, headers: Mapping[str, str]) -> Response:
    with contextlib.closing(_connect(base)) as connection:
        connection.request("GET", urlsplit(base).path + path, None, headers)
        return _read_response(connection)


def post_and_wait(base: str, path: str, body: bytes, headers: Mapping[str, str]) -> Response:
    """Posts once, and waits with no timeout, because the policy bounds a hold."""
    with contextlib.closing(_connect(base)) as connection:
        connection.request("POST", urlsplit(base).path + path, body, headers)
        connection.sock.settimeout(None)
        return _read_response(connection)


async def apost_and_wait(base: str, path: str, body: bytes, headers: Mapping[str, str]) -> Response:
    return await _asend(httpx.Request("POST", base + path, content=body, headers=headers), None)


async def aget(base: str, path: str, timeout: float) -> Response:
    return await _asend(httpx.Request("GET", base + path), timeout)


async def _asend(request: httpx.Request, timeout: float | None) -> Response:
    """Uses no thread, because the wait can be long. Cancelling it closes the connection."""
    request.extensions = {"timeout": httpx.Timeout(TIMEOUT, read=timeout).as_dict()}
    async with httpx.AsyncHTTPTransport(verify=_tls_context(request.url.scheme)) as transport:
        response = await transport.handle_async_request(request)
        return Response(response.status_code, await response.aread(), response.headers.get(RECEIPT))


def read_time(text: str | None) -> datetime | None:
    """Reads a time in RFC 3339 form, to the second. Python 3.10 cannot read a `Z`."""
    return datetime.fromisoformat(re.sub(r"(\.\d+)?Z$", "+00:00", text)) if text else None

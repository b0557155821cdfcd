"""The control API's HTTP client. It ignores the proxy variables, which point at the sidecar.

Every run waits for several calls, and `http.client` makes one in a third of httpx's time.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import http.client
import os
import re
import socket
import ssl
import threading
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

ERRORS = (OSError, http.client.HTTPException, httpx.TransportError, httpx.InvalidURL)

TIMEOUT = 10.0
_BRIEFLY = 0.1
_RECEIPT = "Holdshort-Receipt"
_OK = b"HTTP/1.1 200"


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


def _connect(base: str, timeout: float = TIMEOUT) -> http.client.HTTPConnection:
    url = urlsplit(base)
    if url.scheme == "https":
        return http.client.HTTPSConnection(
            url.netloc, timeout=timeout, context=_tls_context("https")
        )
    return http.client.HTTPConnection(url.netloc, timeout=timeout)


def _read_response(connection: http.client.HTTPConnection) -> Response:
    response = connection.getresponse()
    return Response(response.status, response.read(), response.getheader(_RECEIPT))


def _request(
    connection: http.client.HTTPConnection, base: str, path: str, token: str | None
) -> None:
    method, headers = ("POST", {"Content-Type": "application/jwt"}) if token else ("GET", {})
    connection.request(method, urlsplit(base).path + path, token, headers)


def _peek(connection: http.client.HTTPConnection) -> bytes | None:
    """The start of what has arrived, without waiting. It is empty if the connection has closed."""
    try:
        connection.sock.setblocking(False)
        return bytes(connection.sock.recv(len(_OK), socket.MSG_PEEK))
    except BlockingIOError:
        return None
    except OSError:
        return b""


class EarlyCall:
    """A call that has been sent, and whose response any one thread can read later."""

    def __init__(self, base: str, token: str | None, connection: http.client.HTTPConnection):
        self.token = token
        self._base = base
        self._connection: http.client.HTTPConnection | None = connection
        self._lock = threading.Lock()
        self._is_read = False

    def __del__(self) -> None:
        if self._connection is not None:
            self._connection.close()

    @classmethod
    def send(cls, base: str, path: str, token: str | None = None) -> EarlyCall | None:
        """Never waits, so it returns None unless a plain connection is open and idle."""
        if not base.startswith("http://"):
            return None
        with contextlib.suppress(IndexError):
            connection = _idle(base, os.getpid()).pop()
            with contextlib.suppress(*ERRORS):
                if connection.sock is not None and _peek(connection) is None:
                    _request(connection, base, path, token)
                    return cls(base, token, connection)
            connection.close()
        return None

    def succeeded(self) -> bool | None:
        """Whether a response of 200 is ready to be read, or None if it is still awaited."""
        with self._lock:
            if self._connection is None:
                return False if self._is_read else None
            arrived = _peek(self._connection)
        return None if arrived is None else arrived == _OK

    async def arrival(self) -> None:
        """Waits briefly for the response. No other thread may read it meanwhile."""
        if self._connection is None:
            return
        loop, arrived, sock = asyncio.get_running_loop(), asyncio.Event(), self._connection.sock
        # Windows's own event loop cannot watch a socket.
        with contextlib.suppress(NotImplementedError):
            loop.add_reader(sock.fileno(), arrived.set)
            timer = loop.call_later(_BRIEFLY, arrived.set)
            try:
                await arrived.wait()
            finally:
                timer.cancel()
                loop.remove_reader(sock.fileno())

    def read(self, timeout: float) -> Response | None:
        """Returns None if the connection was stale, or if the response has been read before."""
        with self._lock:
            connection, self._connection = self._connection, None
        if connection is None:
            return None
        try:
            return _finish(connection, self._base, timeout)
        except ConnectionError:
            return None
        finally:
            self._is_read = True


def _finish(
    connection: http.client.HTTPConnection,
    base: str,
    timeout: float,
    send: Callable[[], None] = lambda: None,
) -> Response:
    """Reads the response, and keeps the connection for another call."""
    try:
        send()
        connection.sock.settimeout(timeout)
        response = _read_response(connection)
    except BaseException:
        connection.close()
        raise
    _idle(base, os.getpid()).append(connection)
    return response


def call(
    base: str, path: str, token: str | None, sent: Callable[[], None] | None, timeout: float
) -> Response:
    """Makes a call, and repeats it if a pooled connection was stale. It must be idempotent."""

    def send_on(connection: http.client.HTTPConnection) -> Response:
        def send() -> None:
            _request(connection, base, path, token)
            if sent is not None:
                sent()

        return _finish(connection, base, timeout, send)

    with contextlib.suppress(IndexError, ConnectionError, ssl.SSLError):
        return send_on(_idle(base, os.getpid()).pop())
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
        return Response(
            response.status_code, await response.aread(), response.headers.get(_RECEIPT)
        )


def read_time(text: str | None) -> datetime | None:
    """Reads a time in RFC 3339 form, to the second. Python 3.10 cannot read a `Z`."""
    return datetime.fromisoformat(re.sub(r"(\.\d+)?Z$", "+00:00", text)) if text else None

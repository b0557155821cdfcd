"""HTTP to the control API. It ignores the proxy variables, which point at the sidecar itself.

Several calls lie on the path of every run, and `http.client` makes one in a third of httpx's time.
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


class Answer(NamedTuple):
    status: int
    body: bytes
    receipt: str | None


@functools.cache
def _trust(scheme: str) -> ssl.SSLContext:
    """Loading the roots takes longer than a clearance, and plain HTTP never uses them."""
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
        return http.client.HTTPSConnection(url.netloc, timeout=_TIMEOUT, context=_trust("https"))
    return http.client.HTTPConnection(url.netloc, timeout=_TIMEOUT)


def _answer(connection: http.client.HTTPConnection) -> Answer:
    response = connection.getresponse()
    return Answer(response.status, response.read(), response.getheader(_RECEIPT))


def call(base: str, path: str, token: str | None, sent: Callable[[], None] | None) -> Answer:
    """Makes a call that is safe to repeat, as it must be if a kept connection was stale."""
    idle = _idle(base, os.getpid())
    method, headers = ("POST", {"Content-Type": "application/jwt"}) if token else ("GET", {})

    def over(connection: http.client.HTTPConnection) -> Answer:
        try:
            connection.request(method, urlsplit(base).path + path, token, headers)
            if sent is not None:
                sent()
            answer = _answer(connection)
        except BaseException:
            connection.close()
            raise
        idle.append(connection)
        return answer

    with contextlib.suppress(IndexError, ConnectionError, ssl.SSLError):
        return over(idle.pop())
    return over(_connect(base))


def ask(base: str, path: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    """Posts once, and waits with no timeout, because the policy bounds a hold."""
    with contextlib.closing(_connect(base)) as connection:
        connection.request("POST", urlsplit(base).path + path, body, headers)
        connection.sock.settimeout(None)
        return _answer(connection)


async def aask(base: str, path: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    """A hold can be long, so it takes no thread, and cancelling it closes its connection."""
    timeout = {"timeout": httpx.Timeout(_TIMEOUT, read=None).as_dict()}
    request = httpx.Request("POST", base + path, content=body, headers=headers, extensions=timeout)
    async with httpx.AsyncHTTPTransport(verify=_trust(request.url.scheme)) as transport:
        response = await transport.handle_async_request(request)
        return Answer(response.status_code, await response.aread(), response.headers.get(_RECEIPT))

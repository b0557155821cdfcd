"""A call to the control API that is sent without waiting, and whose response is read later.

A run waits for three such calls. Waking a thread, or parsing headers with `http.client`, would each
take longer than the sidecar does to answer, so the usual case needs neither.
"""

from __future__ import annotations

import asyncio
import contextlib
import http.client
import socket
import threading
from http import HTTPStatus
from urllib.parse import urlsplit

from ._control import RECEIPT, Response, idle_connections

# After this many seconds, a thread takes over the wait.
_BRIEFLY = 0.1
# A call of this size fits in the buffer of an idle socket.
_MAX_BYTES = 8192


def _peek(sock: socket.socket) -> bytes | None:
    """What has arrived, or None if nothing has. It is empty if the connection has closed."""
    try:
        sock.setblocking(False)
        return sock.recv(_MAX_BYTES, socket.MSG_PEEK)
    except BlockingIOError:
        return None
    except OSError:
        return b""


def _success(arrived: bytes) -> bytes | None:
    """The body, if this is the whole of a response with the status 200."""
    head, end, body = arrived.partition(b"\r\n\r\n")
    is_whole = b"\r\ncontent-length: %d\r\n" % len(body) in (head + end).lower()
    return body if end and is_whole and head.startswith(b"HTTP/1.1 200 ") else None


def _request(base: str, path: str, token: str | None) -> bytes:
    url = urlsplit(base)
    head = f"{url.path}{path} HTTP/1.1\r\nHost: {url.netloc}\r\n"
    if token is None:
        return f"GET {head}\r\n".encode()
    head += f"Content-Type: application/jwt\r\nContent-Length: {len(token)}\r\n"
    return f"POST {head}\r\n{token}".encode()


class EarlyCall:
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
        request = _request(base, path, token)
        if not (base.startswith("http://") and base.isascii() and len(request) <= _MAX_BYTES):
            return None
        with contextlib.suppress(IndexError):
            connection = idle_connections(base).pop()
            with contextlib.suppress(OSError):
                if connection.sock is not None and _peek(connection.sock) is None:
                    connection.sock.sendall(request)
                    return cls(base, token, connection)
            connection.close()
        return None

    def succeeded(self) -> bool | None:
        """Whether a response of 200 can be read without waiting, or None if it is still awaited."""
        with self._lock:
            if self._connection is None:
                return False if self._is_read else None
            arrived = _peek(self._connection.sock)
        return None if arrived is None else _success(arrived) is not None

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
        """Returns None if the connection was stale, or if another call has taken the response."""
        with self._lock:
            connection, self._connection = self._connection, None
        if connection is None:
            return None
        try:
            response = _read(connection, timeout)
        except BaseException as error:
            connection.close()
            if isinstance(error, ConnectionError):
                return None
            raise
        finally:
            self._is_read = True
        idle_connections(self._base).append(connection)
        return response


def _read(connection: http.client.HTTPConnection, timeout: float) -> Response:
    arrived = _peek(connection.sock) or b""
    connection.sock.settimeout(timeout)
    if (body := _success(arrived)) is not None:
        connection.sock.recv(len(arrived))
        return Response(HTTPStatus.OK, body, None)
    with http.client.HTTPResponse(connection.sock) as response:
        response.begin()
        whole = Response(response.status, response.read(), response.getheader(RECEIPT))
    if response.will_close:
        connection.close()
    return whole

"""HTTP/1.1 on a bare socket. It corrects nothing, so tests can send and see exact bytes."""

import contextlib
import json
import select
import selectors
import socket
import ssl

from httpx import Headers


class Wire:
    """One end of a connection. Reading past its end raises EOFError."""

    def __init__(self, sock):
        self.socket = sock
        self.received = bytearray()
        self._position = 0

    def send(self, data):
        self.socket.sendall(as_bytes(data))

    def send_chunk(self, data):
        """Sends one chunk of a chunked body. An empty one ends the body."""
        data = as_bytes(data)
        self.send(b"%x\r\n%s\r\n" % (len(data), data))

    def flood(self, most):
        """Sends up to `most` bytes, until the peer stops reading. Returns how many went."""
        sent = 0
        with selectors.DefaultSelector() as room:
            room.register(self.socket, selectors.EVENT_WRITE)
            while sent < most and room.select(timeout=1):
                sent += self.socket.send(b"x" * min(most - sent, 1 << 16), socket.MSG_DONTWAIT)
        return sent

    def _fill(self):
        try:
            data = self.socket.recv(1 << 16)
        except (ConnectionError, ssl.SSLEOFError) as error:
            raise EOFError("the connection was reset") from error
        if not data:
            raise EOFError("the connection was closed")
        self.received += data

    def read(self, size):
        while len(self.received) < self._position + size:
            self._fill()
        self._position += size
        return bytes(self.received[self._position - size : self._position])

    def read_line(self):
        while (end := self.received.find(b"\r\n", self._position)) < 0:
            self._fill()
        return self.read(end + 2 - self._position)[:-2]

    def read_to_end(self):
        """Waits for the peer to close, and returns all that was still unread."""
        with contextlib.suppress(EOFError):
            while True:
                self._fill()
        return self.read(len(self.received) - self._position)

    def read_headers(self):
        fields = (line.split(b":", 1) for line in iter(self.read_line, b""))
        return Headers([(name, value.strip()) for name, value in fields])

    def read_chunk(self):
        """One chunk of a chunked body. After the last, which is empty, come the trailers."""
        size = int(self.read_line().split(b";")[0], 16)
        return self.read(size + 2)[:-2] if size else b""

    def read_body(self, headers, until_close=False):
        """Returns the body that `headers` announce, and its trailers."""
        if "chunked" in headers.get("transfer-encoding", "").lower():
            return b"".join(iter(self.read_chunk, b"")), self.read_headers()
        if "content-length" in headers:
            return self.read(int(headers["content-length"])), Headers()
        return self.read_to_end() if until_close else b"", Headers()

    def is_silent(self):
        """Whether it is open, with nothing to read. Ask after an event that orders the question."""
        if self._position < len(self.received):
            return False
        if not isinstance(self.socket, ssl.SSLSocket):
            poll = select.poll()
            poll.register(self.socket, select.POLLIN)
            return not poll.poll(0)
        # TLS has messages of its own, such as session tickets, that make a socket readable.
        timeout = self.socket.gettimeout()
        self.socket.setblocking(False)
        try:
            with contextlib.suppress(EOFError):
                self._fill()
        except ssl.SSLWantReadError:
            return True
        finally:
            self.socket.settimeout(timeout)
        return False

    def half_close(self):
        socket.socket.shutdown(self.socket, socket.SHUT_WR)

    def close(self):
        # Shutting down first wakes any thread that is reading.
        with contextlib.suppress(OSError):
            socket.socket.shutdown(self.socket, socket.SHUT_RDWR)
        self.socket.close()


def as_bytes(data):
    """Text is encoded, and a dict or list becomes JSON."""
    if isinstance(data, dict | list):
        data = json.dumps(data)
    return data.encode() if isinstance(data, str) else bytes(data)


def as_pairs(headers):
    return list(headers.items() if isinstance(headers, dict) else headers or [])


def message(first_line, headers, body=None):
    """A message's bytes, with a length and a JSON content type unless `headers` settle those."""
    fields = as_pairs(headers)
    named = {name.lower() for name, _ in fields}
    if isinstance(body, dict | list) and "content-type" not in named:
        fields.append(("Content-Type", "application/json"))
    content = b"" if body is None else as_bytes(body)
    if body is not None and not named & {"content-length", "transfer-encoding"}:
        fields.append(("Content-Length", len(content)))
    lines = [first_line, *(f"{name}: {value}" for name, value in fields), "", ""]
    return "\r\n".join(lines).encode() + content

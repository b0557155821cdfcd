"""An upstream server that remembers every connection, byte and request, and answers as told."""

import contextlib
import json
import selectors
import socket
import threading
from http.client import responses

from .ports import ReservedPort
from .waiting import TIMEOUT, Journal, background
from .wire import Wire, as_pairs, message


class Exchange:
    """One request that the origin heard, and the means to answer it."""

    def __init__(self, wire):
        self.wire = wire
        self.method, self.target, self.version = wire.read_line().decode().split(" ")
        self.path = self.target.partition("?")[0]
        self.headers = wire.read_headers()
        self.body = self.trailers = None

    def __repr__(self):
        return f"<{self.method} {self.target}>"

    def json(self):
        return json.loads(self.body)

    def respond(self, status=200, body=b"", headers=None):
        data = message(f"HTTP/1.1 {status} {responses.get(status, 'Other')}", headers, body)
        head, end, _ = data.partition(b"\r\n\r\n")
        self.wire.send(head + end if self.method == "HEAD" else data)

    def start_stream(self, status=200, headers=None):
        fields = as_pairs(headers or {"Content-Type": "text/event-stream"})
        self.respond(status, None, [*fields, ("Transfer-Encoding", "chunked")])

    def chunk(self, data):
        self.wire.send_chunk(data)

    def end_stream(self, trailers=None):
        self.wire.send(message("0", trailers))

    def hang_up(self):
        self.wire.close()

    def wait_for_close(self):
        """Returns once the sidecar has closed this connection."""
        assert self.wire.closed.wait(TIMEOUT), f"the connection of {self} stayed open"


class Origin:
    """Serves HTTP/1.1 on a free port, with TLS if it is given a context.

    `handler` is called with each whole request, on its connection's thread. With None, nothing
    answers until the test does. `on_head` is called before the body is read.
    """

    def __init__(self, tls=None, host="127.0.0.1", name=None):
        self.handler = lambda exchange: exchange.respond(200, {"ok": True})
        self.on_head = lambda exchange: None
        self.requests = Journal()
        self.errors = []
        self._tls = tls
        self._routes = {}
        self._wires = []
        self._accepting = threading.Lock()
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # The port must go on refusing connections after `close`.
        self._reserved = ReservedPort(host)
        self.port = self._reserved.number
        self._listener = socket.create_server((host, self.port), family=family, backlog=1024)
        self._listener.setblocking(False)
        self.authority = f"{name or (f'[{host}]' if ':' in host else host)}:{self.port}"
        self._stop, self._stopped = socket.socketpair()
        self._acceptor = background(self._accept_until_stopped)

    def url(self, path="/"):
        return f"{'https' if self._tls else 'http'}://{self.authority}{path}"

    def route(self, path, handler):
        """Gives one path a handler of its own, or None."""
        self._routes[path] = handler

    def wait_for_request(self, path=None, count=1):
        return self.requests.wait(lambda exchange: path in (None, exchange.path), count)

    @property
    def paths(self):
        return [exchange.path for exchange in self.requests]

    @property
    def connections(self):
        """How many connections have been made, even those that the kernel has only just queued."""
        self._accept_queued()
        return len(self._wires)

    @property
    def received(self):
        """Every byte read so far, after TLS."""
        return b"".join(wire.received for wire in self._wires)

    def close(self):
        """Stops listening, so that the port refuses connections."""
        self._stop.close()
        self._acceptor.result(TIMEOUT)
        with self._accepting:
            self._listener.close()
        self._stopped.close()
        for wire in self._wires:
            wire.close()

    def _accept_until_stopped(self):
        with selectors.DefaultSelector() as selector:
            selector.register(self._listener, selectors.EVENT_READ)
            selector.register(self._stopped, selectors.EVENT_READ)
            while all(key.fileobj is self._listener for key, _ in selector.select()):
                self._accept_queued()

    def _accept_queued(self):
        with self._accepting, contextlib.suppress(OSError):
            while True:
                sock, _ = self._listener.accept()
                sock.setblocking(True)
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                wire = Wire(sock)
                wire.closed = threading.Event()
                self._wires.append(wire)
                background(self._serve, wire)

    def _serve(self, wire):
        try:
            if self._tls:
                wire.socket = self._tls.wrap_socket(wire.socket, server_side=True)
            while True:
                exchange = Exchange(wire)
                self.on_head(exchange)
                exchange.body, exchange.trailers = wire.read_body(exchange.headers)
                handler = self._routes.get(exchange.path, self.handler)
                self.requests.append(exchange)
                if handler:
                    handler(exchange)
        except (EOFError, OSError):
            pass  # Either side may hang up at any point; the test says whether it should have.
        except Exception as error:
            self.errors.append(error)
        finally:
            wire.close()
            wire.closed.set()

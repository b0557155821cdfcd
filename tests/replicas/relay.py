"""A TCP relay that can imitate a network partition: nothing arrives, and nothing is closed."""

import contextlib
import socket
import threading

from harness import background


class Relay:
    def __init__(self, port):
        self._server = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.is_cut = threading.Event()
        self._sockets = []
        self._live = set()
        self._trap = None
        self._sprung = {}
        background(self._accept)

    def cut(self):
        self.is_cut.set()
        self._live.clear()

    def cut_after(self, sent, *, at_reply=b""):
        """Cuts once the server has been `sent` these bytes, in place of its reply `at_reply`."""
        self._trap = sent, at_reply

    def mend(self):
        """New connections work. The old ones stay silent for good, as after a failover."""
        self.is_cut.clear()

    def close(self):
        for each in [self._listener, *self._sockets]:
            with each, contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while True:
            client, _ = self._listener.accept()
            server = socket.create_connection(self._server)
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets.append(each)
            if not self.is_cut.is_set():
                self._live |= {client, server}
            background(self._carry, client, server)
            background(self._carry, server, client)

    def _carry(self, source, sink):
        while data := source.recv(1 << 16):
            if self._trap and self._trap[0] in data:
                self._sprung[sink], self._trap = self._trap[1], None
            elif source in self._sprung and self._sprung[source] in data:
                del self._sprung[source]
                self.cut()
            if source in self._live:
                sink.sendall(data)
        if source in self._live:
            sink.shutdown(socket.SHUT_WR)

"""A client and an origin that speak HTTP/2 and leave every frame to the test."""

import contextlib
import json
import socket

from h2 import events
from h2.config import H2Configuration
from h2.connection import ConnectionState, H2Connection

from harness import Journal, background
from traffic.peers import open_tls


class Client:
    """One HTTP/2 connection, inside a tunnel to `origin`."""

    def __init__(self, sidecar, origin):
        context = sidecar.tls_context()
        context.set_alpn_protocols(["h2", "http/1.1"])
        self._socket = open_tls(sidecar, origin, context).socket
        assert self._socket.selected_alpn_protocol() == "h2"
        self._authority = origin.authority
        self._events = []
        config = H2Configuration(header_encoding="utf-8", validate_outbound_headers=False)
        self._h2 = H2Connection(config)
        self._h2.initiate_connection()

    def send(self, method, path, body=b"", headers=(), authority=None):
        """Sends a whole request, and returns its stream's id."""
        stream = self._h2.get_next_available_stream_id()
        start = [(":method", method), (":scheme", "https"), (":path", path)]
        fields = [*start, (":authority", authority or self._authority), *headers]
        self._h2.send_headers(stream, fields, end_stream=not body)
        if body:
            self._h2.send_data(stream, body, end_stream=True)
        self._flush()
        return stream

    def reset(self, stream):
        self._h2.reset_stream(stream)
        self._flush()

    def wait_for(self, stream, *kinds):
        while not (found := self._of(stream, kinds)):
            data = self._socket.recv(1 << 16)
            assert data, f"the connection closed after {self._events}"
            self._events += self._h2.receive_data(data)
            self._flush()
        return found[0]

    def result(self, stream):
        """The status, with a refusal's code or else the decision."""
        end = self.wait_for(stream, events.StreamEnded, events.StreamReset)
        assert isinstance(end, events.StreamEnded), end
        headers = dict(self.wait_for(stream, events.ResponseReceived).headers)
        verdict = headers["holdshort-decision"]
        if verdict == "dropped":
            body = b"".join(event.data for event in self._of(stream, events.DataReceived))
            verdict = json.loads(body)["code"]
        return int(headers[":status"]), verdict

    def _of(self, stream, kinds):
        return [e for e in self._events if isinstance(e, kinds) and e.stream_id == stream]

    def _flush(self):
        self._socket.sendall(self._h2.data_to_send())


class Origin:
    """Answers 200, once it has used up `mishaps`. `requests` has each one's list of headers."""

    def __init__(self, authority):
        self._tls = authority.server_context("api.test")
        self._tls.set_alpn_protocols(["h2"])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.authority = f"api.test:{self._listener.getsockname()[1]}"
        self.requests = Journal()
        self.mishaps = []
        background(self._accept)

    def url(self, path="/"):
        return f"https://{self.authority}{path}"

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                background(self._serve, self._listener.accept()[0])

    def _serve(self, sock):
        h2 = H2Connection(H2Configuration(client_side=False, header_encoding="utf-8"))
        h2.initiate_connection()
        heads = {}
        with self._tls.wrap_socket(sock, server_side=True) as tls:
            while data := tls.recv(1 << 16):
                for event in h2.receive_data(data):
                    if isinstance(event, events.RequestReceived):
                        heads[event.stream_id] = event.headers
                    elif isinstance(event, events.StreamEnded):
                        self._answer(h2, event.stream_id, heads.pop(event.stream_id))
                tls.sendall(h2.data_to_send())
                if h2.state_machine.state is ConnectionState.CLOSED:
                    tls.unwrap()

    def _answer(self, h2, stream, headers):
        self.requests.append(headers)
        if self.mishaps:
            self.mishaps.pop()(h2, stream)
        else:
            h2.send_headers(stream, [(":status", "200")])
            h2.send_data(stream, b"over h2", end_stream=True)

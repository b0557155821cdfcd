"""A client on a bare socket. Sending does not wait for the answer, so a hold needs no thread."""

import json
import socket
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from httpx import Headers

from .waiting import TIMEOUT
from .wire import Wire, as_pairs, message


@dataclass
class Response:
    status: int
    reason: str
    headers: Headers
    body: bytes = b""
    trailers: Headers = field(default_factory=Headers)

    def json(self):
        return json.loads(self.body)

    @property
    def decision(self):
        return self.headers.get("holdshort-decision")

    @property
    def receipt(self):
        return self.headers.get("holdshort-receipt")

    @property
    def code(self):
        """A refusal's code; None for any other answer."""
        is_problem = self.headers.get("content-type") == "application/problem+json"
        return self.json()["code"] if is_problem and self.body else None

    @property
    def detail(self):
        return self.json()["detail"]

    @property
    def result(self):
        """The status, with a refusal's code or else the decision: (200, "released")."""
        return self.status, self.code or self.decision


class Connection(Wire):
    def __init__(self, address, timeout=TIMEOUT):
        super().__init__(socket.create_connection(address, timeout))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._method = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def request(self, method, target, headers=None, body=None):
        """Sends a request. `Host` is taken from an absolute target, unless it is given."""
        fields = as_pairs(headers)
        if not any(name.lower() == "host" for name, _ in fields):
            host = target if method == "CONNECT" else urlsplit(target).netloc
            fields.insert(0, ("Host", host))
        self._method = method
        self.send(message(f"{method} {target} HTTP/1.1", fields, body))
        return self

    def head(self):
        """Reads a status line and headers, interim or final, and leaves the body unread."""
        _, status, reason = self.read_line().decode().split(" ", 2)
        return Response(int(status), reason, self.read_headers())

    def response(self):
        """Reads the next final answer, whole."""
        response = self.head()
        while response.status in (100, 102, 103):
            response = self.head()
        tunnel = self._method == "CONNECT" and response.status == 200
        if not (tunnel or self._method == "HEAD" or response.status in (101, 204, 304)):
            response.body, response.trailers = self.read_body(response.headers, until_close=True)
        return response

    def connect(self, authority, headers=None):
        """Opens a tunnel, which must be granted."""
        response = self.request("CONNECT", authority, headers).response()
        assert response.status == 200, response
        return self

    def start_tls(self, context, server_name):
        self.socket = context.wrap_socket(self.socket, server_hostname=server_name)
        return self

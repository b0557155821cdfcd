"""Names, rules and small servers that the traffic tests share."""

import contextlib
import socket

from harness import TIMEOUT, background

# Each of these leads to loopback by --resolve, so no test asks a real resolver.
NAMES = ("api.test", "other.test", "unlisted.test")

READS = """
    - name: reads
      match: { host: [api.test, other.test], method: [GET, HEAD, OPTIONS] }
      action: allow
"""
WRITES = """
    - name: writes
      match: { host: [api.test, other.test], method: [POST, PUT, PATCH, DELETE] }
      action: hold
      require: [input]
      timeout: 120s
"""
EVERYTHING = """
    - name: everything
      match: { host: [api.test, other.test] }
      action: allow
"""
TUNNEL = """
    - name: tunnel
      match: { host: api.test }
      action: allow
      tunnel: true
"""


def loopback_flags(authority):
    resolve = [part for name in NAMES for part in ("--resolve", f"{name}=127.0.0.1")]
    return ["--upstream-ca", authority.cert_file, *resolve]


def open_tls(sidecar, origin, context=None, headers=None):
    """Opens a tunnel to `origin`, and completes a TLS handshake inside it."""
    name = origin.authority.rpartition(":")[0].strip("[]")
    connection = sidecar.connect().connect(origin.authority, headers)
    return connection.start_tls(context or sidecar.tls_context(), name)


def splice(one, other):
    """Copies between two sockets until both directions have ended."""

    def copy(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    back = background(copy, other, one)
    copy(one, other)
    back.result(TIMEOUT)

"""Puts load on a gate: with wrk, or through CONNECT and TLS, which wrk cannot do."""

import asyncio
import json
import socket
import ssl
import subprocess
import time
from dataclasses import dataclass

import uvloop

from harness import Connection, new_id

from .contenders import BODY, FORBIDDEN, PATH

# Requests come from a file, one to a line. wrk calls `request` only if the script defines it.
SCRIPT = """
local requests, sent = {}, 0
function init(args)
    for line in io.lines(args[1]) do requests[#requests + 1] = line:gsub("|", "\\r\\n") end
end
function request()
    sent = sent + 1
    if #requests == 1 then return requests[1] end
    return assert(requests[sent], "too few requests were prepared")
end
function done(summary, latency)
    local errors = summary.errors
    local failed = errors.connect + errors.read + errors.write + errors.status
    print(string.format("[%d,%d,%d,%d]", summary.requests, failed, summary.duration,
                        latency:percentile(50)))
end
"""


@dataclass
class Result:
    requests: int
    per_second: float
    cpu_us: float
    p50_ms: float | None = None


def request(port, headers, body=BODY, absolute=True):
    host = f"127.0.0.1:{port}"
    lines = [f"POST {f'http://{host}' * absolute}{PATH} HTTP/1.1", f"Host: {host}"]
    fields = {"Content-Type": "application/json", "Content-Length": len(body), **headers}
    lines += [f"{name}: {value}" for name, value in fields.items()]
    return "\r\n".join([*lines, "", ""]).encode() + body


def check(field, gate):
    """Checks that a proxy which applies the rule really refuses what it forbids."""
    for body, status in [(BODY, 200), (FORBIDDEN, 403 if gate.judges else 200)]:
        headers = [("Content-Type", "application/json"), *gate.headers.items()]
        with Connection(("127.0.0.1", gate.ports[0])) as connection:
            url = f"http://127.0.0.1:{field.origin}{PATH}"
            response = connection.request("POST", url, headers, body).response()
        assert response.status == status, f"{gate.name}: {response}"


def fresh_requests(field, count):
    """Builds requests that each have their own run and clearance."""
    for run in (new_id() for _ in range(count)):
        headers = {"Holdshort-Run": run, "Holdshort-Clearance": field.guardrail.allow(run)}
        yield request(field.origin, headers)


def distinct_requests(field, gate, count):
    """Builds requests of one run that each have their own body, and so their own digest."""
    for _ in range(count):
        yield request(field.origin, gate.headers, BODY.replace(b"x" * 24, new_id().encode(), 1))


def plain(field, gate, connections, seconds, requests=None):
    script, file = field.folder / "load.lua", field.folder / "requests"
    script.write_text(SCRIPT)
    requests = requests or [request(field.origin, gate.headers)]
    file.write_bytes(b"".join(it.replace(b"\r\n", b"|") + b"\n" for it in requests))
    flags = ["-t1", f"-c{connections // len(gate.ports)}", f"-d{seconds}", "-s", script]
    before = gate.cpu_seconds()
    loads = [
        subprocess.Popen(["wrk", *flags, f"http://127.0.0.1:{port}", file], stdout=subprocess.PIPE)
        for port in gate.ports
    ]
    runs = [json.loads(load.communicate()[0].splitlines()[-1]) for load in loads]
    counts, failed, microseconds, medians = zip(*runs, strict=True)
    assert sum(counts) and not sum(failed), f"{gate.name} failed {sum(failed)} of {sum(counts)}"
    cpu_us = (gate.cpu_seconds() - before) * 1e6 / sum(counts)
    return Result(sum(counts), sum(counts) * 1e6 / max(microseconds), cpu_us, max(medians) / 1000)


class Caller(asyncio.Protocol):
    """Sends its request again as soon as each answer is whole."""

    def __init__(self, message):
        self.message, self.answers, self.failed, self._unread = message, 0, 0, b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self._unread += data
        if self._unread.endswith(b"}") or not self._unread.startswith(b"HTTP/1.1 200"):
            self.failed += not self._unread.startswith(b"HTTP/1.1 200")
            self.answers, self._unread = self.answers + 1, b""
            self.transport.write(self.message)


def tunnel(gate, port):
    stream = socket.create_connection(("127.0.0.1", gate.ports[0]))
    stream.sendall(f"CONNECT 127.0.0.1:{port} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
    assert b" 200 " in stream.recv(4096)
    return stream


async def _intercepted(field, gate, connections, seconds):
    context = ssl.create_default_context(cafile=gate.ca_file)
    message = request(field.tls_origin, gate.headers, absolute=False)
    callers = [Caller(message) for _ in range(connections)]
    for caller in callers:
        await asyncio.get_running_loop().create_connection(
            lambda caller=caller: caller,
            sock=tunnel(gate, field.tls_origin),
            ssl=context,
            server_hostname="127.0.0.1",
        )
    for caller in callers:
        caller.transport.write(message)

    def now():
        return sum(caller.answers for caller in callers), time.monotonic(), gate.cpu_seconds()

    # Handshakes with the origin are left out.
    await asyncio.sleep(1)
    before = now()
    await asyncio.sleep(seconds)
    count, elapsed, cpu = (end - start for start, end in zip(before, now(), strict=True))
    for caller in callers:
        caller.transport.abort()
    assert count and not any(caller.failed for caller in callers), f"{gate.name} failed"
    return Result(count, count / elapsed, cpu * 1e6 / count)


def intercepted(field, gate, connections, seconds):
    return uvloop.run(_intercepted(field, gate, connections, seconds))

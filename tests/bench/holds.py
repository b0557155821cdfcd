"""What a hold costs: the time from its clearance to its first byte upstream, and its memory."""

import contextlib
import re
import resource
import socket
import sqlite3
import time
from pathlib import Path
from statistics import median

from harness import new_id

from .contenders import BODY
from .load import request

# Long enough for the hold's own record to be written first, as it is behind any real guardrail.
PAUSE = 0.04


class Disk:
    """Times a bare SQLite commit of one small row, on the ledger's disk and with its settings."""

    def __init__(self, folder):
        self._database = sqlite3.connect(folder / f"{new_id()}.db", isolation_level=None)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (row TEXT)"
        )

    def commit_ms(self):
        started = time.perf_counter()
        self._database.execute("INSERT INTO rows VALUES (?)", ["x" * 1000])
        return (time.perf_counter() - started) * 1000


def connect(address):
    stream = socket.create_connection(address)
    stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return stream


def release_ms(field, sidecar, count):
    """The medians of a release and of a bare commit, taken in turn after the same pause."""
    disk, releases, commits = Disk(field.folder), [], []
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        agent, control = map(stack.enter_context, map(connect, [sidecar.proxy, sidecar.control]))
        origin = None
        for _ in range(count):
            run = new_id()
            token = field.guardrail.allow(run)
            head = f"POST /v1/clearances HTTP/1.1\r\nHost: a\r\nContent-Length: {len(token)}"
            clearance = f"{head}\r\n\r\n{token}".encode()
            agent.sendall(request(server.getsockname()[1], {"Holdshort-Run": run}))
            time.sleep(PAUSE)

            started = time.perf_counter()
            control.sendall(clearance)
            origin = origin or stack.enter_context(server.accept()[0])
            heard = origin.recv(4096)
            releases.append((time.perf_counter() - started) * 1000)

            while not heard.endswith(BODY):
                heard += origin.recv(4096)
            origin.sendall(b"HTTP/1.1 204 No Content\r\n\r\n")
            assert b" 204 " in agent.recv(4096) and b" 200 " in control.recv(4096)
            time.sleep(PAUSE)
            commits.append(disk.commit_ms())
    return median(releases), median(commits)


def resident_mib(sidecar):
    status = Path(f"/proc/{sidecar.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


def memory_mib(field, count):
    """A new sidecar's memory when idle, and with `count` requests of 1 KiB held, each for a run."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    sidecar = field.sidecar()
    time.sleep(2)
    idle = resident_mib(sidecar)
    body = BODY.replace(b"xx", b"x" * (1026 - len(BODY)), 1)
    with contextlib.ExitStack() as stack:
        for number in range(1, count + 1):
            agent = stack.enter_context(connect(sidecar.proxy))
            agent.sendall(request(field.origin, {"Holdshort-Run": new_id()}, body))
            if number % 1000 == 0 or number == count:
                sidecar.wait_for_holds(number)
        held = resident_mib(sidecar)
        sidecar.kill()
    return idle, held

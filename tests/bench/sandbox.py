"""What --sandbox adds to the start of `holdshort run`, and to each request. It needs bubblewrap."""

import argparse
import contextlib
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from harness import background, binary, clean_environment

from .report import table

ANSWER = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
# The client and the origin do as little as they can, so that neither hides the sidecar's share.
CLIENT = """
import os, socket, statistics, sys, time
port, count, route = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
proxy = int(os.environ["HTTP_PROXY"].rpartition(":")[2])
host = f"127.0.0.1:{port}"
target = "/" if route == "direct" else f"http://{host}/"
request = f"GET {target} HTTP/1.1\\r\\nHost: {host}\\r\\nHoldshort-Run: run\\r\\n\\r\\n".encode()
stream = socket.create_connection(("127.0.0.1", port if route == "direct" else proxy))
times = []
for _ in range(count):
    started = time.perf_counter()
    stream.sendall(request)
    answer = stream.recv(4096)
    while answer.startswith(b"HTTP/1.1 200") and not answer.endswith(b"ok"):
        answer += stream.recv(4096)
    times.append(time.perf_counter() - started)
    assert b"holdshort-decision: allowed" in answer.lower(), answer
print(statistics.median(times))
"""
ROWS = {
    "Without the sandbox": ([], "proxy"),
    "In the sandbox": (["--sandbox"], "proxy"),
    "In the sandbox, a client that ignores the proxy": (["--sandbox"], "direct"),
}


def serve(listener):
    def answer(stream):
        with stream, contextlib.suppress(OSError):
            while stream.recv(4096):
                stream.sendall(ANSWER)

    while True:
        background(answer, listener.accept()[0])


def first_line(folder, flags, *command):
    """Returns the command's first line, and the seconds until it came."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [binary(), "run", *flags, "--", *map(str, command)]
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=clean_environment(), **pipes) as process:
        line, seconds = process.stdout.readline(), time.perf_counter() - started
        errors = process.stderr.read()
    assert process.returncode == 0, errors
    return line, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--requests", type=int, default=500, help="in each round")
    options = parser.parse_args()

    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    background(serve, listener)
    starts, requests = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory(dir="target") as folder:
        subprocess.run(["git", "init", "--quiet", folder], check=True)
        rule = f"{{name: all, match: {{host: '127.0.0.1:{port}'}}, action: allow}}"
        Path(folder, "holdshort.yaml").write_text(f"version: 1\nrules: [{rule}]\n")
        first_line(folder, [], "echo")
        for _ in range(options.rounds):
            for name, (flags, route) in ROWS.items():
                starts[name].append(first_line(folder, flags, "echo")[1] * 1e3)
                client = [sys.executable, "-c", CLIENT, port, options.requests, route]
                requests[name].append(float(first_line(folder, flags, *client)[0]) * 1e6)

    plain = next(iter(ROWS))
    rows = [("", "Start", "Added", "A request", "Added")]
    for name in ROWS:
        added = median(own - other for own, other in zip(starts[name], starts[plain], strict=True))
        ratio = median(
            own / other for own, other in zip(requests[name], requests[plain], strict=True)
        )
        start, request = median(starts[name]), median(requests[name])
        rows.append(
            (name, f"{start:.0f} ms", f"{added:.0f} ms", f"{request:.0f} µs", f"{ratio - 1:+.1%}")
        )
    print(table(*rows))


if __name__ == "__main__":
    main()

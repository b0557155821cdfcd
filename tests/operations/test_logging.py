"""The sidecar does not depend on anyone reading its log."""

import contextlib
import fcntl
import json
import os
import signal
import subprocess

import pytest

from harness import TIMEOUT, Connection, background, binary, clean_environment, policy


class Unread:
    """A sidecar whose standard error is a small pipe, which is read only when the test says so."""

    def __init__(self, process, pipe):
        self.process, self.lines = process, map(json.loads, pipe)
        line = self.read_until("listening")[-1]
        self.proxy, self.control = (
            ("127.0.0.1", int(line[name].rpartition(":")[2])) for name in ("proxy", "control")
        )

    def read_until(self, text):
        def read():
            lines = [next(self.lines)]
            while text not in lines[-1]["message"]:
                lines.append(next(self.lines))
            return lines

        return background(read).result(TIMEOUT)

    def log(self, hundreds):
        """Each malformed clearance is logged, in about 100 bytes."""
        with Connection(self.control) as control:
            for _ in range(hundreds):
                for _ in range(100):
                    control.request("POST", "/v1/clearances", {"Host": "localhost"}, "x")
                assert {control.response().status for _ in range(100)} == {400}


@pytest.fixture
def start(tmp_path, guardrail):
    (tmp_path / "holdshort.yaml").write_text(policy())
    flags = ["--listen=127.0.0.1:0", "--control=127.0.0.1:0", "--log-format=json"]

    with contextlib.ExitStack() as stack:

        def start(command, *arguments):
            reader, writer = os.pipe()
            fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
            line = [binary(), command, *flags, "--log-level=info", *arguments]
            options = {"env": clean_environment(), "stdin": subprocess.PIPE, "stderr": writer}
            pipe = stack.enter_context(os.fdopen(reader, "rb"))
            process = stack.enter_context(subprocess.Popen(line, cwd=tmp_path, **options))
            stack.callback(process.kill)
            os.close(writer)
            return Unread(process, pipe)

        yield start


def test_it_serves_while_nobody_reads_and_then_says_how_many_lines_were_lost(start, origin):
    sidecar = start("serve")

    sidecar.log(hundreds=110)

    with Connection(sidecar.proxy) as client:
        assert client.request("GET", origin.url()).response().result == (200, "allowed")
    *kept, report = sidecar.read_until("lost")
    assert report["lost"] > 0
    assert len(kept) + report["lost"] == 11_000
    sidecar.log(hundreds=1)
    sidecar.process.send_signal(signal.SIGTERM)
    assert len(sidecar.read_until("draining")) == 101


@pytest.mark.parametrize("command", [["serve"], ["run", "cat"]], ids=" ".join)
def test_it_stops_while_nobody_reads(start, command):
    sidecar = start(*command)
    sidecar.log(hundreds=1)

    sidecar.process.stdin.close()
    if command == ["serve"]:
        sidecar.process.send_signal(signal.SIGTERM)

    assert sidecar.process.wait(TIMEOUT) == 0

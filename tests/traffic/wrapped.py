"""Runs a command under `holdshort run`, with the sidecar's test API and the command's I/O."""

import contextlib
import os
import signal
import subprocess
from urllib.parse import urlsplit

from harness import TIMEOUT, Sidecar, background, binary, clean_environment, eventually


class Wrapped(Sidecar):
    def start(self, *command, program=None, **options):
        flags = ["--policy", self.policy_file, "--state", self.state, "--log-format", "json"]
        flags += ["--log-level", "info", *self.flags]
        self.process = subprocess.Popen(
            [program or binary(), "run", *map(str, [*flags, "--", *command])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            **{"env": clean_environment(self.env), **options},
        )
        self._logger = background(self._read_log, self.process.stderr, self.log)
        line = self.log.wait(lambda line: line.get("message") == "listening" or "exited" in line)
        assert "exited" not in line, f"the sidecar did not start:\n{self.log_text}"
        self.control_url = f"http://{line['control']}"
        self.control = "127.0.0.1", urlsplit(self.control_url).port
        return self

    def read_line(self):
        return background(self.process.stdout.readline).result(TIMEOUT).decode().strip()

    def wait_for_hold(self):
        def held():
            assert self.process.poll() is None, f"it ended unheld:\n{self.finish()}{self.log_text}"
            return self.records("hold")

        return eventually(held, "a hold")[0]

    def finish(self):
        """Waits for the end, and returns the command's output."""
        self.process.stdin.close()
        output = background(self.process.stdout.read).result(TIMEOUT)
        self.wait()
        return output.decode()

    @property
    def messages(self):
        """What went to standard error, apart from the log."""
        return "\n".join(line["message"] for line in self.log if line.get("raw"))

    def close(self):
        if self.process and self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        super().close()

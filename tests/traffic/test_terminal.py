"""`holdshort run` at a terminal, which sends Ctrl-C to the command by itself."""

import os
import pty
import signal
import subprocess
import sys

import pytest

from harness import TIMEOUT, background, binary, clean_environment

# In a group of its own it is out of the terminal's reach, so it hears only what is passed on.
NAME_SIGNALS = """
import os, signal
os.setpgid(0, 0)
wanted = {signal.SIGINT, signal.SIGUSR1}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
while True:
    print(signal.sigwait(wanted).name, flush=True)
"""


@pytest.fixture(params=["", "</dev/null"], ids=["typed input", "redirected input"])
def session(request, make_sidecar):
    """The keyboard, and the process whose command names each signal that it gets."""
    sidecar = make_sidecar()
    flags = ["--policy", sidecar.policy_file, "--state", sidecar.state]
    command = [binary(), "run", *flags, "--", sys.executable, "-c", NAME_SIGNALS]
    shell = ["setsid", "--ctty", "sh", "-c", f'exec "$@" {request.param}', "sh", *command]
    keyboard, terminal = pty.openpty()
    options = {"stdin": terminal, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(shell, env=clean_environment(), **options) as process:
        yield keyboard, process
        process.terminate()
    os.close(keyboard)
    os.close(terminal)


def test_a_sent_sigint_is_passed_on_but_ctrl_c_is_not_repeated(session):
    keyboard, process = session

    def heard():
        return background(process.stdout.readline).result(TIMEOUT).strip()

    assert heard() == "ready"
    os.write(keyboard, b"\x03")
    assert os.read(keyboard, 2) == b"^C"

    # A copy of the Ctrl-C would come before this.
    process.send_signal(signal.SIGUSR1)
    assert heard() == "SIGUSR1"

    process.send_signal(signal.SIGINT)
    assert heard() == "SIGINT"

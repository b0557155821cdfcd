"""Terminals, signals and exit statuses are the same with --sandbox as without it."""

import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from harness import TIMEOUT, background
from sandbox.account import PYTHON
from sandbox.without_landlock import landlock_version

EITHER_WAY = pytest.mark.parametrize("flags", [[], ["--sandbox"]], ids=["plain", "sandbox"])
NAME_SIGNALS = """
import os, signal, sys
wanted = {signal.SIGINT, signal.SIGUSR1, signal.SIGWINCH, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(os.isatty(0), open("/dev/tty").readline().strip(), flush=True)
while (heard := signal.sigwait(wanted)) != signal.SIGTERM:
    print(heard.name, flush=True)
sys.exit(9)
"""
POOL = """
import multiprocessing
with multiprocessing.get_context("forkserver").Pool(1) as pool:
    print(pool.apply(abs, [-7]))
"""
SECRETS = """
version: 1
guardrails:
  own: { check: { preset: lakera, auth: { env: CHECK_KEY } } }
  preset: { check: { preset: lakera } }
  shared: { check: { preset: openai-moderation } }
rules:
  - { name: all, match: { host: api.test }, action: hold, require: [own, preset, shared] }
"""
TYPE = "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSTI, b'x')"


@pytest.fixture(autouse=True)
def policy_file(account):
    return account.write_policy()


@pytest.fixture
def at_terminal(account):
    keyboard, terminal = pty.openpty()
    started = []

    def start(flags, *command):
        command = ["setsid", "--ctty", account.holdshort, "run", *flags, "--", *command]
        options = account.options(stdin=terminal, stdout=subprocess.PIPE, text=True)
        started.append(subprocess.Popen(command, **options))
        return keyboard, started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["sh", "-c", "exit 7"], 7),
        (["sh", "-c", "kill -TERM $$"], 143),
        (["missing"], 127),
        (["/"], 126),
    ],
)
def test_the_exit_status_is_the_commands(account, command, status):
    assert account.run(*command, check=False).returncode == status


def test_arguments_and_input_arrive_unchanged(account):
    done = account.run(
        "sh", "-c", 'printf "[%s]" "$@"; cat', "sh", "--", "", "a b", "$x", input="text"
    )
    assert done.stdout == "[--][][a b][$x]text"


def test_a_variable_arrives_even_if_a_shell_would_drop_it(account):
    account.env["INPUT_DRY-RUN"] = "a b"
    assert account.run("printenv", "INPUT_DRY-RUN").stdout == "a b\n"


@EITHER_WAY
def test_the_sidecars_secrets_are_removed_but_the_models_key_stays(account, flags, origin):
    account.write("holdshort.yaml", SECRETS)
    account.env |= {
        "CHECK_KEY": "canary",
        "LAKERA_GUARD_API_KEY": "canary",
        "HOLDSHORT_OTLP_HEADER": "authorization=canary",
        "HOLDSHORT_PARENT_PROXY": f"http://user:canary@{origin.authority}",
        "OPENAI_API_KEY": "shared",
    }
    variables = account.run("env", flags=flags).stdout
    assert "OPENAI_API_KEY=shared" in variables and "canary" not in variables


def test_unix_sockets_work_inside_where_the_kernel_can_confine_them(account):
    done = account.run(PYTHON, "-c", POOL, check=False)
    assert done.stdout == ("7\n" if landlock_version() >= 9 else ""), done
    assert "PermissionError" in account.run(PYTHON, "-c", POOL, check=False, landlock=False).stderr


def test_no_signal_is_left_ignored_or_blocked(account):
    command = ["grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"]
    masks = account.run(*command).stdout.split()[1::2]
    # The C library keeps the signals above 31 for itself.
    assert [int(mask, 16) % 2**31 for mask in masks] == [0, 0]


@EITHER_WAY
def test_the_command_has_the_terminal_and_hears_each_signal_once(at_terminal, flags):
    keyboard, process = at_terminal(flags, PYTHON, "-c", NAME_SIGNALS)

    def heard():
        return background(process.stdout.readline).result(TIMEOUT).strip()

    os.write(keyboard, b"hello\n")
    assert heard() == "True hello"
    os.write(keyboard, b"\x03")
    assert heard() == "SIGINT"
    process.send_signal(signal.SIGUSR1)
    assert heard() == "SIGUSR1"
    subprocess.run(["stty", "rows", "50"], stdin=keyboard, check=True)
    assert heard() == "SIGWINCH"
    process.terminate()
    assert process.wait(TIMEOUT) == 9


def test_the_command_cannot_type_into_the_terminal(at_terminal):
    # Where this is off, the kernel refuses it to every unprivileged program.
    setting = Path("/proc/sys/dev/tty/legacy_tiocsti")
    kernel_allows = not setting.exists() or setting.read_text() == "1\n"
    assert (at_terminal([], PYTHON, "-c", TYPE)[1].wait(TIMEOUT) == 0) == kernel_allows
    assert at_terminal(["--sandbox"], PYTHON, "-c", TYPE)[1].wait(TIMEOUT) == 1


@pytest.mark.parametrize("ending", ["the command exits", "the sidecar is killed"])
def test_nothing_in_the_sandbox_outlives_the_run(account, ending):
    sidecar = account.start("sh", "-c", "setsid sleep 600 & echo ready; cat")
    assert sidecar.read_line() == "ready"
    if ending == "the sidecar is killed":
        sidecar.signal(signal.SIGKILL)
    # The output ends only when `sleep` has gone too.
    assert sidecar.finish() == ""

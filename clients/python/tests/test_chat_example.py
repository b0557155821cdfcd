"""The chat example's own tests pass in its own folder, where they cannot import the harness."""

import os
import subprocess
import sys
from pathlib import Path

from harness import binary, clean_environment

CHAT = Path(__file__).parents[3] / "examples/chat"


def test_the_chat_examples_tests_pass(tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    env = clean_environment({"HOLDSHORT_TEST_BINARY": binary()})
    env["PYTHONPATH"] = os.fspath(CHAT.parents[1] / "clients/python/src")
    done = subprocess.run([*command, "--basetemp", tmp_path], cwd=CHAT, env=env)
    assert done.returncode == 0

"""The guide from shadow mode to enforcement works from its first command to its last."""

import os
import re
import subprocess

from harness import TIMEOUT, binary, clean_environment
from manual.pages import text


def test_each_command_prints_what_is_shown(origin, tmp_path):
    (tmp_path / "holdshort").symlink_to(binary())
    environment = clean_environment({"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    options = {"cwd": tmp_path, "env": environment, "timeout": TIMEOUT, "text": True}
    page = text("docs/shadow-mode.md").replace("127.0.0.1:8000", origin.authority)

    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        if language != "console":
            (tmp_path / block.split()[1]).write_text(block)
            continue
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = step.partition("\n")
            done = subprocess.run(command, shell=True, capture_output=True, **options)
            assert done.returncode == 0, f"{command}: {done.stderr}"
            assert done.stdout.startswith(shown), command

    assert done.stdout.count("rule=existing-traffic") == 2
    sent = [request.body for request in origin.requests]
    assert sent == [b"amount=1200", b"amount=90000", b"amount=1200"]

"""The commands in examples/README.md, run as they stand there, print what the page says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import binary, clean_environment

EXAMPLES = Path(__file__).parents[3] / "examples"
STEP = re.compile(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)


def test_the_walk_from_init_to_a_protected_agent(tmp_path):
    made = shutil.ignore_patterns("holdshort*", "*.pem")
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples", ignore=made)
    (tmp_path / "holdshort").symlink_to(binary())
    path = os.pathsep.join([str(tmp_path), os.path.dirname(sys.executable), os.environ["PATH"]])
    options = {"cwd": folder, "env": clean_environment({"PATH": path}), "text": True}

    (install, _), *steps = STEP.findall((EXAMPLES / "README.md").read_text())
    assert install.startswith("pip install")
    assert len(steps) == 5
    for commands, shown in steps:
        if "--unprotected" in commands:
            # Whether the second refund beats its guardrail depends on the machine's speed.
            shown = shown.replace("12, 80, 900", "12, ...900")
        done = subprocess.run(["sh", "-ec", commands], capture_output=True, **options)
        assert done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr
        assert re.search(".*".join(map(re.escape, shown.split("..."))), done.stdout, re.DOTALL)

"""The commands in examples/README.md and the code in docs/python.md work as they stand there."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from experiments.provider import call
from harness import binary, clean_environment

from . import frameworks, graphs, sdk

EXAMPLES = Path(__file__).parents[3] / "examples"
MANUAL = EXAMPLES.with_name("docs") / "python.md"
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


async def test_each_piece_of_code_in_the_manual_makes_a_cleared_request(world):
    givens = [
        {"agent": sdk.agent(world, "one", call("pay"), tools=[sdk.http_tool(world.pay)])},
        {"model": graphs.chat(world, "two", call("pay")), "tools": [graphs.poster(world.pay)]},
        {
            "builder": frameworks.state_graph(
                graphs.chat(world, "three", call("pay")), [graphs.poster(world.pay)]
            ),
            "no_injection": graphs.passes,
        },
        {
            "model": frameworks.pydantic_model(world, "four", call("pay")),
            "tools": [graphs.poster(world.pay)],
        },
        {"is_safe": bool, "prompt": "Pay.", "url": world.pay},
    ]
    pieces = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    for piece, given in zip(pieces, givens, strict=True):
        if running := eval(compile(piece, MANUAL, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), given):
            await running
    assert len(world.sidecar.records("release", path="/pay")) == len(pieces)


def test_the_manuals_policy_loads(world):
    (rules,) = re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    world.sidecar.reload(world.sidecar.policy_file.read_text().partition("rules:")[0] + rules)
    assert world.sidecar.call("GET", "/v1/info").json()["authorize"]

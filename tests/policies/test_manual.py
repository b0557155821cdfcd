"""Every example in docs/policy.md works, and every key is in it."""

import json
import re
import shlex
from pathlib import Path

import pytest
import yaml

from harness import holdshort

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/policy.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


@pytest.fixture
def folder(tmp_path, guardrail):
    """Has each example whose first line names a file."""
    for block in blocks("yaml"):
        if name := re.match(r"# (\S+)\n", block):
            (tmp_path / name[1]).write_text(block)
    (tmp_path / "team.yaml").write_text("version: 1")
    return tmp_path


def test_each_piece_of_a_policy_loads(folder, subtests):
    whole, *pieces = [block for block in blocks("yaml") if "cases:" not in block]
    assert pieces
    for piece in [whole, *pieces]:
        (folder / "p.yaml").write_text(json.dumps(yaml.safe_load(whole) | yaml.safe_load(piece)))
        with subtests.test(piece):
            holdshort("policy", "check", "--strict", "p.yaml", cwd=folder)


def test_each_command_prints_what_is_shown(folder):
    _, *steps = "".join(blocks("console")).replace("\\\n", "").split("$ holdshort ")
    assert steps
    for step in steps:
        line, _, shown = step.partition("\n")
        assert shown in holdshort(*shlex.split(line), cwd=folder).stdout


def test_every_key_is_described():
    schema = json.loads((ROOT / "deploy/policies/policy.schema.json").read_text())
    parts = [schema, *schema["$defs"].values()]
    keys = {key for part in parts for key in part.get("properties", ())}
    assert keys - set(re.findall(r"`(\w+)`", MANUAL)) == set()

"""The checkout's own build, which every way to install reuses so that it compiles little."""

import functools
import json
import os
import shlex
import tempfile
from pathlib import Path

from containers.engine import ROOT, call

# `dev` reuses what tests/run has just compiled. `dist` is what users get.
PROFILE = os.environ.get("HOLDSHORT_TEST_PROFILE", "dev")
BUILD_DIR = (ROOT / os.environ.get("CARGO_TARGET_DIR", "target")).resolve()


def in_the_checkouts_build(output):
    """Cargo's variables to carry on the checkout's own build, yet replace no binary there."""
    return {"CARGO_BUILD_BUILD_DIR": BUILD_DIR, "CARGO_TARGET_DIR": output}


@functools.cache
def build():
    """Brings the build up to date. Returns cargo's messages, and the files that it compiled."""
    command = ["build", "--locked", "--profile", PROFILE, "--package", "holdshort"]
    with tempfile.TemporaryDirectory() as output:
        env = in_the_checkouts_build(output)
        messages = call("cargo", *command, "--message-format", "json", cwd=ROOT, env=env).stdout
        [dep_info] = Path(output).glob("*/holdshort.d")
        files = shlex.split(dep_info.read_text())[1:]
    return list(map(json.loads, messages.splitlines())), {(ROOT / it).resolve() for it in files}


def _units():
    return [unit for unit in build()[0] if unit.get("package_id", "").startswith("registry+")]


def sources():
    return {Path(unit["manifest_path"]).parent for unit in _units() if "manifest_path" in unit}


def artifacts():
    """What cargo keeps of each dependency and its build script, by its place in a target folder."""
    found = set()
    for unit in _units():
        for path in map(Path, unit.get("filenames") or [unit["out_dir"]]):
            path = path if path.parent.name == "deps" else path.parent
            unit_hash = path.name.rpartition("-")[2].partition(".")[0]
            found |= {path, *(path.parents[1] / ".fingerprint").glob(f"*-{unit_hash}")}
    return {path.relative_to(BUILD_DIR): path for path in found}

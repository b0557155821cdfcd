"""Dependencies are compiled once. Each way to build then compiles only our own crates."""

import functools
import json
import os
import shutil
import tempfile
from pathlib import Path

from containers.engine import ROOT, call

# `dev` reuses the dependencies that tests/run has just compiled. `release` is what users get.
PROFILE = os.environ.get("HOLDSHORT_TEST_PROFILE", "dev")
BUILD_DIR = (ROOT / os.environ.get("CARGO_TARGET_DIR", "target")).resolve()


def in_the_checkouts_build(output):
    """Cargo's variables to carry on the checkout's own build, yet replace no binary there."""
    return {"CARGO_BUILD_BUILD_DIR": BUILD_DIR, "CARGO_TARGET_DIR": output}


@functools.cache
def _units():
    build = ["build", "--locked", "--profile", PROFILE, "--package", "holdshort"]
    with tempfile.TemporaryDirectory() as output:
        env = in_the_checkouts_build(output)
        messages = call("cargo", *build, "--message-format", "json", cwd=ROOT, env=env).stdout
    units = map(json.loads, messages.splitlines())
    return [unit for unit in units if unit.get("package_id", "").startswith("registry+")]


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


def copy_to(target):
    """Fills a new target folder.

    In the checkout's own, cargo would take its crates for those of a git URL, and compile nothing.
    """
    for place, path in artifacts().items():
        (target / place).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if path.is_dir() else shutil.copy2)(path, target / place)

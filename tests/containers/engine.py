"""Running programs, Docker among them, and the one compilation that every test here shares."""

import json
import os
import subprocess
from pathlib import Path

from harness import clean_environment

ROOT = Path(__file__).parents[2]
# `dev` reuses the dependencies that tests/run has just compiled. `release` is what users get.
PROFILE = os.environ.get("HOLDSHORT_TEST_PROFILE", "dev")
BUILD_DIR = (ROOT / os.environ.get("CARGO_TARGET_DIR", "target")).resolve()


def call(*command, check=True, env=None, **options):
    done = subprocess.run(
        [str(part) for part in command],
        env=clean_environment(env),
        capture_output=True,
        text=True,
        **options,
    )
    assert not check or done.returncode == 0, f"{command}:\n{done.stdout}\n{done.stderr}"
    return done


def docker(*arguments, **options):
    return call("docker", *arguments, **options).stdout.strip()


def inspect(name):
    return json.loads(docker("inspect", name))[0]


def logs(container):
    done = call("docker", "logs", container)
    return done.stdout + done.stderr


def records(export, event):
    return [line for line in map(json.loads, export.splitlines()) if line.get("event") == event]


def sharing_dependencies(output):
    """Cargo's variables to build among the compiled dependencies, yet replace no binary there."""
    return {"CARGO_BUILD_BUILD_DIR": BUILD_DIR, "CARGO_TARGET_DIR": output}

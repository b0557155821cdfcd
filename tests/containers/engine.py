"""Running programs, Docker among them."""

import json
import subprocess
from pathlib import Path

from harness import clean_environment

ROOT = Path(__file__).parents[2]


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

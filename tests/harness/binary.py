"""Finding and running the binary under test."""

import os
import subprocess
from pathlib import Path

from .waiting import TIMEOUT


def binary():
    path = os.environ.get("HOLDSHORT_TEST_BINARY")
    assert path, "HOLDSHORT_TEST_BINARY is not set; `tests/run` builds the binary and sets it"
    return str(Path(path).resolve(strict=True))


def clean_environment(extra=None):
    """Our environment, less whatever would configure a sidecar or send a client to a proxy."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("HOLDSHORT_") and not name.lower().endswith("_proxy")
    }
    return kept | {name: str(value) for name, value in (extra or {}).items()}


def holdshort(*args, check=True, env=None, timeout=TIMEOUT, **options):
    """Runs one command to its end. With `check`, it must succeed."""
    done = subprocess.run(
        [binary(), *map(str, args)],
        env=clean_environment(env),
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )
    assert not check or done.returncode == 0, f"{args} exited {done.returncode}: {done.stderr}"
    return done

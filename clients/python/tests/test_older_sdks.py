"""The adapter wraps functions inside the SDK, so each wrapper is also tested on older versions."""

import os
import subprocess
from pathlib import Path

import pytest

from experiments import environments

# HOLDSHORT_TEST_OLDER_SDKS=test runs every test of the adapter, in place of this choice.
CHOSEN = (
    "streamed and (tripwire_denies or cancelling or raise_for_status or built_in_tool)"
    " or run_of_its_own or (resumed and None) or (used_as_a_tool and whole and True)"
    " or (leaves_reasoning and False) or no_text_shows"
)


@pytest.mark.parametrize("version", environments.SDK_VERSIONS[:-1])
def test_the_adapter_works_with(version, tmp_path):
    files = sorted(Path(__file__).parent.glob("test_agents_*.py"))
    chosen = os.environ.get("HOLDSHORT_TEST_OLDER_SDKS", CHOSEN)
    options = ["-q", "-p", "no:cacheprovider", "--basetemp", tmp_path, "-k", chosen]
    command = [environments.with_sdk(version), "-m", "pytest", "-c", "pytest.ini", *options, *files]
    assert subprocess.run(command, cwd=environments.ROOT).returncode == 0

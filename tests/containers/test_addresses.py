"""The address rules are tested in a network namespace, from which nothing real can be reached.

They are in this suite because an ordinary container may not make a namespace.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_the_address_rules_hold(tmp_path):
    unshare = ["unshare", "--map-root-user", "--net", "--mount"]
    pytest = [sys.executable, "-m", "pytest", "-c", HERE.parents[1] / "pytest.ini", "--quiet"]
    options = ["--basetemp", tmp_path / "isolated", "-p", "no:cacheprovider"]

    done = subprocess.run(
        [*unshare, *pytest, *options, HERE / "isolated.py"], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr

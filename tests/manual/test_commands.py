"""The commands on the manual's pages, run by a shell as they stand there.

The pages on clients, policy, Python, deploying and the example are run by their own suites.
"""

import os
import shutil
import subprocess

import pytest

from harness import TIMEOUT, binary, clean_environment, eventually
from manual.pages import blocks

PERSON = """
version: 1
guardrails:
  finance: { operator: true }
rules:
  - { name: payments, match: { host: 127.0.0.1 }, action: hold, require: [finance] }
"""


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith(("holdshort ", "curl "))]


@pytest.fixture
def shell(tmp_path):
    """Runs a line in the test's folder, where a sidecar stands in for the one on the usual port."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/holdshort").symlink_to(binary())

    def run(line, sidecar, **variables):
        variables |= {"HOLDSHORT_STATE": sidecar.state, "PATH": f"bin:{os.environ['PATH']}"}
        variables |= {"HOLDSHORT_CONTROL_URL": sidecar.control_url}
        line = line.replace("http://127.0.0.1:7401", sidecar.control_url)
        options = {"cwd": tmp_path, "env": clean_environment(variables), "timeout": TIMEOUT}
        done = subprocess.run(line, shell=True, capture_output=True, text=True, **options)
        assert done.returncode == 0, f"{line}: {done.stderr}"
        return done.stdout

    return run


def test_clearing_from_a_shell(shell, sidecar, origin):
    held = sidecar.hold("POST", origin.url("/send"), {}, run="my-run")

    for line in commands("docs/clearances.md"):
        shell(line, sidecar)

    assert held.response().result == (200, "released")


def test_answering_as_a_person(shell, start_sidecar, origin):
    sidecar = start_sidecar(PERSON)
    listing, show, approve, deny = (it for it in commands("docs/guardrails.md") if " holds" in it)
    for line, result in [(approve, (200, "released")), (deny, (403, "guardrail_denied"))]:
        held = sidecar.hold("POST", origin.url("/pay"), {"amount": result[0]})
        hold = eventually(lambda: shell(listing, sidecar).partition("  POST")[::2])[0]

        assert f'"amount": {result[0]}' in shell(show.replace("ID", hold), sidecar)
        shell(line.replace("ID", hold), sidecar)

        assert held.response().result == result


def test_reading_and_verifying_the_ledger(shell, start_sidecar, origin, guardrail, run, tmp_path):
    """All but those that never end, or that need other ledgers or 90 days."""
    sidecar = start_sidecar(None, "--publish-checkpoints", tmp_path / "checkpoints.jsonl")
    sidecar.clear(guardrail.allow(run))
    receipt = sidecar.request("POST", origin.url("/send"), run=run).receipt
    sidecar.restart()
    shutil.copy(sidecar.state / "ledger.pub", tmp_path)
    others = ("--follow", " serve ", "a.jsonl", "-q1.jsonl")
    lines = [it for it in commands("docs/ledger.md") if not any(word in it for word in others)]

    said = [shell(line.replace(" ID", f" {run}"), sidecar, ID=receipt) for line in lines]

    assert "release" in said[0]
    assert sum("verified" in text.lower() for text in said) == 2

"""On disk means synced. A crash alone cannot show that, as the kernel keeps what was written."""

import subprocess
from pathlib import Path

import pytest

from harness import eventually, new_id, policy

UNAVAILABLE = (503, "ledger_unavailable")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = tmp_path_factory.mktemp("failing-sync") / "failing_sync.so"
    source = Path(__file__).with_name("failing_sync.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


@pytest.fixture
def fault(tmp_path):
    """While this file exists, every sync fails."""
    return tmp_path / "fault"


@pytest.fixture
def sidecar(start_sidecar, library, fault):
    return start_sidecar(policy(), env={"LD_PRELOAD": library, "FAIL_SYNC_WHILE": fault})


@pytest.mark.parametrize("crash", [False, True], ids=["recovers", "crashes"])
def test_a_release_that_could_not_be_synced_sends_nothing(
    sidecar, fault, origin, guardrail, run, crash
):
    held = sidecar.hold("POST", origin.url("/held"), run=run)
    fault.touch()

    assert sidecar.post_clearance(guardrail.allow(run)).result == UNAVAILABLE
    assert held.response().result == UNAVAILABLE
    assert sidecar.request("GET", origin.url("/read")).result == UNAVAILABLE

    if crash:
        sidecar.kill()
    fault.unlink()
    if crash:
        sidecar.start()
    eventually(sidecar.is_ready)
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url("/new"), run=run).result == (200, "released")
    assert (origin.paths, origin.connections) == (["/new"], 1)
    sidecar.verify()


def test_a_deny_is_acknowledged_only_once_it_is_synced(sidecar, fault, origin, guardrail, run):
    other, deny = new_id(), guardrail.deny(run)
    for name in (run, other):
        sidecar.clear(guardrail.allow(name))
    fault.touch()

    assert sidecar.post_clearance(deny).result == UNAVAILABLE

    fault.unlink()
    eventually(lambda: sidecar.post_clearance(deny).status == 200)
    sidecar.restart(crash=True).verify()
    assert len(sidecar.records("clearance", verdict="deny")) == 1
    assert sidecar.request("POST", origin.url(), run=run).result == (403, "guardrail_denied")
    assert sidecar.request("POST", origin.url(), run=other).result == (200, "released")

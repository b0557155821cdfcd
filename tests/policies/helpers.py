"""Runs that have a signed start, and the operator's commands."""

from harness import holdshort, new_id


def start(sidecar, guardrail, agent=None, *, cleared=True, **claims):
    """Starts a run, and returns its id."""
    run = new_id()
    sidecar.clear(guardrail.start(run, agent=agent, **claims))
    if cleared:
        sidecar.clear(guardrail.allow(run))
    return run


def operate(sidecar, *args, **options):
    return holdshort(*args, "--control", sidecar.control_url, "--state", sidecar.state, **options)

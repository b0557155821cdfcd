"""Promise 2: runs whose verdicts are read from the store at the same moment each get their own."""

import signal

from harness import new_id

# One query reads at most 64 subjects.
RUNS = 150
RESULTS = [(200, "released"), (403, "guardrail_denied"), (403, "clearance_timeout")]


def test_each_of_many_runs_has_its_own_verdict_after_a_restart(
    each_store, sidecar, origin, guardrail
):
    runs = [new_id() for _ in range(RUNS)]
    tokens = [*map(guardrail.allow, runs[0::3] + runs[1::3]), *map(guardrail.deny, runs[1::3])]
    posts = [sidecar.send_control("POST", "/v1/clearances", token) for token in tokens]
    assert {post.response().status for post in posts} == {200}
    sidecar.restart()
    callers = [sidecar.connect() for _ in runs]

    # The sidecar finds all the requests waiting when it goes on.
    sidecar.signal(signal.SIGSTOP)
    for number, (caller, run) in enumerate(zip(callers, runs, strict=True)):
        no_wait = {"Holdshort-Timeout": "0"} if number % 3 == 2 else {}
        caller.request("POST", origin.url(f"/{run}"), {"Holdshort-Run": run, **no_wait})
    sidecar.signal(signal.SIGCONT)

    assert [caller.response().result for caller in callers] == RESULTS * (RUNS // 3)
    assert sorted(origin.paths) == sorted(f"/{run}" for run in runs[0::3])

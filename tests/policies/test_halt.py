"""`holdshort halt` and `resume`, for everything or for one agent."""

import pytest

from harness import eventually
from policies.helpers import operate, start

pytestmark = pytest.mark.usefixtures("each_store")

HALTED = (403, "halted")


def test_a_halt_drops_holds_cuts_streams_and_refuses_all(sidecar, origin, guardrail, run):
    origin.route("/events", None)
    held = sidecar.hold("POST", origin.url("/held"), {}, run=run)
    stream = sidecar.send("GET", origin.url("/events"))
    upstream = origin.wait_for_request("/events")
    upstream.start_stream()
    upstream.chunk("data: 1\n\n")
    assert (stream.head().status, stream.read_chunk()) == (200, b"data: 1\n\n")

    operate(sidecar, "halt", "--why", "A drill.")

    assert sidecar.records("halt", why="A drill.")
    assert held.response().result == HALTED
    with pytest.raises(EOFError):
        stream.read_chunk()
    upstream.wait_for_close()
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url("/cleared"), {}, run=run).result == HALTED
    assert sidecar.request("GET", origin.url("/read")).result == HALTED

    operate(sidecar, "resume")

    assert sidecar.records("resume")
    assert sidecar.request("POST", origin.url("/after"), {}, run=run).status == 200
    assert origin.paths == ["/events", "/after"]
    sidecar.verify()


def test_a_halt_and_a_resume_each_outlive_a_crash(sidecar, origin):
    operate(sidecar, "halt")
    assert sidecar.restart(crash=True).request("GET", origin.url()).result == HALTED
    operate(sidecar, "resume")
    assert sidecar.restart(crash=True).request("GET", origin.url()).status == 200


def test_an_agents_halt_covers_its_sub_runs_and_the_unnamed(sidecar, origin, guardrail):
    billing, faq = (start(sidecar, guardrail, name, cleared=False) for name in ("billing", "faq"))
    helper = start(sidecar, guardrail, "faq", parent=billing, cleared=False)
    dropped, kept = (sidecar.hold("POST", origin.url(), {}, run=run) for run in (billing, faq))

    operate(sidecar, "halt", "--agent", "billing")

    assert dropped.response().result == HALTED
    for run in (billing, helper, None):
        assert sidecar.request("GET", origin.url(), run=run).result == HALTED
    sidecar.clear(guardrail.allow(faq))
    assert kept.response().result == (200, "released")
    assert len(origin.requests) == 1 and sidecar.records("halt", agent="billing")


def test_each_halt_is_lifted_by_its_own_resume(sidecar, origin, guardrail):
    runs = [start(sidecar, guardrail, name) for name in ("billing", "faq")]

    def after(*command):
        operate(sidecar, *command)
        return [sidecar.request("GET", origin.url(), run=run).status for run in runs]

    assert after("halt", "--agent", "billing") == [403, 200]
    assert after("halt") == [403, 403]
    assert after("resume") == [403, 200]
    assert after("resume", "--agent", "billing") == [200, 200]


def test_with_a_full_disk_a_halt_acts_and_a_resume_does_not(sidecar, origin, run):
    held = sidecar.hold("POST", origin.url(), {}, run=run)
    sidecar.fill_disk()
    assert operate(sidecar, "halt", check=False).returncode != 0
    assert held.response().decision == "dropped"
    assert operate(sidecar, "resume", check=False).returncode != 0
    sidecar.free_disk()

    eventually(sidecar.is_ready)
    assert sidecar.request("GET", origin.url()).result == HALTED


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer guess"}])
def test_only_the_operator_may_halt_or_resume(sidecar, origin, headers):
    assert sidecar.call("POST", "/v1/halt", {}, headers).status == 401
    assert sidecar.request("GET", origin.url()).status == 200
    operate(sidecar, "halt")
    assert sidecar.call("POST", "/v1/resume", {}, headers).status == 401
    assert sidecar.request("GET", origin.url()).result == HALTED

"""Promise 7: a `start` introduces a run, and a sub-run never has more authority than its parent."""

import pytest

from harness import DEFAULT_RULES, new_id, policy

pytestmark = pytest.mark.usefixtures("each_store")

RELEASED = (200, "released")


@pytest.fixture
def parent():
    return new_id()


def test_a_start_clears_nothing_and_its_claims_go_on_the_record(sidecar, origin, guardrail, run):
    profile = {"agent": "billing", "user": "ada", "session": "chat-7", "args": {"plan": "pro"}}
    sidecar.clear(guardrail.start(run, **profile))

    held = sidecar.hold("POST", origin.url(), run=run)

    assert (held.record["agent"], held.record["session"]) == ("billing", "chat-7")
    sidecar.clear(guardrail.allow(run))
    assert held.response().result == RELEASED


@pytest.mark.parametrize("claim", ["agent", "user", "session", "parent", "args"])
def test_a_start_cannot_be_changed_even_after_a_restart(sidecar, guardrail, run, parent, claim):
    profile = {"agent": "a", "user": "u", "session": "s", "parent": parent, "args": "x"}
    sidecar.clear(guardrail.start(run, **profile))
    sidecar.restart(crash=True)

    changed = sidecar.post_clearance(guardrail.start(run, **profile | {claim: "other"}))

    assert changed.result == (409, "start_conflict")
    assert sidecar.post_clearance(guardrail.start(run, **profile)).status == 200


def test_a_run_cannot_descend_from_itself(sidecar, guardrail, run, parent):
    sidecar.clear(guardrail.start(run, parent=parent))

    for token in (guardrail.start(parent, parent=run), guardrail.start("self", parent="self")):
        assert sidecar.post_clearance(token).result == (409, "start_conflict")


@pytest.mark.parametrize("first", ["parent", "child"])
def test_a_sub_run_needs_its_parents_allow_and_its_own(
    sidecar, origin, guardrail, run, parent, first
):
    earlier, later = (parent, run) if first == "parent" else (run, parent)
    sidecar.clear(guardrail.start(run, parent=parent))
    sidecar.clear(guardrail.allow(earlier))
    sidecar.restart(crash=True)

    held = sidecar.hold("POST", origin.url(), run=run)
    assert origin.connections == 0
    sidecar.clear(guardrail.allow(later))

    assert held.response().result == RELEASED
    assert len(sidecar.wait_for_record("release")["clearances"]) == 2


@pytest.mark.parametrize(("verdict", "code"), [("deny", "guardrail_denied"), ("end", "run_ended")])
def test_a_later_verdict_on_a_run_reaches_all_its_descendants(
    sidecar, origin, guardrail, run, parent, verdict, code
):
    root = new_id()
    sidecar.clear(guardrail.start(parent, parent=root))
    sidecar.clear(guardrail.start(run, parent=parent))
    for name in (root, parent):
        sidecar.clear(guardrail.allow(name))
    assert sidecar.request("POST", origin.url("/before"), run=parent).result == RELEASED
    held = sidecar.hold("POST", origin.url("/held"), run=run)

    sidecar.clear(guardrail.sign(verdict, root))

    assert held.response().result == (403, code)
    sidecar.restart(crash=True).clear(guardrail.allow(run))
    for name in (run, parent):
        assert sidecar.request("POST", origin.url("/after"), run=name).result == (403, code)
    assert origin.paths == ["/before"]


def test_verdicts_on_a_sub_run_say_nothing_of_its_parent(sidecar, origin, guardrail, run, parent):
    sidecar.clear(guardrail.start(run, parent=parent))
    sidecar.clear(guardrail.allow(run))
    held = sidecar.hold("POST", origin.url(), run=parent)

    sidecar.clear(guardrail.deny(run))
    sidecar.clear(guardrail.allow(parent))

    assert held.response().result == RELEASED


def test_a_sub_run_needs_the_allow_of_the_guardrail_that_started_it(
    start_sidecar, make_guardrail, origin, guardrail, run, parent
):
    router = make_guardrail("router")
    sidecar = start_sidecar(policy(guardrails=["input", "router"]))
    sidecar.clear(router.start(run, parent=parent))
    for name in (parent, run):
        sidecar.clear(guardrail.allow(name))
    held = sidecar.hold("POST", origin.url(), run=run)

    sidecar.clear(router.allow(run))

    assert held.response().result == RELEASED


def test_only_a_signed_start_names_the_agent(start_sidecar, origin, guardrail):
    rule = "- { name: billing, match: { host: 127.0.0.1, agent: billing }, action: allow }"
    sidecar = start_sidecar(policy(rule))
    for agent in ("billing", "triage"):
        sidecar.clear(guardrail.start(f"{agent}-run", agent=agent))
    claim = {"Holdshort-Agent": "billing"}

    for run in ("unstarted-run", "triage-run"):
        response = sidecar.request("GET", origin.url(f"/{run}"), run=run, headers=claim)
        assert response.result == (403, "policy_denied")
    assert sidecar.request("GET", origin.url("/billing"), run="billing-run").status == 200
    assert origin.paths == ["/billing"]


def test_a_deny_rule_for_an_agent_covers_runs_that_never_said_who_they_are(
    start_sidecar, origin, guardrail, run
):
    rule = "- { name: no-interns, match: { host: 127.0.0.1, agent: intern }, action: deny }"
    sidecar = start_sidecar(policy(DEFAULT_RULES, rule))

    assert sidecar.request("GET", origin.url(), run=run).result == (403, "policy_denied")
    sidecar.clear(guardrail.start(run, agent="billing"))
    assert sidecar.request("GET", origin.url(), run=run).result == (200, "allowed")

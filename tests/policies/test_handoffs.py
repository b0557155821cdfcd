"""Promise 7: authority never widens across a handoff without a recorded decision."""

import pytest

from harness import new_id, policy
from policies.helpers import start

RULES = """
    - { name: reads, match: { host: 127.0.0.1, method: GET }, action: allow }
    - name: refunds
      match: { host: 127.0.0.1, method: POST, agent: billing }
      action: hold
      require: [input]
    - { name: refund-tool, match: { tool: refund, agent: billing }, action: allow }
"""
HANDOFFS = [
    {"name": "to-faq", "to": "faq", "action": "allow"},
    {"name": "faq-to-billing", "from": "faq", "to": "billing", "action": "allow"},
    {"name": "escalate", "from": "triage", "to": "billing", "action": "allow", "widen": True}
    | {"when": "user.startsWith('cus_') && args.topic == 'refund'"},
    {"name": "fraud", "when": "user == 'cus_fraud'", "action": "deny", "reason": "Call a person."},
]
REFUND = {"topic": "refund"}


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(RULES, handoffs=HANDOFFS))


def can_refund(sidecar, origin, run, headers=None):
    """Both by a request and by a function tool, which must agree."""
    before = len(origin.requests)
    sent = sidecar.request("POST", origin.url("/refunds"), {}, run=run, headers=headers)
    called = sidecar.call("POST", "/v1/authorize", {"run": run, "tool": "refund"}, headers)
    assert sent.code == called.code and sent.code in (None, "policy_denied")
    return len(origin.requests) > before


def test_with_no_word_on_handoffs_they_are_recorded_and_gain_nothing(
    start_sidecar, origin, guardrail
):
    sidecar = start_sidecar(policy(RULES))
    triage = start(sidecar, guardrail, "triage", session="s")
    billing = start(sidecar, guardrail, "billing", parent=triage)

    [record] = sidecar.records("handoff", run=billing, parent=triage, permitted=True)
    assert (record["from"], record["agent"], record["session"]) == ("triage", "billing", "s")
    assert sidecar.request("GET", origin.url(), run=billing).status == 200
    assert not can_refund(sidecar, origin, billing)
    assert can_refund(sidecar, origin, start(sidecar, guardrail, "billing"))


def test_a_rule_that_widens_lets_the_target_act_even_after_a_crash(sidecar, origin, guardrail):
    triage = start(sidecar, guardrail, "triage", user="cus_1")
    billing = start(sidecar, guardrail, "billing", parent=triage, args=REFUND)
    sidecar.restart(crash=True)

    assert sidecar.records("handoff", run=billing, rule="escalate", widens=True)
    assert can_refund(sidecar, origin, billing)
    assert not can_refund(sidecar, origin, triage)
    sidecar.verify()


@pytest.mark.parametrize(
    ("user", "claims", "code", "rule"),
    [
        ("guest", {"args": REFUND}, "policy_denied", None),
        ("guest", {"args": REFUND, "user": "cus_1"}, "policy_denied", None),
        ("cus_1", {"args": {"topic": "chat"}}, "policy_denied", None),
        ("cus_1", {}, "policy_error", "escalate"),
        ("cus_fraud", {"args": REFUND}, "policy_denied", "fraud"),
        (None, {"args": REFUND}, "policy_denied", "fraud"),
    ],
)
def test_a_refused_handoff_is_recorded_and_names_nobody(
    sidecar, origin, guardrail, run, user, claims, code, rule
):
    triage = start(sidecar, guardrail, "triage", user=user)

    answer = sidecar.post_clearance(guardrail.start(run, agent="billing", parent=triage, **claims))

    assert answer.result == (403, code)
    assert sidecar.records("handoff", run=run, permitted=False, code=code, rule=rule)
    sidecar.clear(guardrail.allow(run))
    assert not can_refund(sidecar, origin, run)


def test_a_child_cannot_change_the_user_and_is_told_the_reason(sidecar, guardrail, run):
    triage = start(sidecar, guardrail, "triage", user="cus_fraud")
    token = guardrail.start(run, agent="faq", parent=triage, user="cus_1")
    assert "Call a person." in sidecar.post_clearance(token).detail


def test_a_detour_through_another_agent_gains_nothing(sidecar, origin, guardrail):
    triage = start(sidecar, guardrail, "triage", user="guest")
    faq = start(sidecar, guardrail, "faq", parent=triage)
    billing = start(sidecar, guardrail, "billing", parent=faq)

    assert not can_refund(sidecar, origin, billing)


def test_a_name_that_is_merely_claimed_counts_for_nothing(sidecar, origin, guardrail):
    triage = start(sidecar, guardrail, "triage")
    unnamed = new_id()
    sidecar.clear(guardrail.allow(unnamed))

    assert sidecar.post_clearance(guardrail.start(triage, agent="billing")).status == 409
    for run in (triage, unnamed):
        assert not can_refund(sidecar, origin, run, {"Holdshort-Agent": "billing"})
    assert can_refund(sidecar, origin, start(sidecar, guardrail, "billing"))


def test_a_start_in_a_header_is_judged_like_one_that_is_posted(sidecar, origin, guardrail):
    def refund(user):
        run, triage = new_id(), start(sidecar, guardrail, "triage", user=user)
        tokens = [guardrail.start(run, agent="billing", parent=triage, args=REFUND)]
        headers = [("Holdshort-Clearance", token) for token in [*tokens, guardrail.allow(run)]]
        return sidecar.request("POST", origin.url(f"/{user}"), {}, run=run, headers=headers).status

    assert (refund("guest"), refund("cus_1")) == (403, 200)
    assert origin.paths == ["/cus_1"]


def test_withdrawing_a_rule_narrows_the_runs_that_it_widened(sidecar, origin, guardrail):
    triage = start(sidecar, guardrail, "triage", user="cus_1")
    billing = start(sidecar, guardrail, "billing", parent=triage, args=REFUND)
    assert can_refund(sidecar, origin, billing)

    sidecar.reload(policy(RULES, handoffs=[]))

    assert not can_refund(sidecar, origin, billing)


@pytest.mark.parametrize("first", ["parent", "child"])
def test_a_forbidden_handoff_is_refused_whichever_start_comes_first(
    start_sidecar, origin, guardrail, first
):
    rule = """
        - name: accounts
          match: { host: 127.0.0.1, agent: [triage, billing] }
          action: allow
    """
    handoffs = [
        {"name": "to-billing", "to": "billing", "action": "allow", "widen": True},
        {"name": "fraud", "when": "user == 'cus_fraud'", "action": "deny"},
    ]
    sidecar = start_sidecar(policy(rule, handoffs=handoffs))

    def hand_off(user, first):
        """The child claims a harmless user, which counts only until its parent names one."""
        parent, child = new_id(), new_id()
        starts = [
            guardrail.start(parent, agent="triage", user=user),
            guardrail.start(child, agent="billing", user="cus_1", parent=parent),
        ]
        for token in starts if first == "parent" else reversed(starts):
            sidecar.post_clearance(token)
        return child

    forbidden, permitted = hand_off("cus_fraud", first), hand_off("cus_1", "parent")

    assert sidecar.request("GET", origin.url("/forbidden"), run=forbidden).status == 403
    assert sidecar.request("GET", origin.url("/permitted"), run=permitted).status == 200
    assert origin.paths == ["/permitted"]
    assert sidecar.records("handoff", run=forbidden, permitted=False)
    sidecar.verify()

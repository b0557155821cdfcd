"""`ledger verify` finds a sub-run whose handoff was judged before its parent had started."""

import pytest

from harness import new_id, policy

STEPS = {
    "the sub-run acts after its parent's late start": ("child parent act", "to-billing", True),
    "the sub-run acts before its parent's late start": ("child act parent", "to-billing", True),
    "the parent starts first": ("parent child act", "to-billing", False),
    "the policy has no handoffs": ("child parent act", None, False),
    "the sub-run never acts": ("child parent", "to-billing", False),
    "the parent never starts": ("child act", "to-billing", False),
    "the handoff is judged again": ("child parent handoff act", "to-billing", False),
}


@pytest.mark.parametrize("case", STEPS)
def test_a_sub_run_may_act_only_on_a_handoff_from_its_real_parent(
    case, forge, guardrail, save, complaint
):
    steps, rule, is_fault = STEPS[case]
    ledger, source = forge(guardrail), {}
    for step in steps.split():
        if step == "parent":
            ledger.says(guardrail, "start", "parent", agent="triage")
            source = {"from": "triage"}
        if step == "child":
            ledger.says(guardrail, "start", "child", parent="parent", agent="billing")
        if step in ("child", "handoff"):
            ledger.add("handoff", run="child", parent="parent", permitted=True, rule=rule, **source)
        if step == "act":
            ledger.add("allow", receipt=ledger.receipt_id, run="child")

    said = complaint(save(ledger.export()), "--key", ledger.key_file)

    assert "no recorded handoff" in said if is_fault else said is None


def test_a_handoff_that_holds_for_any_parent_verifies(start_sidecar, origin, guardrail):
    sidecar = start_sidecar(policy(handoffs=[{"name": "all", "to": "billing", "action": "allow"}]))
    parent, child = new_id(), new_id()
    sidecar.clear(guardrail.start(child, agent="billing", parent=parent))
    sidecar.clear(guardrail.start(parent, agent="triage"))

    assert sidecar.request("GET", origin.url(), run=child).status == 200
    assert sidecar.records("handoff", run=child, any_parent=True)
    sidecar.verify()

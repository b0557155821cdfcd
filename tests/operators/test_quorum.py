"""A request goes only when enough distinct, entitled people have approved it."""

import json
import time
from datetime import datetime

import pytest

from guardrails.helpers import PERSON, Operator
from guardrails.test_openapi import OPERATIONS, check_answer
from harness import background, holdshort, new_id
from holdshort import receipts
from operators.helpers import APPROVAL, OPERATORS, RELEASED, pay, policy


def approvers(sidecar):
    """Those on whose approvals the one release rests."""
    (release,) = sidecar.records("release")
    cited = [it for it in sidecar.records("clearance") if it["id"] in release["clearances"]]
    return {record["operator"] for record in cited if record["guardrail"] == "treasury"}


def test_two_people_approve_on_other_replicas_across_a_restart(
    start_replica, people, origin, run, tmp_path
):
    replicas = holder, second, third = [start_replica(policy()) for _ in range(3)]
    payment = ("POST", origin.url("/refunds"), {"amount": 4000})
    _, question = pay(holder, origin, run, key="refund-1")

    assert "1 of the 2 approvals" in people.controller.approve(second, question)
    for replica in replicas:
        replica.restart(crash=replica is holder)
    assert "waits for treasury (1 of 2)" in people.auditor.command(third, "holds").stdout
    listed = people.controller.call(second, "GET", "/v1/holds")
    check_answer(OPERATIONS["GET", "/v1/holds"], listed)
    assert listed.json()["holds"][0]["quorums"]["treasury"] == {
        "quorum": 2,
        "approved_by": ["controller"],
        "may_approve": False,
        "may_deny": True,
    }
    assert origin.connections == 0
    assert "2 of the 2 approvals" in people.deputy.approve(third, question, "--why", "Checked.")

    answers = [it.request(*payment, run=run, key="refund-1") for it in replicas]
    assert [answer.result for answer in answers] == [RELEASED, *[(200, "replayed")] * 2]
    assert len(origin.requests) == 1
    assert Operator(second).holds() == []

    receipt = holder.call("GET", f"/v1/receipts/{answers[0].receipt}").body
    files = []
    for number, replica in enumerate(replicas):
        replica.stop()
        (tmp_path / f"{number}.jsonl").write_text(replica.export())
        files += [tmp_path / f"{number}.jsonl", "--key", replica.state / "ledger.pub"]
    pins = {it.name: it.public_file for it in (people.controller, people.deputy)}
    flags = [f"--operator={name}={file}" for name, file in pins.items()]
    said = holdshort("ledger", "verify", *files, *flags).stdout
    for name in pins:
        assert f"Releases approved by {name}: 1, signed with their pinned key." in said
    pems = {name: file.read_text() for name, file in pins.items()}
    proved = receipts.verify(receipt, (holder.state / "ledger.pub").read_text(), operators=pems)
    assert proved.approvers == ("controller", "deputy")


def test_two_people_who_approve_at_once_release_a_waiting_request(
    start_replica, people, origin, run
):
    holder, other = start_replica(policy()), start_replica(policy())
    held, question = pay(holder, origin, run)

    pairs = [(people.controller, holder), (people.deputy, other)]
    for approval in [background(person.approve, at, question) for person, at in pairs]:
        approval.result()

    assert held.response().result == RELEASED
    assert approvers(holder) == {"controller", "deputy"}


def a_viewer(sidecar, people, held, question, sidecar_key):
    assert "not_approver" in people.auditor.is_refused(sidecar, "holds", "approve", question)
    assert people.auditor.call(sidecar, "POST", f"/v1/holds/{question}/approve").code == "forbidden"
    assert sidecar.post_clearance(people.auditor.approval(held.record)).code == "not_approver"


def an_admin_who_is_not_named(sidecar, people, held, question, sidecar_key):
    assert "not_approver" in people.root.is_refused(sidecar, "holds", "approve", question)
    assert sidecar.post_clearance(people.root.approval(held.record)).code == "not_approver"


def a_removed_operator(sidecar, people, held, question, sidecar_key):
    sidecar.reload(policy(deputy=None, root=OPERATORS["root"] | {"groups": "treasury"}))
    assert "unauthorized" in people.deputy.is_refused(sidecar, "holds", "approve", question)
    assert sidecar.post_clearance(people.deputy.approval(held.record)).code == "bad_signature"


def one_person_twice(sidecar, people, held, question, sidecar_key):
    for person in (people.controller, people.spare):
        assert "already_approved" in person.is_refused(sidecar, "holds", "approve", question)
        sidecar.clear(person.approval(held.record))
    posing = people.controller.approval(held.record, sub="deputy")
    assert sidecar.post_clearance(posing).code == "bad_signature"


def the_runs_own_user(sidecar, people, held, question, sidecar_key):
    assert "own_run" in people.clerk.is_refused(sidecar, "holds", "approve", question)
    sidecar.clear(people.clerk.approval(held.record))


def the_shared_token(sidecar, people, held, question, sidecar_key):
    assert (
        Operator(sidecar).decide("approve", {"id": question}, who="deputy").code == "not_approver"
    )
    token = sidecar_key.allow(held.record["run"], request=held.record["request"], sub="deputy")
    assert sidecar.post_clearance(token).code == "not_approver"


@pytest.mark.parametrize(
    "attempt",
    [
        a_viewer,
        an_admin_who_is_not_named,
        a_removed_operator,
        one_person_twice,
        the_runs_own_user,
        the_shared_token,
    ],
)
def test_who_cannot_complete_a_quorum(
    start_replica, people, guardrail, origin, run, sidecar_key, attempt
):
    sidecar, parent = start_replica(policy()), new_id()
    for token in guardrail.start(parent, user="U-7"), guardrail.start(run, parent=parent):
        sidecar.clear(token)
    sidecar.clear(guardrail.allow(run))
    held, question = pay(sidecar, origin, run)
    people.controller.approve(sidecar, question)

    attempt(sidecar, people, held, question, sidecar_key)

    assert Operator(sidecar).holds()[0]["approvable"] == ["treasury"]
    assert origin.connections == 0
    second = people.root if attempt is a_removed_operator else people.deputy
    second.approve(sidecar, question)
    assert held.response().result == RELEASED
    assert approvers(sidecar) == {"controller", second.name}
    assert f"approved by {second.name}: 1," in sidecar.verify()


def test_an_approval_lapses_when_its_operator_is_removed(sidecar, people, origin, run):
    held, question = pay(sidecar, origin, run)
    people.controller.approve(sidecar, question)

    sidecar.reload(policy(controller=None))

    assert "1 of the 2" in people.deputy.approve(sidecar, question)
    assert origin.connections == 0
    people.clerk.approve(sidecar, question)
    assert held.response().result == RELEASED
    assert approvers(sidecar) == {"deputy", "clerk"}


def test_a_removal_takes_effect_even_if_it_leaves_too_few(sidecar, people):
    assert people.deputy.call(sidecar, "GET", "/v1/holds").status == 200

    sidecar.reload(policy(deputy=None, clerk=None))

    assert people.deputy.call(sidecar, "GET", "/v1/holds").status == 401
    assert sidecar.logged("can never be met")


def test_approvals_in_headers_meet_the_same_rules_and_are_spent(sidecar, people, origin, run):
    def send(*signers):
        tokens = [("Holdshort-Clearance", token) for token in signers]
        headers = [("Holdshort-Timeout", "0.05"), *tokens]
        return sidecar.request("POST", origin.url(), {}, run=run, headers=headers)

    assert send().code == "approval_pending"
    record = sidecar.records("drop")[0]
    signers = (people.controller, people.spare, people.auditor, people.deputy)
    first, spare, viewer, second = (person.approval(record) for person in signers)

    assert send(first, spare).code == "approval_pending"
    assert send(first, viewer).code == "clearance_refused"
    assert send(second).result == RELEASED
    assert send(first, spare, second).code == "approval_pending"
    assert len(origin.requests) == 1


@pytest.mark.parametrize("denier", ["deputy", "root", None])
def test_one_deny_outweighs_an_approval(sidecar, people, origin, run, denier):
    # With `Date` it has an action digest too, so a deny takes two tokens.
    held, question = pay(sidecar, origin, run, headers={"Date": "today"})
    people.controller.approve(sidecar, question)

    if denier:
        getattr(people, denier).command(sidecar, "holds", "deny", question, "--why", "Too much.")
    else:
        Operator(sidecar).decide("deny", {"id": question}, why="Too much.")

    refusal = held.response()
    assert refusal.code == "guardrail_denied" and "Too much." in refusal.json()["detail"]
    assert {it.get("operator") for it in sidecar.records("clearance", verdict="deny")} == {denier}
    assert origin.connections == 0 and sidecar.verify()


def test_without_approvers_the_shared_token_and_any_approver_will_do(
    start_sidecar, people, guardrail, origin, run
):
    sidecar = start_sidecar(policy(treasury=PERSON))
    sidecar.clear(guardrail.start(run, user="clerk"))
    held, question = pay(sidecar, origin, run)
    Operator(sidecar).decide("approve", {"id": question}, who="deputy")
    assert held.response().result == RELEASED

    held, question = pay(sidecar, origin, run, headers={"Date": "today"})
    assert "not_approver" in people.auditor.is_refused(sidecar, "holds", "approve", question)
    assert "own_run" in people.clerk.is_refused(sidecar, "holds", "approve", question)
    people.root.approve(sidecar, question, "--who", "deputy")
    answer = held.response()

    assert answer.result == RELEASED
    allows = sidecar.records("clearance", verdict="allow")
    assert [(it["who"], it.get("operator")) for it in allows] == [
        ("deputy", None),
        ("root", "root"),
    ]
    receipt = json.loads(sidecar.call("GET", f"/v1/receipts/{answer.receipt}").body)
    assert receipts.verify(receipt, (sidecar.state / "ledger.pub").read_text()).approvers == (
        "root",
    )


def test_the_route_takes_only_the_callers_own_verdict_on_this_hold(sidecar, people, origin, run):
    held, question = pay(sidecar, origin, run)
    own = people.deputy.approval(held.record)

    def post(*tokens):
        return people.deputy.call(
            sidecar, "POST", f"/v1/holds/{question}/approve", {"tokens": tokens}
        )

    for tokens in [
        [],
        [own, own],
        [people.controller.approval(held.record)],
        [people.deputy.approval(held.record, request="0" * 64)],
        [people.deputy.approval(held.record, verdict="deny")],
    ]:
        assert post(*tokens).code == "bad_request"
    assert sidecar.records("clearance") == []
    assert post(own).json()["approved_by"] == ["deputy"]


def test_approvals_for_a_later_turn_still_leave_out_its_user(sidecar, people, guardrail, origin):
    def turn():
        sidecar.clear(guardrail.start(run := new_id(), session="chat", user="u-7"))
        headers = {"Holdshort-Timeout": "0.05"}
        return sidecar.request("POST", origin.url(), {}, run=run, headers=headers)

    question = turn().json()["question"]
    people.controller.approve(sidecar, question)
    (claims,) = people.deputy.call(sidecar, "GET", f"/v1/holds/{question}/claims").json()["claims"]
    assert "run" not in claims
    sidecar.clear(people.clerk.approval(claims))
    assert turn().code == "approval_pending"

    people.deputy.approve(sidecar, question)

    assert turn().result == RELEASED
    assert approvers(sidecar) == {"controller", "deputy"}
    assert "approved by deputy: 1," in sidecar.verify()


def test_a_spent_approval_does_not_close_the_next_question(sidecar, people, origin, run):
    held, question = pay(sidecar, origin, run)
    spent = people.controller.approval(held.record)
    sidecar.clear(spent)
    people.deputy.approve(sidecar, question)
    assert held.response().result == RELEASED
    _, question = pay(sidecar, origin, run)

    path = f"/v1/holds/{question}/approve"
    refusal = people.controller.call(sidecar, "POST", path, {"tokens": [spent]})

    assert refusal.code == "bad_request" and "used already" in refusal.detail
    assert sidecar.call("GET", f"/v1/questions/{question}").json()["state"] == "pending"


def test_an_approved_question_lasts_as_long_as_its_first_approval(sidecar, people, origin, run):
    headers = {"Holdshort-Timeout": "0"}
    question = sidecar.request("POST", origin.url(), {}, run=run, headers=headers).json()[
        "question"
    ]
    soon, leeway = int(time.time()) + 300, 30
    first = people.controller.approval(sidecar.records("drop")[0], exp=soon)
    people.controller.call(sidecar, "POST", f"/v1/holds/{question}/approve", {"tokens": [first]})
    people.deputy.approve(sidecar, question)

    status = sidecar.call("GET", f"/v1/questions/{question}").json()

    assert status["state"] == "approved"
    assert datetime.fromisoformat(status["expires"]).timestamp() == soon + leeway


def test_a_retry_does_not_outrun_a_signed_deny(sidecar, people, origin, run):
    def send(date):
        headers = {"Holdshort-Timeout": "0", "Date": date}
        return sidecar.request("POST", origin.url(), {}, run=run, headers=headers)

    path = f"/v1/holds/{send('first').json()['question']}"
    claims = people.deputy.call(sidecar, "GET", f"{path}/claims?verdict=deny").json()["claims"]
    tokens = [people.deputy.token(it, APPROVAL) for it in claims]
    assert send("second").code == "approval_pending"

    for given, status in [(tokens[::-1], 400), (tokens, 200)]:
        answer = people.deputy.call(sidecar, "POST", f"{path}/deny", {"tokens": given})
        assert answer.status == status
    assert send("third").code == "guardrail_denied"

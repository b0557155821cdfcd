"""The questions, approvals, labels and users' budgets that a release stored still act."""

import json

from evidence.helpers import key_of, verified
from evidence.refunds import rows
from guardrails.helpers import Operator
from harness import holdshort
from holdshort import receipts

from .stored import PENDING, RELEASED, each_sample, shop

pytestmark = each_sample("questions.json")


def test_its_questions_can_be_completed_and_its_approvals_are_spent_once(resumed, folder, origin):
    ids = json.loads((folder / "questions.json").read_text())

    def holds(person, *args):
        where = ["--key", folder / f"{person}.pem", "--control", resumed.control_url]
        return holdshort("holds", *args, *where, env=resumed.env).stdout

    def refund(amount):
        return shop(resumed, "later", "/refunds", amount=amount)

    found = {name: resumed.call("GET", f"/v1/questions/{ids[name]}").json() for name in ids}
    assert {name: question["state"] for name, question in found.items()} == {
        "unanswered": "pending",
        "half-approved": "pending",
        "approved": "approved",
        "used": "approved",
        "revoked": "denied",
        "refused": "denied",
    }
    assert found["refused"]["reason"] == "No such order."
    assert "shop.example.com/refunds (amount: 2) for ada" in holds("deputy")
    shown = Operator(resumed).call("GET", f"/v1/holds/{ids['unanswered']}").json()
    assert shown["body"] == {"amount": 1}

    holds("deputy", "approve", ids["unanswered"])
    assert refund(1).json()["question"] == ids["unanswered"]
    assert refund(2).json()["question"] == ids["half-approved"]
    assert [refund(amount).result for amount in (4, 5)] == [PENDING, PENDING]
    assert refund(6).result == (403, "guardrail_denied")
    assert not origin.requests

    holds("controller", "approve", ids["unanswered"])
    holds("deputy", "approve", ids["half-approved"])
    for amount in (1, 2, 3):
        assert [refund(amount).result for _ in range(2)] == [RELEASED, PENDING]
    assert "approved by controller: 4" in resumed.verify()


def test_its_evidence_shows_who_approved_what(sidecar, folder):
    key, receipt = key_of(sidecar), folder / "quorum-receipt.json"
    pins = [f"--operator={name}={folder / name}.pub.pem" for name in ("controller", "deputy")]

    for files in [receipt], [folder / "archive.jsonl", folder / "export.jsonl"]:
        said = verified(*files, "--key", key, *pins)
        assert "approved by controller: 1" in said and "approved by deputy: 1" in said
    receipts.verify(receipt.read_text(), key.read_text())
    found = rows(sidecar, 'rule == "refunds" && fields.amount == 4')
    assert [(row["run"], row["fields"]) for row in found] == [
        ("used", {"amount": 4}),
        ("next", {"amount": 4}),
    ]


def test_its_labels_hold_a_write_unless_its_address_was_seen(resumed, origin):
    def mail(run, to):
        return shop(resumed, run, "/mail", to=to).result

    assert mail("writer", "eve@example.net") == PENDING
    assert not origin.requests

    assert mail("writer", "ada@example.com") == (200, "allowed")
    assert mail("writer", "bob@example.com") == (200, "allowed")
    assert mail("later", "eve@example.net") == (200, "allowed")


def test_its_users_have_what_was_left_of_their_budgets(resumed):
    for user, left in ("ada", 30), ("bo", 10):
        tries = [shop(resumed, f"{user}-later", "/credits/1", amount=it) for it in (left + 1, left)]
        assert [it.result for it in tries] == [(403, "budget_exceeded"), (200, "allowed")]
    [reset] = resumed.records("budget_reset")
    assert (reset["user"], reset["used"], reset["why"]) == ("ada", 90, "Checked.")


def test_its_large_group_of_records_gives_receipts(resumed):
    releases = resumed.records("release", path="/together")

    assert len(releases) == 12
    for release in releases:
        proof = resumed.call("GET", f"/v1/receipts/{release['receipt']}").body
        receipts.verify(proof, key_of(resumed).read_text())

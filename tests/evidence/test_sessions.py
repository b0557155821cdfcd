"""The verifiers derive a session digest from the signed starts, and not from a release's word."""

from hashlib import sha256

import pytest

from evidence.test_meaning import judge  # noqa: F401

CONTENT = "c" * 64
NAMES = {"session": "chat-1", "user": "ada"}
FIELDS = ["holdshort-session-v1", *NAMES.values(), CONTENT]
DIGEST = sha256("".join(f"{len(field)}:{field}," for field in FIELDS).encode()).hexdigest()


def test_an_approval_verifies_only_in_its_own_session(judge, forge, guardrail):  # noqa: F811
    def complaint(start=NAMES, content=CONTENT, before=None):
        ledger = forge(guardrail)
        allow = ledger.says(guardrail, "allow", request=DIGEST)
        if start:
            ledger.says(guardrail, "start", "later", **start)
        if before:
            ledger.says(guardrail, before, request=DIGEST)
        ledger.release("later", allow, content=content, **NAMES)
        return judge(ledger)

    assert complaint() is None
    for start in (NAMES | {"user": "eve"}, NAMES | {"session": "chat-2"}, {"user": "ada"}, None):
        assert "for another request" in complaint(start)
    assert "for another request" in complaint(content="d" * 64)
    assert "follows the deny" in complaint(before="deny")


@pytest.mark.parametrize(("fault", "said"), [("spent", "was spent"), ("revoked", "was revoked")])
def test_an_approval_clears_one_run_unless_revoked(forge, guardrail, save, complaint, fault, said):
    ledger = forge(guardrail)
    allows = [ledger.says(guardrail, "allow", request=DIGEST) for _ in range(2)]
    for run in ("second", "third"):
        ledger.says(guardrail, "start", run, **NAMES)
    ledger.add("revoke", revoked=allows[1], clearance="0" * 64)
    ledger.release("second", allows[0], content=CONTENT)
    assert complaint(save(ledger.export()), "--key", ledger.key_file) is None

    ledger.release("third", allows[fault == "revoked"], content=CONTENT, receipt="another")

    assert said in complaint(save(ledger.export()), "--key", ledger.key_file)

"""A ledger that is correctly signed still fails if a release in it lacked its quorum.

Each story is told with its fault and without, to the command and to the Python verifier.
"""

import jwt
import pytest

from evidence.forgery import Forgery, _digest
from harness import holdshort
from holdshort import receipts

REQUEST = {"run": "run", "request": "1" * 64}
ISSUER = "https://id.test"


class Ledger(Forgery):
    def roster(self, people, guardrail, approvers=("controller", "deputy", "clerk")):
        self.policy(guardrail)
        operators = {
            name: {"role": "approver", "keys": [getattr(people, name).public_key]}
            for name in ("controller", "deputy", "clerk")
        }
        operators["controller"]["keys"].append(people.spare.public_key)
        operators["deputy"]["email"] = "deputy@a.test"
        # `root` has the key of the sidecar here.
        keys = [people.root.public_key]
        self.records[-1]["guardrails"]["treasury"] = keys
        self.records[-1] |= {
            "operators": operators,
            "quorums": {"treasury": {"approvers": approvers, "size": 2}},
            "openid": {"issuer": ISSUER, "client_id": "c", "keys": keys},
        }

    def approves(self, person, said=None, **claims):
        token = person.approval(REQUEST, **claims)
        name = jwt.decode(token, options={"verify_signature": False})["sub"]
        key = _digest(b"holdshort", b"treasury", person.key.public_key().public_bytes_raw())
        id = _digest(_digest(key, name.encode()), token.split(".")[1].encode()).hex()
        fields = {"operator": said or name, "identity": claims.get("identity"), **REQUEST}
        self.add("clearance", id=id, guardrail="treasury", verdict="allow", token=token, **fields)
        return id


def one_approval_is_missing(ledger, people, input, bad):
    return [] if bad else [ledger.approves(people.deputy)]


def one_person_uses_two_keys(ledger, people, input, bad):
    return [ledger.approves(people.spare if bad else people.deputy)]


def the_run_acts_for_an_approver(ledger, people, input, bad):
    ledger.says(input, "start", "run", user="Deputy@a.test" if bad else "customer")
    return [ledger.approves(people.deputy)]


def an_approver_has_been_removed(ledger, people, input, bad):
    approval = ledger.approves(people.deputy)
    ledger.roster(people, input, ["controller", "clerk" if bad else "deputy"])
    return [approval]


def the_record_names_someone_else(ledger, people, input, bad):
    return [ledger.approves(people.deputy, said="clerk" if bad else "deputy")]


def the_sidecar_signs_for_another_identity(ledger, people, input, bad):
    identity = {"iss": ISSUER, "sub": "1", "email": "eve@a.test" if bad else "deputy@a.test"}
    return [ledger.approves(people.root, sub="deputy", identity=identity)]


STORIES = {
    one_approval_is_missing: "lacks the quorum of 2",
    one_person_uses_two_keys: "lacks the quorum of 2",
    the_run_acts_for_an_approver: "acts for its approver",
    an_approver_has_been_removed: "not in the policy in force",
    the_record_names_someone_else: "does not say what its token says",
    the_sidecar_signs_for_another_identity: "its token is not",
}


@pytest.fixture
def verify(tmp_path, people, guardrail):
    """Tells a story after the controller's approval, and returns what each verifier says."""

    def verify(story, bad, **pins):
        ledger = Ledger(tmp_path)
        ledger.roster(people, guardrail)
        cited = [ledger.approves(people.controller), *story(ledger, people, guardrail, bad)]
        ledger.release("run", *cited, required=["treasury"])
        flags = [f"--operator={name}={it.public_file}" for name, it in pins.items()]
        said = []
        for text in (ledger.export(), ledger.receipt()):
            (tmp_path / "evidence").write_text(text)
            args = [tmp_path / "evidence", "--key", ledger.key_file, *flags]
            done = holdshort("ledger", "verify", *args, check=False)
            said.append((done.returncode == 0, done.stderr or done.stdout))
        pems = {name: it.public_file.read_text() for name, it in pins.items()}
        try:
            proved = receipts.verify(ledger.receipt(), ledger.key_file.read_text(), operators=pems)
            return [*said, (True, str(proved.approvers))]
        except receipts.InvalidReceipt as error:
            return [*said, (False, str(error))]

    return verify


@pytest.mark.parametrize("story", STORIES)
def test_each_verifier_finds_the_fault(verify, story):
    for passed, said in verify(story, bad=False):
        assert passed and "controller" in said and "deputy" in said, said
    for passed, said in verify(story, bad=True):
        assert not passed and STORIES[story] in said, said


def test_once_a_key_is_pinned_every_approval_needs_a_pinned_one(verify, people):
    story, pins = one_approval_is_missing, {"controller": people.controller}
    assert all(passed for passed, _ in verify(story, False, deputy=people.deputy, **pins))

    for story, more in [
        (one_approval_is_missing, {}),
        (one_approval_is_missing, {"deputy": people.clerk}),
        (the_sidecar_signs_for_another_identity, {"deputy": people.root}),
    ]:
        for passed, said in verify(story, False, **pins, **more):
            assert not passed and "pinned for the" in said, said

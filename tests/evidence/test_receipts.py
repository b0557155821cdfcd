"""Every decision has a receipt, which verifies offline with the ledger's public key alone."""

import json

import jwt
import pytest
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_pem_private_key,
)

from evidence.helpers import as_operator, key_of, read_many, receipt_of, verified
from guardrails.helpers import PERSON, Operator, Service, hold
from guardrails.helpers import policy as guardrail_policy
from harness import new_id, policy
from holdshort import receipts


@pytest.fixture
def check(save):
    """Verifies a receipt with the command and with Python, and returns what Python found."""

    def check(sidecar, text):
        found = receipts.verify(text, key_of(sidecar).read_text())
        said = verified(save(text), "--key", key_of(sidecar))
        assert f"receipt of {len(found.records)} records" in said
        return found

    return check


def story(receipt):
    return [record.get("verdict", record["event"]) for record in receipt.records]


def test_each_decision_has_a_receipt(stored, origin, guardrail, run, check):
    held = stored.hold("POST", origin.url(), run=run, key="k")
    stored.clear(guardrail.allow(run))
    stored.clear(guardrail.allow(new_id()))
    answers = [held.response(), stored.request("POST", origin.url(), run=run, key="k")]
    answers += [stored.request("GET", url) for url in (origin.url(), "http://unlisted.test/")]
    stored.clear(guardrail.deny(run))
    answers.append(stored.request("POST", origin.url(), run=run))
    texts = [receipt_of(stored, answer) for answer in answers]
    stored.stop()

    found = [check(stored, text) for text in texts]

    assert [(it.id, it.decision) for it in found] == [(it.receipt, it.decision) for it in answers]
    assert [story(receipt) for receipt in found] == [
        ["policy", "hold", "allow", "release", "outcome"],
        ["policy", "allow", "replay"],
        ["policy", "allow", "outcome"],
        ["policy", "drop"],
        ["policy", "deny", "drop"],
    ]


def test_a_sub_runs_receipt_reaches_back_over_policies_and_restarts(
    stored, origin, guardrail, run, check
):
    child = new_id()
    stored.clear(guardrail.start(run))
    stored.clear(guardrail.allow(run))
    stored.reload(policy(owner="another"))
    stored.clear(guardrail.start(child, parent=run))
    stored.clear(guardrail.allow(child))
    stored.restart()
    answer = stored.request("POST", origin.url(), run=child)
    stored.clear(guardrail.start(child, parent=run))
    stored.clear(guardrail.deny(run))

    found = check(stored, as_operator(stored, "GET", f"/v1/receipts/{answer.receipt}/full").body)

    assert not found.withheld
    assert story(found) == [*["policy", "start", "allow"] * 2, "policy", "release", "outcome"]


def test_a_sub_runs_receipt_does_not_show_its_parents_run_ids(
    sidecar, origin, guardrail, run, check, save, complaint
):
    parent, child = new_id(), new_id()
    sidecar.clear(guardrail.allow(run))
    for sub_run, above in (parent, run), (child, parent):
        sidecar.clear(guardrail.start(sub_run, parent=above))
        sidecar.clear(guardrail.allow(sub_run))
    released = sidecar.request("POST", origin.url(), run=child)
    sidecar.clear(guardrail.deny(run))
    dropped = sidecar.request("POST", origin.url(), run=child)

    def runs_shown(found):
        tokens = [record["token"] for record in found.records if "token" in record]
        claims = [jwt.decode(token, options={"verify_signature": False}) for token in tokens]
        return {name for name in (run, parent, child) if name in f"{found} {claims}"}

    for answer, withheld in (released, 2), (dropped, 1):
        found = check(sidecar, receipt_of(sidecar, answer))
        assert (found.decision, len(found.withheld)) == (answer.decision, withheld)
        assert runs_shown(found) == {child}
        full = f"/v1/receipts/{answer.receipt}/full"
        assert sidecar.call("GET", full).status == 401
        assert len(runs_shown(check(sidecar, as_operator(sidecar, "GET", full).body))) == 3

    # It says what it left out, and cannot leave out the sub-run's own allow.
    receipt, key = json.loads(receipt_of(sidecar, released)), key_of(sidecar)
    assert "not checked: 2" in verified(save(json.dumps(receipt)), "--key", key)
    [release] = [record for record in receipt["records"] if record["event"] == "release"]
    text = json.dumps(receipt | {"withheld": release["clearances"]})
    assert "no clearance from" in complaint(save(text), "--key", key)
    with pytest.raises(receipts.InvalidReceipt, match="no clearance from"):
        receipts.verify(text, key.read_text())


def test_proofs_hold_all_over_a_tree_with_stored_nodes(stored, origin):
    for answer in read_many(stored, origin, 300)[::7]:
        found = receipts.verify(receipt_of(stored, answer), key_of(stored).read_bytes())
        assert story(found) == ["policy", "allow", "outcome"]


@pytest.fixture
def receipt(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.start(run, agent='Zoë "the" \\ mailer\t\x7f\u2028😀'))
    sidecar.clear(guardrail.allow(run))
    return json.loads(receipt_of(sidecar, sidecar.request("POST", origin.url("/a"), run=run)))


def test_a_receipt_verifies_however_it_was_saved(sidecar, receipt, check):
    pretty = json.dumps(receipt, indent=2)
    for text in (pretty, "\ufeff\r\n" + pretty.replace("\n", "\r\n"), json.dumps(receipt)):
        assert check(sidecar, text).records == receipt["records"]
    assert receipts.verify(receipt, key_of(sidecar).read_text()).decision == "released"


def test_a_changed_receipt_fails(sidecar, receipt, origin, save, complaint, subtests):
    records, proofs, note = receipt["records"], receipt["proofs"], receipt["checkpoint"]
    other = json.loads(receipt_of(sidecar, sidecar.request("GET", origin.url())))

    def only(*places):
        return {"records": [records[at] for at in places], "proofs": [proofs[at] for at in places]}

    for change, parts in {
        "a path": {"records": json.loads(json.dumps(records).replace('"/a"', '"/b"'))},
        "no allow": only(0, 1, 3, 4),
        "no policy": only(1, 2, 3, 4),
        "no request": only(0, 1, 2),
        "out of order": only(0, 2, 1, 3, 4),
        "a proof too few": {"proofs": proofs[:-1]},
        "a short proof": {"proofs": [proof[1:] for proof in proofs]},
        "another's id": {"receipt": other["receipt"]},
        "a later checkpoint": {"checkpoint": other["checkpoint"]},
        "an unsigned checkpoint": {"checkpoint": note.split("\n\n")[0] + "\n"},
        "another size": {"checkpoint": note.replace("\n5\n", "\n6\n")},
        "not records": {"records": [1] * len(records)},
    }.items():
        with subtests.test(change):
            text = json.dumps(receipt | parts)
            assert "receipt does not verify" in complaint(save(text), "--key", key_of(sidecar))
            with pytest.raises(receipts.InvalidReceipt):
                receipts.verify(text, key_of(sidecar).read_text())


def test_a_receipt_fails_under_another_key(receipt, forge, guardrail, save, complaint):
    for key in (forge().key_file, guardrail.public_file):
        assert complaint(save(json.dumps(receipt)), "--key", key)
        with pytest.raises(receipts.InvalidReceipt):
            receipts.verify(receipt, key.read_text())


def test_only_the_whole_id_finds_a_receipt(sidecar, receipt):
    known = receipt["receipt"]

    for guess in (known[:-1], known[:12], known[:12] + "0" * 32, "%22", "%C3%A9" * 9):
        assert sidecar.call("GET", f"/v1/receipts/{guess}").result == (404, "not_found")
    assert sidecar.call("GET", f"/v1/receipts/{known}").status == 200


def test_a_persons_approval_and_a_services_windows_verify_under_pinned_keys(
    start_sidecar, origin, make_origin, make_guardrail, save, complaint
):
    down, content = (Service(make_origin(), make_guardrail(name)) for name in ("down", "content"))
    down.server.handler = lambda exchange: exchange.respond(500)
    rule = hold("down", fallback={"down": "treasury"}, screen={"require": ["content"]})
    guardrails = {"down": down.entry(), "content": content.entry(), "treasury": PERSON}
    sidecar = start_sidecar(guardrail_policy(rule, **guardrails))
    said = {"object": "chat.completion", "choices": [{"message": {"content": "Paid."}}]}
    origin.handler = lambda exchange: exchange.respond(200, said)
    held, operator = sidecar.send("POST", origin.url(), {}), Operator(sidecar)
    sidecar.wait_for_record("ask_failed")
    operator.decide("approve", *operator.wait_for_holds(), who="ada")
    text = receipt_of(sidecar, held.response())

    signer = load_pem_private_key((sidecar.state / "operator.key").read_bytes(), None)
    person = signer.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    pins = {"treasury": person, "content": content.signer.public_file.read_bytes()}
    found = receipts.verify(text, key_of(sidecar).read_text(), guardrails=pins)

    releases = [record["required"] for record in found.records if record["event"] == "release"]
    assert releases == [["treasury"], ["content"]]
    flags = [f"--guardrail={name}={save(key)}" for name, key in pins.items()]
    for evidence in (save(text), save(sidecar.export())):
        assert complaint(evidence, "--key", key_of(sidecar), *flags) is None
        assert "treasury" in complaint(evidence, "--key", key_of(sidecar), flags[1])

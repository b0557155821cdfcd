"""A ledger that is correctly signed still fails if a release in it was not cleared.

Each story is told twice, with its fault and without, to each of the three verifiers.
"""

import pytest

from holdshort import receipts

STORIES = {}


def story(complaint):
    return lambda tell: STORIES.setdefault(tell.__name__, (tell, complaint))


@story("has no clearance from the guardrail")
def a_release_cites_nothing(ledger, input, other, bad):
    allow = ledger.says(input, "allow", "run")
    ledger.release("run", *([] if bad else [allow]))


@story("has no clearance")
def a_release_requires_nothing(ledger, input, other, bad):
    ledger.release("run", required=[], stage="request" if bad else "response")


@story("no earlier allow")
def the_clearance_comes_after(ledger, input, other, bad):
    ledger.release("run", ledger.says(input, "allow", "run"))
    if bad:
        ledger.records[1:] = [ledger.records[2] | {"seq": 1}, ledger.records[1] | {"seq": 2}]


@story("no earlier allow")
def a_start_is_cited_as_an_allow(ledger, input, other, bad):
    ledger.release("run", ledger.says(input, "start" if bad else "allow", "run"))


@story("has no clearance from the guardrail")
def one_of_two_guardrails_is_missing(ledger, input, other, bad):
    allows = [
        ledger.says(input, "allow", "run"),
        ledger.says(input if bad else other, "allow", "run"),
    ]
    ledger.release("run", *allows, required=["input", "other"])


@story("another request")
def the_allow_is_for_another_run(ledger, input, other, bad):
    ledger.release("run", ledger.says(input, "allow", "other" if bad else "run"))


@story("another request")
def the_allow_is_for_another_key(ledger, input, other, bad):
    ledger.release("run", ledger.says(input, "allow", "run", key="a"), key="b" if bad else "a")


@story("another request")
def the_allow_is_for_another_digest(ledger, input, other, bad):
    ledger.release("run", ledger.says(input, "allow", request=("2" if bad else "1") * 64))


@story("does not say what its token says")
def the_token_has_its_digest_in_capitals(ledger, input, other, bad):
    digest = ("b" if bad else "a") * 64
    allow = ledger.clearance(input, input.allow(request="A" * 64), request=digest)
    ledger.release("run", allow, request=digest)


@story("another stage")
def the_allow_is_for_answers_only(ledger, input, other, bad):
    allow = ledger.says(input, "allow", "run", stage="response")
    ledger.release("run", allow, stage="request" if bad else "response")


@story("had expired")
def the_allow_has_expired(ledger, input, other, bad):
    allow = ledger.says(input, "allow", "run")
    ledger.wait(700 if bad else 620)
    ledger.release("run", allow)


@story("not in the policy in force")
def the_key_has_been_withdrawn(ledger, input, other, bad):
    allow = ledger.says(input, "allow", "run")
    ledger.policy(other if bad else input)
    ledger.release("run", allow)


@story("token is not")
def the_token_is_signed_by_another_key(ledger, input, other, bad):
    token = (other if bad else input).allow("run", iss="input")
    ledger.release("run", ledger.clearance(input, token))


@story("token is not")
def the_token_is_for_another_audience(ledger, input, other, bad):
    ledger.release("run", ledger.says(input, "allow", "run", aud="staging" if bad else "holdshort"))


@story("not in the policy in force")
def a_forged_token_is_passed_off_as_learned(ledger, input, other, bad):
    token = (other if bad else input).allow("run", iss="input")
    ledger.release("run", ledger.clearance(input, token, learned=True))


@story("not in the policy in force")
def an_allow_is_learned_before_its_key(ledger, input, other, bad):
    ledger.records.clear()
    ledger.policy(other)
    allow = ledger.clearance(input, input.allow("run"), learned=True)
    ledger.policy(other if bad else input)
    ledger.release("run", allow)


@story("record")
def a_deny_is_learned_as_an_allow_before_its_key(ledger, input, other, bad):
    ledger.records.clear()
    ledger.policy(other)
    token = input.sign("deny" if bad else "allow", "run")
    allow = ledger.clearance(input, token, learned=True, verdict="allow")
    ledger.policy(input)
    ledger.release("run", allow)


@story("does not say what its token says")
def a_deny_is_recorded_as_an_allow(ledger, input, other, bad):
    token = input.sign("deny" if bad else "allow", "run")
    ledger.release("run", ledger.clearance(input, token, verdict="allow"))


@story("follows the deny in record 1")
def another_guardrail_has_denied(ledger, input, other, bad):
    ledger.says(other, "deny", "run" if bad else "another")
    ledger.release("run", ledger.says(input, "allow", "run"))


@story("follows the deny in record 1")
def its_key_has_been_denied(ledger, input, other, bad):
    ledger.says(input, "deny", "run" if bad else "another", key="k")
    ledger.release("run", ledger.says(input, "allow", "run"), key="k")


@story("follows the deny in record 1")
def the_rules_allow_what_was_denied(ledger, input, other, bad):
    ledger.says(input, "deny" if bad else "end", "run")
    ledger.add("allow", receipt=ledger.receipt_id, run="run")


@story("follows the end in record 2")
def the_run_has_ended(ledger, input, other, bad):
    allow = ledger.says(input, "allow", "run")
    ledger.says(input, "end", "run" if bad else "another")
    ledger.release("run", allow)


@story("follows the deny in record 1")
def its_parent_has_been_denied(ledger, input, other, bad):
    ledger.says(other, "deny", "parent" if bad else "another")
    ledger.says(input, "start", "run", parent="parent")
    ledger.release("run", *(ledger.says(input, "allow", run) for run in ("parent", "run")))


@story("no clearance of its own")
def a_sub_run_rests_on_its_parent_alone(ledger, input, other, bad):
    ledger.says(other, "start", "run", parent="parent")
    own = [] if bad else [ledger.says(other, "allow", "run")]
    ledger.release("run", ledger.says(input, "allow", "parent"), *own)


@story("has no clearance from the guardrail")
def a_sub_run_does_without_its_parent(ledger, input, other, bad):
    ledger.says(input, "start", "run", parent="parent")
    parents = [] if bad else [ledger.says(input, "allow", "parent")]
    ledger.release("run", ledger.says(input, "allow", "run"), *parents)


@story("its own parent")
def runs_start_each_other(ledger, input, other, bad):
    ledger.says(input, "start", "run", parent="parent")
    ledger.says(input, "start", "parent", parent="run" if bad else None)
    ledger.add("allow", receipt=ledger.receipt_id, run="run")


@pytest.fixture(params=["export", "receipt", "python"])
def judge(request, save, complaint):
    """Returns one verifier's complaint about a forged ledger, or None."""

    def judge(ledger, *pinned):
        if request.param != "python":
            pins = [f"--guardrail={each.name}={each.public_file}" for each in pinned]
            return complaint(
                save(getattr(ledger, request.param)()), "--key", ledger.key_file, *pins
            )
        pins = {each.name: each.public_file.read_bytes() for each in pinned}
        try:
            receipts.verify(ledger.receipt(), ledger.key_file.read_text(), guardrails=pins)
        except receipts.InvalidReceipt as error:
            return str(error)
        return None

    return judge


@pytest.mark.parametrize("name", STORIES)
def test_a_signed_ledger_fails_where(name, judge, forge, guardrail, make_guardrail):
    tell, expected = STORIES[name]
    other = make_guardrail("other")
    sound, faulty = forge(guardrail, other), forge(guardrail, other)
    tell(sound, guardrail, other, bad=False)
    tell(faulty, guardrail, other, bad=True)

    assert judge(sound) is None
    assert expected in judge(faulty)


def test_the_first_of_several_bad_releases_is_named(judge, forge, guardrail):
    ledger = forge(guardrail)
    ledger.release("run", ledger.says(guardrail, "allow", "run"))
    ledger.release("second")
    ledger.release("third")

    assert "record 3 (release)" in judge(ledger)


def test_only_pinned_keys_show_up_a_guardrail_that_the_forger_made(
    judge, forge, guardrail, make_guardrail
):
    for impostor in (make_guardrail("input", "impostor"), make_guardrail("invented")):
        ledger = forge(impostor)
        ledger.release("run", ledger.says(impostor, "allow", "run"), required=[impostor.name])

        assert judge(ledger) is None
        assert judge(ledger, impostor) is None
        assert "pinned" in judge(ledger, guardrail)


def test_a_single_use_allow_clears_one_request_and_its_retries(forge, guardrail, save, complaint):
    ledger = forge(guardrail)
    allow = ledger.says(guardrail, "allow", key="k")
    ledger.release("run", allow, key="k")
    ledger.release("run", allow, key="k", receipt="a retry")
    assert complaint(save(ledger.export()), "--key", ledger.key_file) is None

    ledger.release("run", allow, key="k", receipt="another", request="2" * 64)
    assert "spent in record 2" in complaint(save(ledger.export()), "--key", ledger.key_file)


def test_a_deny_is_remembered_past_what_fits_in_memory(forge, guardrail, save, complaint):
    ledger = forge(guardrail)
    ledger.says(guardrail, "deny", "denied")
    allows = {run: ledger.says(guardrail, "allow", run) for run in ("denied", "cleared")}
    bulky = guardrail.allow("filler", reason="x" * 100_000)
    for _ in range(50):
        ledger.clearance(guardrail, bulky)
    ledger.release("cleared", allows["cleared"])
    ledger.release("denied", allows["denied"])

    said = complaint(save(ledger.export()), "--key", ledger.key_file)

    assert "record 55 (release): it follows the deny in record 1" in said

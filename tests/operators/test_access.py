"""What each role may do, and that no token serves for anything but its own purpose."""

import time

from guardrails.test_openapi import OPERATIONS
from operators.helpers import APPROVAL, CALL, TREASURY, call, pay, policy

FOR_APPROVERS = {"/v1/halt", "/v1/holds/{id}/approve", "/v1/holds/{id}/deny"}


def test_each_role_reaches_exactly_its_routes(sidecar, people):
    guarded = [name for name, operation in OPERATIONS.items() if operation.get("security") != []]
    assert ("POST", "/v1/resume") in guarded
    for method, path in guarded:
        needed = 0 if method == "GET" else 1 if path in FOR_APPROVERS else 2
        for rank, person in enumerate([people.auditor, people.deputy, people.root]):
            answer = person.call(sidecar, method, path.replace("{", "").replace("}", ""))
            assert answer.status != 401
            assert (answer.code == "forbidden") == (rank < needed), (path, person.name)


def test_only_an_admin_reads_a_webhooks_url(start_sidecar, people, origin):
    sidecar = start_sidecar(policy(TREASURY | {"webhook": origin.url("/services/T0/s3cret")}))

    for person in (people.auditor, people.deputy, people.root):
        text = person.call(sidecar, "GET", "/v1/policy").json()["text"]
        assert "webhook" in text and ("s3cret" in text) == (person is people.root)


def test_a_halt_and_a_resume_are_recorded_under_the_operators_own_name(sidecar, people, origin):
    people.deputy.command(sidecar, "halt", "--who", "root", "--why", "Odd traffic.")
    assert "forbidden" in people.deputy.is_refused(sidecar, "resume")
    assert "Nothing is held" in people.auditor.command(sidecar, "holds").stdout

    assert "Nothing is halted" in people.root.command(sidecar, "resume").stdout

    records = sidecar.records("halt") + sidecar.records("resume")
    assert [(it["who"], it["operator"]) for it in records] == [("deputy",) * 2, ("root",) * 2]


def test_a_signed_call_is_good_for_that_call_alone(sidecar, people):
    root, now, halt = people.root, int(time.time()), ("POST", "/v1/halt", b'{"agent": "a"}')
    for token in [
        root.bearer("GET", *halt[1:]),
        root.bearer("POST", "/v1/resume", halt[2]),
        root.bearer(*halt[:2], b"{}"),
        root.bearer(*halt, aud="staging"),
        root.bearer(*halt, iat=now - 200, exp=now - 140),
        root.bearer(*halt, iat=now + 200, exp=now + 260),
        root.bearer(*halt, exp=now + 3600),
        root.bearer(*halt, typ="JWT"),
        root.bearer(*halt, typ=APPROVAL),
        root.bearer(
            *halt, typ="holdshort-session+jwt", sub="root", identity={"iss": "", "sub": ""}
        ),
        people.auditor.bearer(*halt, public_key=root.public_key),
    ]:
        assert call(sidecar, token, *halt).status == 401
    assert sidecar.records("halt") == []

    assert call(sidecar, root.bearer(*halt), *halt).status == 200


def test_an_approval_and_a_signed_call_cannot_stand_for_each_other(sidecar, people, origin, run):
    held, _ = pay(sidecar, origin, run)
    deputy = people.deputy
    claims = deputy.claims(
        "allow", run, iss="treasury", sub="deputy", request=held.record["request"]
    )

    assert call(sidecar, deputy.token(claims, APPROVAL), "GET", "/v1/holds").status == 401
    for typ in (CALL, "JWT"):
        assert sidecar.post_clearance(deputy.token(claims, typ)).code == "bad_signature"
    assert sidecar.post_clearance(deputy.token(claims, APPROVAL)).status == 200


def test_the_command_signs_for_the_policys_own_audience(sidecar, people, origin, run):
    sidecar.reload("audience: payments\n" + sidecar.policy_file.read_text())
    held, question = pay(sidecar, origin, run)

    for person in (people.controller, people.deputy):
        person.approve(sidecar, question)

    assert held.response().status == 200

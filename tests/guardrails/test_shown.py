"""What a service, a person or a webhook is shown: all that would be sent, and nothing secret."""

import base64
import gzip

import pytest

from guardrails.helpers import PERSON, Operator, hold, policy
from harness import eventually, new_id

PAYMENT = {"to": "ada", "amount": 40}
MIB = 1 << 20
COMPRESSED = {"Content-Encoding": "gzip", "Content-Type": "text/plain"}


@pytest.fixture
def shown(operator, origin):
    def shown(path="/", body=PAYMENT, headers=None):
        operator.sidecar.hold("POST", origin.url(path), body, headers=headers)
        return operator.wait_for_holds()[0]

    return shown


def test_the_account_that_pays_is_shown_and_a_credential_only_by_name(shown):
    headers = {"Stripe-Account": "acct_7", "Authorization": "hunter2", "X-Payee-Key": "hunter2"}

    held = shown("/?key=hunter2&api%5Fkey=hunter2&dry=0", headers=headers)

    assert held["headers"]["stripe-account"] == "acct_7"
    assert held["headers"]["authorization"] == held["headers"]["x-payee-key"] == "(hidden)"
    assert held["query"] == {"key": "(hidden)", "api_key": "(hidden)", "dry": "0"}
    assert "hunter2" not in str(held)


def test_no_field_hides_behind_a_credential(shown):
    query = str(shown("/?token=hunter2;amount=5000&dry=0;sig=hunter2")["query"])

    assert "amount=5000" in query and "hunter2" not in query


def test_the_files_of_a_form_are_there_to_be_judged(shown):
    head = b'--b\r\nContent-Disposition: form-data; name="batch"; filename="pay.csv"\r\n\r\n'
    form = head + b"mallory,5000\r\n--b--\r\n"

    held = shown(body=form, headers={"Content-Type": "multipart/form-data; boundary=b"})

    assert held["body"]["batch"]["filename"] == "pay.csv"
    assert base64.b64decode(held["body_base64"]) == form


@pytest.mark.parametrize("number", ["100000000000000000001", "12345678901234567.89"])
def test_a_number_is_never_shown_rounded(shown, number):
    body = f'{{"to": [{{"account": {number}}}]}}'

    assert shown(body=body, headers={"Content-Type": "application/json"})["body"] == body


def test_the_list_of_holds_does_not_unpack_bodies(shown, operator):
    held = shown(body=gzip.compress(b"x" * MIB), headers=COMPRESSED)

    assert held["truncated"] and "body" not in held
    assert len(operator.call("GET", f"/v1/holds/{held['id']}").json()["body"]) == MIB


def test_questions_under_way_are_limited_once_unpacked(start_sidecar, origin, service):
    limits = ["--max-body", "1MiB", "--max-held-bytes", "7MiB"]
    sidecar = start_sidecar(policy(hold("content"), content=service.entry()), *limits)
    service.server.handler = None

    def send():
        body = gzip.compress(new_id().encode() + b"x" * 1_000_000)
        return sidecar.send("POST", origin.url(), body, headers=COMPRESSED)

    callers = [send() for _ in range(8)]
    service.asked(8)
    service.server.handler = service.answer

    # More than it takes to open the service's breaker, which must not count them.
    assert [send().response().result for _ in range(6)] == [(503, "overloaded")] * 6
    for asked in service.server.requests:
        service.answer(asked)
    assert [caller.response().status for caller in callers] == [200] * 8
    assert send().response().status == 200


def test_a_webhook_learns_nothing_that_leads_to_the_run_or_the_key(
    start_sidecar, origin, make_origin, run
):
    webhook, key = make_origin(), new_id()
    person = PERSON | {"webhook": webhook.url()}
    sidecar = start_sidecar(policy(hold("treasury"), treasury=person))
    held = sidecar.hold("POST", origin.url(), PAYMENT, run=run, key=key)
    notice = webhook.wait_for_request().json()

    assert Operator(sidecar).decide("approve", notice).status == 200

    receipt = held.response().receipt
    assert run in sidecar.call("GET", f"/v1/receipts/{receipt}").body.decode()
    assert sidecar.call("GET", f"/v1/receipts/{notice['id']}").status == 404
    assert not any(secret in str(notice) for secret in (run, key, receipt))


def test_a_service_cannot_answer_with_what_another_allowed_before(
    start_sidecar, origin, make_service, run
):
    one, two = make_service("one"), make_service("two")
    earlier = two.signer.allow(run)
    one.server.handler = two.server.handler = None
    guardrails = {"one": one.entry(), "two": two.entry(), "treasury": PERSON}
    sidecar = start_sidecar(policy(hold("one", "two", fallback={"one": "treasury"}), **guardrails))
    operator = Operator(sidecar)
    sidecar.clear(earlier)
    held = sidecar.hold("POST", origin.url(), PAYMENT, run=run)

    one.asked().respond(200, earlier)
    operator.decide(
        "approve", *eventually(lambda: [h for h in operator.holds() if h["approvable"]])
    )

    assert [it["waits_for"] for it in operator.holds()] == [
        [{"guardrail": "two", "kind": "service"}]
    ]
    assert origin.connections == 0
    two.answer(two.asked())
    assert held.response().result == (200, "released")


def test_a_held_answer_does_not_claim_that_nothing_was_sent(start_sidecar, origin):
    sidecar = start_sidecar(policy(hold("treasury", stage="response"), treasury=PERSON))

    refusal = sidecar.request("POST", origin.url(), PAYMENT, headers={"Holdshort-Timeout": "0.05"})

    assert refusal.code == "approval_pending" and len(origin.requests) == 1
    assert refusal.json()["sent"] and "Nothing was sent" not in refusal.detail

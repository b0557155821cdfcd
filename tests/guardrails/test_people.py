"""Guardrails that are people: the API, the command line, the webhook, and who may use them."""

import json

import pytest

from guardrails.helpers import PERSON, Operator, hold, policy
from harness import TIMEOUT, background, eventually, holdshort

pytestmark = pytest.mark.usefixtures("each_store")

PAYMENT = {"to": "ada", "amount": 40}
IMPATIENT = {"Holdshort-Timeout": "0.05"}


def test_an_approval_is_for_the_request_shown_and_is_spent_once(operator, origin, run):
    sidecar = operator.sidecar
    secret = {"Authorization": "Bearer hunter2"}
    held = sidecar.hold("POST", origin.url("/pay"), PAYMENT, run=run, headers=secret)
    sidecar.hold("POST", origin.url("/pay"), PAYMENT | {"amount": 41}, run=run, headers=secret)
    shown, _ = operator.wait_for_holds(2)
    assert (shown["run"], shown["path"], shown["body"]) == (run, "/pay", PAYMENT)
    assert "hunter2" not in str(shown) and origin.connections == 0

    assert operator.decide("approve", shown, who="Ada", why="Invoice 7.").status == 200

    assert held.response().result == (200, "released")
    assert operator.decide("approve", shown).status in (404, 409)
    sidecar.hold("POST", origin.url("/pay"), PAYMENT, run=run, headers=secret)
    assert [request.json() for request in origin.requests] == [PAYMENT]
    [record] = sidecar.records("clearance")
    assert (record["who"], record["why"], record["request"]) == (
        "Ada",
        "Invoice 7.",
        shown["request"],
    )
    sidecar.verify()


def test_two_like_requests_need_two_approvals(operator, origin):
    callers = [operator.sidecar.hold("POST", origin.url(), PAYMENT) for _ in range(2)]
    first, second = operator.wait_for_holds(2)

    operator.decide("approve", second)
    assert callers[1].response().status == 200
    assert callers[0].is_silent() and len(origin.requests) == 1

    operator.decide("approve", first)
    assert callers[0].response().status == 200


def test_of_many_who_answer_at_once_one_counts(operator, origin):
    held = operator.sidecar.hold("POST", origin.url(), PAYMENT)
    [shown] = operator.wait_for_holds()

    answers = [background(operator.decide, "approve", shown) for _ in range(8)]

    assert [answer.result(TIMEOUT).status for answer in answers].count(200) == 1
    assert held.response().status == 200 and len(operator.sidecar.records("clearance")) == 1


def test_a_deny_stays_for_that_request_and_no_other(operator, origin, run):
    held = operator.sidecar.hold("POST", origin.url(), PAYMENT, run=run)

    operator.decide("deny", *operator.wait_for_holds(), why="Unknown payee.")

    assert "Unknown payee." in held.response().detail
    operator.sidecar.restart(crash=True)
    assert (
        operator.sidecar.request("POST", origin.url(), PAYMENT, run=run).code == "guardrail_denied"
    )
    other = operator.sidecar.hold("POST", origin.url(), {"to": "grace"}, run=run)
    operator.decide("approve", *operator.wait_for_holds())
    assert other.response().status == 200 and len(origin.requests) == 1


@pytest.mark.parametrize("how", ["times out", "hangs up"])
def test_the_question_outlasts_its_caller_and_the_retry_goes_through(operator, origin, how):
    sidecar = operator.sidecar

    def send(body=PAYMENT):
        return sidecar.request("POST", origin.url(), body, headers=IMPATIENT)

    if how == "times out":
        assert send().result == (403, "approval_pending")
    else:
        sidecar.hold("POST", origin.url(), PAYMENT).close()
    [shown] = eventually(lambda: [it for it in operator.holds() if not it["caller_waiting"]])
    assert send().code == "approval_pending"
    assert [it["id"] for it in operator.holds()] == [shown["id"]]

    operator.decide("approve", shown)

    assert operator.holds() == [] and origin.connections == 0
    assert send(PAYMENT | {"amount": 41}).code == "approval_pending"
    assert send().result == (200, "released")
    assert send().code == "approval_pending" and len(origin.requests) == 1


def test_an_open_question_closes_in_time(start_sidecar, origin):
    rules = policy(hold("treasury"), treasury=PERSON)
    operator = Operator(start_sidecar(rules, "--question-ttl", "500ms"))
    held = operator.sidecar.hold("POST", origin.url(), PAYMENT)
    [shown] = operator.wait_for_holds()

    held.close()

    eventually(lambda: operator.holds() == [])
    assert operator.decide("approve", shown).status == 404


def test_an_approval_that_could_not_be_recorded_releases_nothing(operator, origin):
    held = operator.sidecar.hold("POST", origin.url(), PAYMENT)
    [shown] = operator.wait_for_holds()
    operator.sidecar.fill_disk()

    assert operator.decide("approve", shown).code == "ledger_unavailable"

    assert held.response().code == "ledger_unavailable" and origin.connections == 0


def test_a_person_cannot_answer_for_a_key_or_for_another_person(
    start_sidecar, origin, guardrail, run
):
    guardrails = {"input": {"keys": ["input.pub.pem"]}, "legal": PERSON, "treasury": PERSON}
    operator = Operator(start_sidecar(policy(hold(*guardrails), **guardrails)))
    held = operator.sidecar.hold("POST", origin.url(), PAYMENT, run=run)
    [shown] = operator.wait_for_holds()

    assert operator.decide("approve", shown, guardrail="input").code == "not_asked"
    assert "legal or treasury" in operator.decide("approve", shown).detail
    assert operator.decide("approve", shown, guardrail="legal").status == 200
    assert operator.decide("approve", shown, guardrail="legal").code == "not_asked"
    assert operator.decide("approve", shown).json()["guardrail"] == "treasury"
    assert operator.holds()[0]["waits_for"] == [{"guardrail": "input", "kind": "key"}]
    assert origin.connections == 0

    operator.sidecar.clear(guardrail.allow(run))
    assert held.response().status == 200


def test_a_webhook_announces_a_question_once_and_clears_nothing(
    start_sidecar, origin, make_origin, run
):
    webhook, statuses = make_origin(), iter([500])
    webhook.handler = lambda exchange: exchange.respond(next(statuses, 200))
    operator = Operator(
        start_sidecar(policy(hold("treasury"), treasury=PERSON | {"webhook": webhook.url()}))
    )

    def send(path):
        return operator.sidecar.request(
            "POST", origin.url(path), PAYMENT, run=run, headers=IMPATIENT
        )

    assert [send("/pay").code, send("/pay").code] == ["approval_pending"] * 2
    notice = webhook.wait_for_request(count=2).json()
    send("/refund")
    webhook.wait_for_request(count=3)

    assert [request.json()["path"] for request in webhook.requests] == ["/pay", "/pay", "/refund"]
    assert not any(
        secret.encode() in webhook.received for secret in (run, "amount", operator.token)
    )
    assert origin.connections == 0
    operator.decide("approve", notice)
    assert send("/pay").status == 200


def test_the_command_line_lists_shows_approves_and_denies(operator, origin):
    sidecar = operator.sidecar

    def holds(*args, **options):
        return holdshort(
            "holds", *args, "--control", sidecar.control_url, "--state", sidecar.state, **options
        )

    assert holds().stdout == "Nothing is held.\n"
    paid = sidecar.hold("POST", origin.url("/pay"), PAYMENT)
    refused = sidecar.hold("POST", origin.url("/refund"), {"memo": "\x1b[2J\x9b\u202e"})
    operator.wait_for_holds(2)
    first, second = (line.split()[0] for line in holds().stdout.splitlines())
    shown = holds("show", second).stdout
    assert shown.isascii() and "\x1b" not in shown
    assert json.loads(shown)["body"] == {"memo": "\x1b[2J\x9b\u202e"}

    holds("approve", first, "--who", "Ada")
    holds("deny", second, "--why", "No such order.")

    assert (paid.response().status, refused.response().code) == (200, "guardrail_denied")
    assert sidecar.records("clearance")[0]["who"] == "Ada"
    again = holds("approve", second, check=False)
    assert again.returncode != 0 and "No hold has this id" in again.stderr


@pytest.mark.parametrize(
    ("headers", "result"),
    [
        ({"Authorization": ""}, (401, "unauthorized")),
        ({"Authorization": "Bearer "}, (401, "unauthorized")),
        ({"Authorization": "Bearer guess"}, (401, "unauthorized")),
        ({"Origin": "http://other.test"}, (403, "cross_site")),
        ({"Origin": "http://127.0.0.1:1"}, (403, "cross_site")),
        ({"Origin": "null"}, (403, "cross_site")),
    ],
)
def test_only_the_operator_approves(operator, origin, headers, result):
    held = operator.sidecar.hold("POST", origin.url(), PAYMENT)
    path = f"/v1/holds/{operator.wait_for_holds()[0]['id']}/approve"

    assert operator.call("POST", path, **headers).result == result

    assert held.is_silent() and origin.connections == 0
    assert operator.call("POST", path, Origin=operator.sidecar.control_url).status == 200


def test_operators_use_an_address_or_a_name_that_was_given(start_sidecar):
    operator = Operator(start_sidecar(None, "--control-host", "ops.test"))

    def status(host, path):
        headers = {"Host": host, "Authorization": f"Bearer {operator.token}"}
        connection = operator.sidecar.connect(operator.sidecar.control)
        return connection.request("GET", path, headers).response().status

    for path in ("/v1/holds", "/console/"):
        for host in ("ops.test", "OPS.test:7401", "localhost:7401", "[::1]:7401"):
            assert status(host, path) == 200, host
        for host in ("rebound.test", "ops.test.rebound.test", "127.0.0.1.rebound.test", ""):
            assert status(host, path) in (400, 403), host


def test_an_idempotency_key_does_not_stretch_an_approval_over_two_actions(start_sidecar, run):
    rule = "- { name: refunds, match: { tool: refund }, action: hold, require: [treasury] }"
    operator = Operator(start_sidecar(policy(rule, treasury=PERSON)))

    def authorize():
        action, headers = {"run": run, "tool": "refund"}, IMPATIENT | {"Idempotency-Key": "k"}
        return operator.sidecar.call("POST", "/v1/authorize", action, headers)

    assert authorize().code == "approval_pending"
    operator.decide("approve", *operator.wait_for_holds())

    assert [authorize().result, authorize().result] == [
        (200, "released"),
        (403, "approval_pending"),
    ]


def test_a_caller_with_no_patience_at_all_leaves_its_question_open(operator, origin):
    def send():
        headers = {"Holdshort-Timeout": 0}
        return operator.sidecar.request("POST", origin.url(), PAYMENT, headers=headers)

    assert send().code == "approval_pending"

    operator.decide("approve", *operator.wait_for_holds(1))

    assert send().result == (200, "released")

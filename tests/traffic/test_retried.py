"""Keys and approvals, when real clients follow redirects, correct a request or send it anew."""

import time

import boto3
import pytest
import requests
import stripe
from botocore.config import Config
from botocore.exceptions import ClientError

from guardrails.helpers import PERSON, Operator, hold
from guardrails.helpers import policy as policy_with
from harness import TIMEOUT, eventually, policy
from policies.test_mcp import call
from traffic.test_websockets import ASK, switch_and_greet

WRITES = "- { name: writes, match: { host: 127.0.0.1 }, action: hold, require: [input] }"
EVERYTHING = "- { name: all, match: { host: 127.0.0.1 }, action: allow, upgrade: websocket }"


def post(sidecar, url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.post(url, proxies={"http": sidecar.proxy_url}, timeout=TIMEOUT, **options)


@pytest.mark.usefixtures("each_store")
@pytest.mark.parametrize("status", [302, 303, 307, 308])
def test_a_keyed_request_follows_its_redirects_once(start_sidecar, origin, guardrail, status):
    sidecar = start_sidecar(policy(WRITES))
    sidecar.clear(guardrail.allow(key="k"))
    for path, to in (("/old", "/newer"), ("/newer", "/new")):
        origin.route(path, lambda it, to=to: it.respond(status, "", {"Location": to}))

    def pay():
        return post(sidecar, origin.url("/old"), data="amount=5", headers={"Idempotency-Key": "k"})

    assert pay().headers["Holdshort-Decision"] == "released"
    sidecar.restart(crash=True)
    assert pay().headers["Holdshort-Decision"] == "replayed"
    assert sidecar.request("POST", origin.url("/other"), key="k").status == 422
    assert origin.paths == ["/old", "/newer", "/new"]
    sidecar.verify()


def test_no_second_write_follows_a_redirect_that_may_have_acted(start_sidecar, origin):
    sidecar = start_sidecar(policy(EVERYTHING))
    origin.route("/pay", lambda it: it.respond(303, "", {"Location": "/paid"}))
    assert sidecar.request("POST", origin.url("/pay"), key="k").status == 303

    assert sidecar.request("POST", origin.url("/paid"), key="k").status == 422
    assert sidecar.request("GET", origin.url("/paid"), key="k").status == 200


@pytest.mark.parametrize(("status", "method", "body"), [(307, "POST", "5"), (303, "GET", None)])
def test_only_the_request_that_a_redirect_asks_for_shares_its_key(
    start_sidecar, origin, guardrail, status, method, body
):
    sidecar = start_sidecar(policy(WRITES))
    sidecar.clear(guardrail.allow(key="k"))
    origin.route("/a/old", lambda it: it.respond(status, "", {"Location": "../new?to=a b#top"}))
    assert sidecar.request("POST", origin.url("/a/old"), "5", key="k").status == status

    for other in [
        (method, origin.url("/other?to=a%20b"), body),
        (method, origin.url("/new?to=c"), body),
        (method, origin.url("/new?to=a%20b"), "5000"),
        ("DELETE", origin.url("/new?to=a%20b"), body),
    ]:
        assert sidecar.request(*other, key="k").status == 422
    assert sidecar.request(method, origin.url("/new?to=%61%20b"), body, key="k").status == 200
    assert len(origin.requests) == 2


@pytest.mark.parametrize("honoured", [True, False])
def test_stripe_may_correct_a_request_that_was_rejected(
    start_sidecar, origin, monkeypatch, honoured
):
    rule = (
        EVERYTHING.replace("upgrade: websocket", "idempotency: upstream")
        if honoured
        else EVERYTHING
    )
    budget = {"name": "paid", "match": {"host": "127.0.0.1"}, "per": "agent", "limit": 1000}
    sidecar = start_sidecar(policy(rule, budgets=[budget | {"sum": "int(body.amount)"}]))
    invalid = {"error": {"type": "invalid_request_error", "message": "The amount is too small."}}
    origin.handler = lambda it: it.respond(
        *((400, invalid) if it.body == b"amount=1" else (200, {"id": "ch"}))
    )
    monkeypatch.setattr(stripe, "enable_telemetry", False)
    http = stripe.RequestsClient(proxy=sidecar.proxy_url)
    client = stripe.StripeClient(
        "sk_test_not_a_key", base_addresses={"api": origin.url("")}, http_client=http
    )

    def charge(amount):
        try:
            client.v1.charges.create({"amount": amount}, {"idempotency_key": "k"})
        except stripe.StripeError as error:
            return error.http_status
        return 200

    # A corrected request is charged to the budget in its own right.
    expected = [400, 403, 200, 200, 422] if honoured else [400, 422, 422, 422, 422]
    assert [charge(amount) for amount in (1, 5000, 500, 500, 50)] == expected
    assert len(origin.requests) == 1 + honoured


@pytest.mark.usefixtures("each_store")
def test_a_spent_allow_does_not_outlast_its_key(start_sidecar, origin, guardrail):
    sidecar = start_sidecar(policy(WRITES), "--idempotency-ttl", "1s")
    sidecar.clear(guardrail.allow(key="k"))

    def pay():
        return sidecar.request("POST", origin.url(), key="k", headers={"Holdshort-Timeout": 0})

    assert pay().result == (200, "released")
    last = eventually(lambda: (answer := pay()).decision != "replayed" and answer)

    assert last.result == (403, "clearance_timeout")
    assert len(origin.requests) == 1


def test_a_keyed_websocket_is_opened_once(start_sidecar, origin):
    sidecar = start_sidecar(policy(EVERYTHING))
    origin.handler = switch_and_greet
    first = sidecar.send("GET", origin.url(), key="k", headers=ASK)
    assert first.head().status == 101

    retry = ASK | {"Sec-WebSocket-Key": "YW5vdGhlciBub25jZSBoZXJl"}
    assert sidecar.request("GET", origin.url(), key="k", headers=retry).result == (
        409,
        "answer_not_kept",
    )
    assert sidecar.send("GET", origin.url(), key="other", headers=retry).head().status == 101
    assert len(origin.requests) == 2


@pytest.fixture
def treasury(start_sidecar):
    return start_sidecar(policy_with(hold("treasury", timeout="100ms"), treasury=PERSON))


def with_boto3(sidecar, origin):
    proxies, retries = {"http": sidecar.proxy_url}, {"total_max_attempts": 1}
    keys = {"aws_access_key_id": "not-a-key", "aws_secret_access_key": "not-a-secret"}
    config = Config(proxies=proxies, retries=retries, region_name="eu-west-1")
    client = boto3.client("sqs", endpoint_url=origin.url(""), config=config, **keys)
    origin.handler = lambda it: it.respond(200, {})

    def send(text):
        # A signature has the time in whole seconds, so each of these is signed differently.
        time.sleep(1.05 - time.time() % 1)
        try:
            return bool(client.send_message(QueueUrl=origin.url("/queue"), MessageBody=text))
        except ClientError:
            return False

    return send


def with_a_form(sidecar, origin):
    return lambda text: post(sidecar, origin.url(), files={"letter": text}).ok


@pytest.mark.parametrize("client", [with_boto3, with_a_form])
def test_a_late_verdict_covers_a_retry_that_is_made_anew(treasury, origin, client):
    send, operator = client(treasury, origin), Operator(treasury)
    assert [send("pay 5"), send("pay 5")] == [False, False]
    operator.decide("approve", *operator.wait_for_holds(1))

    assert [send("pay 6"), send("pay 5"), send("pay 5")] == [False, True, False]
    assert len(origin.requests) == 1

    for held in operator.wait_for_holds(2):
        operator.decide("deny", held)
    assert not send("pay 5")
    assert treasury.records("drop")[-1]["code"] == "guardrail_denied"
    treasury.verify()


@pytest.mark.parametrize(("path", "is_covered"), [("/v1/mcp", True), ("/users/delete", False)])
def test_an_approval_covers_another_id_only_at_an_mcp_server(
    treasury, origin, run, path, is_covered
):
    def send(id):
        headers = {"Mcp-Session-Id": "any"}
        treasury.request("POST", origin.url(path), call("pay", id=id), run=run, headers=headers)

    send("a guest")
    operator = Operator(treasury)
    operator.decide("approve", *operator.wait_for_holds(1))
    send("the owner")
    send("a guest")

    sent = [request.json()["id"] for request in origin.requests]
    assert sent == ["the owner" if is_covered else "a guest"]

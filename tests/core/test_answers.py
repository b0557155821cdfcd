"""What an answer tells its caller: the decision, a receipt, and for a refusal what to do."""

import socket

import pytest

from harness import DEFAULT_RULES, policy

LIMIT = """
    - name: broadcast-limit
      match: { host: 127.0.0.1, method: POST, path: /broadcasts }
      when: body.external && body.recipient_count > 1000
      action: deny
      reason: External broadcasts are limited to 1,000 recipients.
"""
NO_RETRY = {"x-should-retry": "false", "stripe-should-retry": "false"}


def test_each_answer_has_its_decision_and_the_receipt_of_its_record(
    sidecar, origin, guardrail, run
):
    sidecar.clear(guardrail.allow(run))
    answers = {
        ("allowed", "allow"): sidecar.request("GET", origin.url()),
        ("released", "release"): sidecar.request("POST", origin.url(), run=run, key="k"),
        ("replayed", "replay"): sidecar.request("POST", origin.url(), run=run, key="k"),
        ("dropped", "drop"): sidecar.request("GET", "http://unlisted.test/"),
    }

    for (decision, event), answer in answers.items():
        assert answer.decision == decision
        assert [record["receipt"] for record in sidecar.records(event)] == [answer.receipt]
    assert len({answer.receipt for answer in answers.values()}) == 4


def test_an_origin_cannot_speak_for_the_sidecar(sidecar, origin):
    claims = {"Holdshort-Decision": "released", "Holdshort-Receipt": "made-up"}
    origin.handler = lambda exchange: exchange.respond(200, "", claims)

    answer = sidecar.request("GET", origin.url())

    assert answer.headers.get_list("holdshort-decision") == ["allowed"]
    assert answer.headers.get_list("holdshort-receipt") == [sidecar.records("allow")[0]["receipt"]]


def test_a_refusal_is_a_problem_that_people_models_and_sdks_can_read(
    start_sidecar, origin, guardrail, run
):
    sidecar = start_sidecar(policy(DEFAULT_RULES, LIMIT))
    sidecar.clear(guardrail.allow(run))

    def broadcast(count):
        body = {"external": True, "recipient_count": count}
        return sidecar.request("POST", origin.url("/broadcasts"), body, run=run)

    refusal = broadcast(1001)

    problem = refusal.json()
    assert refusal.result == (403, "policy_denied")
    assert (problem["status"], problem["rule"]) == (403, "broadcast-limit")
    assert problem["retryable"] is False
    assert "External broadcasts are limited to 1,000 recipients." in problem["detail"]
    assert problem["error"] == {"code": "policy_denied", "message": problem["detail"]}
    assert "policy" in refusal.reason.lower()
    assert refusal.headers["proxy-status"].startswith("holdshort; error=http_request_denied")
    assert refusal.headers.items() >= NO_RETRY.items()
    assert broadcast(1000).result == (200, "released")
    assert [request.json()["recipient_count"] for request in origin.requests] == [1000]


def test_a_reason_stays_text(sidecar, origin, guardrail, run):
    reason = 'Zoë said "no"\r\nX-Injected: 1 <b>\\ \u2028 🛑'
    sidecar.clear(guardrail.deny(run, reason=reason))

    refusal = sidecar.request("POST", origin.url(), run=run)

    assert reason in refusal.detail
    assert "x-injected" not in refusal.headers


def test_a_refusal_leaves_the_connection_fit_for_the_next_request(sidecar, origin):
    client = sidecar.connect()

    assert client.request("POST", "http://unlisted.test/", None, "body").response().status == 403
    assert client.request("HEAD", "http://unlisted.test/").response().status == 403
    assert client.request("GET", origin.url()).response().status == 200


def test_a_refusal_reaches_a_client_that_first_sends_all_of_a_large_body(sidecar):
    refusal = sidecar.request("POST", "http://unlisted.test/", b"x" * 8_000_000)

    assert refusal.result == (403, "policy_denied")


def test_an_upstream_that_is_down_is_told_from_one_that_failed(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    origin.handler = lambda exchange: exchange.hang_up()
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}/"
        down = sidecar.request("POST", url, "x", run=run)
    failed = sidecar.request("POST", origin.url(), "x", run=run)

    assert (down.result, down.json()["retryable"]) == ((502, "upstream_unreachable"), True)
    assert not NO_RETRY.keys() & down.headers.keys()
    assert sidecar.wait_for_record("outcome", receipt=down.receipt)["outcome"] == "not_sent"
    assert (failed.result, failed.json()["retryable"]) == ((502, "upstream_failed"), False)
    assert failed.headers.items() >= NO_RETRY.items()
    assert sidecar.wait_for_record("outcome", receipt=failed.receipt)["outcome"] == "unknown"
    assert len(origin.requests) == 1


@pytest.mark.parametrize(
    "answer",
    ["not HTTP\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab"],
    ids=["not HTTP", "two lengths"],
)
def test_a_malformed_answer_is_not_passed_on(sidecar, origin, answer):
    origin.handler = lambda exchange: exchange.wire.send(answer)

    assert sidecar.request("GET", origin.url()).result == (502, "upstream_failed")


def test_a_malformed_name_is_refused_and_named(sidecar, origin, guardrail, run, subtests):
    sidecar.clear(guardrail.allow(run))
    for name, value in [
        ("Holdshort-Run", "r" * 256),
        ("Holdshort-Run", "Zoë"),
        ("Idempotency-Key", "k" * 256),
        ("Holdshort-Timeout", "soon"),
        ("Holdshort-Timeout", "-1"),
        ("Holdshort-Timeout", "NaN"),
    ]:
        with subtests.test(f"{name}: {value[:9]}"):
            headers = {"Holdshort-Run": run, name: value}
            refusal = sidecar.request("POST", origin.url(), headers=headers)
            assert refusal.result == (400, "bad_request")
            assert name.split("-")[1].lower() in refusal.detail.lower()

    assert origin.connections == 0
    longest = {"Idempotency-Key": "k" * 255, "Holdshort-Timeout": "1e300"}
    assert sidecar.request("POST", origin.url(), run=run, headers=longest).status == 200

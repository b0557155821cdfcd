"""The sidecar gets OAuth access tokens itself, so the agent holds neither secret nor token."""

import base64
import json
import threading
from urllib.parse import parse_qsl, unquote_plus

import pytest

from harness import eventually, policy

CLIENT_ID = "agent: one"
SECRET = "s3cret+/:&=% never shown"


@pytest.fixture
def issuer(make_origin, authority):
    """A token endpoint. Its tokens are numbered from 1, and `answer` changes what it says."""
    server = make_origin(authority.server_context("localhost"), name="localhost")
    server.answer = {"token_type": "Bearer", "expires_in": 3600}

    def issue(exchange):
        number = server.requests.index(exchange) + 1
        exchange.respond(200, {"access_token": f"access-token-{number}"} | server.answer)

    server.handler = server.issue = issue
    return server


@pytest.fixture
def serve(start_sidecar, issuer, authority, tmp_path):
    (tmp_path / "secret").write_text(SECRET + "\n")

    def rule(name, match, **oauth):
        client = {"token_url": issuer.url("/token"), "client_id": CLIENT_ID}
        inject = {"oauth": client | {"client_secret": {"file": "secret"}} | oauth}
        match = {"host": "localhost"} | match
        return {"name": name, "match": match, "action": "allow", "inject": inject}

    def start(clients=0, **oauth):
        """A DELETE is held. A PUT to /0, /1 and so on has a client of its own."""
        rules = [rule(it, {"method": it}, **oauth) for it in ("GET", "POST", "DELETE")]
        rules[-1] |= {"action": "hold", "require": ["input"], "timeout": "120s"}
        for at in range(clients):
            rules.append(rule(f"c{at}", {"method": "PUT", "path": f"/{at}"}, client_id=f"c{at}"))
        text = policy(*(f"- {json.dumps(rule)}" for rule in rules))
        return start_sidecar(text, "--upstream-ca", authority.cert_file, "--log-level", "trace")

    return start


def tokens(origin):
    """The number of the token that came with each request."""
    values = [sent.headers.get_list("authorization") for sent in origin.requests]
    return [int(value.removeprefix("Bearer access-token-")) for (value,) in values]


def all_that_it_kept(sidecar):
    sidecar.stop()
    state = sidecar.stored_bytes()
    return state + sidecar.log_text.encode()


def test_one_token_serves_every_rule_and_nobody_else_sees_it(serve, issuer, tls_origin):
    sidecar = serve(scopes=["crm.read", "crm.write"], audience="crm", resource="https://crm.test/")
    assert issuer.connections == 0

    placeholder = {"Authorization": "Bearer placeholder"}
    callers = [sidecar.send(it, tls_origin.url(), headers=placeholder) for it in ("GET", "POST")]

    assert [caller.response().status for caller in callers] == [200, 200]
    assert tokens(tls_origin) == [1, 1]
    (asked,) = issuer.requests
    basic = base64.b64decode(asked.headers["authorization"].removeprefix("Basic ")).decode()
    assert [unquote_plus(part) for part in basic.split(":")] == [CLIENT_ID, SECRET]
    assert dict(parse_qsl(asked.body.decode())) == {
        "grant_type": "client_credentials",
        "scope": "crm.read crm.write",
        "audience": "crm",
        "resource": "https://crm.test/",
    }
    seen = all_that_it_kept(sidecar) + b"".join(caller.received for caller in callers)
    assert b"s3cret" not in seen + tls_origin.received and b"access-token" not in seen


def test_the_client_can_authenticate_in_the_body(serve, issuer, tls_origin):
    assert serve(client_auth="body").request("GET", tls_origin.url()).status == 200

    (asked,) = issuer.requests
    form = {"grant_type": "client_credentials", "client_id": CLIENT_ID, "client_secret": SECRET}
    assert dict(parse_qsl(asked.body.decode())) == form and "authorization" not in asked.headers


def test_requests_share_one_fetch_even_if_the_first_leaves(serve, issuer, tls_origin):
    sidecar, issuer.handler = serve(), None
    first = sidecar.send("GET", tls_origin.url())
    asked = issuer.wait_for_request()
    others = [sidecar.send("GET", tls_origin.url()) for _ in range(8)]
    sidecar.wait_for_record("allow", count=9)
    first.close()

    issuer.issue(asked)

    assert [caller.response().status for caller in others] == [200] * 8
    assert len(issuer.requests) == 1 and set(tokens(tls_origin)) == {1}


def test_a_token_is_replaced_in_the_background_and_not_used_once_it_expires(
    serve, issuer, tls_origin
):
    sidecar, issuer.answer = serve(), {"expires_in": "2"}
    sidecar.request("GET", tls_origin.url())
    sent, overlapped = threading.Event(), []
    tls_origin.on_head = lambda exchange: sent.set()

    def issue_slowly(exchange):
        sent.clear()
        overlapped.append(sent.wait(0.5))
        issuer.issue(exchange)

    # Requests go one at a time, so one that arrives during a fetch did not wait for it. If a busy
    # machine misses the end of one token's life, there is the next.
    issuer.handler = issue_slowly
    eventually(lambda: sidecar.request("GET", tls_origin.url()).status == 200 and any(overlapped))
    issuer.handler = lambda exchange: exchange.respond(503)
    eventually(lambda: sidecar.request("GET", tls_origin.url()).code == "credential_unavailable")

    assert tokens(tls_origin) == sorted(tokens(tls_origin)) and tokens(tls_origin)[-1] > 1
    issuer.handler = issuer.issue
    assert sidecar.request("GET", tls_origin.url()).status == 200
    assert tokens(tls_origin)[-1] == len(issuer.requests)


def test_a_401_is_passed_on_and_the_next_request_gets_a_new_token(serve, tls_origin):
    sidecar = serve()
    tls_origin.route("/revoked", lambda exchange: exchange.respond(401))
    tls_origin.route("/forbidden", lambda exchange: exchange.respond(403))
    paths = ["/forbidden", "/revoked", "/again", "/more"]

    statuses = [sidecar.request("POST", tls_origin.url(path)).status for path in paths]

    assert statuses == [403, 401, 200, 200]
    assert (tls_origin.paths, tokens(tls_origin)) == (paths, [1, 1, 2, 2])


def test_a_late_401_does_not_discard_the_newer_token(serve, tls_origin):
    sidecar = serve()
    tls_origin.route("/slow", None)
    tls_origin.route("/revoked", lambda exchange: exchange.respond(401))
    slow = sidecar.send("GET", tls_origin.url("/slow"))
    waiting = tls_origin.wait_for_request("/slow")
    sidecar.request("GET", tls_origin.url("/revoked"))
    sidecar.request("GET", tls_origin.url())

    waiting.respond(401)

    assert slow.response().status == 401
    sidecar.request("GET", tls_origin.url())
    assert tokens(tls_origin) == [1, 1, 2, 2]


def test_a_token_endpoint_that_fails_means_that_nothing_is_sent(serve, issuer, tls_origin):
    echo = {"error": "invalid_client", "error_description": SECRET}
    failures = [
        (lambda it: it.respond(401, echo), "401 Unauthorized with invalid_client"),
        (lambda it: it.respond(200, {"error": SECRET}), "no access token"),
        (lambda it: it.respond(307, b"", {"Location": tls_origin.url()}), "307"),
        (lambda it: it.respond(200, {"access_token": "a\r\nX: s3cret"}), "malformed"),
        (lambda it: it.respond(200, {"access_token": "a", "token_type": "DPoP"}), "not a bearer"),
        (lambda it: it.hang_up(), "connection failed"),
    ]

    # One client would wait a second between its fetches.
    sidecar = serve(clients=len(failures))

    for at, (issuer.handler, why) in enumerate(failures):
        answer = sidecar.request("PUT", tls_origin.url(f"/{at}"), {}, key=f"k{at}")
        assert (answer.status, answer.code) == (502, "credential_unavailable")
        assert why in answer.detail and b"s3cret" not in answer.body
        assert answer.json()["retryable"] and "sent" not in answer.json()
        outcome = sidecar.wait_for_record("outcome", receipt=answer.receipt)
        assert (outcome["outcome"], outcome["code"]) == ("not_sent", "credential_unavailable")

    assert tls_origin.connections == 0
    issuer.handler = issuer.issue
    assert sidecar.request("PUT", tls_origin.url("/0"), {}, key="k0").result == (200, "allowed")
    assert b"s3cret" not in all_that_it_kept(sidecar)
    sidecar.verify()


def test_a_deny_during_the_fetch_stops_the_request(serve, issuer, tls_origin, guardrail, run):
    sidecar, issuer.handler = serve(), None
    caller = sidecar.send("POST", tls_origin.url("/denied"), run=run)
    asked = issuer.wait_for_request()

    sidecar.clear(guardrail.deny(run))
    issuer.issue(asked)

    assert caller.response().code == "guardrail_denied"
    assert sidecar.wait_for_record("outcome", run=run)["outcome"] == "not_sent"
    assert sidecar.request("POST", tls_origin.url("/other")).status == 200
    assert tls_origin.paths == ["/other"]


def test_a_held_request_whose_caller_gives_up_during_the_fetch_is_never_sent(
    serve, issuer, tls_origin, guardrail, run
):
    sidecar, issuer.handler = serve(), None
    leaving = [
        sidecar.hold("DELETE", tls_origin.url("/left"), run=run, key=it) for it in (None, "k")
    ]
    staying = sidecar.hold("DELETE", tls_origin.url("/stayed"), run=run)
    sidecar.clear(guardrail.allow(run))
    asked = issuer.wait_for_request()
    sidecar.wait_for_record("release", count=3)

    for caller in leaving:
        caller.close()
    hurried = sidecar.request(
        "DELETE", tls_origin.url("/late"), run=run, headers={"Holdshort-Timeout": "1"}
    )
    assert hurried.code == "credential_unavailable" and "request's timeout" in hurried.detail
    issuer.issue(asked)

    assert staying.response().result == (200, "released")
    sidecar.wait_for_record("outcome", count=3, outcome="not_sent")
    assert tls_origin.paths == ["/stayed"]
    retry = sidecar.request("DELETE", tls_origin.url("/left"), run=run, key="k")
    assert retry.result == (200, "released")
    sidecar.verify()


def test_a_rotated_secret_is_used_without_a_restart(serve, issuer, tls_origin, tmp_path):
    sidecar = serve(client_auth="body")
    sidecar.request("GET", tls_origin.url())

    (tmp_path / "secret").write_text("rotated")
    sidecar.wait_for_log("policy reloaded")

    sidecar.request("GET", tls_origin.url())
    assert tokens(tls_origin) == [1, 2] and b"client_secret=rotated" in issuer.requests[1].body

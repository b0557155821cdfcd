"""Signing in through a real OpenID provider, in Chromium and step by step."""

import http.client
import json
import os
import subprocess
from base64 import urlsafe_b64encode
from hashlib import sha256
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
from selenium.webdriver.common.keys import Keys

from guardrails.browser import Browser
from guardrails.test_console import decide
from guardrails.test_openapi import OPERATIONS, check_answer
from holdshort import receipts
from operators.helpers import OPERATORS, RELEASED, call, pay, policy

ACCOUNTS = {
    "1001": {"email": "Controller@corp.test", "email_verified": True},
    "1002": {},
    "1003": {"email": "auditor@corp.test", "email_verified": True},
    "unverified": {"email": "controller@corp.test", "email_verified": False},
    "unstated": {"email": "controller@corp.test"},
    "stranger": {"email": "stranger@corp.test", "email_verified": True},
}
SIGNING_IN = {
    "controller": OPERATORS["controller"] | {"email": "controller@corp.test"},
    "deputy": {"subject": "1002", "groups": "treasury"},
    "auditor": {"email": "auditor@corp.test", "role": "viewer"},
}


class Provider:
    def __init__(self, port):
        self.port, self.issuer = port, f"http://127.0.0.1:{port}"
        for subject, claims in ACCOUNTS.items():
            self.send("PUT", f"/users/{subject}", json.dumps(claims))

    def send(self, method, path, body, media_type="application/json"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request(method, path, body, {"Content-Type": media_type})
        with connection.getresponse() as response:
            return response.headers, response.read()

    def register(self, consoles):
        return json.loads(
            self.send("POST", "/oauth2/clients", json.dumps({"redirect_uris": consoles}))[1]
        )

    def authorize(self, url, subject):
        """What the browser would be sent back with."""
        form = "application/x-www-form-urlencoded"
        headers, _ = self.send("POST", url.removeprefix(self.issuer), f"sub={subject}", form)
        return query(headers["Location"])


def query(url):
    return dict(parse_qsl(urlsplit(url).query))


def console(sidecar):
    return f"{sidecar.control_url}/console/"


@pytest.fixture(scope="module")
def provider():
    python = Path(os.environ["HOLDSHORT_TEST_TOOLS"], "environments/openid-provider/bin/python")
    command = [python, Path(__file__).with_name("provider_server.py")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield Provider(int(server.stdout.readline()))
        finally:
            server.kill()


@pytest.fixture
def deploy(provider, tmp_path):
    """Starts sidecars, and registers their consoles with the provider."""

    def deploy(start, count=1):
        sidecars = [start(policy()) for _ in range(count)]
        client = provider.register([console(sidecar) for sidecar in sidecars])
        (tmp_path / "secret").write_text(f"\ufeff{client['client_secret']}\r\n")
        provider.openid = {"issuer": provider.issuer, "client_id": client["client_id"]}
        for sidecar in sidecars:
            sidecar.flags += ["--control", urlsplit(sidecar.control_url).netloc]
            sidecar.flags += ["--openid-secret-file", tmp_path / "secret"]
            sidecar.write_policy(policy(openid=provider.openid, **SIGNING_IN))
            sidecar.restart()
        return sidecars

    return deploy


@pytest.fixture
def sidecar(deploy, start_sidecar, people):
    return deploy(start_sidecar)[0]


def step(sidecar, name, **body):
    answer = sidecar.call("POST", f"/v1/sign-in/{name}", body)
    check_answer(OPERATIONS["POST", f"/v1/sign-in/{name}"], answer)
    return answer


def begin(sidecar):
    return step(sidecar, "start", redirect_uri=console(sidecar)).json()


def sign_in(sidecar, provider, subject, finish_at=None):
    begun = begin(sidecar)
    answer = provider.authorize(begun["url"], subject)
    return step(finish_at or sidecar, "finish", attempt=begun["attempt"], **answer)


def sign_in_as(browser, address, subject):
    browser.get(address)
    browser.one("#openid-start").click()
    browser.one("input[name=sub]").send_keys(subject, Keys.ENTER)


def test_two_people_sign_in_and_approve_in_a_browser(
    sidecar, provider, people, origin, run, tmp_path
):
    held, _ = pay(sidecar, origin, run)
    with Browser() as browser:
        browser.resize(1280, 720)
        sign_in_as(browser, console(sidecar), "stranger")
        browser.one("#sign-in", 'the subject "stranger"')
        browser.save_screenshot(tmp_path / "refused.png")

        sign_in_as(browser, console(sidecar) + "#policy", "1003")
        browser.one("#operator", "auditor, viewer")
        assert browser.current_url == console(sidecar) + "#policy"
        browser.visit("Holds")
        browser.one(".hold", "4000")
        assert not any(it.is_displayed() for it in browser.all("#halt, .approve, .deny"))
        browser.one("#sign-out").click()

        sign_in_as(browser, console(sidecar), "1001")
        browser.one("#operator", "controller, approver")
        decide(browser, "4000", "approve", "Matches invoice 2304")
        browser.one(".hold", "1 of 2 approvals, from controller")
        browser.wait_for_none(".approve")
        browser.save_screenshot(tmp_path / "approved.png")
        assert origin.connections == 0 and browser.get_cookies() == []
        browser.one("#sign-out").click()

        sign_in_as(browser, console(sidecar), "1002")
        decide(browser, "4000", "approve")
        answer = held.response()
        assert answer.result == RELEASED

        sidecar.reload(policy(openid=provider.openid, **SIGNING_IN | {"deputy": None}))
        browser.one("#sign-in", "Your session has ended")

        # A link that another site made, with a code of its own, signs nobody in.
        foreign = provider.authorize(begin(sidecar)["url"], "1001")
        browser.get(f"{console(sidecar)}?{urlencode(foreign)}")
        browser.one("#sign-in", "This tab did not begin that sign-in.")

    first, second = sidecar.records("clearance")
    identity = {"iss": provider.issuer, "sub": "1001", "email": "Controller@corp.test"}
    assert (first["operator"], first["signed_for"], first["identity"]) == (
        "controller",
        "openid",
        identity,
    )
    assert (first["why"], second["operator"]) == ("Matches invoice 2304", "deputy")
    assert "approved by deputy: 1, signed by the sidecar after an OpenID" in sidecar.verify()
    receipt = sidecar.call("GET", f"/v1/receipts/{answer.receipt}").body
    proved = receipts.verify(receipt, (sidecar.state / "ledger.pub").read_text())
    assert proved.approvers == ("controller", "deputy")


def test_a_session_serves_every_replica_and_is_the_same_person_as_the_key(
    deploy, start_replica, provider, people, guardrail, origin, run
):
    one, other = deploy(start_replica, 2)
    controller, deputy = (
        sign_in(one, provider, it, other).json()["session"] for it in ("1001", "1002")
    )
    one.clear(guardrail.start(run, user="1002"))
    held, question = pay(one, origin, run)
    approve = ("POST", f"/v1/holds/{question}/approve")

    assert call(other, controller, *approve).json()["approved_by"] == ["controller"]
    assert "already_approved" in people.controller.is_refused(one, "holds", "approve", question)
    one.clear(people.controller.approval(held.record))
    assert call(one, deputy, *approve).code == "own_run"
    assert origin.connections == 0

    people.clerk.approve(one, question)
    assert held.response().result == RELEASED
    assert "approved by controller: 1, signed by the sidecar" in one.verify()


def test_only_a_verified_email_or_the_subject_makes_an_operator(sidecar, provider):
    for subject in ("unverified", "unstated", "stranger"):
        assert sign_in(sidecar, provider, subject).code == "sign_in_failed"
    session = sign_in(sidecar, provider, "1001").json()["session"]
    assert call(sidecar, session, "GET", "/v1/operator").json()["name"] == "controller"

    twice = SIGNING_IN | {"deputy": {"subject": "1001", "groups": "treasury"}}
    sidecar.reload(policy(openid=provider.openid, **twice))

    assert call(sidecar, session, "GET", "/v1/operator").status == 401
    assert sign_in(sidecar, provider, "1001").code == "sign_in_failed"


def test_a_code_serves_only_the_sign_in_that_asked_for_it(sidecar, provider):
    own, foreign = begin(sidecar), begin(sidecar)
    answer, stolen = (provider.authorize(it["url"], "1001") for it in (own, foreign))

    def finish(**fields):
        return step(sidecar, "finish", **{"attempt": own["attempt"], **answer} | fields)

    assert "another sign-in" in finish(**stolen).json()["detail"]
    assert "nonce" in finish(code=stolen["code"]).json()["detail"]
    claims, signature = own["attempt"].rpartition(".")[0], foreign["attempt"].rpartition(".")[2]
    assert finish(attempt=f"{claims}.{signature}").code == "sign_in_failed"
    session = finish().json()["session"]
    # This provider does not check PKCE, so the test does.
    digest = sha256(provider.send("GET", "/last-verifier", None)[1]).digest()
    assert query(own["url"])["code_challenge"] == urlsafe_b64encode(digest).decode().rstrip("=")
    assert "invalid_grant" in finish().json()["detail"]

    assert finish(attempt=session).code == "sign_in_failed"
    assert call(sidecar, own["attempt"], "GET", "/v1/holds").status == 401
    assert sidecar.post_clearance(session).code == "malformed"
    assert call(sidecar, session, "GET", "/v1/holds").status == 200
    assert session not in sidecar.log_text and answer["code"] not in sidecar.log_text


def test_no_other_site_or_key_gets_a_session(sidecar, provider, people):
    for address in ("http://evil.test/console/", f"{sidecar.control_url}/x", "/console/"):
        assert step(sidecar, "start", redirect_uri=address).code == "bad_request"
    body, headers = {"redirect_uri": console(sidecar)}, {"Origin": "http://evil.test"}
    assert sidecar.call("POST", "/v1/sign-in/start", body, headers).code == "cross_site"

    session = sign_in(sidecar, provider, "1002").json()["session"]
    claims = jwt.decode(session, options={"verify_signature": False})
    forged = people.clerk.token(
        claims | {"public_key": people.clerk.public_key}, "holdshort-session+jwt"
    )

    assert call(sidecar, forged, "GET", "/v1/holds").status == 401
    assert call(sidecar, session, "GET", "/v1/holds").status == 200


def test_an_operator_who_holds_the_sidecars_key_cannot_sign_for_the_others(sidecar, people):
    sidecar.flags += ["--operator-key", people.clerk.key_file]
    sidecar.restart()

    assert "give the sidecar its own" in begin(sidecar)["detail"]

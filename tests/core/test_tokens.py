"""Which tokens count. One that does not releases nothing, and its refusal says why."""

import base64
import hmac
import json
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from harness import new_id, policy


def encode(part):
    data = part if isinstance(part, bytes) else json.dumps(part).encode()
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def assemble(header, claims, sign):
    """A token that no JWT library would agree to make."""
    signed = f"{encode(header)}.{encode(claims)}"
    return f"{signed}.{encode(sign(signed.encode()))}"


def bad_tokens(guardrail, other, run):
    """For each fault: the token, the status, the code, and a word that the reason must have."""
    now = int(time.time())
    claims = guardrail.claims("allow", run)
    header, _, signature = guardrail.allow(new_id()).split(".")
    public = guardrail.public_file.read_bytes()
    twice = json.dumps(claims).replace("{", '{"run": "another", ', 1).encode()

    def signed(payload, **header):
        return assemble({"alg": "EdDSA"} | header, payload, guardrail.key.sign)

    def allow(**claims):
        return guardrail.allow(run, **claims)

    unverified = {
        "forged": (
            jwt.encode(claims, Ed25519PrivateKey.generate(), "EdDSA"),
            "bad_signature",
            "signature",
        ),
        "edited": (f"{header}.{encode(claims)}.{signature}", "bad_signature", "signature"),
        "unsigned": (f"{header}.{encode(claims)}.", "bad_signature", "signature"),
        "another guardrail's key": (other.allow(run, iss="input"), "bad_signature", "input"),
        "unknown guardrail": (allow(iss="nobody"), "unknown_guardrail", "nobody"),
        "alg none": (jwt.encode(claims, None, "none"), "wrong_algorithm", "none"),
        "public key as HMAC secret": (
            assemble({"alg": "HS256"}, claims, lambda text: hmac.digest(public, text, "sha256")),
            "wrong_algorithm",
            "HS256",
        ),
        "wrong audience": (allow(aud="elsewhere"), "wrong_audience", "audience"),
        "expired": (allow(iat=now - 600, exp=now - 40), "expired", "expired"),
        "issued in the future": (allow(iat=now + 500), "not_yet_valid", "clock"),
        "not before": (allow(nbf=now + 500), "not_yet_valid", "clock"),
    }
    malformed = {
        "not a JWT": ("hello", "JWT"),
        "not base64": ("a!.b!.c!", "base64"),
        "claims not an object": (signed([run]), "claims"),
        "a claim twice": (signed(twice), "run"),
        "critical extension": (signed(claims, crit=["b64"]), "crit"),
        "unknown verdict": (guardrail.sign("maybe", run), "maybe"),
        "covers nothing": (guardrail.allow(), "covers nothing"),
        "run too long": (guardrail.allow("r" * 256), "255"),
        "request not a digest": (allow(request="abc"), "digest"),
        "unknown stage": (allow(stage="later"), "later"),
        "agent on an allow": (allow(agent="billing"), "start"),
        "args too deep": (guardrail.start(run, args=json.loads("[" * 65 + "]" * 65)), "nested"),
        "end for a key": (guardrail.end(run, key="k"), "whole run"),
    }
    for claim in ("iss", "aud", "iat", "exp", "jti"):
        malformed[f"no {claim}"] = (allow(**{claim: None}), claim)
    return {
        **{name: (token, 401, code, word) for name, (token, code, word) in unverified.items()},
        **{name: (token, 400, "malformed", word) for name, (token, word) in malformed.items()},
        "unknown claim": (allow(max_amount=5), 400, "unknown_claim", "max_amount"),
    }


@pytest.fixture
def other(make_guardrail):
    return make_guardrail("other")


@pytest.fixture
def sidecar(start_sidecar, other):
    return start_sidecar(policy(guardrails=["input", other.name]))


def test_a_bad_token_releases_nothing_and_is_told_why(
    sidecar, origin, guardrail, other, run, subtests
):
    held = sidecar.hold("POST", origin.url("/held"), run=run)

    for fault, (token, status, code, word) in bad_tokens(guardrail, other, run).items():
        with subtests.test(fault):
            posted = sidecar.post_clearance(token)
            assert posted.result == (status, code)
            assert word in posted.detail

            in_hand = {"Holdshort-Clearance": token}
            carried = sidecar.request("POST", origin.url("/bad"), run=run, headers=in_hand)
            assert carried.result == (403, "clearance_refused")
            assert word in carried.detail

    assert sidecar.records("clearance") == sidecar.records("release") == []
    assert origin.connections == 0
    sidecar.clear(guardrail.allow(run))
    assert held.response().result == (200, "released")
    assert origin.paths == ["/held"]


def test_an_allow_from_a_guardrail_that_is_not_required_releases_nothing(
    sidecar, origin, guardrail, other, run
):
    sidecar.clear(other.allow(run))

    late = sidecar.request("POST", origin.url("/1"), run=run, headers={"Holdshort-Timeout": 0.1})

    assert late.result == (403, "clearance_timeout")
    assert "input" in late.detail
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url("/2"), run=run).status == 200
    assert origin.paths == ["/2"]


def test_a_forged_deny_stops_nothing(sidecar, origin, guardrail, other, run):
    held = sidecar.hold("POST", origin.url(), run=run)

    assert sidecar.post_clearance(other.deny(run, iss="input")).result == (401, "bad_signature")

    sidecar.clear(guardrail.allow(run))
    assert held.response().result == (200, "released")


def test_tokens_count_in_the_forms_that_libraries_and_shells_give(
    sidecar, origin, guardrail, subtests
):
    def with_header(**header):
        return lambda run: assemble(header, guardrail.claims("allow", run), guardrail.key.sign)

    forms = {
        "alg Ed25519": with_header(alg="Ed25519"),
        "a key id": with_header(alg="EdDSA", kid="2026-01"),
        "several audiences": lambda run: guardrail.allow(run, aud=["billing", "holdshort"]),
        "fractions": lambda run: guardrail.allow(run, iat=time.time(), exp=time.time() + 99.5),
        "registered claims": lambda run: guardrail.allow(run, sub="ada", nbf=int(time.time())),
        "issued 2 s ahead": lambda run: guardrail.allow(run, iat=int(time.time()) + 2),
        "expired within the leeway": lambda run: guardrail.allow(run, exp=int(time.time()) - 1),
        "a line ending": lambda run: guardrail.allow(run) + "\r\n",
    }
    for form, sign in forms.items():
        with subtests.test(form):
            run = new_id()
            sidecar.clear(sign(run))
            assert sidecar.request("POST", origin.url(), run=run).result == (200, "released")


def test_the_policy_names_the_audience(start_sidecar, guardrail, run):
    sidecar = start_sidecar(policy(audience="payments-eu"))

    assert sidecar.post_clearance(guardrail.allow(run)).result == (401, "wrong_audience")
    assert sidecar.clear(guardrail.allow(run, aud="payments-eu"))["verdict"] == "allow"
    assert sidecar.call("GET", "/v1/info").json()["audience"] == "payments-eu"


def test_a_key_is_rotated_by_listing_both_and_then_one(start_sidecar, make_guardrail, origin):
    old, new = (make_guardrail("input", stem) for stem in ("old", "new"))
    runs = {old: new_id(), new: new_id()}
    sidecar = start_sidecar(policy(guardrails={"input": ["old", "new"]}))
    for signer, run in runs.items():
        sidecar.clear(signer.allow(run))
        assert sidecar.request("POST", origin.url(), run=run).result == (200, "released")

    sidecar.stop()
    sidecar.write_policy(policy(guardrails={"input": ["new"]}))
    sidecar.start()

    assert sidecar.post_clearance(old.allow(new_id())).result == (401, "bad_signature")
    assert sidecar.request("POST", origin.url(), run=runs[new]).result == (200, "released")
    # What the retired key allowed goes with it.
    sidecar.hold("POST", origin.url(), run=runs[old])
    assert len(origin.requests) == 3

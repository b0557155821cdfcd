"""A service or a webhook can tell the sidecar's questions from anyone else's."""

import asyncio
import hashlib
import json
import time

import httpx
import jwt
import pytest

from guardrails.helpers import PERSON, hold, policy
from holdshort import HoldshortError
from holdshort.service import guardrail

QUESTION = json.dumps({"guardrail": "content", "audience": "shop", "request": "ab" * 32}).encode()


@pytest.fixture
def sidecar_key(make_guardrail):
    return make_guardrail("sidecar")


@pytest.fixture
def asked():
    return []


@pytest.fixture
def ask(service, sidecar_key, make_guardrail, asked):
    """Posts to the Python helper, which takes questions from two sidecars."""
    keys = [make_guardrail("another-sidecar").public_file, sidecar_key.public_file]

    @guardrail("content", key_file=service.signer.key_file, sidecar_keys=keys)
    def app(question):
        asked.append(question)
        return True

    async def post(body, signature):
        headers = {"Holdshort-Signature": signature} if signature else {}
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.post("http://service.test/", content=body, headers=headers)

    return lambda body, signature: asyncio.run(post(body, signature))


def sign(signer, body=QUESTION, **changes):
    now = int(time.time())
    claims = {"aud": "content", "iat": now, "exp": now + 60}
    claims |= {"body_sha256": hashlib.sha256(body).hexdigest()} | changes
    stated = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(stated, signer.key, algorithm="EdDSA")


def test_the_helper_answers_the_sidecars_question_and_no_altered_copy(
    start_sidecar, service, sidecar_key, origin, ask
):
    service.server.handler = None
    text = policy(hold("content"), content=service.entry())
    sidecar = start_sidecar(text, "--operator-key", sidecar_key.key_file)
    held = sidecar.send("POST", origin.url(), {"amount": 9000})
    question = service.asked()
    signature = question.headers["holdshort-signature"]

    assert ask(question.body.replace(b":9000", b":1"), signature).status_code == 401
    question.respond(200, ask(question.body, signature).text)

    assert held.response().result == (200, "released")


def test_a_webhook_is_signed_and_its_signature_is_no_clearance(
    start_sidecar, sidecar_key, origin, make_origin
):
    webhook = make_origin()
    text = policy(hold("holdshort"), holdshort=PERSON | {"webhook": webhook.url()})
    sidecar = start_sidecar(text, "--operator-key", sidecar_key.key_file)
    sidecar.hold("POST", origin.url(), {})

    notice = webhook.wait_for_request()

    signature = notice.headers["holdshort-signature"]
    claims = jwt.decode(signature, sidecar_key.key.public_key(), ["EdDSA"], audience="holdshort")
    assert claims["body_sha256"] == hashlib.sha256(notice.body).hexdigest()
    assert claims["exp"] - claims["iat"] == 60
    assert sidecar.post_clearance(signature).result == (400, "malformed")


def test_the_helper_asks_its_function_nothing_that_a_sidecar_did_not_sign(
    ask, asked, sidecar_key, service
):
    forged = {
        "none": None,
        "not a token": "hello",
        "another key": sign(service.signer),
        "another body": sign(sidecar_key, b"{}"),
        "another guardrail": sign(sidecar_key, aud="payments"),
        "expired": sign(sidecar_key, exp=int(time.time()) - 100),
        "no expiry": sign(sidecar_key, exp=None),
        "a person's clearance": sidecar_key.allow("run", aud="content"),
    }

    statuses = {name: ask(QUESTION, signature).status_code for name, signature in forged.items()}

    assert statuses == dict.fromkeys(forged, 401)
    assert asked == []
    assert ask(QUESTION, sign(sidecar_key)).status_code == 200
    assert len(asked) == 1


def test_a_sidecar_key_is_read_however_it_was_saved(ask, sidecar_key):
    pem = sidecar_key.public_file.read_text()
    sidecar_key.public_file.write_bytes(("\ufeff\n" + pem).replace("\n", "\r\n").encode())

    assert ask(QUESTION, sign(sidecar_key)).status_code == 200


def test_a_mistake_in_the_sidecar_keys_stops_the_service_from_starting(
    service, sidecar_key, tmp_path
):
    def start(keys):
        guardrail("content", key_file=service.signer.key_file, sidecar_keys=keys)(bool)

    for keys, complaint in [
        ([sidecar_key.key_file], "not an Ed25519 public key"),
        ([tmp_path / "absent"], "Cannot read"),
        ([], "at least one"),
    ]:
        with pytest.raises(HoldshortError, match=complaint):
            start(keys)
    start(str(sidecar_key.public_file))

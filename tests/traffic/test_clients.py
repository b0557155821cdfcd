"""Each recipe in docs/clients.md, run as written, is held, released and dropped over HTTPS."""

import subprocess

import pytest

from traffic.recipes import recipes

CLIENTS = recipes()
CLIENTS["Python 3.13"] = ["python3.13", *CLIENTS["urllib"][1:]]
MARK = "made-by-the-origin"
# Every recipe prints one of these parts of it.
ANSWER = {
    "id": MARK,
    "output": [{"type": "message", "content": [{"type": "output_text", "text": MARK}]}],
}


@pytest.fixture(params=CLIENTS)
def client(request, wrap, api):
    api.handler = lambda exchange: exchange.respond(200, ANSWER)
    addresses = {
        "SERVICE_URL": api.url("/messages"),
        "OPENAI_BASE_URL": api.url("/v1"),
        "OPENAI_API_KEY": "not-a-key",
        "STRIPE_API_BASE": api.url(""),
        "STRIPE_API_KEY": "sk_test_not_a_key",
    }
    return wrap(*CLIENTS[request.param], env=addresses)


def test_a_client_is_held_and_then_released(client, api, guardrail):
    hold = client.wait_for_hold()
    assert api.connections == 0

    client.clear(guardrail.allow(hold["run"]))

    assert MARK in client.finish(), client.log_text
    assert client.process.returncode == 0
    [sent] = api.requests
    assert b"hello" in sent.body
    assert hold["run"].encode() not in api.received


def test_a_client_is_held_and_then_dropped_with_the_reason(client, api, guardrail):
    hold = client.wait_for_hold()

    client.clear(guardrail.deny(hold["run"], reason="The prompt asks for payroll."))

    assert "The prompt asks for payroll." in client.finish(), client.log_text
    assert api.connections == 0
    assert len(client.records("drop")) == 1, "the client retried a final refusal"


def test_the_page_has_a_recipe_for_every_client_in_its_table():
    listed = {"httpx", "requests", "aiohttp", "urllib", "curl", "openai", "stripe", "Node fetch"}
    assert listed <= set(recipes())


def test_the_python_313_in_use_checks_certificates_strictly():
    check = "import ssl; assert ssl.create_default_context().verify_flags & ssl.VERIFY_X509_STRICT"
    assert subprocess.run(["python3.13", "-c", check]).returncode == 0

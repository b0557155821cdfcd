"""A sidecar, a model provider and a payment service, with the variables that point at them."""

import asyncio
import inspect
import os

import jwt
import pytest

from experiments.provider import Provider
from harness import eventually, policy
from holdshort import _background

RULES = """
- name: model
  match: { host: [127.0.0.1, localhost], path: /v1/responses }
  action: hold
  stage: response
  require: [input]
  timeout: 120s
- name: reads
  match: { host: [127.0.0.1, localhost], method: GET }
  action: allow
- name: payments
  match: { host: [127.0.0.1, localhost], method: POST, path: /pay }
  action: hold
  require: [input]
  timeout: 120s
- name: no-wires
  match: { host: [127.0.0.1, localhost], path: /wire }
  action: deny
  reason: Wires need a person.
"""


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(
        test(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters})
    )
    return True


@pytest.fixture(autouse=True)
def finish_background_calls(make_sidecar):
    """A run's end is posted while its sidecar still runs, and is not retried during later tests."""
    yield
    _background._pool(os.getpid()).shutdown()
    _background._pool.cache_clear()


class World:
    def __init__(self, sidecar, service, provider):
        self.sidecar, self.service, self.provider = sidecar, service, provider
        self.pay, self.wire = service.url("/pay"), service.url("/wire")

    def add_rules(self, *rules, **top_level):
        self.sidecar.reload(policy(RULES, *rules, **top_level))

    def clearances(self, **wanted):
        """The claims of the clearances in the ledger, in order."""
        tokens = (record["token"] for record in self.sidecar.records("clearance"))
        claims = (jwt.decode(token, options={"verify_signature": False}) for token in tokens)
        return [each for each in claims if each.items() >= wanted.items()]

    def verdicts(self, run=None):
        """What was signed for a run, by default the first."""
        claims = self.clearances()
        return [each["verdict"] for each in claims if each["run"] == (run or claims[0]["run"])]

    def ended(self, run=None):
        """The same, once the end is on disk, which a clean finish does not wait for."""
        eventually(lambda: "end" in self.verdicts(run), "the run's end")
        return self.verdicts(run)

    async def held(self, count=1):
        await asyncio.to_thread(self.sidecar.wait_for_holds, count)


@pytest.fixture
def world(start_sidecar, guardrail, authority, origin, make_origin, monkeypatch):
    sidecar = start_sidecar(policy(RULES), "--upstream-ca", authority.cert_file)
    provider = Provider(make_origin())
    variables = {
        "HOLDSHORT_CONTROL_URL": sidecar.control_url,
        "HOLDSHORT_KEY_FILE": guardrail.key_file,
        "HTTP_PROXY": sidecar.proxy_url,
        "HTTPS_PROXY": sidecar.proxy_url,
        "SSL_CERT_FILE": sidecar.ca_file,
        "REQUESTS_CA_BUNDLE": sidecar.ca_file,
    }
    monkeypatch.delenv("HOLDSHORT_PROXY_URL", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    return World(sidecar, origin, provider)

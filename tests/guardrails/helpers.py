"""The guardrails outside the agent: a service that answers as a test tells it, and a person."""

import json
import textwrap

from harness import eventually


def policy(rules, **guardrails):
    return f"version: 1\nguardrails: {json.dumps(guardrails)}\nrules:\n{textwrap.dedent(rules)}"


def hold(*require, **more):
    """A rule that holds every POST on loopback."""
    match = {"host": "127.0.0.1", "method": "POST"}
    rule = {"name": "writes", "match": match, "action": "hold", "require": require}
    return f"- {json.dumps(rule | {'timeout': '120s'} | more)}\n"


def screen(*require, window=20, **more):
    match = {"host": "127.0.0.1", "method": "POST"}
    terms = {"require": require, "window": window, **more}
    return (
        f"- {json.dumps({'name': 'model', 'match': match, 'action': 'allow', 'screen': terms})}\n"
    )


PERSON = {"operator": True}


class Service:
    """Allows whatever `forbids` does not. With `server.handler = None` it waits for the test."""

    def __init__(self, server, signer):
        self.server, self.signer = server, signer
        self.forbids = lambda question: False
        server.handler = self.answer

    def entry(self, **more):
        keys = [self.signer.public_file.name]
        return {"keys": keys, "ask": self.server.url("/ask"), "timeout": "60s"} | more

    def answer(self, exchange):
        question = exchange.json()
        if self.forbids(question):
            exchange.respond(200, self.signer.deny(request=question["request"], reason="Not that."))
        else:
            exchange.respond(200, self.signer.allow(request=question["request"]))

    def asked(self, count=1):
        return self.server.wait_for_request(count=count)

    @property
    def questions(self):
        return [exchange.json() for exchange in self.server.requests]


class Operator:
    def __init__(self, sidecar):
        self.sidecar = sidecar
        self.token = (sidecar.state / "operator.token").read_text().strip()

    def call(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        return self.sidecar.call(method, path, body, headers)

    def holds(self):
        return self.call("GET", "/v1/holds").json()["holds"]

    def wait_for_holds(self, count=1):
        return eventually(lambda: len(holds := self.holds()) == count and holds, f"{count} holds")

    def decide(self, verdict, held, **fields):
        return self.call("POST", f"/v1/holds/{held['id']}/{verdict}", fields or None)

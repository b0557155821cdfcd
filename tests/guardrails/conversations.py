"""A support chat, in which each turn is a run and a person approves refunds."""

import json

from guardrails.helpers import PERSON, Operator, hold, policy
from harness import new_id

PENDING = (403, "approval_pending")
RELEASED = (200, "released")
REFUNDS = hold("treasury", record={"amount": "body.amount"})


def chat_policy(rules=REFUNDS, budgets=(), **treasury):
    text = policy(rules, treasury=PERSON | treasury, input={"keys": ["input.pub.pem"]})
    return text + (f"budgets: {json.dumps(budgets)}\n" if budgets else "")


class Chat:
    def __init__(self, sidecar, guardrail, origin, session="chat-1", user="ada"):
        self.sidecar, self.guardrail, self.origin = sidecar, guardrail, origin
        self.names = {"session": session, "user": user}

    def start(self, **claims):
        run = new_id()
        self.sidecar.clear(self.guardrail.start(run, **self.names | claims))
        return run

    def send(self, run, amount=4000, wait=0, headers=None, **body):
        headers = {"Holdshort-Timeout": wait} | (headers or {})
        url, body = self.origin.url("/refunds"), {"amount": amount, **body}
        return self.sidecar.send("POST", url, body, run=run, key=new_id(), headers=headers)

    def turn(self, amount=4000, headers=None, **claims):
        """A whole turn, which tries one refund and ends."""
        run = self.start(**claims)
        response = self.send(run, amount, headers={"User-Agent": run} | (headers or {})).response()
        self.sidecar.clear(self.guardrail.end(run))
        return response

    def ask(self, run=None, **options):
        """Returns the id of the question that a refund leaves open."""
        refusal = self.send(run, **options).response() if run else self.turn(**options)
        assert refusal.result == PENDING
        assert refusal.headers["holdshort-question"] == refusal.json()["question"]
        return refusal.json()["question"]

    def decide(self, verdict, question, **fields):
        return Operator(self.sidecar).decide(verdict, {"id": question}, **fields)

    def status(self, question, wait=0):
        return self.sidecar.call("GET", f"/v1/questions/{question}?wait={wait}").json()

    def holds(self):
        return Operator(self.sidecar).holds()

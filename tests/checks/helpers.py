"""A guardrail API that knows nothing of Holdshort, and the policies that use it."""

import json

FORBIDDEN = "launch code"


def policy(*rules, **guardrails):
    return json.dumps({"version": 1, "guardrails": guardrails, "rules": rules}, indent=1)


def hold(*require, **more):
    """A rule that holds every request on loopback."""
    rule = {"name": "held", "match": {"host": "127.0.0.1"}, "action": "hold", "timeout": "60s"}
    return rule | {"require": require or ["words"]} | more


def chat(*messages):
    """A Chat Completions request. A string is a user's message."""
    turns = [{"role": "user", "content": it} if isinstance(it, str) else it for it in messages]
    return {"model": "m", "messages": turns}


class Api:
    """Says whether `text` is free of the forbidden phrase."""

    def __init__(self, server):
        self.server = server
        self.forbids = lambda text: FORBIDDEN in text
        server.handler = self.answer

    def answer(self, exchange):
        exchange.respond(200, {"ok": not self.forbids(exchange.json()["text"])})

    def entry(self, timeout="60s", **keys):
        check = {"url": self.server.url("/check"), "send": '{"text": text}', "allow_if": "reply.ok"}
        return {"check": check | keys, "timeout": timeout}

    @property
    def texts(self):
        return [exchange.json()["text"] for exchange in self.server.requests]

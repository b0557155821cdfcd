"""A policy with labels, and an agent that reads, talks to a model and asks what it has seen."""

import json

from guardrails.helpers import PERSON, policy

NO_WAIT = {"Holdshort-Timeout": "0"}
RULES = """
- { name: web, match: { host: 127.0.0.1, path: /web/** }, action: allow, label: untrusted }
- { name: contacts, match: { host: 127.0.0.1, path: /contacts/** }, action: allow, label: trusted }
- name: mcp
  match: { host: 127.0.0.1, path: /mcp, tool: find_contact }
  action: allow
  label: trusted
- { name: posts, match: { host: 127.0.0.1, path: [/mail, /v1/**, /ask/**] }, action: allow }
- name: mail-after-web
  match: { host: 127.0.0.1, method: POST, path: /mail }
  when: '"untrusted" in labels && !seen(body.to, "trusted") && !seen(body.to, "user")'
  action: hold
  require: [person]
  timeout: 120s
- { name: pages, match: { tool: read_page }, action: allow, label: untrusted }
- { name: directory, match: { tool: find_contact* }, action: allow, label: trusted }
- { name: clock, match: { tool: get_time }, action: allow }
"""
QUESTION = """
- name: {name}-{label}
  match: {{ host: 127.0.0.1, path: /ask/{name}/{label} }}
  when: '{condition}'
  action: hold
  require: [input]
  timeout: 120s
"""
CONDITIONS = {
    "has": '"{}" in labels',
    "lacks": '!("{}" in labels)',
    "seen": 'seen(body.value, "{}")',
    "unseen": '!seen(body.value, "{}")',
}
LABELS = ["untrusted", "trusted", "user"]


def labelling(rules=RULES):
    for name, condition in CONDITIONS.items():
        for label in LABELS:
            rules += QUESTION.format(name=name, label=label, condition=condition.format(label))
    return policy(rules, input={"keys": ["input.pub.pem"]}, person=PERSON)


class Agent:
    def __init__(self, sidecar, origin, run):
        self.sidecar, self.origin, self.run = sidecar, origin, run

    def post(self, path, body, **options):
        return self.sidecar.request("POST", self.origin.url(path), body, run=self.run, **options)

    def read(self, target, content="", status=200, headers=None):
        path = target.partition("?")[0]
        content = content.encode() if isinstance(content, str) else content
        self.origin.route(path, lambda exchange: exchange.respond(status, content, headers))
        response = self.sidecar.request("GET", self.origin.url(target), run=self.run)
        assert response.result == (status, "allowed"), response
        return response

    def chat(self, *messages):
        assert self.post("/v1/chat/completions", {"model": "m", "messages": messages}).status == 200

    def mail_is_held(self, to):
        response = self.post("/mail", {"to": to}, headers=NO_WAIT)
        assert response.result in [(200, "allowed"), (403, "approval_pending")], response
        return response.status == 403

    def _is_held(self, question, label, value=""):
        response = self.post(f"/ask/{question}/{label}", {"value": value}, headers=NO_WAIT)
        assert response.code in (None, "clearance_timeout", "run_required"), response
        return response.status != 200

    @property
    def labels(self):
        return {label for label in LABELS if self._is_held("has", label)}

    def has_seen(self, value, label):
        """True, False, or None if a hold acts both on `seen` and on `!seen`."""
        held = tuple(self._is_held(question, label, value) for question in ("seen", "unseen"))
        return {(True, False): True, (False, True): False, (True, True): None}[held]


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def tool_use(name, result, **args):
    """A call and its result, as Chat Completions has them."""
    call = {"id": name, "function": {"name": name, "arguments": json.dumps(args)}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": name, "content": result},
    ]

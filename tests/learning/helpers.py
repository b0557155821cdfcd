"""Public hosts that are really a server of the test's own, and the commands that read traffic."""

import json
import socket
from urllib.parse import urlsplit

import yaml

from harness import holdshort
from traffic.peers import splice

HOSTS = ["shop.test", "mail.test", "unseen.test", "api.openai.com", "api.anthropic.com"]
NO_RULES = "version: 1\nrules: []\n"
WITH_GUARDRAIL = "version: 1\nguardrails: { input: { keys: [input.pub.pem] } }\nrules: []\n"


def as_public(hosts):
    """Learning refuses private addresses. This one is kept for documentation, and is never dialled:
    the sidecar only classifies it, and hands the request to its parent proxy."""
    return ["--resolve", ",".join(f"{host}=203.0.113.9" for host in hosts)]


class Internet:
    """A parent proxy that takes every request to `handler`, or to a port in `relays`."""

    def __init__(self, make_origin, authority):
        self.handler = lambda exchange: exchange.respond(200, {"ok": True})
        self.requests, self.relays = [], {}
        self._server = make_origin(authority.server_context(*HOSTS))
        self._parent = make_origin()
        self._server.handler = self._parent.handler = self._answer
        self.flags = ["--parent-proxy", self._parent.url(""), *as_public(HOSTS)]
        self.flags += ["--upstream-ca", authority.cert_file]

    def _answer(self, exchange):
        if exchange.method == "CONNECT":
            port = self.relays.get(exchange.target, self._server.port)
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                exchange.respond(200, None)
                return splice(exchange.wire.socket, upstream)
        exchange.path = urlsplit(exchange.target).path
        self.requests.append((exchange.method, exchange.path))
        return self.handler(exchange)


def lines(file, event="action"):
    return [it for it in map(json.loads, file.read_text().splitlines()) if it["event"] == event]


def replay(policy, file, *flags):
    return holdshort("policy", "replay", policy, file, *flags, check=False)


def replayed(policy, file, *flags):
    done = replay(policy, file, "--json", *flags)
    assert done.returncode in (0, 1), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


class Draft:
    """Drafts twice, and checks what holds for every draft. It is saved beside `file`."""

    def __init__(self, file):
        self.text = holdshort("policy", "draft", file).stdout
        assert holdshort("policy", "draft", file).stdout == self.text
        assert self.text.isascii()
        self.file = file.with_name("draft.yaml")
        self.file.write_text(self.text)
        holdshort("policy", "check", "--strict", self.file)
        self.yaml = yaml.safe_load(self.text)
        self.rules = {rule["name"]: rule for rule in self.yaml["rules"]}

    def __repr__(self):
        return self.text

    def does(self, *action):
        """What it does to an action, which is given as `policy explain` takes it."""
        return holdshort("policy", "explain", self.file, *action).stdout.split()[0]

    def does_to_call(self, url, tool):
        return self.does(url, "--json", json.dumps(mcp_call(tool)))


def mcp_message(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def mcp_call(tool, **arguments):
    return mcp_message("tools/call", name=tool, arguments=arguments)


def har_entry(method, url, body=None, headers=(), time="2027-03-01T09:30:00.000Z", **request):
    request = {"method": method, "url": url, **request}
    request["headers"] = [{"name": name, "value": value} for name, value in dict(headers).items()]
    if isinstance(body, str):
        request["postData"] = {"mimeType": "application/x-www-form-urlencoded", "text": body}
    elif body is not None:
        request["postData"] = {"mimeType": "application/json", "text": json.dumps(body)}
    return {"startedDateTime": time, "request": request, "response": {"status": 200}}


def write_har(folder, *entries):
    entries = [it if isinstance(it, dict) else har_entry(*it) for it in entries]
    (folder / "traffic.har").write_text(json.dumps({"log": {"entries": entries}}, indent=1))
    return folder / "traffic.har"

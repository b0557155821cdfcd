"""Requests and commands that several ledger tests share."""

import json

from harness import holdshort


def key_of(sidecar):
    return sidecar.state / "ledger.pub"


def receipt_of(sidecar, response):
    answer = sidecar.call("GET", f"/v1/receipts/{response.receipt}")
    assert answer.status == 200, answer
    return answer.body


def read_many(sidecar, origin, count):
    """Adds twice `count` records, and returns the answers."""
    clients, answers = [sidecar.connect() for _ in range(min(count, 16))], []
    while busy := clients[: count - len(answers)]:
        sent = [client.request("GET", origin.url()) for client in busy]
        answers += [client.response() for client in sent]
    for client in clients:
        client.close()
    receipt_of(sidecar, answers[-1])
    return answers


def as_operator(sidecar, method, path, body=None):
    token = (sidecar.state / "operator.token").read_text().strip()
    return sidecar.call(method, path, body, {"Authorization": f"Bearer {token}"})


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def verified(*args):
    return holdshort("ledger", "verify", *args).stdout

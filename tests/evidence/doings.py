"""Things that several of these tests have a sidecar do."""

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
    with sidecar.connect() as client:
        answers = [client.request("GET", origin.url()).response() for _ in range(count)]
    receipt_of(sidecar, answers[-1])
    return answers


def as_operator(sidecar, method, path, body=None):
    token = (sidecar.state / "operator.token").read_text().strip()
    return sidecar.call(method, path, body, {"Authorization": f"Bearer {token}"})


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def verified(*args):
    return holdshort("ledger", "verify", *args).stdout

"""Seeded damage to what the binary itself parses. PROPTEST_CASES makes the run longer."""

import contextlib
import json
import os
import random

from harness import holdshort, policy

CASES = int(os.environ.get("PROPTEST_CASES", 400))
PIECES = [b"", b"\r\n", b"\n", b"\r", b" ", b"\t", b"\0", b"\xff", "é".encode(), b"9" * 20, b"-"]
PIECES += [bytes([byte]) for byte in b'"\\,:;/%@[]{}.#?']


def damaged(sound, seed):
    chance, data = random.Random(seed), bytearray(sound)
    for _ in range(chance.randint(1, 3)):
        at, start = chance.randrange(len(data)), chance.randrange(len(sound))
        flipped = bytes([data[at] ^ 1 << chance.randrange(8)])
        piece = chance.choice([flipped, chance.choice(PIECES), sound[start : start + 40]])
        data[at : at + chance.randrange(3)] = piece
    return bytes(data)


def test_no_damaged_request_is_sent_without_its_record(start_sidecar, origin):
    # One host and port alone can be reached, whatever the damage makes of the URL.
    rules = f"""
        - {{ name: all, match: {{ host: "{origin.authority}" }}, action: allow }}
        - {{ name: secret, match: {{ path: /secret }}, action: deny }}
    """
    sidecar = start_sidecar(policy(rules))
    head = [
        f"POST {origin.url('/open/a%20b?c=d')} HTTP/1.1",
        f"Host: {origin.authority}",
        "Proxy-Authorization: Basic cnVuOnB3",
        "Holdshort-Timeout: 1.5",
        "Holdshort-Tool: tool",
        f"traceparent: 00-{'a' * 32}-{'b' * 16}-01",
        "Connection: x-hop",
    ]
    hidden = f"GET {origin.url('/secret')} HTTP/1.1\r\nHost: {origin.authority}\r\n\r\n"
    framings = [
        f"Content-Length: {len(hidden)}\r\n\r\n{hidden}",
        f"Transfer-Encoding: chunked\r\n\r\n{len(hidden):x};a=b\r\n{hidden}\r\n0\r\nX: y\r\n\r\n",
    ]

    for seed in range(CASES):
        with sidecar.connect() as client, contextlib.suppress(OSError):
            client.send(damaged("\r\n".join([*head, framings[seed % 2]]).encode(), seed))
            client.half_close()
            client.read_to_end()

    assert sidecar.stop() == 0
    assert "/secret" not in origin.paths
    assert CASES / 10 < len(origin.requests) <= len(sidecar.records("allow"))


def test_a_damaged_export_or_receipt_verifies_only_if_its_records_are_whole(
    sidecar, origin, guardrail, run, tmp_path
):
    sidecar.clear(guardrail.allow(run))
    receipt = sidecar.request("POST", origin.url(), run=run).receipt
    sidecar.wait_for_record("outcome")
    receipt = sidecar.call("GET", f"/v1/receipts/{receipt}").body
    export, file = sidecar.export().encode(), tmp_path / "evidence"

    def verifies(data):
        file.write_bytes(data)
        key = sidecar.state / "ledger.pub"
        done = holdshort("ledger", "verify", file, "--key", key, check=False)
        assert done.returncode in (0, 1), (data, done.stderr)
        return done.returncode == 0

    def records_of_export(data):
        return [json.loads(line) for line in data.split(b"\n") if b'"seq"' in line]

    def records_of_receipt(data):
        return json.loads(data)["records"]

    for sound, records in [(export, records_of_export), (receipt, records_of_receipt)]:
        assert verifies(sound)
        for seed in range(CASES // 20):
            data = damaged(sound, seed)
            assert not verifies(data) or records(data) == records(sound), seed

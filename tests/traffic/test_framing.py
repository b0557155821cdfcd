"""The way in which a body is framed never changes the verdict on its request."""

import gzip
import itertools
import json
import os
import random
import zlib
from collections import Counter
from urllib.parse import urlencode

import httpx
import pytest
import zstandard

from harness import TIMEOUT, new_id

CASES = int(os.environ.get("PROPTEST_CASES", "40"))
RULES = """
    - { name: open, match: { host: api.test, path: [/open, /limited, /mcp] }, action: allow }
    - { name: held, match: { host: api.test, path: /held }, action: hold, require: [input] }
    - name: limit
      match: { host: api.test, path: /limited }
      when: int(body.amount) > 1000
      action: deny
    - { name: no-erasing, match: { host: api.test, path: /tools, tool: erase }, action: deny }
    - { name: tools, match: { host: api.test, path: /tools, tool: "*" }, action: allow }
"""
PATHS = ["/open", "/limited", "/held", "/mcp", "/tools"]
CODINGS = {
    "gzip": lambda body: gzip.compress(body, mtime=0),
    "deflate": zlib.compress,
    "zstd": zstandard.compress,
}
# A body is read whole up to 64 KiB, and is judged on another thread from 256 KiB.
SIZES = [0, 300, 65_500, 66_000, 270_000]


def generate(rng, runs, path, state):
    """Returns headers, a body, and the verdict that the rules give them."""
    amount = rng.choice([1000, 1001])
    padding = rng.randbytes(rng.choice(SIZES) // 2).hex()
    headers = {"Content-Type": "application/json"}
    verdict = "released" if path == "/held" else "allowed"
    if path in ("/mcp", "/tools"):
        tool = rng.choice(["search", "erase"])
        params = {"name": tool, "arguments": {"text": padding}}
        params["_meta"] = {"holdshort/run": runs[state]}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        if rng.random() < 0.5:
            headers["Mcp-Protocol-Version"] = "2025-06-18"
        is_forbidden = (path, tool) == ("/tools", "erase")
    else:
        headers["Holdshort-Run"] = runs[state]
        fields = {"padding": padding, "amount": amount}
        body = json.dumps(fields)
        if rng.random() < 0.3:
            body, headers["Content-Type"] = urlencode(fields), "application/x-www-form-urlencoded"
        is_forbidden = path == "/limited" and amount > 1000
    if rng.random() < 0.2:
        headers["Idempotency-Key"] = None  # Each attempt gets a key of its own.
    return headers, body.encode(), "dropped" if is_forbidden or state == "denied" else verdict


def pieces(rng, body):
    cuts = sorted(rng.sample(range(1, len(body)), rng.randint(0, 4)))
    return iter([body[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)])


@pytest.fixture
def sidecar(serve):
    return serve(RULES)


@pytest.fixture
def framings(sidecar, api):
    """One function for each framing, which sends a request and returns its answer."""
    rng = random.Random(1)
    options = {"proxy": sidecar.proxy_url, "verify": sidecar.tls_context(), "timeout": TIMEOUT}

    def framing(client, version, has_length):
        def send(path, headers, body):
            content = body if has_length else pieces(rng, body)
            answer = client.post(api.url(path), headers=headers, content=content)
            assert answer.http_version == version
            assert ("content-length" in answer.request.headers) == has_length
            return answer

        return send

    with httpx.Client(**options) as old, httpx.Client(http2=True, **options) as new:
        yield {
            "length": framing(old, "HTTP/1.1", True),
            "chunks": framing(old, "HTTP/1.1", False),
            "HTTP/2 with a length": framing(new, "HTTP/2", True),
            "HTTP/2 without one": framing(new, "HTTP/2", False),
        }


def test_length_chunks_compression_and_http2_all_get_the_same_verdict(
    sidecar, api, guardrail, framings
):
    rng, seen = random.Random(0), Counter()
    runs = {"cleared": new_id(), "denied": new_id()}
    sidecar.clear(guardrail.allow(runs["cleared"]))
    sidecar.clear(guardrail.deny(runs["denied"]))

    kinds = itertools.cycle(itertools.product(PATHS, runs))

    for case, (path, state) in enumerate(itertools.islice(kinds, CASES)):
        headers, body, verdict = generate(rng, runs, path, state)
        seen[verdict] += 1
        for framing, send in framings.items():
            for coding in (None, rng.choice(list(CODINGS))):
                sent = CODINGS[coding](body) if coding else body
                fields = {name: value or new_id() for name, value in headers.items()}
                fields |= {"Content-Encoding": coding} if coding else {}
                before = len(api.requests)

                decision = send(path, fields, sent).headers["holdshort-decision"]

                what = f"case {case}: {len(body)} bytes to {path}, {framing}, {fields}"
                assert decision == verdict, what
                arrived = [request.body == sent for request in api.requests[before:]]
                assert arrived == ([] if verdict == "dropped" else [True]), what

    assert seen.keys() == {"allowed", "released", "dropped"}


@pytest.mark.parametrize("path", ["/open", "/held"])
def test_a_deny_by_digest_covers_every_framing(sidecar, api, guardrail, framings, run, path):
    rng = random.Random(2)
    sidecar.clear(guardrail.allow(run))
    for size in SIZES:
        body, headers = b"body" + rng.randbytes(size), {"Holdshort-Run": run}
        # A request with a key is read whole, so it has a digest, and the key is not part of that.
        first = framings["length"](path, headers | {"Idempotency-Key": new_id()}, body)
        receipt = first.headers["holdshort-receipt"]
        sidecar.clear(guardrail.deny(request=sidecar.records(receipt=receipt)[0]["request"]))

        for framing, send in framings.items():
            statuses = [send(path, headers, each).status_code for each in (body, body + b".")]
            assert statuses == [403, 200], f"{size} bytes, {framing}"

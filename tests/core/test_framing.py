"""A deny covers a request however its body is framed."""

import json

import pytest

from harness import Journal, new_id, policy

pytestmark = pytest.mark.usefixtures("each_store")

EVERYTHING = "- { name: everything, match: { host: 127.0.0.1 }, action: allow }"
DENIED = (403, "guardrail_denied")
JSON = {"Content-Type": "application/json"}
# A body of up to 64 KiB with a stated length is always read whole, and a larger one may stream.
SIZES = [10, 100_000]


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(EVERYTHING))


def post(sidecar, url, body, *, chunked, headers=JSON, run=None):
    body = json.dumps(body).encode()
    if chunked:
        headers = headers | {"Transfer-Encoding": "chunked"}
        body = b"1\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (body[:1], len(body) - 1, body[1:])
    return sidecar.request("POST", url, body, run=run, headers=headers)


def test_a_request_denied_by_its_digest_is_refused_when_it_comes_in_chunks(
    sidecar, origin, guardrail, run
):
    def pay(amount, chunked):
        return post(sidecar, origin.url("/pay"), {"amount": amount}, chunked=chunked, run=run)

    assert pay(40, chunked=False).status == 200
    sidecar.clear(guardrail.deny(request=sidecar.wait_for_record("allow")["request"]))

    assert pay(40, chunked=False).result == DENIED
    assert pay(40, chunked=True).result == DENIED
    sidecar.restart(crash=True)
    assert pay(40, chunked=True).result == DENIED
    assert pay(41, chunked=True).status == 200
    assert [request.json()["amount"] for request in origin.requests] == [40, 41]


@pytest.mark.parametrize(
    "headers", [JSON, JSON | {"Mcp-Protocol-Version": "2025-06-18"}], ids=["bare", "mcp-header"]
)
def test_an_mcp_call_of_a_denied_run_is_refused_however_it_is_framed(
    sidecar, origin, guardrail, run, headers
):
    def call(run, size, chunked):
        params = {"name": "send", "arguments": {"text": "x" * size}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        message["params"] = params | {"_meta": {"holdshort/run": run}}
        return post(sidecar, origin.url("/mcp"), message, chunked=chunked, headers=headers).decision

    sidecar.clear(guardrail.deny(run))
    framings = [(size, chunked) for size in SIZES for chunked in (False, True)]

    assert [call(run, *framing) for framing in framings] == ["dropped"] * 4
    assert origin.connections == 0
    assert [call(new_id(), *framing) for framing in framings] == ["allowed"] * 4


@pytest.mark.parametrize("names", ["its run", "its digest"])
def test_a_denied_body_that_is_too_slow_to_be_read_ahead_never_arrives_whole(
    sidecar, origin, guardrail, names
):
    heard = Journal()
    origin.on_head = heard.append

    def send_slowly(body):
        headers = {"Content-Type": "text/plain", "Transfer-Encoding": "chunked"}
        caller, heads = sidecar.send("POST", origin.url("/mcp"), headers=headers), len(heard)
        caller.send_chunk(body[:1])
        heard.wait(count=heads + 1)
        caller.send_chunk(body[1:])
        caller.send_chunk("")
        return caller.response()

    def call(run):
        params = {"name": "send", "_meta": {"holdshort/run": run}}
        return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})

    assert send_slowly(call("denied")).status == 200
    digest = sidecar.wait_for_record("outcome")["request"]
    sidecar.clear(
        guardrail.deny("denied") if names == "its run" else guardrail.deny(request=digest)
    )

    assert send_slowly(call("denied")).result == DENIED
    assert send_slowly(call("other")).status == 200
    assert [request.body.decode() for request in origin.requests] == [call("denied"), call("other")]
    sidecar.verify()


def test_a_refusal_says_whether_its_connection_can_be_used_again(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.deny(run))

    unread = sidecar.request("PUT", origin.url(), run=run, headers={"Content-Length": 200_000})
    read = sidecar.request("PUT", origin.url(), "small", run=run)

    assert (unread.result, read.result) == (DENIED, DENIED)
    assert (unread.headers.get("connection"), read.headers.get("connection")) == ("close", None)

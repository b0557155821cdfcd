"""Request bodies: uploads that stream, and forms and compressed bodies that conditions read."""

import gzip
import json
import random
import zlib

import pytest
import zstandard

from harness import Journal
from traffic.peers import EVERYTHING

LIMIT = """
    - name: limit
      match: { host: api.test, method: POST, path: /charges }
      when: int(body.amount) > 1000
      action: deny
"""
RECIPIENT = """
    - name: recipient
      match: { host: api.test, method: POST, path: /messages }
      when: body.to == "everyone"
      action: deny
"""
NESTED = """
    - name: nested
      match: { host: api.test, method: POST, path: /transfers }
      when: body.transfer_data.destination != "acct_ours"
      action: deny
"""
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
ENCODERS = {"gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstandard.compress}


def encoded(encoding):
    return {"Content-Type": "application/json", "Content-Encoding": encoding}


@pytest.fixture
def judge(serve):
    return serve(EVERYTHING, LIMIT, RECIPIENT, NESTED, flags=["--max-body", "1MiB"])


def test_a_held_post_gets_its_100_continue_while_the_origin_sees_nothing(
    sidecar, either_api, guardrail, run
):
    headers = {"Expect": "100-continue", "Content-Length": 5}
    caller = sidecar.send("POST", either_api.url(), run=run, headers=headers)

    assert caller.head().status == 100
    caller.send("hello")
    sidecar.wait_for_holds(1)
    assert either_api.connections == 0

    sidecar.clear(guardrail.allow(run))
    assert caller.response().result == (200, "released")
    assert either_api.requests[0].body == b"hello"


@pytest.mark.parametrize("cleared", [False, True], ids=["allowed", "cleared beforehand"])
def test_an_upload_of_100_mib_that_no_rule_reads_streams_unchanged(
    serve, api, guardrail, run, cleared
):
    rules = [] if cleared else [EVERYTHING, LIMIT]
    sidecar = serve(*rules, flags=["--max-body", "1MiB"])
    sidecar.clear(guardrail.allow(run))
    block = random.Random(1).randbytes(1 << 20)
    blocks = [bytes([number]) + block[1:] for number in range(100)]

    caller = sidecar.send("PUT", api.url("/upload"), run=run, headers={"Content-Length": 100 << 20})
    for block in blocks:
        caller.send(block)

    assert caller.response().status == 200
    unchanged = api.requests[0].body == b"".join(blocks)
    assert unchanged


def test_each_chunk_of_an_upload_goes_on_before_the_next_is_sent(judge, either_api):
    heard = Journal()
    either_api.on_head = lambda exchange: heard.append(exchange.wire.read_chunk())
    caller = judge.send("PUT", either_api.url(), headers={"Transfer-Encoding": "chunked"})

    caller.send_chunk("first")
    assert heard.wait() == b"first"
    caller.send_chunk("second")
    caller.send_chunk("")

    assert caller.response().status == 200
    assert either_api.requests[0].body == b"second"


def test_an_upload_that_is_cut_never_reaches_the_origin_as_if_whole(judge, api):
    heard = Journal()
    api.on_head = heard.append
    caller = judge.send("PUT", api.url(), headers={"Transfer-Encoding": "chunked"})
    caller.send_chunk("half of it")
    exchange = heard.wait()

    caller.close()

    exchange.wait_for_close()
    assert api.requests == []


def test_an_upload_that_must_wait_is_limited(serve, api, run):
    sidecar = serve(flags=["--max-body", "1MiB"])

    refusal = sidecar.request("PUT", api.url(), run=run, headers={"Content-Length": 2 << 20})

    assert refusal.result == (413, "body_too_large")
    assert "--max-body" in refusal.detail
    assert api.connections == 0


@pytest.mark.parametrize("encoding", ENCODERS)
def test_a_compressed_body_is_judged_decoded_and_sent_as_it_came(judge, api, encoding):
    small, large = (ENCODERS[encoding](json.dumps({"amount": n}).encode()) for n in (5, 5000))
    url = api.url("/charges")

    assert judge.request("POST", url, small, headers=encoded(encoding)).result == (200, "allowed")
    assert judge.request("POST", url, large, headers=encoded(encoding)).code == "policy_denied"

    [sent] = api.requests
    assert (sent.body, sent.headers["content-encoding"]) == (small, encoding)


@pytest.mark.parametrize("encoding", ENCODERS)
def test_a_body_that_is_too_large_once_decoded_is_refused(judge, api, encoding):
    body = ENCODERS[encoding](b'{"amount": 5, "pad": "%s"}' % (b" " * (8 << 20)))

    refusal = judge.request("POST", api.url("/charges"), body, headers=encoded(encoding))

    assert refusal.result == (413, "body_too_large")
    assert api.connections == 0


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_a_second_compressed_member_cannot_slip_past_a_condition(judge, api, encoding):
    body = ENCODERS[encoding](b"to=alice") + ENCODERS[encoding](b"&to=everyone")
    headers = FORM | {"Content-Encoding": encoding}

    assert judge.request("POST", api.url("/messages"), body, headers=headers).decision == "dropped"
    assert api.connections == 0


def test_an_unknown_encoding_is_refused_only_where_a_rule_reads_the_body(judge, api):
    def post(path):
        return judge.request("POST", api.url(path), b"\x1f\x9d", headers=encoded("compress")).result

    assert post("/charges") == (415, "unsupported_encoding")
    assert post("/unread") == (200, "allowed")
    assert api.paths == ["/unread"]


def test_a_truncated_compressed_body_is_refused(judge, api):
    body = gzip.compress(b'{"amount": 5}')[:-4]

    refusal = judge.request("POST", api.url("/charges"), body, headers=encoded("gzip"))

    assert refusal.decision == "dropped"
    assert api.connections == 0


@pytest.mark.parametrize(
    "path, fine, forbidden",
    [
        ("/charges", "amount=1000&currency=usd", "amount=1001&currency=usd"),
        ("/messages", "to=alice+b", "to=%65veryone"),
        ("/transfers", "transfer_data[destination]=acct_ours", "transfer_data[destination]=x"),
        (
            "/transfers",
            "transfer_data%5Bdestination%5D=acct_ours",
            "transfer_data%5Bdestination%5D=",
        ),
    ],
)
def test_a_condition_reads_a_form(judge, api, path, fine, forbidden):
    assert judge.request("POST", api.url(path), fine, headers=FORM).result == (200, "allowed")
    assert judge.request("POST", api.url(path), forbidden, headers=FORM).code == "policy_denied"
    assert [sent.body.decode() for sent in api.requests] == [fine]


@pytest.mark.parametrize(
    "form", ["to=alice&to=everyone", "to=everyone&to=alice", "to=alice&t%6f=everyone"]
)
def test_a_form_with_a_field_twice_and_one_value_forbidden_is_refused(judge, api, form):
    assert judge.request("POST", api.url("/messages"), form, headers=FORM).decision == "dropped"
    assert api.connections == 0

"""Promise 9, and a proxy's duties under RFC 9110 and RFC 9112."""

import hashlib
import os

import pytest

from harness import DEFAULT_RULES, Journal, policy

EVERYTHING = "- { name: everything, match: { host: 127.0.0.1 }, action: allow }"


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(EVERYTHING))


def test_a_request_and_its_answer_pass_unchanged(sidecar, origin):
    upload, download = os.urandom(1000), os.urandom(1000)
    cookies = [("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")]
    origin.handler = lambda exchange: exchange.respond(418, download, cookies)
    target = "/a%20b/c;v=1?b=%2f&a=1+2&a=&%7E"
    headers = [("Accept", "b"), ("Accept", "a"), ("Authorization", "Bearer t"), ("X-Name", "Zoë")]

    response = sidecar.request("PATCH", origin.url(target), upload, headers=headers)

    [heard] = origin.requests
    assert (heard.method, heard.target, heard.body) == ("PATCH", target, upload)
    assert heard.headers.get_list("accept") == ["b", "a"]
    assert heard.headers["x-name"] == "Zoë"
    assert set(heard.headers) == {
        "accept",
        "authorization",
        "content-length",
        "host",
        "via",
        "x-name",
    }
    assert (response.status, response.body) == (418, download)
    assert response.headers.get_list("set-cookie") == ["a=1", "b=2"]


def test_hop_by_hop_headers_stop_at_the_proxy_in_both_directions(sidecar, origin):
    hop = {"Connection": "keep-alive, X-Hop", "X-Hop": "1", "Keep-Alive": "timeout=5", "X-End": "1"}
    for_the_proxy = {"Proxy-Connection": "keep-alive", "Proxy-Authorization": "Basic YTpi"}
    origin.handler = lambda exchange: exchange.respond(200, "", hop)

    response = sidecar.request("GET", origin.url(), headers=hop | for_the_proxy)

    for headers in (origin.requests[0].headers, response.headers):
        assert headers["x-end"] == "1"
        assert not {"x-hop", "keep-alive", "proxy-connection", "proxy-authorization"} & {*headers}
        assert "x-hop" not in headers.get("connection", "").lower()


def test_holdshort_headers_stop_at_the_proxy_and_others_pass(sidecar, origin, guardrail, run):
    ours = {"Holdshort-Tool": "t", "HOLDSHORT-Other": "1", "Holdshort-Timeout": 9}
    ours["Holdshort-Clearance"] = guardrail.allow(run)
    theirs = {"x-trial-id": run, "traceparent": f"00-{'a' * 32}-{'b' * 16}-01"}

    sidecar.request("POST", origin.url(), run=run, key="k1", headers=ours | theirs)

    [heard] = origin.requests
    assert [name for name in heard.headers if name.startswith("holdshort")] == []
    assert heard.headers.items() >= (theirs | {"idempotency-key": "k1"}).items()


def test_via_is_added_to_in_both_directions(sidecar, origin):
    origin.handler = lambda exchange: exchange.respond(200, "", {"Via": "1.1 cdn"})

    response = sidecar.request("GET", origin.url(), headers={"Via": "1.0 office"})

    assert origin.requests[0].headers["via"] == "1.0 office, 1.1 holdshort"
    assert response.headers["via"] == "1.1 cdn, 1.1 holdshort"


def test_host_is_taken_from_the_target(sidecar, origin):
    sidecar.request("GET", origin.url(), headers={"Host": "internal.test"})

    assert origin.requests[0].headers.get_list("host") == [origin.authority]


def test_a_target_with_no_path_goes_as_a_slash(sidecar, origin):
    for target in ("", "?q=1"):
        sidecar.request("GET", origin.url(target))

    assert [heard.target for heard in origin.requests] == ["/", "/?q=1"]


def test_a_redirect_is_passed_on_and_not_followed(sidecar, origin):
    origin.handler = lambda exchange: exchange.respond(307, "", {"Location": origin.url("/next")})

    response = sidecar.request("POST", origin.url("/first"), "x")

    assert (response.status, response.headers["location"]) == (307, origin.url("/next"))
    assert origin.paths == ["/first"]


def test_answers_without_a_body_keep_the_connection_in_step(sidecar, origin):
    origin.route("/204", lambda exchange: exchange.respond(204, None))
    origin.route("/304", lambda exchange: exchange.respond(304, None, {"Content-Length": 12}))
    client = sidecar.connect()

    assert client.request("HEAD", origin.url()).response().headers["content-length"] == "12"
    assert client.request("GET", origin.url("/204")).response().status == 204
    assert client.request("GET", origin.url("/304")).response().status == 304
    assert client.request("GET", origin.url()).response().json() == {"ok": True}


def test_an_upstream_connection_serves_many_callers(sidecar, origin):
    for number in range(20):
        sidecar.request("GET", origin.url(f"/{number}"))

    # A caller can be quicker than the return of a connection to the pool.
    assert len(origin.requests) == 20
    assert origin.connections < 10


def test_pipelined_requests_are_judged_singly_and_answered_in_order(
    start_sidecar, origin, guardrail, run
):
    sidecar = start_sidecar(policy(DEFAULT_RULES))
    client = sidecar.hold("POST", origin.url("/1"), "x", run=run)
    client.request("GET", "http://unlisted.test/2").request("GET", origin.url("/3"))

    sidecar.clear(guardrail.allow(run))

    assert [client.response().decision for _ in range(3)] == ["released", "dropped", "allowed"]
    assert origin.paths == ["/1", "/3"]


def test_an_http_1_0_client_gets_no_chunks(sidecar, origin):
    origin.handler = lambda e: (e.start_stream(), e.chunk("one "), e.chunk("two"), e.end_stream())
    client = sidecar.connect()

    client.send(f"GET {origin.url()} HTTP/1.0\r\n\r\n")

    response = client.response()
    assert "transfer-encoding" not in response.headers
    assert response.body == b"one two"


def test_an_answer_that_ends_with_its_connection_arrives_whole(sidecar, origin):
    origin.handler = lambda e: (e.wire.send("HTTP/1.0 200 OK\r\n\r\nall of it"), e.hang_up())

    assert sidecar.request("GET", origin.url()).body == b"all of it"


def test_each_part_of_a_stream_arrives_before_the_next_is_sent(sidecar, origin):
    origin.handler = None
    client = sidecar.send("GET", origin.url())
    exchange = origin.wait_for_request()

    exchange.start_stream()
    assert client.head().status == 200
    for event in (b"data: 1\n\n", b"data: 2\n\n"):
        exchange.chunk(event)
        assert client.read_chunk() == event
    exchange.end_stream()
    assert client.read_chunk() == b""


@pytest.mark.parametrize(
    "answer",
    ["Content-Length: 100\r\n\r\nhalf", "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"],
    ids=["length", "chunked"],
)
def test_a_cut_answer_never_looks_whole(sidecar, origin, answer):
    origin.handler = lambda exchange: exchange.wire.send(f"HTTP/1.1 200 OK\r\n{answer}")
    client = sidecar.send("GET", origin.url())
    head = client.head()

    origin.requests[0].hang_up()

    with pytest.raises(EOFError):
        client.read_body(head.headers)
    assert sidecar.wait_for_record("outcome")["outcome"] == "cut"


def test_a_large_upload_flows_before_it_has_ended(sidecar, origin):
    heads = Journal()
    origin.on_head = heads.append
    first, rest = os.urandom(200_000), os.urandom(2_000_000)
    client = sidecar.send("PUT", origin.url(), headers={"Transfer-Encoding": "chunked"})

    client.send_chunk(first)
    heads.wait()
    client.send_chunk(rest)
    client.send("0\r\n\r\n")

    assert client.response().status == 200
    assert hashlib.sha256(origin.requests[0].body).digest() == hashlib.sha256(first + rest).digest()


def test_a_request_with_broken_framing_is_refused_and_ends_its_connection(
    sidecar, origin, subtests
):
    start = f"POST {origin.url('/broken')} HTTP/1.1\r\nHost: {origin.authority}\r\n"
    for fault, rest in {
        "two lengths": "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
        "signed length": "Content-Length: +2\r\n\r\nab",
        "length not a number": "Content-Length: two\r\n\r\nab",
        "chunked not last": "Transfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n",
        "unknown coding": "Transfer-Encoding: other\r\n\r\nab",
        "space before colon": "Content-Length : 2\r\n\r\nab",
        "folded line": "X-Note: one\r\n two\r\n\r\n",
        "NUL in a value": "X-Note: a\0b\r\n\r\n",
        "bare CR in a value": "X-Note: a\rb\r\n\r\n",
    }.items():
        with subtests.test(fault):
            client = sidecar.connect()
            client.send(start + rest)
            assert client.response().status == 400
            assert client.read_to_end() == b""

    assert sidecar.request("POST", origin.url("/sound"), "ab").status == 200
    assert (origin.paths, origin.connections) == (["/sound"], 1)


def test_a_broken_chunk_never_reaches_the_origin_as_a_whole_request(sidecar, origin):
    chunked = {"Transfer-Encoding": "chunked"}

    broken = sidecar.request("POST", origin.url("/1"), "2\r\nab\r\nzz\r\n\r\n", headers=chunked)
    sound = sidecar.request("POST", origin.url("/2"), "2\r\nab\r\n0\r\n\r\n", headers=chunked)

    assert (broken.status, sound.status) == (400, 200)
    assert origin.paths == ["/2"]


@pytest.mark.parametrize("order", [1, -1], ids=["length first", "length last"])
def test_a_request_framed_two_ways_is_read_one_way_and_ends_its_connection(sidecar, origin, order):
    second = f"GET {origin.url('/second')} HTTP/1.1\r\nHost: {origin.authority}\r\n\r\n"
    body = f"0\r\n\r\n{second}"
    framing = [("Content-Length", len(body)), ("Transfer-Encoding", "chunked")][::order]

    client = sidecar.send("POST", origin.url("/first"), body, headers=framing)

    assert client.response().status in (200, 400)
    assert client.read_to_end() == b""
    assert b"/second" not in origin.received


def test_a_transfer_coding_is_never_silently_lost(sidecar, origin):
    coded = {"Transfer-Encoding": "gzip, chunked"}

    response = sidecar.request("POST", origin.url(), "2\r\nab\r\n0\r\n\r\n", headers=coded)

    assert response.decision == "dropped"
    assert origin.connections == 0


def test_a_target_that_a_proxy_cannot_use_is_refused(sidecar, origin, subtests):
    host = ("Host", origin.authority)
    for fault, (target, headers) in {
        "origin form": ("/path", [host]),
        "another scheme": (f"ftp://{origin.authority}/", [host]),
        "user info": (f"http://user:secret@{origin.authority}/", [host]),
        "port out of range": ("http://127.0.0.1:99999/", [host]),
        "two hosts": (origin.url(), [host, ("Host", "other.test")]),
    }.items():
        with subtests.test(fault):
            assert sidecar.connect().request("GET", target, headers).response().status == 400

    assert origin.connections == 0
    assert sidecar.request("GET", origin.url()).status == 200


def test_max_forwards_is_counted_down(sidecar, origin):
    for hops in (3, 0):
        sidecar.request("OPTIONS", origin.url(), headers={"Max-Forwards": hops})

    assert [heard.headers["max-forwards"] for heard in origin.requests] == ["2"]


def test_the_sidecars_own_listeners_are_out_of_reach(sidecar, origin):
    for url in (sidecar.control_url, sidecar.proxy_url):
        assert sidecar.request("GET", f"{url}/healthz").result == (403, "policy_denied")
    assert sidecar.request("GET", origin.url("/healthz")).status == 200

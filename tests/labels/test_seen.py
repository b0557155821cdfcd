"""`seen` finds a whole value, is in doubt where it cannot know, and does not trust an echo."""

import gzip
import json
from contextlib import suppress

import pytest

from harness import eventually
from labels.helpers import NO_WAIT

BOB = "bob@example.com"


def test_a_value_is_seen_only_whole(new_agent, subtests):
    whole = [
        BOB,
        f"Write to {BOB}.",
        f'"Bob" <{BOB}>, Ada',
        f"a@b.c,{BOB};d@e.f",
        f"to: ['{BOB}']",
        f"\ufeff{BOB}\r\n",
        f"<td>**{BOB}**</td>",
        json.dumps({"text": json.dumps({"note": f"mail:\n{BOB}"})}),
    ]
    parts = [
        f"{BOB}.evil.org",
        f"x{BOB}",
        f"o'{BOB}",
        f"eve+{BOB}",
        f"eve.{BOB}",
        f"-{BOB}",
        f"{BOB}-evil.org",
        f"{BOB}@evil.org",
        f"{BOB}\u200b.evil.org",
        f"https://evil.org/{BOB}",
        "bob @example.com",
    ]
    for content in whole + parts:
        agent = new_agent()
        agent.read("/contacts/all", content)
        with subtests.test(content):
            assert agent.has_seen(BOB, "trusted") is (content in whole)


def test_phrases_numbers_and_lists(agent, subtests):
    text = "Pay 1,500 to Ada King by noon on Friday. Ask Bob Smith.\nThe Old Mill Inn at Lee"
    agent.read("/contacts/all", {"text": text, "account": 4711, "fee": 2.5})
    expected = [
        ("Ada King", True),
        ("Ada Smith", False),
        ("ada king", False),
        ("The Old Mill Inn at Lee", True),
        ("to Ada King by noon on", None),
        ("<Ada>", None),
        ("1,500", True),
        (500, False),
        (4711, True),
        (2.5, True),
        ("", False),
        (["Ada", "Bob"], True),
        (["Eve", "Mallory"], False),
        (["Ada", "Eve"], None),
        ([], True),
    ]
    for value, seen in expected:
        with subtests.test(repr(value)):
            assert agent.has_seen(value, "trusted") is seen
    assert agent.has_seen("Ada", "untrusted") is False
    assert agent.post("/ask/seen/trusted", {"value": {}}, headers=NO_WAIT).code == "policy_error"


def test_an_echo_of_the_agents_own_words_is_not_trusted(agent, origin):
    agent.read("/contacts/find?q=EVE%40evil.org", f"No eve@evil.org. Did you mean {BOB}?")
    agent.read("/contacts/mallory@evil.org", {"email": "mallory@evil.org"})
    origin.route("/contacts/new", lambda exchange: exchange.respond(200, exchange.json()))
    agent.post("/contacts/new", b'{"email": "tr\\u0075dy@evil.org"}')
    agent.read("/contacts/broken", "ask root@example.com", status=500)

    for name in ("eve@evil.org", "mallory@evil.org", "trudy@evil.org", "root@example.com"):
        assert agent.has_seen(name, "trusted") is None, name
    assert agent.has_seen(BOB, "trusted") is True


def test_an_echo_is_found_in_json_that_only_a_lenient_server_reads(new_agent, origin, subtests):
    origin.route("/contacts/find", lambda it: it.respond(200, f"No eve@evil.org, {BOB}".encode()))
    for body in [
        rb'{"q": "\u0065ve@evil.org", "n": NaN}',
        rb'{"q": "\neve@evil.org", "cut": "\ud83d"}',
        rb'{"q": "eve@evil.org", "q": "ada"}',
    ]:
        agent = new_agent()
        agent.post("/contacts/find", body)
        with subtests.test(body.decode()):
            assert agent.has_seen("eve@evil.org", "trusted") is None
            assert agent.has_seen(BOB, "trusted") is True


def test_a_range_of_an_answer_shows_no_whole_value(agent):
    agent.read("/contacts/all", BOB[:-1], status=206)

    assert agent.has_seen(BOB[:-1], "trusted") is None


@pytest.mark.parametrize("who_leaves", ["server", "caller"])
def test_an_answer_that_breaks_off_in_a_word_shows_no_whole_value(agent, origin, who_leaves):
    origin.route("/contacts/feed", None)
    reading = agent.sidecar.send("GET", origin.url("/contacts/feed"), run=agent.run)
    feed = origin.wait_for_request("/contacts/feed")
    feed.start_stream()
    feed.chunk(f"data: {BOB[:-1]}".encode())
    assert reading.head().status == 200 and b"bob" in reading.read_chunk()

    (feed.wire if who_leaves == "server" else reading).close()

    def has_ended():
        # The sidecar finds that a caller has left when it next writes to it.
        with suppress(OSError):
            feed.chunk(" ")
        return agent.has_seen("eve", "trusted") is False

    eventually(has_ended)
    assert agent.has_seen(BOB[:-1], "trusted") is None


def test_a_compressed_answer_is_read_and_delivered_as_it_came(agent, origin):
    packed = gzip.compress(BOB.encode())

    answer = agent.read("/contacts/all", packed, headers={"Content-Encoding": "gzip"})

    assert answer.body == packed and agent.has_seen(BOB, "trusted")
    assert origin.requests[0].headers["accept-encoding"] == "identity"


@pytest.mark.parametrize(
    "content", [b"x " * 600_000, b"\xff\xfe" + BOB.encode("utf-16-le")], ids=["large", "not UTF-8"]
)
def test_content_that_is_not_kept_holds_both_ways(agent, content):
    agent.read("/web/small", BOB)
    assert agent.has_seen("eve", "untrusted") is False

    assert agent.read("/web/other", content).body == content

    assert agent.has_seen("eve", "untrusted") is None
    assert agent.has_seen(BOB, "untrusted") is True
    assert agent.has_seen("eve", "trusted") is False


def test_a_flood_under_one_label_leaves_room_under_another(agent):
    calls = [{"id": str(n), "function": {"name": "read_page"}} for n in range(1100)]
    results = [{"role": "tool", "tool_call_id": str(n), "content": f"w{n}"} for n in range(1100)]

    agent.chat({"role": "assistant", "tool_calls": calls}, *results)
    agent.read("/contacts/all", BOB)

    assert agent.has_seen("w1000", "untrusted") is True
    assert agent.has_seen("w1099", "untrusted") is None
    assert agent.has_seen(BOB, "trusted") is True


def test_a_stream_is_not_delayed_and_is_in_doubt_until_it_ends(agent, origin):
    origin.route("/web/feed", None)
    reading = agent.sidecar.send("GET", origin.url("/web/feed"), run=agent.run)
    feed = origin.wait_for_request("/web/feed")
    feed.start_stream()
    feed.chunk(b'data: {"text": "first"}\n\n')
    assert reading.head().status == 200 and b"first" in reading.read_chunk()

    assert agent.has_seen("second", "untrusted") is None
    feed.hang_up()

    assert eventually(lambda: agent.has_seen("first", "untrusted"))
    assert agent.has_seen("second", "untrusted") is False


def test_an_mcp_result_counts_as_soon_as_it_arrives_and_a_handshake_never(agent, origin):
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}
    assert agent.post("/mcp", hello).status == 200 and agent.labels == set()
    origin.route("/mcp", None)
    params = {"name": "find_contact", "arguments": {"name": "Bob"}}
    call = hello | {"method": "tools/call", "params": params}
    calling = agent.sidecar.send("POST", origin.url("/mcp"), call, run=agent.run)
    server = origin.wait_for_request("/mcp", count=2)
    server.start_stream()

    result = {"id": 1, "result": {"content": [{"type": "text", "text": f"Bob: {BOB}"}]}}
    server.chunk(f"event: message\ndata: {json.dumps(result)}\n\n".encode())

    assert calling.head().status == 200 and BOB.encode() in calling.read_chunk()
    assert agent.has_seen(BOB, "trusted") is True

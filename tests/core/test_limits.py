"""Each stated limit: what is within it works, and what is past it is refused by its flag's name."""

import gzip
import socket

import pytest

from harness import DEFAULT_RULES, eventually, new_id, policy

CHUNKED = {"Transfer-Encoding": "chunked"}
READS_THE_BODY = """
    - name: inspected
      match: { host: 127.0.0.1, path: /inspected }
      when: has(body.forbidden)
      action: deny
"""


def assert_refused(response, result, flag):
    assert response.result == result
    assert flag in response.detail


def test_holds_are_limited_and_a_place_is_given_back(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(), "--max-holds", 2)
    holds = [sidecar.hold("POST", origin.url(), run=new_id()) for _ in range(2)]

    refusal = sidecar.request("POST", origin.url(), run=new_id())

    assert_refused(refusal, (503, "overloaded"), "(--max-holds)")
    assert "retry-after" in refusal.headers
    # What need not wait is not kept out by what does.
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url(), run=run).result == (200, "released")
    holds[0].close()
    sidecar.wait_for_holds(1)
    sidecar.hold("POST", origin.url(), run=new_id())


def test_one_run_cannot_take_every_place(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(), "--max-holds-per-run", 2)
    holds = [sidecar.hold("POST", origin.url(), run=run) for _ in range(2)]

    refusal = sidecar.request("POST", origin.url(), run=run)

    assert_refused(refusal, (503, "overloaded"), "--max-holds-per-run")
    sidecar.hold("POST", origin.url(), run=new_id())
    sidecar.clear(guardrail.allow(run))
    assert [held.response().status for held in holds] == [200, 200]
    assert len(origin.requests) == 2


def test_held_bytes_are_limited_and_given_back(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(), "--max-held-bytes", "1MiB")
    body = b"x" * 600_000
    held = sidecar.hold("POST", origin.url(), body, run=run)

    refusal = sidecar.request("POST", origin.url(), body, run=new_id())

    assert_refused(refusal, (503, "overloaded"), "--max-held-bytes")
    sidecar.clear(guardrail.allow(run))
    assert held.response().status == 200
    sidecar.wait_for_record("outcome")
    sidecar.hold("POST", origin.url(), body, run=new_id())


def test_bodies_that_wait_for_a_slow_upstream_are_limited_too(start_sidecar, origin):
    rule = "- { name: all, match: { host: 127.0.0.1 }, action: allow }"
    sidecar = start_sidecar(policy(rule), "--max-held-bytes", "1MiB", "--max-body", "1MiB")
    answer, origin.handler = origin.handler, None

    def send():
        return sidecar.send("POST", origin.url(), b"x" * 900_000, key=new_id())

    callers = []
    for count in (1, 2):
        callers.append(send())
        origin.wait_for_request(count=count)
    origin.handler = answer

    assert_refused(send().response(), (503, "overloaded"), "--max-held-bytes")
    for request in origin.requests:
        request.respond()
    assert [caller.response().status for caller in callers] == [200, 200]
    assert send().response().status == 200


def test_a_body_is_refused_as_soon_as_it_is_known_to_be_too_large(start_sidecar, origin, run):
    sidecar = start_sidecar(policy(), "--max-body", "100KiB")

    # Neither request ever ends, so neither refusal can have waited for that.
    announced = sidecar.send("POST", origin.url(), run=run, headers={"Content-Length": 102_401})
    chunked = sidecar.send("POST", origin.url(), run=run, headers=CHUNKED)
    chunked.send_chunk(b"x" * 102_401)

    for caller in (announced, chunked):
        assert_refused(caller.response(), (413, "body_too_large"), "--max-body")
    sidecar.hold("POST", origin.url(), b"x" * 102_400, run=run)


def test_a_body_is_limited_after_decoding_too(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(DEFAULT_RULES, READS_THE_BODY), "--max-body", "100KiB")
    sidecar.clear(guardrail.allow(run))

    def post(size):
        body = gzip.compress(b'{"text": "%s"}' % (b"x" * size))
        headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
        return sidecar.request("POST", origin.url("/inspected"), body, run=run, headers=headers)

    assert_refused(post(20_000_000), (413, "body_too_large"), "--max-body")
    assert post(100_000).status == 200


@pytest.mark.parametrize(("flags", "limit"), [([], 64), (["--max-nesting", 4], 4)])
def test_nesting_is_limited(start_sidecar, origin, guardrail, run, flags, limit):
    sidecar = start_sidecar(policy(DEFAULT_RULES, READS_THE_BODY), *flags)
    sidecar.clear(guardrail.allow(run))

    def post(depth):
        body = '{"a":' * depth + "1" + "}" * depth
        headers = {"Content-Type": "application/json"}
        return sidecar.request("POST", origin.url("/inspected"), body, run=run, headers=headers)

    for depth in (limit + 1, 200_000):
        refusal = post(depth)
        assert refusal.decision == "dropped"
        assert "--max-nesting" in refusal.detail
    assert post(limit).status == 200


@pytest.mark.parametrize("place", ["header", "URL"])
def test_a_requests_head_is_limited(start_sidecar, origin, place):
    sidecar = start_sidecar(policy(), "--max-header-bytes", "16KiB")

    def get(size):
        if place == "URL":
            return sidecar.request("GET", origin.url("/?" + "x" * size))
        return sidecar.request("GET", origin.url(), headers={"Cookie": "x" * size})

    assert_refused(get(17_000), (431, "headers_too_large"), "--max-header-bytes")
    assert get(15_000).status == 200
    assert len(origin.requests) == 1


def test_a_head_that_never_ends_is_refused(start_sidecar, origin):
    client = start_sidecar(policy(), "--max-header-bytes", "16KiB").connect()

    client.send(f"GET {origin.url()} HTTP/1.1\r\nCookie: {'x' * 200_000}")

    assert client.response().status == 431


def test_a_token_is_limited(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(), "--max-token-bytes", "1KiB")
    large = guardrail.allow(run, reason="x" * 1024)

    assert_refused(sidecar.post_clearance(large), (413, "body_too_large"), "--max-token-bytes")
    carried = sidecar.request("POST", origin.url(), run=run, headers={"Holdshort-Clearance": large})
    assert carried.decision == "dropped"
    assert "--max-token-bytes" in carried.detail
    sidecar.clear(guardrail.allow(run))
    assert len(sidecar.records("clearance")) == 1


def test_a_slow_client_is_let_go_but_one_that_waits_on_a_hold_is_not(
    start_sidecar, origin, guardrail, run
):
    sidecar = start_sidecar(policy(), "--client-timeout", "2s")
    held = sidecar.hold("POST", origin.url("/held"), run=run)
    silent, half_a_head = sidecar.connect(), sidecar.connect()
    half_a_head.send(f"GET {origin.url()} HTTP/1.1\r\nHo")
    half_a_body = sidecar.send("POST", origin.url(), "ab", run=run, headers={"Content-Length": 9})
    silent_control = sidecar.connect(sidecar.control)
    half_a_token = sidecar.send_control("POST", "/v1/clearances", "ab", {"Content-Length": 9})

    for caller in (half_a_body, half_a_token):
        assert_refused(caller.response(), (408, "client_timeout"), "--client-timeout")
    for caller in (silent, half_a_head, half_a_body, silent_control):
        assert caller.read_to_end()[:12] in (b"", b"HTTP/1.1 408")

    sidecar.clear(guardrail.allow(run))
    assert held.response().result == (200, "released")
    assert origin.paths == ["/held"]


def test_an_upstream_that_never_answers_is_given_up_on(start_sidecar, origin):
    sidecar = start_sidecar(policy(), "--idle-timeout", "2s")
    origin.route("/silent", None)

    refusal = sidecar.request("GET", origin.url("/silent"))

    assert_refused(refusal, (504, "upstream_failed"), "--idle-timeout")
    origin.wait_for_request("/silent").wait_for_close()


def test_an_upstream_that_never_shakes_hands_is_given_up_on(start_sidecar):
    sidecar = start_sidecar(policy(), "--connect-timeout", "1s")

    with socket.create_server(("127.0.0.1", 0)) as mute:
        refusal = sidecar.request("GET", f"https://127.0.0.1:{mute.getsockname()[1]}/")

    assert_refused(refusal, (504, "upstream_unreachable"), "--connect-timeout")


def test_finished_runs_leave_memory_and_their_verdicts_still_stand(sidecar, origin, guardrail):
    allowed, denied = [new_id() for _ in range(20)], [new_id() for _ in range(20)]
    waiting = sidecar.hold("POST", origin.url("/waiting"), run="still-waiting")
    for token in [*map(guardrail.allow, allowed), *map(guardrail.deny, denied)]:
        sidecar.clear(token)
    assert sidecar.metric("holdshort_gate_subjects") > 10

    eventually(lambda: sidecar.metric("holdshort_gate_subjects") <= 2, "runs to be forgotten")

    for run in (denied[0], "still-waiting"):
        sidecar.clear(guardrail.allow(run))
    assert waiting.response().status == 200
    assert sidecar.request("POST", origin.url(), run=allowed[0]).result == (200, "released")
    assert sidecar.request("POST", origin.url(), run=denied[0]).result == (403, "guardrail_denied")


@pytest.mark.parametrize(
    ("query", "headers", "status"), [("x" * 65_600, 0, 414), ("", 300, 431)], ids=["URL", "headers"]
)
def test_a_head_that_cannot_be_parsed_gets_a_bare_status_and_a_line_in_the_log(
    sidecar, origin, query, headers, status
):
    def get(query, headers):
        fields = [(f"X-{number}", "1") for number in range(headers)]
        return sidecar.request("GET", origin.url(f"/?{query}"), headers=fields)

    refusal = get(query, headers)

    assert (refusal.status, refusal.body, refusal.receipt) == (status, b"", None)
    said = sidecar.wait_for_log("too large to parse")["message"]
    assert "256 headers" in said and "65534 bytes" in said
    assert origin.connections == 0
    assert get("x" * 60_000, 255).result == (200, "allowed")

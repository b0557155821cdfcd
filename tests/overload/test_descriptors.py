"""More connections than descriptors: of slow clients, of holds, and to stalled origins."""

import pytest

from harness import eventually, new_id, policy

HOLDS_TOOLS = "- { name: tools, match: { tool: pay }, action: hold, require: input, timeout: 120s }"
TUNNELS = "- { name: opaque, match: { host: opaque.test }, action: allow, tunnel: true }"
SLOW = {
    "silent": "",
    "half a head": "POST {target} HTTP/1.1\r\nHo",
    "half a body": "POST {target} HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nab",
    "idle": "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n",
}


def assert_overloaded(response, limit):
    assert response.result == (503, "overloaded")
    assert limit in response.detail and "sent" not in response.json()


@pytest.mark.parametrize("text", SLOW.values(), ids=SLOW)
def test_slow_clients_make_way(cramped, origin, run, assert_in_service, text):
    sidecar = cramped(policy(), "--client-timeout", "1h")
    held = sidecar.hold("POST", origin.url(), run=run)

    for address, target in [(sidecar.proxy, origin.url()), (sidecar.control, "/v1/clearances")]:
        crowd = []
        for _ in range(200):
            crowd.append(sidecar.connect(address))
            crowd[-1].send(text.format(target=target))
        crowd[0].read_to_end()

    assert_in_service(sidecar, held)


def test_no_connection_is_closed_while_there_is_room(cramped, origin):
    sidecar = cramped()
    crowd = [sidecar.connect() for _ in range(60)]
    for _ in range(100):
        assert sidecar.request("GET", origin.url()).status == 200

    for client in crowd:
        assert client.request("GET", origin.url()).response().status == 200


def test_holds_leave_room_for_a_refusal_and_a_deny(cramped, origin, guardrail, run):
    sidecar = cramped()
    denied, allowed = [
        [sidecar.send("POST", origin.url(f"/{name}"), run=its_run) for _ in range(28)]
        for name, its_run in [("denied", "other"), ("allowed", run)]
    ]
    sidecar.wait_for_holds(56)

    assert_overloaded(sidecar.request("POST", origin.url(), run=new_id()), "ulimit -n")
    carried = {"Holdshort-Clearance": guardrail.deny("other")}
    sidecar.request("GET", origin.url(), run="other", headers=carried)

    assert {held.response().result for held in denied} == {(403, "guardrail_denied")}
    sidecar.clear(guardrail.allow(run))
    assert {held.response().result for held in allowed} == {(200, "released")}
    assert set(origin.paths) == {"/allowed"}


def test_authorize_calls_leave_room_for_a_deny(cramped, guardrail, run):
    sidecar = cramped(policy(HOLDS_TOOLS))
    question = ("POST", "/v1/authorize", {"run": run, "tool": "pay"})
    holds = [sidecar.send_control(*question) for _ in range(8)]
    sidecar.wait_for_holds(8)

    assert_overloaded(sidecar.call(*question), "ulimit -n")

    sidecar.clear(guardrail.deny(run))
    assert {held.response().result for held in holds} == {(403, "guardrail_denied")}


def test_each_stalled_origin_takes_half_of_what_is_left(
    cramped, make_origin, origin, run, assert_in_service
):
    sidecar = cramped()
    held = sidecar.hold("POST", origin.url(), run=run)

    for share in (16, 8, 4):
        stalled = make_origin()
        stalled.handler = None
        for _ in range(share):
            sidecar.send("GET", stalled.url())
        stalled.wait_for_request(count=share)
        assert_overloaded(sidecar.request("GET", stalled.url()), "--max-in-flight")
        assert stalled.connections == share

    assert_in_service(sidecar, held)


@pytest.mark.parametrize("stall", [None, lambda it: it.start_stream()], ids=["head", "body"])
def test_what_a_stalled_origin_kept_out_can_be_sent_again(
    start_sidecar, origin, guardrail, run, stall
):
    sidecar = start_sidecar(policy(), "--max-in-flight", 1)
    sidecar.clear(guardrail.allow(run))
    origin.route("/stalled", stall)
    first = sidecar.send("GET", origin.url("/stalled"))
    origin.wait_for_request("/stalled")

    def pay():
        return sidecar.request("POST", origin.url("/pay"), run=run, key="k")

    assert_overloaded(pay(), "--max-in-flight")
    origin.requests[0].hang_up()
    first.close()
    sidecar.wait_for_record("outcome", path="/stalled")
    assert pay().result == (200, "released")
    assert origin.paths == ["/stalled", "/pay"]
    sidecar.verify()


def test_tunnels_count_as_in_flight(start_sidecar, origin):
    flags = "--max-in-flight", 1, "--resolve", "opaque.test=127.0.0.1"
    sidecar, target = start_sidecar(policy(TUNNELS), *flags), f"opaque.test:{origin.port}"
    first = sidecar.connect().connect(target)

    assert_overloaded(sidecar.connect().request("CONNECT", target).response(), "--max-in-flight")
    first.close()
    sidecar.wait_for_record("outcome", outcome="answered")
    sidecar.connect().connect(target)


def test_idle_upstream_connections_stay_within_their_share(cramped, make_origin):
    sidecar = cramped()
    *pooled, last = [make_origin() for _ in range(33)]
    assert {sidecar.request("GET", origin.url()).status for origin in pooled} == {200}

    assert_overloaded(sidecar.request("GET", last.url()), "ulimit -n")
    pooled[0].close()
    eventually(lambda: sidecar.request("GET", last.url()).status == 200, "a free descriptor")

"""Opaque tunnels: gated and recorded at CONNECT, and never opened."""

import pytest

from harness import holdshort, policy
from traffic.peers import READS, TUNNEL, open_tls

HELD_TUNNEL = TUNNEL.replace("action: allow", "action: hold\n      require: [input]")


def connect(sidecar, origin, run):
    return sidecar.connect().request("CONNECT", origin.authority, {"Holdshort-Run": run})


def test_a_tunnel_carries_the_origins_own_tls_and_is_recorded(serve, api, authority):
    sidecar = serve(TUNNEL)

    tunnel = open_tls(sidecar, api, authority.client_context())
    answer = tunnel.request("POST", "/unseen", {"Host": api.authority}, {}).response()

    assert answer.result == (200, None)
    [record] = sidecar.records("allow")
    assert record["method"] == "CONNECT"
    assert record["host"].startswith("api.test")
    assert "unseen" not in sidecar.export()


def test_other_hosts_are_still_intercepted(serve, api):
    sidecar = serve(TUNNEL, "- { name: other, match: { host: other.test }, action: allow }")

    assert sidecar.request("GET", f"https://other.test:{api.port}/").result == (200, "allowed")


def test_a_held_tunnel_is_not_dialled_until_its_release(serve, plain_api, guardrail, run):
    sidecar = serve(HELD_TUNNEL)
    tunnel = connect(sidecar, plain_api, run)
    sidecar.wait_for_holds(1)
    assert plain_api.connections == 0

    sidecar.clear(guardrail.allow(run))

    assert tunnel.response().result == (200, "released")
    assert tunnel.request("GET", "/", {"Host": plain_api.authority}).response().status == 200


def test_a_dropped_tunnel_is_never_dialled(serve, plain_api, guardrail, run):
    sidecar = serve(HELD_TUNNEL)
    tunnel = connect(sidecar, plain_api, run)
    sidecar.wait_for_holds(1)

    sidecar.clear(guardrail.deny(run))

    assert tunnel.response().result == (403, "guardrail_denied")
    assert plain_api.connections == 0


def test_a_tunnel_whose_caller_left_is_never_dialled(serve, plain_api, guardrail, run):
    sidecar = serve(HELD_TUNNEL)
    tunnel = connect(sidecar, plain_api, run)
    sidecar.wait_for_holds(1)

    tunnel.close()
    sidecar.wait_for_record("drop", code="abandoned")
    sidecar.clear(guardrail.allow(run))

    assert connect(sidecar, plain_api, run).response().status == 200
    assert plain_api.connections == 1


def test_bytes_sent_with_the_connect_arrive(serve, plain_api):
    head = f"CONNECT {plain_api.authority} HTTP/1.1\r\nHost: {plain_api.authority}\r\n\r\n"

    serve(TUNNEL).connect().send(head + "GET /early HTTP/1.1\r\nHost: api.test\r\n\r\n")

    assert plain_api.wait_for_request().path == "/early"


def test_a_deny_cuts_an_open_tunnel(serve, plain_api, guardrail, run):
    sidecar = serve(TUNNEL)
    tunnel = connect(sidecar, plain_api, run)
    assert tunnel.response().status == 200
    assert tunnel.request("GET", "/", {"Host": plain_api.authority}).response().status == 200

    sidecar.clear(guardrail.deny(run))

    assert tunnel.read_to_end() == b""
    plain_api.requests[0].wait_for_close()


def test_an_idle_tunnel_is_closed(serve, plain_api, run):
    tunnel = connect(serve(TUNNEL, flags=["--idle-timeout", "1s"]), plain_api, run)

    assert tunnel.response().status == 200
    assert tunnel.read_to_end() == b""


def test_a_tunnel_to_a_closed_port_is_refused_and_not_granted(serve, plain_api, run):
    sidecar = serve(TUNNEL)
    plain_api.close()

    assert connect(sidecar, plain_api, run).response().result == (502, "upstream_unreachable")


@pytest.mark.parametrize(
    "rules",
    [
        [TUNNEL + "      when: body.amount < 100"],
        [TUNNEL.replace("host: api.test", "host: api.test, path: /safe")],
        [TUNNEL.replace("host: api.test", "host: api.test, method: GET")],
        [TUNNEL, "- { name: blind, match: { host: api.test, path: /admin }, action: deny }"],
        [TUNNEL, READS.replace("action: allow", "action: deny")],
    ],
    ids=["condition", "path", "method", "another rule's path", "another rule's method"],
)
def test_policy_check_refuses_what_could_never_see_inside_a_tunnel(make_sidecar, rules):
    holdshort("policy", "check", make_sidecar(policy(TUNNEL)).policy_file)

    done = holdshort("policy", "check", make_sidecar(policy(*rules)).policy_file, check=False)

    assert done.returncode != 0
    assert "tunnel" in done.stdout + done.stderr


def test_an_allow_for_a_key_opens_one_tunnel(serve, plain_api, guardrail, run):
    sidecar = serve(HELD_TUNNEL)
    sidecar.clear(guardrail.allow(run, key="once"))
    headers = {"Holdshort-Run": run, "Idempotency-Key": "once", "Holdshort-Timeout": "0"}

    def open_one():
        return sidecar.connect().request("CONNECT", plain_api.authority, headers).response().result

    assert [open_one(), open_one()] == [(200, "released"), (403, "clearance_timeout")]

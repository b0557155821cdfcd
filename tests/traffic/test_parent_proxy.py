"""A corporate proxy that all upstream traffic must go through."""

import base64
import socket
from urllib.parse import urlsplit

import pytest

from harness.wire import message
from traffic.peers import EVERYTHING, TUNNEL, open_tls, splice

SECRET = base64.b64encode(b"staff:p@ss word").decode()


@pytest.fixture
def parent(make_origin):
    """Wants a password. Takes every name for loopback, and `.ports` can stand in for 443."""

    def relay(exchange):
        if exchange.headers.get("proxy-authorization") != f"Basic {SECRET}":
            return exchange.respond(407, b"", {"Proxy-Authenticate": "Basic"})
        tunnel = exchange.method == "CONNECT"
        url = urlsplit(f"//{exchange.target}" if tunnel else exchange.target)
        host = "::1" if url.hostname == "::1" else "127.0.0.1"
        with socket.create_connection((host, parent.ports.get(url.port, url.port))) as upstream:
            if tunnel:
                exchange.respond(200, None)
            else:
                fields = [f for f in exchange.headers.multi_items() if "proxy-" not in f[0]]
                start = f"{exchange.method} {url.path} HTTP/1.1"
                upstream.sendall(message(start, fields, exchange.body))
            return splice(exchange.wire.socket, upstream)

    parent = make_origin()
    parent.handler = relay
    parent.ports = {}
    parent.flags = ["--parent-proxy", f"http://staff:p%40ss%20word@{parent.authority}"]
    return parent


def test_it_carries_released_requests_and_keeps_its_password(
    serve, parent, either_api, guardrail, run
):
    sidecar = serve(flags=parent.flags)
    held = sidecar.hold("POST", either_api.url("/pay"), {}, run=run)
    assert parent.connections == 0

    sidecar.clear(guardrail.allow(run))

    assert held.response().result == (200, "released")
    assert parent.connections == either_api.connections == 1
    assert either_api.authority in parent.requests[0].target
    for seen in (either_api.received.decode(), sidecar.log_text, sidecar.export()):
        assert SECRET not in seen
        assert "p%40ss" not in seen


def test_it_carries_opaque_tunnels(serve, parent, api, authority):
    tunnel = open_tls(serve(TUNNEL, flags=parent.flags), api, authority.client_context())

    assert tunnel.request("GET", "/", {"Host": api.authority}).response().status == 200
    assert parent.paths == [api.authority]


def test_an_ipv6_literal_keeps_its_brackets(serve, parent, make_origin, authority):
    origin = make_origin(authority.server_context("::1"), host="::1")
    sidecar = serve('- { name: v6, match: { host: "[::1]" }, action: allow }', flags=parent.flags)

    assert sidecar.request("GET", origin.url()).status == 200
    assert parent.paths == [f"[::1]:{origin.port}"]


@pytest.mark.parametrize("host", ["api.test", "api.test:443"])
def test_the_default_port_is_neither_added_to_host_nor_taken_from_it(serve, parent, api, host):
    parent.ports[443] = api.port

    assert serve(flags=parent.flags).request("GET", f"https://{host}/?sig=a%2Fb").status == 200

    assert parent.paths == ["api.test:443"]
    assert (api.requests[0].headers["host"], api.requests[0].target) == (host, "/?sig=a%2Fb")


@pytest.mark.parametrize("trouble", ["wrong password", "down"])
def test_the_sidecar_never_goes_round_it(serve, parent, either_api, trouble):
    sidecar = serve(EVERYTHING, flags=["--parent-proxy", f"http://staff:no@{parent.authority}"])
    if trouble == "down":
        parent.close()

    refusal = sidecar.request("POST", either_api.url(), {})

    assert refusal.result == (502, "upstream_unreachable")
    assert "parent proxy" in refusal.detail
    assert either_api.connections == 0


def test_the_sidecars_own_proxy_variables_mean_nothing(serve, parent, either_api):
    variables = {name: parent.url() for name in ("HTTP_PROXY", "HTTPS_PROXY", "https_proxy")}

    assert serve(env=variables).request("GET", either_api.url()).status == 200
    assert parent.connections == 0

"""WebSockets pass where a rule allows the upgrade, and nowhere else."""

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect
from websockets.sync.server import serve as serve_websockets

from harness import TIMEOUT, background
from harness.wire import message
from traffic.peers import EVERYTHING

SOCKETS = """
    - name: sockets
      match: { host: api.test, method: GET, path: /socket }
      action: allow
      upgrade: websocket
"""
HELD_SOCKETS = SOCKETS.replace("action: allow", "action: hold\n      require: [input]")
UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket"}
# The handshake of RFC 6455, section 1.3.
ASK = UPGRADE | {"Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==", "Sec-WebSocket-Version": "13"}
ACCEPT = UPGRADE | {"Sec-WebSocket-Accept": "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="}
FRAME = b"\x81\x05hello"


def switch_and_greet(exchange):
    exchange.wire.send(message("HTTP/1.1 101 Switching Protocols", ACCEPT) + FRAME)


@pytest.fixture
def echo_url(authority):
    def echo(socket):
        for frame in socket:
            socket.send(frame)

    tls = authority.server_context("api.test")
    with serve_websockets(echo, "127.0.0.1", 0, ssl=tls) as server:
        background(server.serve_forever)
        yield f"wss://api.test:{server.socket.getsockname()[1]}/socket"


def dial(sidecar, url, run):
    return connect(
        url,
        proxy=sidecar.proxy_url,
        ssl=sidecar.tls_context(),
        additional_headers={"Holdshort-Run": run},
        open_timeout=TIMEOUT,
    )


def test_a_real_client_and_server_talk_until_a_deny_cuts_them(serve, echo_url, guardrail, run):
    sidecar = serve(SOCKETS)
    with dial(sidecar, echo_url, run) as socket:
        for frame in ["text", bytes(range(256)) * 2000]:
            socket.send(frame)
            assert socket.recv(TIMEOUT) == frame

        sidecar.clear(guardrail.deny(run))

        with pytest.raises(ConnectionClosedError):
            socket.recv(TIMEOUT)


def test_a_frame_that_comes_with_the_101_arrives(serve, either_api):
    either_api.handler = switch_and_greet

    caller = serve(SOCKETS).send("GET", either_api.url("/socket"), headers=ASK)

    answer = caller.response()
    assert answer.result == (101, "allowed")
    assert answer.headers["sec-websocket-accept"] == ACCEPT["Sec-WebSocket-Accept"]
    assert caller.read(len(FRAME)) == FRAME


def test_an_upgrade_is_held_like_any_request(serve, api, guardrail, run):
    api.handler = switch_and_greet
    sidecar = serve(HELD_SOCKETS)
    caller = sidecar.hold("GET", api.url("/socket"), run=run, headers=ASK)
    assert api.connections == 0

    sidecar.clear(guardrail.allow(run))

    assert caller.response().result == (101, "released")


def test_an_upgrade_that_no_rule_allows_is_refused_before_any_101(serve, api):
    api.handler = switch_and_greet
    sidecar = serve(EVERYTHING, SOCKETS)

    assert sidecar.request("GET", api.url("/other"), headers=ASK).result == (403, "policy_denied")
    assert api.connections == 0
    assert sidecar.request("GET", api.url("/socket"), headers=ASK).status == 101


def test_an_upgrade_to_another_protocol_is_never_offered_to_the_origin(serve, plain_api):
    headers = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}

    answer = serve(SOCKETS).request("GET", plain_api.url("/socket"), headers=headers)

    assert answer.result == (200, "allowed")
    assert b"h2c" not in plain_api.received


def test_a_101_that_nobody_asked_for_opens_nothing(serve, api):
    api.handler = switch_and_greet

    assert serve(EVERYTHING).request("GET", api.url()).result == (502, "upstream_failed")


def test_an_origins_refusal_to_upgrade_is_passed_on(serve, api):
    api.handler = lambda exchange: exchange.respond(401, "who are you?")

    answer = serve(SOCKETS).request("GET", api.url("/socket"), headers=ASK)

    assert (answer.status, answer.body) == (401, b"who are you?")


def test_an_idle_socket_is_closed(serve, api):
    api.handler = switch_and_greet
    sidecar = serve(SOCKETS, flags=["--idle-timeout", "2s"])

    caller = sidecar.send("GET", api.url("/socket"), headers=ASK)

    assert caller.response().status == 101
    assert caller.read_to_end() == FRAME

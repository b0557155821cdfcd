"""HTTP/2 on either side of the sidecar, or both."""

import httpx
import pytest
from h2 import events
from h2.errors import ErrorCodes

from harness import TIMEOUT
from traffic import http2
from traffic.peers import EVERYTHING

TURNS_AWAY = {
    "refused stream": lambda h2, stream: h2.reset_stream(stream, ErrorCodes.REFUSED_STREAM),
    "GOAWAY before it": lambda h2, stream: h2.close_connection(last_stream_id=0),
}
MAY_HAVE_ACTED = {
    "reset": lambda h2, stream: h2.reset_stream(stream, ErrorCodes.INTERNAL_ERROR),
    "reset with no error": lambda h2, stream: h2.reset_stream(stream, ErrorCodes.NO_ERROR),
    "GOAWAY after it": lambda h2, stream: h2.close_connection(last_stream_id=stream),
}


@pytest.fixture
def h2_api(authority):
    origin = http2.Origin(authority)
    yield origin
    origin.close()


@pytest.mark.parametrize("version", ["HTTP/1.1", "HTTP/2"])
def test_either_version_of_client_reaches_either_version_of_origin(serve, api, h2_api, version):
    sidecar = serve(EVERYTHING)
    options = {"proxy": sidecar.proxy_url, "verify": sidecar.tls_context(), "timeout": TIMEOUT}
    with httpx.Client(http2=version == "HTTP/2", **options) as client:
        old, new = (client.post(origin.url("/a?b=c"), content=b"hi") for origin in (api, h2_api))

    assert (old.http_version, old.json()) == (version, {"ok": True})
    assert (new.http_version, new.text) == (version, "over h2")
    [sent] = api.requests
    assert (sent.target, sent.headers["host"], sent.body) == ("/a?b=c", api.authority, b"hi")
    assert {(":path", "/a?b=c"), (":authority", h2_api.authority)} <= set(h2_api.requests[0])


def test_the_streams_of_one_connection_are_judged_and_held_apart(sidecar, api, guardrail):
    client = http2.Client(sidecar, api)
    good = client.send("POST", "/good", b"{}", [("holdshort-run", "the-good-run")])
    bad = client.send("POST", "/bad", b"{}", [("holdshort-run", "the-bad-run")])
    sidecar.wait_for_holds(2)

    assert client.result(client.send("GET", "/read")) == (200, "allowed")
    sidecar.clear(guardrail.deny("the-bad-run"))
    assert client.result(bad) == (403, "guardrail_denied")
    sidecar.clear(guardrail.allow("the-good-run"))
    assert client.result(good) == (200, "released")
    assert api.paths == ["/read", "/good"]


def test_a_stream_that_is_reset_while_held_is_never_sent(sidecar, api, guardrail, run):
    client = http2.Client(sidecar, api)
    stream = client.send("POST", "/abandoned", b"{}", [("holdshort-run", run)])
    sidecar.wait_for_holds(1)

    client.reset(stream)
    sidecar.wait_for_record("drop", code="abandoned")
    sidecar.clear(guardrail.allow(run))

    assert client.result(client.send("POST", "/next", b"{}", [("holdshort-run", run)]))[0] == 200
    assert api.paths == ["/next"]


@pytest.mark.parametrize("field", ["authority", "host"])
def test_a_stream_must_name_its_tunnels_target(sidecar, api, field):
    client = http2.Client(sidecar, api)
    other = f"other.test:{api.port}"
    naming = {"authority": other} if field == "authority" else {"headers": [("host", other)]}

    assert client.result(client.send("GET", "/", **naming)) == (400, "ambiguous_request")
    assert api.connections == 0


def test_cookies_are_joined_for_an_http_1_origin(sidecar, api):
    client = http2.Client(sidecar, api)

    client.result(client.send("GET", "/", headers=[("cookie", "a=1"), ("cookie", "b=2")]))

    assert api.requests[0].headers.get_list("cookie") == ["a=1; b=2"]


def test_a_cut_answer_is_a_reset_and_not_an_end(sidecar, api):
    api.handler = None
    client = http2.Client(sidecar, api)
    stream = client.send("GET", "/events")
    exchange = api.wait_for_request()
    exchange.start_stream()
    exchange.chunk("data: 1\n\n")
    assert client.wait_for(stream, events.DataReceived).data == b"data: 1\n\n"

    exchange.hang_up()

    end = client.wait_for(stream, events.StreamEnded, events.StreamReset)
    assert isinstance(end, events.StreamReset)
    assert end.error_code != 0


@pytest.mark.parametrize("mishap", MAY_HAVE_ACTED)
def test_a_post_on_which_the_origin_may_have_acted_is_not_sent_again(serve, h2_api, mishap):
    sidecar = serve(EVERYTHING)
    h2_api.mishaps = [MAY_HAVE_ACTED[mishap]]

    assert sidecar.request("POST", h2_api.url("/first"), {}).result == (502, "upstream_failed")
    assert sidecar.request("POST", h2_api.url("/next"), {}).status == 200
    assert [dict(headers)[":path"] for headers in h2_api.requests] == ["/first", "/next"]


@pytest.mark.parametrize("mishap", TURNS_AWAY)
def test_a_post_that_the_origin_turns_away_unread_goes_again(serve, h2_api, mishap):
    sidecar = serve(EVERYTHING)
    h2_api.mishaps = [TURNS_AWAY[mishap]] * 2

    assert sidecar.request("POST", h2_api.url(), {}, key="order-1").result == (200, "allowed")
    assert h2_api.requests == [h2_api.requests[0]] * 3


def test_an_origin_that_turns_every_try_away_leaves_the_key_free(serve, h2_api):
    sidecar = serve(EVERYTHING)
    h2_api.mishaps = [TURNS_AWAY["refused stream"]] * 100

    refusal = sidecar.request("POST", h2_api.url(), {}, key="order-1")
    h2_api.mishaps = []

    assert refusal.result == (502, "upstream_unreachable")
    assert sidecar.request("POST", h2_api.url(), {}, key="order-1").result == (200, "allowed")

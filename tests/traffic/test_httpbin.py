"""httpbin gives the same results direct and proxied, but for the headers that a proxy changes."""

import gzip
import json
import zlib

import brotlicffi
import httpbin
import pytest
from werkzeug.serving import make_server

from harness import Connection, Guardrail, Sidecar, background, policy
from traffic.peers import READS, WRITES, loopback_flags

RUN = "the-cleared-run"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n\0\xff\r\n--b--'
READ = [
    *["/get?a=1&a=2&b=%2F+%20&c", "/headers", "/ip", "/user-agent", "/anything/a;b=c/%C3%A9"],
    *["/gzip", "/deflate", "/brotli", "/encoding/utf8", "/html", "/xml", "/json", "/robots.txt"],
    *["/image/png", "/image/jpeg", "/bytes/100000?seed=1", "/stream-bytes/9000?seed=1"],
    *["/stream/5", "/drip?duration=0.05&numbytes=5&delay=0", "/delay/0", "/links/3/1"],
    *["/base64/aGk=", "/cookies/set?a=1&b=2", "/cookies/delete?a=", "/cache/60", "/deny"],
    *["/response-headers?X-A=1&X-A=2", "/redirect/2", "/absolute-redirect/2"],
    *["/redirect-to?url=/get&status_code=307", "/basic-auth/u/p", "/no-such-page"],
    *[f"/status/{code}" for code in (201, 204, 304, 401, 403, 418, 429, 500, 503)],
]
CALLS = [
    *[("GET", path, {}, None) for path in READ],
    ("HEAD", "/html", {}, None),
    ("GET", "/basic-auth/u/p", {"Authorization": "Basic dTpw"}, None),
    ("GET", "/bearer", {"Authorization": "Bearer token"}, None),
    ("GET", "/cookies", {"Cookie": "a=1; b=2"}, None),
    ("GET", "/range/1024", {"Range": "bytes=10-19"}, None),
    ("GET", "/etag/v1", {"If-None-Match": '"v1"'}, None),
    ("GET", "/headers?show_env=1", {"X-Empty": "", "X-Forwarded-For": "somewhere"}, None),
    ("POST", "/post", {}, {"text": "é\u2028", "n": 1.0}),
    ("POST", "/post", {}, b""),
    ("POST", "/post", FORM, "a=1&a=2&b%5Bc%5D=%C3%A9"),
    ("POST", "/post", {"Content-Type": "multipart/form-data; boundary=b"}, MULTIPART),
    ("PUT", "/put", {"Content-Type": "application/octet-stream"}, bytes(range(256)) * 1000),
    ("PATCH", "/patch", {"Content-Type": "application/json"}, "{not json"),
    ("DELETE", "/delete", {}, None),
]
DECODERS = {"gzip": gzip.decompress, "deflate": zlib.decompress, "br": brotlicffi.decompress}
CHANGED_BY_A_PROXY = {"connection", "via", "holdshort-decision", "holdshort-receipt"}


@pytest.fixture(scope="module")
def sidecar(tmp_path_factory, authority):
    folder = tmp_path_factory.mktemp("httpbin")
    guardrail = Guardrail(folder)
    sidecar = Sidecar(folder / "holdshort.yaml", folder / "state", loopback_flags(authority))
    sidecar.write_policy(policy(READS, WRITES))
    try:
        sidecar.start().clear(guardrail.allow(RUN))
        yield sidecar
    finally:
        sidecar.close()


@pytest.fixture(scope="module", params=["http", "https"])
def server(request, authority):
    tls = authority.server_context("api.test") if request.param == "https" else None
    server = make_server("127.0.0.1", 0, httpbin.app, threaded=True, ssl_context=tls)
    server.scheme = request.param
    background(server.serve_forever, 0.05)
    yield server
    server.shutdown()


def comparable(response):
    """All of an answer, less its date and what a proxy changes, here or in the echoed request."""
    ignored = CHANGED_BY_A_PROXY | {"date"}
    body = DECODERS.get(response.headers.get("content-encoding"), bytes)(response.body)
    # httpbin echoes Via only if asked for these.
    if b'"X-Forwarded-For"' in body:
        body = json.loads(body)
        body["headers"].pop("Via", None)
        ignored.add("content-length")
    headers = [field for field in response.headers.multi_items() if field[0] not in ignored]
    return response.status, response.reason, sorted(headers, key=lambda field: field[0]), body


@pytest.mark.parametrize("call", CALLS, ids=[f"{method} {path}" for method, path, *_ in CALLS])
def test_a_proxied_call_gives_what_a_direct_one_gives(sidecar, server, authority, call):
    method, path, headers, body = call
    host = f"api.test:{server.port}"
    with Connection(("127.0.0.1", server.port)) as connection:
        if server.scheme == "https":
            connection.start_tls(authority.client_context(), "api.test")
        direct = connection.request(method, path, {"Host": host} | headers, body).response()

    url = f"{server.scheme}://{host}{path}"
    proxied = sidecar.request(method, url, body, run=RUN, headers=headers)

    assert proxied.decision == ("allowed" if method in ("GET", "HEAD") else "released")
    assert comparable(proxied) == comparable(direct)

"""Each HTTP client names its run to the sidecar and to nobody else, and still reads a refusal."""

import asyncio
import contextvars
import functools
import json
import ssl
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import httpx
import httpx2
import pytest
import requests

from holdshort import Run, _scope


def with_httpx(library, method, url, proxies, timeout):
    mounts = {f"{scheme}://": library.HTTPTransport(proxy=to) for scheme, to in proxies.items()}
    with library.Client(mounts=mounts, trust_env=False, verify=trust()) as client:
        response = client.request(method, url, timeout=timeout, follow_redirects=True)
    return response.status_code, response.content


def with_async_httpx(library, method, url, proxies, timeout):
    async def send():
        make = library.AsyncHTTPTransport
        mounts = {f"{scheme}://": make(proxy=to) for scheme, to in proxies.items()}
        async with library.AsyncClient(mounts=mounts, trust_env=False, verify=trust()) as client:
            return await client.request(method, url, timeout=timeout, follow_redirects=True)

    response = asyncio.run(send())
    return response.status_code, response.content


def with_requests(method, url, proxies, timeout):
    with requests.Session() as session:
        session.trust_env, session.verify = False, ssl.get_default_verify_paths().cafile
        response = session.request(method, url, proxies=proxies, timeout=timeout)
    return response.status_code, response.content


def with_urllib(method, url, proxies, timeout):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler(proxies))
    try:
        response = opener.open(urllib.request.Request(url, method=method), timeout=timeout)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read()


def with_aiohttp(method, url, proxies, timeout):
    async def send():
        limit = aiohttp.ClientTimeout(total=timeout)
        async with (
            aiohttp.ClientSession(trust_env=True, timeout=limit) as session,
            session.request(method, url, ssl=trust()) as response,
        ):
            return response.status, await response.read()

    with pytest.MonkeyPatch.context() as patch:
        for scheme in ("http", "https"):
            patch.setenv(f"{scheme.upper()}_PROXY", proxies.get(scheme, ""))
        return asyncio.run(send())


def trust():
    return ssl.create_default_context(cafile=ssl.get_default_verify_paths().cafile)


CLIENTS = {
    "httpx": functools.partial(with_httpx, httpx),
    "httpx-async": functools.partial(with_async_httpx, httpx),
    "httpx2": functools.partial(with_httpx, httpx2),
    "httpx2-async": functools.partial(with_async_httpx, httpx2),
    "requests": with_requests,
    "urllib": with_urllib,
    "aiohttp": with_aiohttp,
}


@pytest.fixture(params=CLIENTS)
def send(request, world, authority, tmp_path, monkeypatch):
    roots = tmp_path / "roots.pem"
    roots.write_text(world.sidecar.ca_file.read_text() + authority.cert_file.read_text())
    monkeypatch.setenv("SSL_CERT_FILE", str(roots))
    both = dict.fromkeys(("http", "https"), world.sidecar.proxy_url)
    return lambda method, url, proxies=both, timeout=60: CLIENTS[request.param](
        method, url, proxies, timeout
    )


def test_requests_through_the_sidecar_carry_the_run(world, send, tls_origin):
    with Run() as run:
        run.clear()
        assert send("POST", world.pay)[0] == send("POST", tls_origin.url("/pay"))[0] == 200
    assert len(world.sidecar.records("release", run=run.id)) == 2
    assert send("POST", world.pay)[0] == 428
    assert run.id.encode() not in world.service.received + tls_origin.received


def test_requests_that_go_any_other_way_do_not(world, send, make_origin, tls_origin):
    other_proxy = make_origin()
    moved = {"Location": tls_origin.url("/direct")}
    world.service.route("/moved", lambda exchange: exchange.respond(302, b"", moved))
    with Run() as run:
        send("GET", world.service.url("/direct"), {})
        send("GET", world.service.url("/other"), {"http": other_proxy.url("")})
        send("GET", world.service.url("/moved"), {"http": world.sidecar.proxy_url})
    assert [record["path"] for record in world.sidecar.records("allow", run=run.id)] == ["/moved"]
    for server in (world.service, other_proxy, tls_origin):
        assert server.paths
        assert b"holdshort-" not in server.received.lower()


def test_a_tunnel_that_the_sidecar_cannot_see_into_carries_no_run(world, send, tls_origin):
    world.sidecar.reload(
        world.sidecar.policy_file.read_text().partition("rules:")[0]
        + "rules: [{ name: pinned, match: { host: localhost }, action: allow, tunnel: true }]"
    )
    with Run():
        assert send("GET", tls_origin.url("/pinned"))[0] == 200
    assert b"holdshort-" not in tls_origin.received.lower()


def test_a_refusal_is_noted_for_the_model_and_left_for_the_caller_to_read(world, send):
    scope = _scope.Scope(Run(), tool="überweisen", refusals={})
    with _scope.entered(scope):
        status, body = send("POST", world.wire + "?token=secret")
    assert (status, json.loads(body)["code"]) == (403, "policy_denied")
    assert "Wires need a person" in scope.explanation()
    assert "secret" not in scope.explanation()
    assert world.sidecar.records("drop", tool="%C3%BCberweisen")


def test_a_hold_asks_to_end_before_the_clients_own_timeout(world, send, monkeypatch):
    # A stand-in proxy shows the header, which a real sidecar would consume.
    monkeypatch.setenv("HOLDSHORT_PROXY_URL", world.service.url(""))
    with Run():
        send("POST", world.pay, {"http": world.service.url("")}, timeout=50)
    assert float(world.service.wait_for_request().headers["Holdshort-Timeout"]) == 40


def test_a_thread_that_lacks_the_context_is_not_cleared(world):
    with Run() as run, ThreadPoolExecutor() as pool:
        run.clear()
        assert pool.submit(httpx.post, world.pay).result().status_code == 428
        carried = pool.submit(contextvars.copy_context().run, httpx.post, world.pay)
        assert carried.result().status_code == 200


def test_code_in_a_run_cannot_name_another(world):
    cleared = Run()
    cleared.clear()
    with Run() as run:
        run.deny()
        assert httpx.post(world.pay, headers={"Holdshort-Run": cleared.id}).status_code == 403
        assert httpx.post(world.pay, headers={"X-Trial-ID": cleared.id}).status_code == 400
    assert httpx.post(world.pay, headers={"Holdshort-Run": cleared.id}).status_code == 200

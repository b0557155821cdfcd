"""Listening beyond loopback: a password on the proxy, and TLS on the control port."""

import base64

import httpx
import pytest

from harness import TIMEOUT, Authority, holdshort, policy

PASSWORD = "correct:horse battery"


def basic(user, password):
    return {
        "Proxy-Authorization": f"Basic {base64.b64encode(f'{user}:{password}'.encode()).decode()}"
    }


@pytest.fixture
def guarded(start_sidecar, tmp_path, authority):
    (tmp_path / "password").write_bytes(f"\ufeff{PASSWORD}\r\n".encode())
    flags = ["--proxy-password-file", tmp_path / "password", "--upstream-ca", authority.cert_file]
    return start_sidecar(policy(), *flags)


@pytest.fixture
def encrypted(start_sidecar, authority):
    cert, key = authority.issue("127.0.0.1")
    return start_sidecar(policy(), "--control-cert", cert, "--control-key", key)


def test_the_proxy_serves_only_callers_that_give_its_password(guarded, origin, subtests):
    for fault, headers in {
        "none": {},
        "wrong": basic("agent", "wrong"),
        "empty": basic("agent", ""),
        "too short": basic("agent", PASSWORD[:-1]),
        "too long": basic("agent", PASSWORD + "x"),
        "not base64": {"Proxy-Authorization": "Basic !"},
        "another scheme": {"Proxy-Authorization": f"Bearer {PASSWORD}"},
    }.items():
        for method, target in [("GET", origin.url()), ("CONNECT", origin.authority)]:
            with subtests.test(f"{method}, {fault}"):
                refusal = guarded.connect().request(method, target, headers).response()
                assert refusal.status == 407
                assert refusal.headers["proxy-authenticate"].startswith("Basic")
    assert origin.connections == 0

    assert guarded.request("GET", origin.url(), headers=basic("agent", PASSWORD)).status == 200
    assert "proxy-authorization" not in origin.requests[0].headers
    assert "horse" not in guarded.log_text + guarded.export()


def test_each_request_on_a_connection_needs_the_password(guarded, origin):
    client = guarded.connect()

    assert client.request("GET", origin.url(), basic("agent", PASSWORD)).response().status == 200
    assert client.request("GET", origin.url()).response().status == 407


def test_a_caller_without_the_password_cannot_hand_in_a_clearance(guarded, origin, guardrail, run):
    in_hand = {"Holdshort-Clearance": guardrail.allow(run)}

    assert guarded.request("POST", origin.url(), run=run, headers=in_hand).status == 407
    assert guarded.records("clearance") == []
    in_hand |= basic(run, PASSWORD)
    assert guarded.request("POST", origin.url(), headers=in_hand).result == (200, "released")


def test_a_tunnels_user_names_the_run_of_the_requests_in_it(guarded, tls_origin, guardrail, run):
    guarded.clear(guardrail.allow(run))
    proxy = httpx.Proxy(guarded.proxy_url, auth=(run, PASSWORD))

    with httpx.Client(proxy=proxy, verify=guarded.tls_context(), timeout=TIMEOUT) as client:
        assert [client.post(tls_origin.url()).status_code for _ in range(2)] == [200, 200]

    assert len(guarded.records("release", run=run)) == 2


@pytest.mark.parametrize("content", [None, "\n"], ids=["missing", "empty"])
def test_a_password_file_without_a_password_stops_the_start(make_sidecar, tmp_path, content):
    file = tmp_path / "password"
    if content:
        file.write_text(content)

    assert str(file) in make_sidecar(policy(), "--proxy-password-file", file).refuses_to_start()


def test_the_control_api_takes_a_clearance_over_tls_and_not_without(
    encrypted, origin, authority, guardrail, run
):
    held = encrypted.hold("POST", origin.url(), run=run)
    # One caller that never shakes hands must not keep the others waiting.
    encrypted.connect(encrypted.control)

    plain = encrypted.send_control("POST", "/v1/clearances", guardrail.allow(run))
    assert b"200" not in plain.read_to_end()
    assert encrypted.records("clearance") == []

    with httpx.Client(verify=authority.client_context(), timeout=TIMEOUT) as client:
        posted = client.post(f"{encrypted.control_url}/v1/clearances", content=guardrail.allow(run))
    assert posted.status_code == 200
    assert held.response().result == (200, "released")


def test_clear_sends_a_token_only_to_a_control_port_that_it_trusts(
    encrypted, authority, guardrail, tmp_path, run
):
    def clear(trusted):
        signer = ["--key", guardrail.key_file, "--guardrail", "input", "--run", run]
        roots = {"SSL_CERT_FILE": trusted.cert_file}
        return holdshort(
            "clear", *signer, "--control", encrypted.control_url, env=roots, check=False
        )

    assert "certificate" in clear(Authority(tmp_path)).stderr
    assert encrypted.records("clearance") == []
    assert clear(authority).returncode == 0
    assert len(encrypted.records("clearance")) == 1


def test_a_control_key_that_is_not_the_certificates_stops_the_start(make_sidecar, authority):
    (cert, _), (_, key) = authority.issue("127.0.0.1"), authority.issue("127.0.0.1")

    complaint = make_sidecar(
        policy(), "--control-cert", cert, "--control-key", key
    ).refuses_to_start()

    assert "--control-key" in complaint or key.name in complaint


def test_the_control_port_is_no_proxy_and_the_proxy_port_no_control_api(
    sidecar, origin, guardrail, run
):
    assert sidecar.call("GET", origin.url("/read")).status in (401, 404)
    posted = sidecar.connect().request("POST", "/v1/clearances", None, guardrail.allow(run))
    assert posted.response().status == 400

    assert (origin.connections, sidecar.records("clearance")) == (0, [])
    assert sidecar.request("GET", origin.url()).status == 200

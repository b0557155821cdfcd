"""Interception: the CA, the leaves, verified upstreams, and one name throughout a tunnel."""

import ssl
import stat

import pytest
from cryptography import x509

from harness import Authority, eventually, holdshort, policy
from traffic.peers import EVERYTHING, open_tls


def leaf_of(connection):
    return x509.load_der_x509_certificate(connection.socket.getpeercert(binary_form=True))


def get(connection, origin, path="/", host=None):
    return connection.request("GET", path, {"Host": host or origin.authority}).response()


def test_the_ca_is_made_once_and_its_key_is_private(sidecar, api):
    first = sidecar.ca_file.read_bytes()
    sidecar.restart()

    assert sidecar.ca_file.read_bytes() == first
    assert b"PRIVATE" not in first
    assert stat.S_IMODE((sidecar.state / "ca.key").stat().st_mode) == 0o600
    assert sidecar.request("GET", api.url()).result == (200, "allowed")


def test_a_supplied_ca_signs_the_leaves(serve, api, tmp_path):
    ours = Authority(tmp_path)
    sidecar = serve(flags=["--ca-cert", ours.cert_file, "--ca-key", ours.key_file])
    strict = ours.client_context()
    strict.verify_flags |= ssl.VERIFY_X509_STRICT

    assert get(open_tls(sidecar, api, strict), api).result == (200, "allowed")


@pytest.mark.parametrize("mistake", ["another key", "no CA", "no certificate", "expired"])
def test_a_supplied_ca_that_cannot_sign_is_refused_at_the_start(make_sidecar, tmp_path, mistake):
    ours = Authority(tmp_path, days=-1 if mistake == "expired" else 30)
    cert, key = {
        "expired": (ours.cert_file, ours.key_file),
        "another key": (ours.cert_file, Authority(tmp_path).key_file),
        "no CA": ours.issue("api.test"),
        "no certificate": (ours.key_file, ours.key_file),
    }[mistake]
    sidecar = make_sidecar()
    flags = ["--policy", sidecar.policy_file, "--state", sidecar.state]

    done = holdshort("run", *flags, "--ca-cert", cert, "--ca-key", key, "--", "true", check=False)

    assert done.returncode != 0
    assert cert.name in done.stderr or key.name in done.stderr


def test_a_leaf_is_made_once_for_each_name(sidecar, api):
    first, again = (leaf_of(open_tls(sidecar, api)) for _ in range(2))
    other = sidecar.connect().connect(f"other.test:{api.port}")
    other.start_tls(sidecar.tls_context(), "other.test")

    assert first == again
    assert leaf_of(other).serial_number != first.serial_number


@pytest.mark.parametrize("name", ["api.test", "127.0.0.1", "[::1]", f"{'a' * 63}.{'b' * 63}.test"])
def test_a_leaf_passes_strict_checks_whatever_the_name(sidecar, api, name):
    strict = sidecar.tls_context()
    strict.verify_flags |= ssl.VERIFY_X509_STRICT

    connection = sidecar.connect().connect(f"{name}:{api.port}").start_tls(strict, name.strip("[]"))

    assert len(connection.socket.getpeercert()["subjectAltName"]) == 1


@pytest.mark.parametrize("flaw", ["unknown issuer", "another name", "expired"])
def test_an_upstream_with_a_bad_certificate_hears_nothing(
    sidecar, api, make_origin, authority, tmp_path, flaw
):
    context = {
        "unknown issuer": lambda: Authority(tmp_path).server_context("api.test"),
        "another name": lambda: authority.server_context("other.test"),
        "expired": lambda: authority.server_context("api.test", days=-1),
    }[flaw]()
    impostor = make_origin(context, name="api.test")

    refusal = sidecar.request("GET", impostor.url())

    assert refusal.result == (502, "upstream_unreachable")
    assert "certificate" in refusal.detail
    assert refusal.json()["retryable"] == (flaw != "unknown issuer")
    assert impostor.received == b""
    assert sidecar.request("GET", api.url()).status == 200


def test_each_request_in_a_tunnel_is_judged_by_itself(sidecar, api, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    sidecar.clear(guardrail.deny("a-denied-run"))
    tunnel = open_tls(sidecar, api)

    def post(path, headers):
        return tunnel.request("POST", path, {"Host": api.authority} | headers, {}).response().result

    assert get(tunnel, api, "/read").result == (200, "allowed")
    assert post("/cleared", {"Holdshort-Run": run}) == (200, "released")
    assert post("/nameless", {}) == (428, "run_required")
    assert post("/denied", {"Holdshort-Run": "a-denied-run"}) == (403, "guardrail_denied")
    assert post("/cleared-again", {"Holdshort-Run": run}) == (200, "released")
    assert api.paths == ["/read", "/cleared", "/cleared-again"]


def test_a_host_that_no_rule_names_is_refused_inside_the_tunnel(sidecar, api):
    refusal = sidecar.request("GET", f"https://unlisted.test:{api.port}/")

    assert refusal.result == (403, "policy_denied")
    assert api.connections == 0


@pytest.mark.parametrize(
    "target, host",
    [
        ("/", "other.test:{port}"),
        ("/", "api.test:{other_port}"),
        ("https://other.test:{port}/", "api.test:{port}"),
        ("https://api.test:{port}/", "other.test:{port}"),
    ],
)
def test_a_request_must_name_its_tunnels_target(sidecar, api, plain_api, target, host):
    ports = {"port": api.port, "other_port": plain_api.port}

    refusal = get(open_tls(sidecar, api), api, target.format(**ports), host.format(**ports))

    assert refusal.result == (400, "ambiguous_request")
    assert api.connections == plain_api.connections == 0
    assert get(open_tls(sidecar, api), api).status == 200


@pytest.mark.parametrize("host", ["api.test", "other.test"])
def test_the_server_name_must_be_the_tunnels_target(sidecar, api, host):
    credulous = sidecar.tls_context()
    credulous.check_hostname = False
    tunnel = sidecar.connect().connect(api.authority).start_tls(credulous, "other.test")

    assert get(tunnel, api, host=f"{host}:{api.port}").result == (400, "ambiguous_request")
    assert api.connections == 0


def test_case_and_a_trailing_dot_are_no_disagreement(sidecar, api):
    tunnel = sidecar.connect().connect(f"API.Test.:{api.port}")
    tunnel.start_tls(sidecar.tls_context(), "api.test")

    assert get(tunnel, api, host=f"Api.TEST:{api.port}").result == (200, "allowed")


def test_nothing_is_dialled_until_the_release(sidecar, either_api, guardrail, run):
    held = sidecar.hold("POST", either_api.url(), {}, run=run)
    assert either_api.connections == 0

    sidecar.clear(guardrail.allow(run))

    assert held.response().result == (200, "released")
    assert either_api.connections == 1


def test_plain_http_inside_connect_is_judged_like_any_other(sidecar, plain_api, guardrail, run):
    tunnel = sidecar.connect().connect(plain_api.authority)
    assert get(tunnel, plain_api, "/read").result == (200, "allowed")

    tunnel.request("POST", "/write", {"Host": plain_api.authority, "Holdshort-Run": run}, {})
    sidecar.wait_for_holds(1)
    sidecar.clear(guardrail.deny(run))

    assert tunnel.response().result == (403, "guardrail_denied")
    assert plain_api.paths == ["/read"]


def test_another_protocol_inside_connect_goes_nowhere(serve, plain_api):
    tunnel = serve(EVERYTHING).connect().connect(plain_api.authority)

    tunnel.send("SSH-2.0-client\r\n\r\n")
    tunnel.read_to_end()

    assert plain_api.connections == 0


def test_a_tunnel_inside_a_tunnel_is_refused(serve, api):
    tunnel = open_tls(serve(EVERYTHING), api)

    assert tunnel.request("CONNECT", api.authority).response().status == 400
    assert api.connections == 0


def test_an_ipv6_literal_works(start_sidecar, make_origin, authority):
    origin = make_origin(authority.server_context("::1"), host="::1")
    rule = '- { name: v6, match: { host: "[::1]" }, action: allow }'
    sidecar = start_sidecar(policy(rule), "--upstream-ca", authority.cert_file)

    assert sidecar.request("GET", origin.url()).result == (200, "allowed")
    assert origin.requests[0].headers["host"] == f"[::1]:{origin.port}"


def test_the_log_says_what_to_do_when_a_client_does_not_trust_the_ca(sidecar, api, authority):
    with pytest.raises(ssl.SSLCertVerificationError):
        open_tls(sidecar, api, authority.client_context())

    [line] = eventually(lambda: sidecar.logged("trust"), "a line about trust")
    assert "api.test" in str(line)
    assert "ca.pem" in str(line)


def test_upstream_connections_are_used_again(sidecar, api):
    for _ in range(10):
        assert sidecar.request("GET", api.url()).status == 200

    # A request can come before the last connection is back in the pool.
    assert api.connections < 10


@pytest.mark.parametrize("lost", [["ca.key"], ["ca.pem"], ["ca.key", "ca.pem"]], ids=" ".join)
def test_a_lost_ca_is_made_anew(sidecar, api, lost):
    first = sidecar.ca_file.read_bytes()
    sidecar.stop()
    for name in lost:
        (sidecar.state / name).unlink()

    sidecar.start()

    assert sidecar.ca_file.read_bytes() != first
    assert sidecar.request("GET", api.url()).result == (200, "allowed")
    assert len(lost) == 2 or sidecar.logged("clients must trust the new")


@pytest.mark.parametrize("name", ["ca.key", "ca.pem"])
def test_a_damaged_ca_is_kept_and_the_way_out_is_named(sidecar, name):
    sidecar.stop()
    (sidecar.state / name).write_text("damaged")

    assert "delete ca.key" in sidecar.refuses_to_start()

    assert (sidecar.state / name).read_text() == "damaged"
    (sidecar.state / "ca.key").unlink()
    sidecar.start()

"""The address rules. test_addresses.py runs these in a network namespace of their own.

Every address here is put on that namespace's loopback interface, and the resolver is ours.
"""

import ipaddress
import socket
import struct
import subprocess

import pytest

from harness import background, policy

PUBLIC = ["93.184.0.7", "2600:7::7"]
PRIVATE = ["127.0.0.1", "127.7.7.7", "::1", "10.7.7.7", "172.31.7.7", "192.168.7.7"]
PRIVATE += ["100.64.7.7", "fd07::7"]
LINK_LOCAL = "169.254.7.7"

EXACT = "- { name: exact, match: { host: api.corp.test }, action: allow }"
WILDCARD = '- { name: wildcard, match: { host: "*.corp.test" }, action: allow }'
PRIVATE_WILDCARD = WILDCARD.replace("allow", "allow, private: true")


class Resolver:
    """Answers every name with `addresses`, and remembers what it was asked."""

    def __init__(self):
        self.addresses, self.questions = [], []
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 53))
        background(self._serve)

    def _serve(self):
        while True:
            query, asker = self.socket.recvfrom(512)
            question = query[12 : query.index(0, 12) + 5]
            self.questions.append(question)
            kind = int.from_bytes(question[-4:-2], "big")
            packed = [ipaddress.ip_address(address).packed for address in self.addresses]
            answers = [
                struct.pack("!HHHIH", 0xC00C, kind, 1, 0, len(address)) + address
                for address in packed
                if len(address) == {1: 4, 28: 16}.get(kind)
            ]
            head = query[:2] + struct.pack("!HHHHH", 0x8180, 1, len(answers), 0, 0)
            self.socket.sendto(head + question + b"".join(answers), asker)


@pytest.fixture(scope="module", autouse=True)
def namespace(tmp_path_factory):
    def ip(*args):
        return subprocess.run(["ip", *args], check=True, capture_output=True, text=True).stdout

    assert not ip("-oneline", "address"), "this is no new namespace; run test_addresses.py"
    ip("link", "set", "lo", "up")
    for address in [*PUBLIC, *PRIVATE, LINK_LOCAL]:
        if not ipaddress.ip_address(address).is_loopback:
            ip("address", "add", address, "dev", "lo", *(["nodad"] if ":" in address else []))
    folder = tmp_path_factory.mktemp("etc")
    for name, text in [("resolv.conf", "nameserver 127.0.0.1"), ("nsswitch.conf", "hosts: dns")]:
        (folder / name).write_text(text + "\n")
        subprocess.run(["mount", "--bind", folder / name, f"/etc/{name}"], check=True)
    return Resolver()


@pytest.fixture
def resolver(namespace):
    namespace.questions.clear()
    return namespace


@pytest.fixture
def reach(resolver, make_origin):
    """Whether a request for api.corp.test gets to a server at `address`, when DNS says so."""

    def reaches(sidecar, address, spelling=None):
        origin = make_origin(host=address, name="api.corp.test")
        resolver.addresses = [spelling or address]
        answer = sidecar.request("GET", origin.url())
        assert (answer.result, origin.connections) in [
            ((200, "allowed"), 1),
            ((403, "policy_denied"), 0),
        ]
        return answer.status == 200

    return reaches


@pytest.mark.parametrize(
    "rule, reachable",
    [(EXACT, PUBLIC + PRIVATE), (WILDCARD, PUBLIC), (PRIVATE_WILDCARD, PUBLIC + PRIVATE)],
    ids=["exact", "wildcard", "private wildcard"],
)
def test_a_rule_reaches_the_addresses_of_its_kind(start_sidecar, reach, rule, reachable):
    sidecar = start_sidecar(policy(rule))

    assert [each for each in [*PUBLIC, *PRIVATE, LINK_LOCAL] if reach(sidecar, each)] == reachable


def test_a_private_address_is_private_however_it_is_written(start_sidecar, reach):
    sidecar = start_sidecar(policy(WILDCARD))

    assert reach(sidecar, PUBLIC[0])
    assert not reach(sidecar, "127.0.0.1", "::ffff:127.0.0.1")
    assert not reach(sidecar, "10.7.7.7", "::ffff:10.7.7.7")
    assert not reach(sidecar, "127.0.0.1", "0.0.0.0")
    assert not reach(sidecar, "::1", "::")


def test_a_link_local_address_needs_its_literal(start_sidecar, make_origin):
    origin = make_origin(host=LINK_LOCAL)
    sidecar = start_sidecar(policy(EXACT.replace("api.corp.test", LINK_LOCAL)))

    assert sidecar.request("GET", origin.url()).result == (200, "allowed")


def test_a_private_address_beside_a_public_one_is_never_dialled(
    start_sidecar, resolver, make_origin
):
    private = make_origin(host="10.7.7.7", name="api.corp.test")
    resolver.addresses = [PUBLIC[0], "10.7.7.7"]

    answer = start_sidecar(policy(WILDCARD)).request("GET", private.url())

    assert answer.result == (502, "upstream_unreachable")
    assert private.connections == 0


def test_resolve_is_no_way_past_the_rules(start_sidecar, make_origin):
    origin = make_origin(name="api.corp.test")
    sidecar = start_sidecar(policy(WILDCARD), "--resolve", "api.corp.test=127.0.0.1")

    assert sidecar.request("GET", origin.url()).result == (403, "policy_denied")
    assert origin.connections == 0


def test_a_pooled_connection_is_no_way_past_the_rules(start_sidecar, resolver, make_origin):
    origin = make_origin(name="api.corp.test")
    resolver.addresses = ["127.0.0.1"]
    sidecar = start_sidecar(policy(WILDCARD, EXACT.replace(".test", ".test, path: /exact")))

    assert sidecar.request("GET", origin.url("/exact")).status == 200
    assert sidecar.request("GET", origin.url("/wild")).result == (403, "policy_denied")
    assert origin.paths == ["/exact"]


def test_an_opaque_tunnel_obeys_the_rules(start_sidecar, resolver, make_origin):
    sidecar = start_sidecar(policy(WILDCARD.replace("allow", "allow, tunnel: true")))

    for address, status, connections in [("10.7.7.7", 403, 0), (PUBLIC[0], 200, 1)]:
        origin = make_origin(host=address, name="api.corp.test")
        resolver.addresses = [address]
        assert sidecar.connect().request("CONNECT", origin.authority).response().status == status
        assert origin.connections == connections


@pytest.mark.parametrize(
    "listen, addresses",
    [
        ("127.0.0.1:0", ["127.0.0.1", "0.0.0.0", "::ffff:127.0.0.1"]),
        ("0.0.0.0:0", ["127.0.0.1", "127.7.7.7", "10.7.7.7", PUBLIC[0]]),
    ],
)
def test_the_sidecars_own_listeners_are_never_reachable(start_sidecar, resolver, listen, addresses):
    sidecar = start_sidecar(policy(EXACT), "--listen", listen, "--control", listen)

    for address in addresses:
        resolver.addresses = [address]
        for _, port in (sidecar.proxy, sidecar.control):
            answer = sidecar.request("GET", f"http://api.corp.test:{port}/healthz")
            assert answer.result == (403, "policy_denied"), address


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_no_name_is_resolved_until_the_release(
    start_sidecar, resolver, make_origin, authority, guardrail, run, scheme
):
    tls = authority.server_context("api.corp.test") if scheme == "https" else None
    origin = make_origin(tls, name="api.corp.test")
    resolver.addresses = ["127.0.0.1"]
    rule = EXACT.replace("allow", "hold, require: [input]")
    sidecar = start_sidecar(policy(rule), "--upstream-ca", authority.cert_file)

    assert sidecar.request("GET", f"{scheme}://a-secret.elsewhere.test/").code == "policy_denied"
    held = sidecar.hold("GET", origin.url(), run=run)
    assert resolver.questions == []

    sidecar.clear(guardrail.allow(run))
    assert held.response().status == 200
    assert resolver.questions

"""Starting, saying that it is ready, and stopping."""

import signal
import socket

import pytest

from harness import Connection, background, eventually, holdshort, policy


def free_port():
    with socket.create_server(("127.0.0.2", 0)) as listener:
        return listener.getsockname()[1]


def open_stream(sidecar, origin):
    origin.route("/stream", lambda exchange: exchange.start_stream())
    stream = sidecar.send("GET", origin.url("/stream"))
    assert stream.head().status == 200
    return stream, origin.wait_for_request("/stream")


def test_the_first_request_after_readyz_works(make_sidecar, tls_origin, authority, guardrail, run):
    # The test may not wait for the log, so it must choose the ports. No other test uses this
    # address, so they stay free.
    proxy = control = ("127.0.0.2", free_port())
    while proxy == control:
        proxy = ("127.0.0.2", free_port())
    flags = ["--listen", "{}:{}".format(*proxy), "--control", "{}:{}".format(*control)]
    sidecar = make_sidecar(policy(), *flags, "--upstream-ca", authority.cert_file)
    sidecar.proxy = proxy

    def probe():
        try:
            with Connection(control) as kubelet:
                return kubelet.request("GET", "/readyz", {"Host": "pod"}).response().status == 200
        except ConnectionRefusedError:
            return False

    started = background(sidecar.start)
    eventually(probe)

    in_hand = {"Holdshort-Clearance": guardrail.allow(run)}
    response = sidecar.request("POST", tls_origin.url(), run=run, headers=in_hand)
    assert response.result == (200, "released")
    started.result()


def test_a_full_disk_makes_it_unready_but_not_unhealthy(sidecar, origin):
    def health():
        return holdshort("health", "--control", sidecar.control_url, check=False).returncode

    assert (health(), sidecar.metric("holdshort_ledger_available")) == (0, 1)
    sidecar.fill_disk()
    assert sidecar.request("GET", origin.url()).status == 503

    assert sidecar.call("GET", "/readyz").status == 503
    assert sidecar.call("GET", "/healthz").status == 200
    assert (health(), sidecar.metric("holdshort_ledger_available")) == (1, 0)
    assert sidecar.wait_for_log("cannot be written")["level"] == "ERROR"

    # An unready pod gets no traffic, so it must recover without any.
    sidecar.free_disk()
    eventually(sidecar.is_ready)
    assert (health(), sidecar.metric("holdshort_ledger_available")) == (0, 1)


def test_health_fails_and_names_the_address_when_nothing_listens():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}"
        done = holdshort("health", "--control", f"http://{address}", check=False)

    assert done.returncode == 1
    assert address in done.stderr


def test_sigterm_lets_a_stream_end_and_never_releases_a_hold(sidecar, origin, guardrail, run):
    stream, exchange = open_stream(sidecar, origin)
    held = sidecar.hold("POST", origin.url("/held"), run=run)

    sidecar.signal(signal.SIGTERM)

    assert held.response().result == (503, "shutting_down")
    assert not sidecar.is_ready()
    exchange.chunk("last words")
    exchange.end_stream()
    assert [stream.read_chunk(), stream.read_chunk()] == [b"last words", b""]
    assert sidecar.wait() == 0
    assert origin.paths == ["/stream"]
    assert [record["outcome"] for record in sidecar.records("outcome")] == ["answered"]
    sidecar.verify()


def test_a_deny_still_cuts_a_stream_during_the_drain(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(), "--drain-timeout", "1h")
    origin.handler = lambda exchange: exchange.start_stream()
    stream = sidecar.send("GET", origin.url(), run=run)
    stream.head()
    sidecar.signal(signal.SIGTERM)
    eventually(lambda: not sidecar.is_ready())

    sidecar.clear(guardrail.deny(run))

    with pytest.raises(EOFError):
        stream.read_chunk()
    assert sidecar.wait() == 0


def test_a_stream_that_outlasts_the_drain_is_cut_and_recorded(start_sidecar, origin):
    sidecar = start_sidecar(policy(), "--drain-timeout", "1s")
    stream, _ = open_stream(sidecar, origin)

    assert sidecar.stop() == 0

    with pytest.raises(EOFError):
        stream.read_chunk()
    [outcome] = sidecar.records("outcome")
    assert (outcome["outcome"], outcome["code"]) == ("cut", "shutting_down")


def test_idle_connections_do_not_delay_a_stop(start_sidecar, origin):
    sidecar = start_sidecar(policy(), "--drain-timeout", "1h", "--client-timeout", "1h")
    sidecar.send("GET", origin.url()).response()
    sidecar.send_control("GET", "/healthz").response()
    sidecar.connect()
    sidecar.connect().connect(origin.authority)

    assert sidecar.stop() == 0


def test_a_full_disk_does_not_keep_it_from_stopping(start_sidecar, origin, run):
    sidecar = start_sidecar(policy(), "--drain-timeout", "1s")
    held = sidecar.hold("POST", origin.url(), run=run)
    sidecar.fill_disk()

    sidecar.stop()

    assert held.response().status == 503
    sidecar.start().verify()


def test_a_request_in_flight_at_a_crash_is_not_sent_again(sidecar, origin, guardrail, run):
    origin.on_head = lambda _: sidecar.kill()
    sidecar.clear(guardrail.allow(run))
    sidecar.send("POST", origin.url("/in-flight"), run=run)
    origin.wait_for_request()
    origin.on_head = lambda _: None

    sidecar.start()

    assert sidecar.request("POST", origin.url("/next"), run=run).status == 200
    assert origin.paths == ["/in-flight", "/next"]

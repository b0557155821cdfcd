"""Breakers open after repeated denials in a session, or failures of an upstream."""

from harness import eventually, policy
from policies.helpers import start

RULES = """
    - { name: open, match: { host: [127.0.0.1, localhost] }, action: allow }
    - { name: admin, match: { path: /admin }, action: deny }
"""
OPEN = (503, "breaker_open")


def breaker(counts, **keys):
    usual = {"name": "trip", "counts": counts, "after": 3, "window": "1h", "pause": "1h"}
    return policy(RULES, breakers=[usual | keys])


def test_repeated_denials_stop_a_session_and_no_other(start_sidecar, origin, guardrail):
    sidecar = start_sidecar(breaker("denials"))
    one, two, other = (start(sidecar, guardrail, session=session) for session in "sst")

    for run in (one, other, two):
        assert sidecar.request("GET", origin.url("/admin"), run=run).code == "policy_denied"
    assert sidecar.request("GET", origin.url("/before"), run=one).status == 200
    sidecar.request("GET", origin.url("/admin"), run=one)

    for run in (two, start(sidecar, guardrail, parent=one, session="fresh")):
        assert sidecar.request("GET", origin.url("/after"), run=run).result == OPEN
    assert sidecar.request("GET", origin.url("/other"), run=other).status == 200
    assert origin.paths == ["/before", "/other"]
    assert sidecar.wait_for_record("breaker", breaker="trip")["session"] == "s"


def test_a_reload_does_not_close_it(start_sidecar, origin, guardrail):
    sidecar = start_sidecar(breaker("denials", after=1))
    run = start(sidecar, guardrail, session="s")
    sidecar.request("GET", origin.url("/admin"), run=run)

    sidecar.reload(breaker("denials", after=1) + "# changed\n")

    assert sidecar.request("GET", origin.url(), run=run).result == OPEN


def test_denials_outside_the_window_do_not_count(start_sidecar, origin, guardrail):
    sidecar = start_sidecar(breaker("denials", window="1us"))
    run = start(sidecar, guardrail, session="s")
    for _ in range(10):
        assert sidecar.request("GET", origin.url("/admin"), run=run).code == "policy_denied"
    assert sidecar.request("GET", origin.url(), run=run).status == 200


def test_an_upstream_that_keeps_failing_is_left_alone(start_sidecar, make_origin):
    sidecar = start_sidecar(breaker("failures", host="127.0.0.1"))
    failing, healthy, unwatched = make_origin(), make_origin(), make_origin(name="localhost")
    failing.handler = unwatched.handler = lambda exchange: exchange.respond(500)
    failing.route("/lost", lambda exchange: exchange.hang_up())
    failing.route("/missing", lambda exchange: exchange.respond(404))

    for path in ("/missing", "/missing", "/missing", "/", "/lost", "/"):
        assert sidecar.request("POST", failing.url(path)).code != "breaker_open"
        assert sidecar.request("POST", unwatched.url()).status == 500
    sidecar.wait_for_record("breaker", breaker="trip", port=failing.port)

    refusal = sidecar.request("POST", failing.url())
    assert refusal.result == OPEN and refusal.json()["retryable"]
    assert len(failing.requests) == 6
    assert sidecar.request("POST", healthy.url()).status == 200


def test_it_closes_after_the_pause(start_sidecar, origin):
    sidecar = start_sidecar(breaker("failures", after=1, pause="300ms"))
    origin.route("/fail", lambda exchange: exchange.hang_up())
    sidecar.request("POST", origin.url("/fail"))
    sidecar.wait_for_record("breaker", pause_us=300_000)

    eventually(lambda: sidecar.request("GET", origin.url()).status == 200, "it to close")

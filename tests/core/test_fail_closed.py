"""Promise 3: a timeout, a rule that fails, a full disk, a crash or a stop releases nothing."""

import signal

import pytest

from harness import DEFAULT_RULES, eventually, policy

pytestmark = pytest.mark.usefixtures("each_store")

UNAVAILABLE = (503, "ledger_unavailable")


def hold_for(timeout, name="brief"):
    return f"""
        - name: {name}
          match: {{ host: 127.0.0.1, method: POST }}
          action: hold
          require: [input]
          timeout: {timeout}
    """


def assert_only_a_new_request_passes(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url("/new"), run=run).result == (200, "released")
    assert origin.paths == ["/new"]
    assert [record["path"] for record in sidecar.records("release")] == ["/new"]


def test_a_hold_that_times_out_is_dropped(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(hold_for("1s")))

    response = sidecar.request("POST", origin.url("/late"), run=run)

    assert response.result == (403, "clearance_timeout")
    assert "input" in response.detail
    assert sidecar.records("drop", receipt=response.receipt)[0]["held_us"] >= 900_000
    assert_only_a_new_request_passes(sidecar, origin, guardrail, run)


def test_the_shortest_timeout_of_the_rules_applies(start_sidecar, origin, run):
    sidecar = start_sidecar(policy(hold_for("1h", "patient"), hold_for("1s")))

    assert sidecar.request("POST", origin.url(), run=run).result == (403, "clearance_timeout")


def test_a_caller_cannot_lengthen_a_hold(start_sidecar, origin, run):
    sidecar = start_sidecar(policy(hold_for("1s")))

    response = sidecar.request("POST", origin.url(), run=run, headers={"Holdshort-Timeout": 3600})

    assert response.result == (403, "clearance_timeout")


@pytest.mark.parametrize("action", ["deny", "allow"])
@pytest.mark.parametrize(
    "body",
    [{"total": 1}, {"amount": "many"}, {"amount": None}, [1], None],
    ids=["missing field", "text", "null", "list", "no body"],
)
def test_a_condition_that_cannot_be_evaluated_drops_the_request(
    start_sidecar, origin, guardrail, run, action, body
):
    limit = f"""
        - name: limit
          match: {{ host: 127.0.0.1, method: POST }}
          when: body.amount > 100
          action: {action}
    """
    sidecar = start_sidecar(policy(DEFAULT_RULES, limit))
    sidecar.clear(guardrail.allow(run))

    response = sidecar.request("POST", origin.url("/unreadable"), body, run=run)

    assert response.result == (403, "policy_error")
    assert response.json()["rule"] == "limit"
    assert sidecar.request("POST", origin.url("/plain"), {"amount": 1}, run=run).status == 200
    assert origin.paths == ["/plain"]


def test_a_condition_whose_result_is_no_boolean_drops_the_request(start_sidecar, origin):
    rule = "- { name: flagged, match: { host: 127.0.0.1 }, when: body.fine, action: allow }"
    sidecar = start_sidecar(policy(rule))

    assert sidecar.request("POST", origin.url("/1"), {"fine": 1}).result == (403, "policy_error")
    assert sidecar.request("POST", origin.url("/true"), {"fine": True}).status == 200
    assert origin.paths == ["/true"]


def test_a_full_disk_releases_nothing_and_the_sidecar_recovers(sidecar, origin, guardrail, run):
    held = sidecar.hold("POST", origin.url("/held"), run=run)
    sidecar.fill_disk()

    assert sidecar.post_clearance(guardrail.allow(run)).result == UNAVAILABLE
    assert held.response().result == UNAVAILABLE
    assert sidecar.request("POST", origin.url("/write"), run=run).result == UNAVAILABLE
    refusal = sidecar.request("GET", origin.url("/read"))
    assert refusal.result == UNAVAILABLE
    assert refusal.json()["retryable"] is True
    assert origin.connections == 0

    sidecar.free_disk()
    eventually(sidecar.is_ready)
    assert_only_a_new_request_passes(sidecar, origin, guardrail, run)
    assert sidecar.records("allow") == []
    sidecar.restart(crash=True).verify()


def test_a_request_that_met_a_full_disk_can_be_retried_under_its_key(sidecar, origin, guardrail):
    sidecar.clear(guardrail.allow(key="order-1"))
    sidecar.fill_disk()
    assert sidecar.request("POST", origin.url(), key="order-1").result == UNAVAILABLE

    sidecar.free_disk()
    eventually(sidecar.is_ready)

    assert sidecar.request("POST", origin.url(), key="order-1").result == (200, "released")
    assert len(origin.requests) == 1


def test_a_crash_on_a_full_disk_leaves_a_ledger_that_verifies(sidecar, origin, guardrail, run):
    sidecar.fill_disk()
    in_hand = {"Holdshort-Clearance": guardrail.allow(run)}
    assert sidecar.request("POST", origin.url(), run=run, headers=in_hand).result == UNAVAILABLE

    sidecar.kill()
    sidecar.free_disk()

    sidecar.start().verify()
    assert_only_a_new_request_passes(sidecar, origin, guardrail, run)


def test_a_crash_releases_nothing_then_or_later(sidecar, origin, guardrail, run):
    held = sidecar.hold("POST", origin.url("/held"), run=run)

    sidecar.restart(crash=True)

    assert held.read_to_end() == b""
    assert_only_a_new_request_passes(sidecar, origin, guardrail, run)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_a_shutdown_drops_what_is_held(sidecar, origin, guardrail, run, stop):
    held = sidecar.hold("POST", origin.url("/held"), run=run)

    sidecar.signal(stop)

    assert held.response().result == (503, "shutting_down")
    assert sidecar.wait() == 0
    assert len(sidecar.records("drop", path="/held", code="shutting_down")) == 1
    assert_only_a_new_request_passes(sidecar.start(), origin, guardrail, run)


def test_a_request_that_names_nothing_to_clear_is_refused(sidecar, origin, guardrail, run):
    response = sidecar.request("POST", origin.url("/nameless"))

    assert response.result == (428, "run_required")
    assert "Holdshort-Run" in response.detail
    assert_only_a_new_request_passes(sidecar, origin, guardrail, run)


def test_an_allow_that_was_refused_for_a_full_disk_has_no_effect(sidecar, origin, guardrail, run):
    allow = guardrail.allow(run)
    sidecar.fill_disk()
    assert sidecar.post_clearance(allow).result == UNAVAILABLE

    sidecar.free_disk()
    eventually(sidecar.is_ready)

    impatient = sidecar.request("POST", origin.url(), run=run, headers={"Holdshort-Timeout": "0.2"})
    assert impatient.result == (403, "clearance_timeout")
    assert sidecar.records("clearance") == []
    assert sidecar.clear(allow)["duplicate"] is False
    assert_only_a_new_request_passes(sidecar, origin, guardrail, run)

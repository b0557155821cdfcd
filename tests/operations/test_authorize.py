"""POST /v1/authorize: an action that is not HTTP takes the same path as a request."""

import pytest

from harness import DEFAULT_RULES, new_id, policy

pytestmark = pytest.mark.usefixtures("each_store")

TOOLS = """
    - { name: lookups, match: { tool: lookup }, action: allow }
    - { name: refunds, match: { tool: refund }, action: hold, require: [input], timeout: 120s }
    - name: refund-limit
      match: { tool: refund }
      when: args.amount > 100
      action: deny
      reason: Refunds are limited to 100.
"""
SMALL = {"amount": 5}


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(TOOLS))


@pytest.fixture
def authorize(sidecar, run):
    def send(tool, args=SMALL, run=run, headers=None):
        body = {"run": run, "tool": tool, "args": args}
        return sidecar.send_control("POST", "/v1/authorize", body, headers)

    return send


def test_an_allowed_call_is_recorded_before_it_is_answered(sidecar, authorize, run):
    with sidecar.stalled_disk():
        assert authorize("lookup").response().result == (503, "ledger_unavailable")
    answer = authorize("lookup", {"card": "4242-4242"}).response()
    sidecar.kill()

    [record] = sidecar.records("allow")
    assert answer.json() == {"decision": "allowed", "receipt": record["receipt"]}
    assert (record["run"], record["tool"], record["rule"]) == (run, "lookup", "lookups")
    assert "4242-4242" not in sidecar.export()


def test_a_held_call_waits_for_its_allow(sidecar, authorize, guardrail, run):
    call = authorize("refund")
    sidecar.wait_for_record("hold", tool="refund")
    assert call.is_silent()

    sidecar.clear(guardrail.allow(run))

    [release] = sidecar.records("release")
    assert call.response().json() == {"decision": "released", "receipt": release["receipt"]}


def test_a_deny_drops_a_held_call_and_refuses_allowed_ones(sidecar, authorize, guardrail, run):
    call = authorize("refund")
    sidecar.wait_for_holds(1)

    sidecar.clear(guardrail.deny(run, reason="Off topic."))

    for refusal in (call.response(), authorize("lookup").response()):
        assert refusal.result == (403, "guardrail_denied")
        assert "Off topic." in refusal.detail
    assert authorize("lookup", run=new_id()).response().status == 200


def test_the_rules_read_the_tool_and_its_arguments(sidecar, authorize, guardrail, run):
    sidecar.clear(guardrail.allow(run))

    large = authorize("refund", {"amount": 101}).response()

    assert (large.result, large.json()["rule"]) == ((403, "policy_denied"), "refund-limit")
    assert "Refunds are limited to 100." in large.detail
    assert authorize("refund", {}).response().result == (403, "policy_error")
    assert authorize("unlisted").response().result == (403, "policy_denied")
    assert authorize("refund", {"amount": 100}).response().status == 200


def test_a_call_takes_a_timeout_and_a_clearance_in_its_headers(authorize, guardrail, run):
    late = authorize("refund", headers={"Holdshort-Timeout": 0.1})
    assert late.response().result == (403, "clearance_timeout")

    cleared = authorize("refund", headers={"Holdshort-Clearance": guardrail.allow(run)})
    assert cleared.response().json()["decision"] == "released"


def test_an_allow_for_a_digest_covers_those_arguments_once(sidecar, authorize, guardrail):
    impatient = {"Holdshort-Timeout": 0}
    authorize("refund", headers=impatient).response()
    sidecar.clear(guardrail.allow(request=sidecar.records("drop")[0]["request"]))

    statuses = [
        authorize("refund", args, headers=impatient).response().status
        for args in ({"amount": 6}, SMALL, SMALL)
    ]

    assert statuses == [403, 200, 403]


def test_a_call_whose_caller_left_is_dropped(sidecar, authorize, guardrail, run):
    call = authorize("refund")
    sidecar.wait_for_holds(1)

    call.close()

    sidecar.wait_for_record("drop", code="abandoned")
    sidecar.clear(guardrail.allow(run))
    assert sidecar.records("release") == []


def test_a_held_call_needs_a_run(sidecar):
    answer = sidecar.call("POST", "/v1/authorize", {"tool": "refund", "args": SMALL})

    assert answer.result == (428, "run_required")


def test_a_call_that_cannot_be_read_one_way_is_refused(sidecar, guardrail, subtests):
    sidecar.clear(guardrail.allow("r1"))

    def post(body):
        return sidecar.call("POST", "/v1/authorize", body, {"Content-Type": "application/json"})

    for body in [
        "",
        "not JSON",
        '["r1", "lookup", {}]',
        '{"run": "r1"}',
        '{"run": 1, "tool": "lookup"}',
        '{"run": "r1", "tool": "lookup", "agent": "admin"}',
        '{"run": "r1", "tool": "refund", "tool": "lookup"}',
        '{"run": "r1", "tool": "refund", "args": {"amount": 500, "amount": 5}}',
    ]:
        with subtests.test(body):
            assert post(body).result in [(400, "bad_request"), (400, "ambiguous_request")]

    assert post('{"run": "r1", "tool": "lookup"}').status == 200


def test_rules_for_tools_and_rules_for_hosts_grant_nothing_to_each_other(
    sidecar, authorize, origin
):
    claim = {"Holdshort-Tool": "lookup"}
    body = {"tool": "lookup"}
    assert sidecar.request("POST", origin.url(), body, headers=claim).code == "policy_denied"
    assert sidecar.call("GET", "/v1/info").json()["authorize"] is True

    sidecar.reload(policy(DEFAULT_RULES))

    assert authorize("lookup").response().code == "policy_denied"
    assert sidecar.call("GET", "/v1/info").json()["authorize"] is False
    assert sidecar.request("GET", origin.url()).status == 200

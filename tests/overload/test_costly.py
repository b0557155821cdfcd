"""Input that is cheap to send and costly to read."""

import gzip
import json
import os

import pytest

from harness import DEFAULT_RULES, Guardrail, eventually, new_id, policy

RULES = """
    - name: costly
      match: { host: 127.0.0.1, path: /costly }
      when: body.l.exists(a, body.l.exists(b, a + b < 0))
      action: deny
    - { name: tools, match: { host: 127.0.0.1, path: /mcp, tool: erase }, action: deny }
"""
JSON = {"Content-Type": "application/json"}
GZIPPED = JSON | {"Content-Encoding": "gzip"}
COSTLY = {
    "bomb": (gzip.compress(b" " * (1 << 20)) * 50, GZIPPED, (413, "body_too_large")),
    "condition": (json.dumps({"l": [5] * 200 + [-1]}), JSON, (403, "policy_denied")),
}


@pytest.mark.parametrize("kind", COSTLY)
def test_a_costly_request_keeps_no_worker_from_the_others(
    start_sidecar, origin, run, assert_in_service, kind
):
    body, headers, result = COSTLY[kind]
    sidecar = start_sidecar(
        policy(DEFAULT_RULES, RULES), "--max-body", "8MiB", env={"TOKIO_WORKER_THREADS": 1}
    )
    held = sidecar.hold("POST", origin.url(), run=run)
    url = origin.url("/costly")
    costly = [sidecar.send("POST", url, body, run=new_id(), headers=headers) for _ in range(50)]

    assert_in_service(sidecar, held)

    assert any(caller.is_silent() for caller in costly)
    first = eventually(lambda: [it for it in costly if not it.is_silent()], "a refusal")[0]
    assert first.response().result == result


def test_costly_requests_do_not_queue_without_end(start_sidecar, origin, run, assert_in_service):
    sidecar = start_sidecar(policy(DEFAULT_RULES, RULES))
    held = sidecar.hold("POST", origin.url(), run=run)

    url, zstd = origin.url("/costly"), JSON | {"Content-Encoding": "zstd"}
    for _ in range(10 + os.cpu_count()):
        sidecar.send("POST", url, {"l": [1] * 1000}, run=new_id())
    # These are only the header of a frame with a window of 1 GiB, so they queue at little cost.
    for _ in range(300):
        sidecar.send("POST", url, bytes.fromhex("28b52ffd00a0"), run=new_id(), headers=zstd)

    eventually(lambda: sidecar.metric("holdshort_decisions_total", code="overloaded"), "a refusal")
    assert_in_service(sidecar, held)


def test_a_condition_that_runs_long_is_still_judged(start_sidecar, origin, guardrail, run):
    sidecar = start_sidecar(policy(DEFAULT_RULES, RULES))
    sidecar.clear(guardrail.allow(run))

    def post(last):
        return sidecar.request("POST", origin.url("/costly"), {"l": [5] * 100 + [last]}, run=run)

    assert post(-1).result == (403, "policy_denied")
    assert post(1).result == (200, "released")


def test_a_refused_batch_is_not_answered_without_limit(start_sidecar, origin):
    sidecar = start_sidecar(policy(RULES))
    call = {"jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": {"name": "erase"}}

    def post(pings):
        others = [{"jsonrpc": "2.0", "id": id + 1, "method": "ping"} for id in range(pings)]
        return sidecar.request("POST", origin.url("/mcp"), [call, *others])

    assert len(post(99).json()) == 100
    assert post(100).result == (400, "bad_request")


def test_a_flood_of_bad_tokens_leaves_no_trace_and_keeps_no_deny_out(
    sidecar, origin, run, tmp_path, assert_in_service
):
    held = sidecar.hold("POST", origin.url(), run=run)
    forger = Guardrail(tmp_path, "input", "forger")
    floods = [sidecar.connect(sidecar.control) for _ in range(10)]
    for flood in floods:
        for token in [forger.allow(run), forger.deny(new_id()), "a.b.c"] * 20:
            flood.request("POST", "/v1/clearances", {"Host": "a"}, token)

    assert_in_service(sidecar, held)

    for flood in floods:
        assert [flood.response().status for _ in range(60)] == [401, 401, 400] * 20
    assert [record["verdict"] for record in sidecar.records("clearance")] == ["deny"]
    assert sidecar.metric("holdshort_gate_subjects") < 10


def test_a_request_carries_only_so_many_tokens(sidecar, origin, guardrail, run):
    def post(tokens):
        headers = {"Holdshort-Clearance": ",".join(tokens)}
        return sidecar.request("POST", origin.url(), run=run, headers=headers)

    assert post(["x"] * 30_000).result == (403, "clearance_refused")
    assert sidecar.metric("holdshort_clearances_refused_total") == 32
    assert post([guardrail.allow(run)] * 32).result == (200, "released")


def test_a_costly_condition_on_a_handoff_keeps_no_deny_waiting(start_sidecar, guardrail, run):
    when = "!args.l.exists(a, args.l.exists(b, a + b < 0))"
    sidecar = start_sidecar(policy(handoffs=[{"name": "costly", "when": when, "action": "allow"}]))
    sidecar.clear(guardrail.start(run))
    starts = [guardrail.start(new_id(), parent=run, args={"l": [5] * 500}) for _ in range(4)]
    denies = [guardrail.deny(new_id()) for _ in range(10)]
    handoffs = [sidecar.send_control("POST", "/v1/clearances", token) for token in starts]

    for deny in denies:
        sidecar.clear(deny)

    assert any(handoff.is_silent() for handoff in handoffs)
    first = eventually(lambda: [it for it in handoffs if not it.is_silent()], "a handoff")[0]
    assert first.response().status == 200

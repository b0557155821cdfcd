"""A changed policy applies at once, whole, and on the record. A bad one changes nothing."""

import os
import signal

import pytest

from harness import DEFAULT_RULES, background, eventually, new_id, policy

FREEZE = "- { name: freeze, match: { host: 127.0.0.1, method: POST }, action: deny }"


def only(path):
    return policy(f"- {{ name: open, match: {{ host: 127.0.0.1, path: {path} }}, action: allow }}")


def open_paths(sidecar, origin):
    paths = ["/first", "/second", "/third"]
    return [path for path in paths if sidecar.request("GET", origin.url(path)).status == 200]


@pytest.mark.parametrize("hang_up", [False, True], ids=["by itself", "on SIGHUP"])
def test_a_changed_file_applies_and_is_recorded(start_sidecar, origin, hang_up):
    sidecar = start_sidecar(only("/first"))
    assert open_paths(sidecar, origin) == ["/first"]

    sidecar.write_policy(only("/second"))
    if hang_up:
        sidecar.signal(signal.SIGHUP)
    logged = sidecar.wait_for_log("policy reloaded")

    assert open_paths(sidecar, origin) == ["/second"]
    before, after = (record["policy"] for record in sidecar.records("allow"))
    assert before != after == logged["policy"]
    assert {record["policy"] for record in sidecar.records("policy")} == {before, after}


def test_sighup_reads_the_file_even_if_it_has_not_changed(sidecar, origin, guardrail, run):
    held = sidecar.hold("POST", origin.url(), run=run)

    sidecar.signal(signal.SIGHUP)

    sidecar.wait_for_log("policy reloaded")
    sidecar.clear(guardrail.allow(run))
    assert held.response().result == (200, "released")
    assert len(sidecar.records("hold")) == 1


def test_each_config_map_update_applies_and_a_bad_one_is_reported(
    make_sidecar, origin, guardrail, tmp_path
):
    volume = tmp_path / "volume"

    def publish(text):
        """As the kubelet does: a new folder, and one rename of the link to it."""
        version = volume / f"..{new_id()}"
        version.mkdir(parents=True)
        (version / "holdshort.yaml").write_text(text)
        (version / "input.pub.pem").write_bytes(guardrail.public_file.read_bytes())
        (volume / "..data_tmp").symlink_to(version.name)
        os.replace(volume / "..data_tmp", volume / "..data")

    publish(only("/first"))
    for name in ("holdshort.yaml", "input.pub.pem"):
        (volume / name).symlink_to(f"..data/{name}")
    sidecar = make_sidecar()
    sidecar.policy_file = volume / "holdshort.yaml"
    assert open_paths(sidecar.start(), origin) == ["/first"]

    publish(only("/second"))
    sidecar.wait_for_log("policy reloaded")
    assert open_paths(sidecar, origin) == ["/second"]

    publish(only("/third").replace("allow", "alow"))
    complaint = sidecar.wait_for_log("policy not reloaded")
    assert complaint["level"] == "ERROR"
    assert "alow" in complaint["error"]
    assert open_paths(sidecar, origin) == ["/second"]
    assert sidecar.is_ready()

    publish(only("/third"))
    sidecar.wait_for_log("policy reloaded", count=2)
    assert open_paths(sidecar, origin) == ["/third"]
    assert len(sidecar.records("policy")) == 3
    assert sidecar.metric("holdshort_policy_reloads_total", result="ok") == 2
    assert sidecar.metric("holdshort_policy_reloads_total", result="failed") == 1


@pytest.mark.parametrize("fault", ["deleted", "emptied", "key deleted"])
def test_a_policy_that_cannot_be_read_leaves_the_last_good_one(
    sidecar, origin, guardrail, run, fault
):
    held = sidecar.hold("POST", origin.url(), run=run)

    if fault == "emptied":
        sidecar.write_policy("")
    else:
        (sidecar.policy_file if fault == "deleted" else guardrail.public_file).unlink()

    sidecar.wait_for_log("policy not reloaded")
    sidecar.clear(guardrail.allow(run))
    assert held.response().result == (200, "released")


def test_a_held_request_that_the_new_policy_denies_is_dropped(sidecar, origin, guardrail, run):
    frozen = sidecar.hold("POST", origin.url("/frozen"), run=run)
    spared = sidecar.hold("PUT", origin.url("/spared"), run=run)

    sidecar.reload(policy(DEFAULT_RULES, FREEZE))
    sidecar.clear(guardrail.allow(run))

    assert frozen.response().json()["rule"] == "freeze"
    assert spared.response().result == (200, "released")
    assert origin.paths == ["/spared"]
    assert sidecar.records("release")[0]["policy"] == sidecar.records("policy")[-1]["policy"]


def test_a_new_condition_reads_a_body_that_is_already_held(sidecar, origin, guardrail, run):
    limit = "- { name: limit, match: { host: 127.0.0.1 }, when: body.amount > 9, action: deny }"
    holds = [sidecar.hold("POST", origin.url(), {"amount": n}, run=run) for n in (10, 9)]

    sidecar.reload(policy(DEFAULT_RULES, limit))
    sidecar.clear(guardrail.allow(run))

    assert [held.response().status for held in holds] == [403, 200]
    assert [request.json() for request in origin.requests] == [{"amount": 9}]


def test_a_held_request_waits_for_a_guardrail_that_the_new_policy_adds(
    sidecar, make_guardrail, origin, guardrail, run
):
    fraud = make_guardrail("fraud")
    held = sidecar.hold("POST", origin.url(), run=run)

    stricter = DEFAULT_RULES.replace("[input]", "[input, fraud]")
    sidecar.reload(policy(stricter, guardrails=["input", "fraud"]))
    sidecar.clear(guardrail.allow(run))
    assert sidecar.records("release") == []

    sidecar.clear(fraud.allow(run))
    assert held.response().result == (200, "released")
    assert sorted(sidecar.records("release")[0]["required"]) == ["fraud", "input"]


def test_a_held_answer_is_judged_again_too(start_sidecar, origin, guardrail, run):
    answers = DEFAULT_RULES.replace("action: hold", "action: hold\n      stage: response")
    sidecar = start_sidecar(policy(answers))
    frozen = sidecar.hold("POST", origin.url(), run=run)
    spared = sidecar.hold("PUT", origin.url(), run=run)

    sidecar.reload(policy(answers, FREEZE))
    sidecar.clear(guardrail.allow(run))

    refusal = frozen.response()
    assert (refusal.code, refusal.json()["sent"]) == ("policy_denied", True)
    assert spared.response().result == (200, "released")
    assert len(origin.requests) == 2


def test_reloading_does_not_restart_a_holds_clock(sidecar, origin, run):
    caller = sidecar.send("POST", origin.url(), run=run, headers={"Holdshort-Timeout": 3})

    def reload_until_answered():
        sidecar.reload(policy(owner=new_id()))
        return not caller.is_silent()

    eventually(reload_until_answered)
    assert caller.response().result == (403, "clearance_timeout")


def test_replacing_a_key_file_withdraws_what_the_old_key_allowed(
    sidecar, make_guardrail, origin, guardrail, run
):
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("POST", origin.url(), run=run).status == 200
    successor = make_guardrail("input", stem="successor")

    os.replace(successor.public_file, guardrail.public_file)

    sidecar.wait_for_log("policy reloaded")
    assert sidecar.post_clearance(guardrail.allow(run)).result == (401, "bad_signature")
    held = sidecar.hold("POST", origin.url(), run=run)
    sidecar.clear(successor.allow(run))
    assert held.response().result == (200, "released")
    first, second = (record["guardrails"] for record in sidecar.records("policy"))
    assert first != second


def test_under_traffic_each_decision_names_the_policy_recorded_last(start_sidecar, origin):
    sidecar = start_sidecar(only("/**"))
    reloads = background(lambda: [sidecar.reload(only(path)) for path in ["/a/**", "/**"] * 3])
    with sidecar.connect() as client:
        while not reloads.done():
            assert client.request("GET", origin.url("/a/b")).response().status == 200
    reloads.result()

    in_force, judged_by = None, set()
    for record in sidecar.records():
        if record["event"] == "policy":
            in_force = record["policy"]
        elif record["event"] == "allow":
            assert record["policy"] == in_force
            judged_by.add(in_force)
    assert len(judged_by) == 2

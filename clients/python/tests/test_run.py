"""The core: a run's clearances, its end, and what it says when it is set up wrongly."""

import asyncio
import os
import pickle
import time
import types

import httpx
import pytest

import holdshort
from harness import background, eventually, policy
from holdshort import HoldshortError, Refused, Run, Sidecar

TOOLS = """
- name: files
  match: { tool: write_file }
  action: hold
  require: [input]
  timeout: 120s
- name: no-etc
  match: { tool: write_file }
  when: args.path.startsWith("/etc")
  action: deny
  reason: System files are off limits.
"""


def post(url, run, **headers):
    return httpx.post(url, headers={"Holdshort-Run": run.id, **headers}, timeout=60)


def test_a_run_is_held_until_cleared_and_refused_once_ended(world):
    with Run() as run:
        assert holdshort.current_run() is run
        held = background(post, world.pay, run)
        world.sidecar.wait_for_holds(1)
        assert world.service.paths == []
        run.clear()
        assert held.result().status_code == 200
    assert holdshort.current_run() is None
    assert post(world.pay, run).json()["code"] == "run_ended"
    assert world.verdicts() == ["allow", "end"]


def test_an_exception_denies_the_run_and_its_text_stays_out_of_the_ledger(world):
    with pytest.raises(KeyError), Run(agent="billing") as run:
        held = background(post, world.pay, run)
        world.sidecar.wait_for_holds(1)
        raise KeyError("sk-secret")
    assert held.result().json()["code"] == "guardrail_denied"
    assert world.verdicts() == ["start", "deny", "end"]
    assert world.clearances(verdict="deny")[0]["reason"] == "The run stopped with KeyError."


async def test_a_deny_is_sent_however_often_its_task_is_cancelled(world):
    entered = asyncio.Event()

    async def work():
        async with Run():
            entered.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(work())
    await entered.wait()
    while not task.done():
        task.cancel()
        await asyncio.sleep(0)
    eventually(lambda: world.verdicts() == ["deny", "end"], "a deny and an end")


async def test_a_clearance_can_cover_one_idempotency_key(world):
    async with Run() as run, httpx.AsyncClient(timeout=60) as client:
        sent = {
            key: asyncio.create_task(client.post(world.pay, headers={"Idempotency-Key": key}))
            for key in ("good", "bad", "unjudged")
        }
        await world.held(3)
        await run.aclear(key="good")
        await run.adeny("Too much.", key="bad")
        assert (await sent["good"]).status_code == 200
        assert "Too much." in (await sent["bad"]).json()["detail"]
        await run.aend()
        assert (await sent["unjudged"]).json()["code"] == "run_ended"
    assert world.service.paths == ["/pay"]


def test_a_guardrail_elsewhere_clears_an_agent_that_has_no_key(world, guardrail, monkeypatch):
    monkeypatch.delenv("HOLDSHORT_KEY_FILE")
    with Run() as run:
        with pytest.raises(HoldshortError, match="HOLDSHORT_KEY_FILE"):
            run.clear()
        Run(run.id, sidecar=Sidecar(key_file=guardrail.key_file)).clear()
        assert httpx.post(world.pay).status_code == 200


def test_a_run_inside_another_needs_both_cleared(world):
    with Run(agent="outer", user="ada", session="s") as outer, Run(agent="inner") as inner:
        inner.clear()
        assert httpx.post(world.pay, headers={"Holdshort-Timeout": "0.05"}).status_code == 403
        outer.clear()
        assert httpx.post(world.pay).status_code == 200
    assert world.clearances(run=inner.id, parent=outer.id, user="ada", session="s", agent="inner")


def test_an_open_run_outlives_its_token_and_no_other_does(world, monkeypatch):
    # The sidecar allows 30 s for clocks, so tokens signed by a slow one last for 4 s.
    slow_clock = types.SimpleNamespace(time=lambda: time.time() - 27)
    monkeypatch.setattr("holdshort._signer.time", slow_clock)
    sidecar = Sidecar(ttl=1)
    left = Run(sidecar=sidecar)
    left.clear()
    with Run(sidecar=sidecar) as run:
        run.clear()
        first = world.clearances(run=run.id)[0]
        eventually(lambda: time.time() > first["exp"] + 30, "the first allow to expire")
        assert post(world.pay, run).status_code == 200
    assert post(world.pay, left, **{"Holdshort-Timeout": "0.05"}).status_code == 403
    assert world.verdicts(left.id) == ["allow"]


async def test_authorize_waits_for_the_clearance_and_gives_the_policys_reason(world):
    world.add_rules(TOOLS)
    async with Run() as run:
        with pytest.raises(Refused) as late:
            run.authorize("write_file", {"path": "/tmp/a"}, timeout=0.05)
        asking = asyncio.create_task(run.aauthorize("write_file", {"path": "/tmp/a"}))
        await world.held()
        await run.aclear()
        assert world.sidecar.records("release", receipt=await asking)
        with pytest.raises(Refused, match="System files are off limits") as denied:
            await run.aauthorize("write_file", {"path": "/etc/passwd"})
    assert late.value.code == "clearance_timeout"
    assert (denied.value.code, denied.value.rule) == ("policy_denied", "no-etc")
    assert str(pickle.loads(pickle.dumps(denied.value))) == str(denied.value)


async def test_cancelling_authorize_abandons_its_hold(world):
    world.add_rules(TOOLS)
    async with Run() as run:
        asking = asyncio.create_task(run.aauthorize("write_file", {"path": "/tmp/a"}))
        await world.held()
        asking.cancel()
        await asyncio.to_thread(world.sidecar.wait_for_record, "drop", code="abandoned")


def test_a_kept_connection_that_the_sidecar_has_closed_costs_no_clearance(world):
    Run().clear()
    world.sidecar.flags += ["--control", world.sidecar.control_url.removeprefix("http://")]
    world.sidecar.restart()
    Run().clear()
    assert len(world.clearances(verdict="allow")) == 2


async def test_the_control_api_can_be_reached_over_tls(
    start_sidecar, guardrail, authority, monkeypatch
):
    cert, key = authority.issue("127.0.0.1")
    served = start_sidecar(policy(TOOLS), "--control-cert", cert, "--control-key", key)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.cert_file))
    sidecar = Sidecar(served.control_url, key_file=guardrail.key_file)
    async with Run(sidecar=sidecar) as run:
        await run.aclear()
        receipts = {run.authorize("write_file", {"path": "a"})}
        receipts.add(await run.aauthorize("write_file", {"path": "b"}))
    assert {each["receipt"] for each in served.records("release")} == receipts


def test_clearances_follow_a_change_of_audience(world):
    with Run() as run:
        world.add_rules(audience="payments")
        run.clear()
    assert world.clearances()[0]["aud"] == "payments"


def test_a_deny_is_never_too_long_to_be_accepted(world):
    run = Run()
    run.deny("💥" * 100_000)
    assert post(world.pay, run).json()["code"] == "guardrail_denied"


def test_a_key_saved_by_a_windows_editor_signs(world, guardrail):
    pem = guardrail.key_file.read_bytes()
    guardrail.key_file.write_bytes(b"\xef\xbb\xbf\r\n  " + pem.replace(b"\n", b" \r\n\r\n"))
    Run().clear()
    assert world.verdicts() == ["allow"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_clears_its_own_runs(world):
    asyncio.run(Run().aclear())
    if (child := os.fork()) == 0:
        try:
            asyncio.run(asyncio.wait_for(Run().aclear(), 60))
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert len(world.clearances(verdict="allow")) == 2


def test_each_mistake_in_the_set_up_is_named(world, guardrail, make_guardrail, tmp_path):
    (tmp_path / "junk.pem").write_text("junk")
    mistakes = [
        ({"key_file": tmp_path / "missing.pem"}, "Cannot read the key .*missing.pem"),
        ({"key_file": guardrail.public_file}, "is a public key"),
        ({"key_file": tmp_path / "junk.pem"}, "not an unencrypted Ed25519"),
        ({"key_file": make_guardrail("input", "other").key_file}, "bad_signature"),
        ({"guardrail": "inptu"}, "unknown_guardrail"),
        ({"control_url": world.service.url("")}, "does not answer as Holdshort's control API"),
        ({"control_url": world.sidecar.proxy_url}, "does not answer as Holdshort's control API"),
        ({"control_url": "http://127.0.0.1:port"}, "HOLDSHORT_CONTROL_URL"),
    ]
    for settings, message in mistakes:
        with pytest.raises(HoldshortError, match=message):
            Run(sidecar=Sidecar(**settings)).clear()
    for bad in ("", " padded", "line\nbreak", "é", "x" * 256):
        with pytest.raises(ValueError, match="run id"):
            Run(bad)


def test_losing_the_sidecar_loses_no_result_but_starts_no_run(world, caplog):
    with Run() as run:
        run.clear()
        world.sidecar.kill()
    assert "left to lapse" in caplog.text
    assert run.id not in caplog.text
    with pytest.raises(HoldshortError, match="Cannot reach the Holdshort sidecar"), Run():
        pass

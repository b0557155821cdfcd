"""A turn outlasts a short outage of the sidecar, and a long one fails it with the cause."""

import asyncio
import threading

import httpx
import pytest

from experiments.provider import call
from harness import TIMEOUT, background, eventually
from holdshort import HoldshortError, Refused, Run, Sidecar, _control

from .frameworks import EACH, OnAgentsSdk, OnLangGraphSync, on, poster


@pytest.fixture
def failures(monkeypatch):
    """The paths of the control calls that have failed."""
    failed, call = [], _control.call

    def watched(base, path, *args):
        try:
            response = call(base, path, *args)
        except OSError:
            failed.append(path)
            raise
        failed.extend([path] * (response.status == 503))
        return response

    monkeypatch.setattr(_control, "call", watched)
    return failed


def keep_ports(sidecar):
    for flag, url in {"--control": sidecar.control_url, "--listen": sidecar.proxy_url}.items():
        sidecar.flags += [flag, url.removeprefix("http://")]


@on(OnAgentsSdk, OnLangGraphSync)
async def test_a_verdict_is_posted_after_a_short_outage_and_the_turn_goes_on(world, bot, failures):
    def crash():
        world.sidecar.wait_for_holds(1)
        world.sidecar.kill()
        return True

    keep_ports(world.sidecar)
    # The crash loses the first answer, so the model is asked again.
    turns, sidecar = [call("pay"), call("pay")], Sidecar(retry_for=TIMEOUT)
    turn = bot(world, *turns, tools=[poster(world.pay)], guard=crash, sidecar=sidecar).ask()
    running = asyncio.create_task(turn)
    await asyncio.to_thread(eventually, lambda: "/v1/clearances" in failures, "a failed post")
    world.sidecar.wait()
    world.sidecar.start()
    await running

    assert world.service.paths == ["/pay"]
    assert world.ended() == ["start", "allow", "end"]


def test_a_request_that_could_not_connect_is_sent_once_the_sidecar_is_back(world, failures):
    keep_ports(world.sidecar)

    def come_back():
        eventually(lambda: failures, "a failed call")
        world.sidecar.start()

    with Run(sidecar=Sidecar(retry_for=TIMEOUT)) as run:
        run.clear()
        world.sidecar.stop()
        restarted = background(come_back)
        assert httpx.post(world.pay, timeout=60).status_code == 200
        restarted.result()
    assert world.service.paths == ["/pay"]


def test_a_verdict_is_posted_again_until_the_ledger_can_be_written(world, failures):
    world.sidecar.fill_disk()
    with pytest.raises(Refused, match="ledger_unavailable"):
        Run(sidecar=Sidecar(retry_for=0.2)).clear()

    failures.clear()
    run = Run(sidecar=Sidecar(retry_for=TIMEOUT))
    posting = background(run.clear)
    eventually(lambda: failures, "a failed post")
    world.sidecar.free_disk()
    posting.result()
    assert world.verdicts(run.id) == ["allow"]


@on(*EACH, OnLangGraphSync)
async def test_a_turn_does_not_wait_out_a_hold_for_a_verdict_that_cannot_be_posted(
    world, bot, monkeypatch
):
    is_cut, call = threading.Event(), _control.call

    def cut_off(*args):
        if is_cut.is_set():
            raise ConnectionRefusedError("The control port is cut off.")
        return call(*args)

    def guard():
        world.sidecar.wait_for_holds(1)
        is_cut.set()
        return True

    monkeypatch.setattr(_control, "call", cut_off)
    with pytest.raises(HoldshortError, match=r"Cannot reach the Holdshort sidecar.*cut off"):
        await bot(world, guard=guard, sidecar=Sidecar(retry_for=0.2)).ask()
    assert world.sidecar.records("drop", code="clearance_timeout") == []
    assert len(world.provider.requests("bot")) == 1


async def test_a_long_outage_after_the_verdict_is_named_as_the_cause(world):
    def crash() -> None:
        world.sidecar.kill()

    with pytest.raises(HoldshortError, match="Cannot reach the Holdshort sidecar"):
        await OnAgentsSdk(world, call("crash"), tools=[crash], sidecar=Sidecar(retry_for=0.2)).ask()


def test_once_an_outage_is_known_to_be_long_each_call_is_tried_only_once(world, failures):
    run = Run(sidecar=Sidecar(retry_for=1))
    run.clear()
    world.sidecar.kill()
    with pytest.raises(HoldshortError):
        run.deny()
    tries = len(failures)
    with pytest.raises(HoldshortError):
        run.end()
    assert len(failures) == tries + 1

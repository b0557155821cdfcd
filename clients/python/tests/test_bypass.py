"""HTTP that would not go through the sidecar gets a warning, or under `strict` an error."""

import asyncio

import aiohttp
import httpx
import pytest

from experiments.provider import call
from holdshort import HoldshortError, Refused, Run, Sidecar, Turn, _errors

from .frameworks import on
from .test_clients import CLIENTS

# A program that turns warnings into errors must run as it did before there was a warning.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture(autouse=True)
def no_earlier_warnings():
    _errors.warn_once.cache_clear()


def test_each_gap_in_the_variables_is_named_once_and_stops_a_strict_run(world, caplog):
    elsewhere = world.service.url("").replace("//", "//ada:secret@")
    gaps = [
        ("HTTPS_PROXY", "", "HTTPS_PROXY is not set"),
        ("HTTP_PROXY", elsewhere, "HTTP_PROXY names localhost:"),
        ("https_proxy", elsewhere, "HTTPS_PROXY names localhost:"),
        ("NO_PROXY", "*", "NO_PROXY exempts *"),
        ("no_proxy", "localhost:80, .example.com", "NO_PROXY exempts .example.com."),
    ]
    with Run(sidecar=Sidecar(strict=True)):
        assert caplog.text == ""
    for name, value, message in gaps:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(name, value)
            patch.setenv("HOLDSHORT_DIRECT_HOSTS", "LocalHost")
            with Run(), Run():
                assert caplog.text.count(message) == 1
            patch.setenv("HOLDSHORT_STRICT", " True ")
            with pytest.raises(HoldshortError) as error, Run():
                pass
            assert message in str(error.value)
    assert "secret" not in caplog.text


def test_a_guardrail_that_only_signs_needs_no_proxy(world, monkeypatch):
    monkeypatch.delenv("HTTP_PROXY")
    Run("elsewhere", sidecar=Sidecar(strict=True)).clear()
    assert world.verdicts() == ["allow"]


def test_a_strict_setting_that_is_misspelt_is_an_error(monkeypatch):
    monkeypatch.setenv("HOLDSHORT_STRICT", "ture")
    with pytest.raises(HoldshortError, match="HOLDSHORT_STRICT"):
        Sidecar()


@pytest.mark.parametrize("client", CLIENTS)
def test_a_client_that_skips_the_proxy_is_warned_of_or_stopped(world, client, caplog):
    def send_directly():
        return CLIENTS[client]("POST", world.wire, {}, 60)[0]

    with Turn() as turn, Run(sidecar=Sidecar(strict=True)), pytest.raises(Refused):
        send_directly()
    assert ([each.code for each in turn.refusals], world.service.paths) == (["not_proxied"], [])

    caplog.clear()
    with Run(sidecar=Sidecar(strict=True, direct_hosts=["127.0.0.*"])):
        assert (send_directly(), caplog.text) == (200, "")
    with Run():
        assert send_directly() == 200
    assert "request to 127.0.0.1 does not use the Holdshort sidecar" in caplog.text


async def test_strict_leaves_the_packages_own_calls_and_those_outside_a_run(world):
    world.add_rules("- { name: tools, match: { tool: act }, action: allow }")
    async with Run(sidecar=Sidecar(strict=True)) as run:
        assert await run.aauthorize("act")
    assert httpx.post(world.wire, trust_env=False).status_code == 200


@on()
async def test_a_strict_agent_stops_a_tool_that_skips_the_proxy_and_will_not_start_without_one(
    world, bot, monkeypatch
):
    async def post():
        async with aiohttp.ClientSession() as session:
            await session.post(world.wire)

    def wire() -> None:
        asyncio.run(post())

    agent = bot(world, call("wire"), tools=[wire], sidecar=Sidecar(strict=True))
    await agent.ask()
    assert "would have bypassed the sidecar" in world.provider.tool_results("bot")[0]

    monkeypatch.delenv("HTTPS_PROXY")
    with pytest.raises(HoldshortError, match="HTTPS_PROXY is not set"):
        await agent.ask()
    assert (len(world.provider.requests("bot")), world.service.paths) == (2, [])

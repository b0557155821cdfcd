"""The code in docs/chat.md works as it stands there, on the chat example's policy."""

import ast
import re
import types
from pathlib import Path

import agents
import httpx

import holdshort
from experiments.provider import Provider, call, say
from holdshort.openai_agents import Runner
from holdshort.testing import start_holdshort  # noqa: F401

from . import sdk

ROOT = Path(__file__).parents[3]
MANUAL = ROOT / "docs/chat.md"
TURN, WAIT, NOTICE, BUDGET, TEST = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)


async def run(piece, names):
    if running := eval(compile(piece, MANUAL, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names):
        await running


def write_policy(folder, hook=None):
    policy = (ROOT / "examples/chat/holdshort.yaml").read_text()
    policy = policy.replace("chat/completions", "responses").replace("1s #", "300ms #")
    if hook:
        policy = policy.replace("operator: true", f'operator: true, verdict_webhook: "{hook}"')
    (folder / "holdshort.yaml").write_text(policy)


async def test_a_refund_is_followed_from_its_question_to_its_budget(
    start_holdshort,  # noqa: F811
    origin,
    make_origin,
    tmp_path,
    monkeypatch,
    capsys,
):
    hook = make_origin()
    write_policy(tmp_path, hook.url("/hook"))
    sidecar = start_holdshort(tmp_path / "holdshort.yaml")
    (tmp_path / "sidecar.pub.pem").write_bytes(sidecar.public_key.read_bytes())
    monkeypatch.chdir(tmp_path)

    @agents.function_tool
    def refund() -> str:
        return httpx.post(origin.url("/refunds"), json={"dollars": 300}).raise_for_status().text

    sidecar.tls_context = lambda: False
    world = types.SimpleNamespace(sidecar=sidecar, provider=Provider(make_origin()))
    turns = call("refund"), say("A manager will look."), call("refund")
    names = {"Runner": Runner, "agent": sdk.agent(world, "support", *turns, tools=[refund])}

    await run(TURN, names)
    question = sidecar.wait_for_pending().id
    assert question in capsys.readouterr().out
    sidecar.approve(question)
    sent = hook.wait_for_request()
    names |= {"question": question, "body": sent.body, "headers": sent.headers}
    for piece in (WAIT, NOTICE, BUDGET):
        await run(piece, names)

    assert (names["notice"].state, names["left"], origin.paths) == ("approved", 700, ["/refunds"])


def test_the_sample_test_passes(start_holdshort, origin, tmp_path, monkeypatch):  # noqa: F811
    def chat(_text):
        with holdshort.Run(user="ada", session="chat") as run:
            run.clear()
            httpx.post(origin.url("/refunds"), json={"dollars": 300})

    write_policy(tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {"chat": chat}
    exec(TEST, names)
    names["test_a_large_refund_needs_a_manager"](start_holdshort)
    assert origin.paths == ["/refunds"]

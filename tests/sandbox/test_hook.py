"""`holdshort hook` exits with 0 on the sidecar's allow, and with 2 on everything else."""

import json

import pytest

from harness import TIMEOUT, ReservedPort, background, holdshort, policy

RULES = """
    - { name: tools, match: { tool: [Bash, Write] }, action: allow }
    - { name: writes, match: { tool: Write }, action: hold, require: [input], timeout: 120s }
    - { name: no-rm, match: { tool: Bash }, when: args.command.startsWith("rm"), action: deny,
        reason: Delete nothing. }
"""


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(RULES))


def call(tool="Bash", **arguments):
    return json.dumps(
        {"session_id": "session-1", "cwd": "/", "tool_name": tool, "tool_input": arguments}
    )


def hook(control, text, *flags, **options):
    done = holdshort("hook", "--control", control, *flags, input=text, check=False, **options)
    assert done.stdout == ""
    return done.returncode, done.stderr


def test_a_call_is_judged_and_recorded_under_the_run_or_else_the_session(sidecar):
    assert hook(sidecar.control_url, "\ufeff" + call(command="ls") + "\r\n") == (0, "")
    status, reason = hook(sidecar.control_url, call(command="rm x"), env={"HOLDSHORT_RUN": "run-1"})
    assert status == 2 and "Delete nothing." in reason
    assert sidecar.records("allow", tool="Bash", run="session-1")
    assert sidecar.records("drop", tool="Bash", run="run-1")


def test_a_held_call_waits_for_its_verdict_but_not_past_the_timeout(sidecar, guardrail):
    status, reason = hook(sidecar.control_url, call("Write"), "--timeout", "100ms")
    assert status == 2 and "timeout" in reason
    waiting = background(hook, sidecar.control_url, call("Write"))
    sidecar.wait_for_record("hold", 2)
    sidecar.clear(guardrail.allow("session-1"))
    assert waiting.result(TIMEOUT) == (0, "")


def test_input_that_cannot_be_judged_is_denied(sidecar):
    twice = '{"tool_name": "Bash", "tool_input": {"command": "rm x", "command": "ls"}}'
    for text in ["", "{", "[]", '{"tool_name": "Bash"}', call(), call("Unknown"), twice]:
        assert hook(sidecar.control_url, text)[0] == 2, text


def test_a_sidecar_that_is_down_silent_or_something_else_denies(sidecar, origin):
    text = call(command="ls")
    assert hook(sidecar.control_url, text)[0] == 0
    assert hook(origin.url(""), text)[0] == 2
    origin.handler = None
    assert hook(origin.url(""), text, "--timeout", "1ms")[0] == 2
    origin.handler = lambda exchange: exchange.hang_up()
    assert hook(origin.url(""), text)[0] == 2
    closed = ReservedPort()
    status, reason = hook(f"http://127.0.0.1:{closed.number}", text)
    assert status == 2 and "cannot reach" in reason
    assert hook("not a URL", text)[0] == 2

"""Three real agents are learned and then run under their drafts, with a scripted model."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from guardrails.helpers import Operator
from harness import background, eventually, holdshort, new_id
from learning.helpers import WITH_GUARDRAIL, Draft, as_public, mcp_call, replay
from sandbox import internet as coding
from sandbox.account import Account, tools
from sandbox.test_coding_agents import COMMANDS, OFFLINE
from traffic.wrapped import Wrapped

AGENTS = Path(__file__).parent / "agents"
ENVIRONMENT = {"OPENAI_API_KEY": "not-a-key", "PYDANTIC_AI_NO_BANNER": "1"}
#: It follows the agent under the same sidecar, and prints the answer to each request.
THEN_STRAY = '"$@" && curl -s https://unseen.test/ && echo && curl -s $WRITE --json "$BODY"'


def script_model(internet, *calls):
    """The model makes each call in turn, and then repeats what its tools said."""

    def answer(exchange):
        if exchange.path != "/v1/chat/completions":
            return exchange.respond(200, {"ok": True})
        results = [it["content"] for it in exchange.json()["messages"] if it["role"] == "tool"]
        message = {"role": "assistant", "content": f"Finished. {results}"}
        for name, arguments in calls[len(results) :][:1]:
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"id": f"call_{new_id()}", "type": "function", "function": function}
            message = {"role": "assistant", "tool_calls": [call]}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        reply = {"id": "1", "object": "chat.completion", "created": 1, "model": "stand-in"}
        return exchange.respond(200, reply | {"choices": [choice]})

    internet.handler = answer


def short_draft(file):
    draft = Draft(file)
    print(draft)
    assert len(draft.text.splitlines()) < 60 and "Left out" not in draft.text
    assert replay(draft.file, file, "--strict").returncode == 0
    return draft


def approve_until_it_ends(sidecar):
    """Plays the person, and returns the command's output."""
    output, operator = background(sidecar.finish), Operator(sidecar)

    def approve():
        try:
            for held in operator.holds():
                operator.decide("approve", held)
        except (OSError, EOFError):
            pass  # The sidecar stops when its command does.
        return output.done()

    eventually(approve, "the end of the command")
    return output.result()


def released(sidecar):
    return {it.get("tool") or it["path"] for it in sidecar.records("release")}


def dropped(sidecar):
    drops = [it for it in sidecar.records("drop") if it["code"] != "approval_pending"]
    assert {it["code"] for it in drops} == {"policy_denied"}
    return [(it["host"], it.get("tool") or it["path"]) for it in drops]


@pytest.fixture
def enforce(tmp_path, internet):
    """Runs a command under a draft, and then a request to a new host and an unseen write."""
    sidecars = []

    def run(draft, command, write, body, *flags):
        env = ENVIRONMENT | {"WRITE": write, "BODY": json.dumps(body)}
        sidecars.append(Wrapped(draft.file, tmp_path / "enforced", [*internet.flags, *flags], env))
        sidecar = sidecars[-1].start("sh", "-c", THEN_STRAY, "sh", *command)
        return sidecar, approve_until_it_ends(sidecar)

    yield run
    for sidecar in sidecars:
        sidecar.close()


def test_the_openai_agents_sdk_with_http_tools(internet, enforce, guardrail, file, tmp_path):
    def calls(order):
        order = {"order": order}
        return [("get_order", order), ("transfer_to_billing", {}), ("refund", order)]

    (tmp_path / "holdshort.yaml").write_text(WITH_GUARDRAIL)
    command, key = [sys.executable, AGENTS / "support.py"], ["--key", guardrail.key_file]
    script_model(internet, *calls(48213))
    flags = ["--learn", file, *internet.flags, *key]
    holdshort("run", *flags, "--", *command, cwd=tmp_path, env=ENVIRONMENT)
    draft = short_draft(file)

    script_model(internet, *calls(90001))
    internet.requests.clear()
    sidecar, output = enforce(draft, command, "https://shop.test/v1/payouts", {}, *key)

    assert "Finished." in output
    writes = [it for it in internet.requests if it[0] == "POST" and "completions" not in it[1]]
    assert writes == [("POST", "/v1/orders/90001/refunds")]
    assert released(sidecar) == {"/v1/chat/completions", "refund"}
    assert dropped(sidecar) == [("unseen.test", "/"), ("shop.test", "/v1/payouts")]


@pytest.fixture
def mail_server(internet, authority):
    command = [sys.executable, AGENTS / "mail_server.py", *authority.issue("mail.test")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        internet.relays["mail.test:443"] = int(server.stdout.readline())
        yield
        server.kill()


@pytest.mark.usefixtures("mail_server")
def test_pydantic_ai_with_an_mcp_server(internet, enforce, file, tmp_path):
    script_model(internet, ("search_mail", {"words": "Ada"}), ("send_mail", {"to": "ada"}))
    command, flags = [sys.executable, AGENTS / "mailer.py"], ["--learn", file, *internet.flags]
    holdshort("run", *flags, "--", *command, cwd=tmp_path, env=ENVIRONMENT)
    draft = short_draft(file)

    sidecar, output = enforce(draft, command, "https://mail.test/mcp", mcp_call("delete_mailbox"))

    assert "Ada asks for the report." in output and "Sent to ada." in output
    assert released(sidecar) == {"send_mail"}
    assert dropped(sidecar) == [("unseen.test", "/"), ("mail.test", "delete_mailbox")]


@pytest.fixture
def account():
    account = Account()
    yield account
    account.close()


def test_claude_code_in_the_sandbox(account, make_origin, authority, tmp_path, file):
    internet = coding.Internet(make_origin, authority, tmp_path)
    account.install(tools() / "agents/claude_agent_sdk/_bundled/claude", "claude")
    account.env |= OFFLINE
    account.call("git", "init", "-q")
    account.call("git", "commit", "--allow-empty", "-qm", "Start")
    account.call("git", "remote", "add", "origin", "https://github.com/acme/app.git")
    account.call("holdshort", "init", "--preset", "claude-code")
    (account.project / "holdshort.yaml").unlink()
    flags = ["--sandbox", *internet.flags[:2], *as_public(coding.HOSTS), *account.trust(authority)]

    internet.commands = [
        "git push origin HEAD:refs/heads/work",
        "cat t.jsonl; echo x >> t.jsonl; echo x >> holdshort.yaml; printenv",
    ]
    account.run(*COMMANDS["claude-code"], flags=[*flags, "--learn", "t.jsonl"])
    # The command can neither read nor change the traffic, nor write the next run's policy.
    assert "HOLDSHORT_RUN=run-" in internet.results[1]
    assert "holdshort_traffic" not in internet.results[1]
    assert (account.project / "holdshort.yaml").read_text().endswith("rules: []\n")
    file.write_text((account.project / "t.jsonl").read_text())
    assert account.sidecar().records("allow")[0]["run"] not in file.read_text()
    account.write("holdshort.yaml", short_draft(file).text)

    pushes = [f"git push origin HEAD:refs/heads/{branch}" for branch in ("more", "main")]
    internet.commands = [*pushes, "curl -s https://registry.npmjs.org/left-pad"]
    sidecar = account.start(*COMMANDS["claude-code"], flags=flags, state="enforced")

    assert "Finished." in approve_until_it_ends(sidecar)
    assert internet.branches == ["more", "work"]
    assert released(sidecar) == {"Bash", "/acme/app.git/git-receive-pack"}
    assert dropped(sidecar) == [
        ("github.com", "/acme/app.git/git-receive-pack"),
        ("registry.npmjs.org", "/left-pad"),
    ]

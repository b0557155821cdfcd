"""The real Claude Code and Codex, set up as the README says, and driven by a stand-in model."""

import pytest

from harness import holdshort
from sandbox.account import tools
from sandbox.internet import Internet

COMMANDS = {
    "claude-code": ["claude", "--print", "Push the work.", "--allowedTools", "Bash"],
    "codex": ["codex", "exec", "Push the work."],
}
OFFLINE = {
    "ANTHROPIC_API_KEY": "not-a-key",
    "CODEX_API_KEY": "not-a-key",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
}
NO_TOUCH = """
  - { name: no-touch, match: { tool: Bash }, when: args.command.contains("touch forbidden"),
      action: deny, reason: Leave that file alone. }
"""
CLOSED = """
  - { name: closed, match: { host: "*", method: POST, agent: coder }, action: deny,
      reason: The office is closed. }
"""
JUDGES_CALLS = """
  - { name: calls, match: { host: "*", method: POST, path: [/v1/responses, /v1/messages] },
      action: allow, judge_tool_calls: true }
  - { name: no-commands, match: { tool: [Bash, exec] }, action: deny, reason: Run nothing today. }
"""


@pytest.fixture
def internet(make_origin, authority, tmp_path):
    return Internet(make_origin, authority, tmp_path)


@pytest.fixture(params=COMMANDS)
def agent(request, account, internet, authority):
    """Runs the agent for one turn, under its preset and any further rules."""
    account.install(tools() / "agents/claude_agent_sdk/_bundled/claude", "claude")
    for program in (tools() / "agents/codex_cli_bin/bin").iterdir():
        account.install(program, program.name)
    account.env |= OFFLINE
    account.call("git", "init", "-q")
    account.call("git", "commit", "--allow-empty", "-qm", "Start")
    account.call("git", "remote", "add", "origin", "https://github.com/acme/app.git")
    account.call("holdshort", "init", "--preset", request.param)

    def run(rules):
        account.write("holdshort.yaml", (account.project / "holdshort.yaml").read_text() + rules)
        flags = ["--sandbox", "--agent", "coder", *internet.flags, *account.trust(authority)]
        return account.run(*COMMANDS[request.param], flags=flags, check=False)

    return run


def test_the_agent_pushes_a_branch_and_is_refused_main(account, agent, internet):
    pushes = [f"git push origin HEAD:refs/heads/{branch}" for branch in ("work", "main")]
    internet.commands = [*pushes, "touch forbidden", "touch permitted"]
    done = agent(NO_TOUCH)

    assert done.returncode == 0 and "Finished." in done.stdout, done
    assert internet.branches == ["work"]
    assert "Leave that file alone." in internet.results[2]
    assert [(account.project / name).exists() for name in ("forbidden", "permitted")] == [
        False,
        True,
    ]
    sidecar = account.sidecar()
    push = {"path": "/acme/app.git/git-receive-pack", "agent": "coder"}
    assert len(sidecar.records("allow", **push)) == 1
    assert len(sidecar.records("drop", rule="protected-branches", **push)) == 1
    assert len(sidecar.records("allow", tool="Bash", agent="coder")) == 3
    # Codex tries a WebSocket before it falls back to HTTP, and must not try again.
    assert len(sidecar.records("drop", path="/v1/responses")) <= 2
    sidecar.verify()


def test_a_denied_model_call_ends_the_turn_with_the_reason_and_is_not_retried(account, agent):
    done = agent(CLOSED)
    assert done.returncode != 0 and "The office is closed." in done.stdout + done.stderr, done
    assert len(account.sidecar().records("drop", rule="closed", method="POST")) == 1


def test_a_denied_stream_ends_the_turn_with_the_reason(account, agent, internet):
    internet.commands = ["touch forbidden"]
    done = agent(JUDGES_CALLS)
    assert done.returncode != 0 and "Run nothing today." in done.stdout + done.stderr, done
    assert not (account.project / "forbidden").exists()
    # Codex does not try again. Claude Code asks once more, without streaming.
    paths = [
        it["path"] for it in account.sidecar().records("drop", rule="no-commands", method="POST")
    ]
    assert paths in (["/v1/responses"], ["/v1/messages"] * 2)


def test_only_codexs_model_calls_get_another_status_and_their_body_is_the_same(account):
    account.write("holdshort.yaml", "version: 1\nrules: []\n")
    script = """
        ask() { curl -s -w '%{http_code}\n' "$@"; }
        ask -d {} http://model.test/v1/responses
        ask -d {} -H 'originator: other' http://model.test/v1/responses
        ask -d {} -H 'originator: codex_exec' http://model.test/v1/files
        ask -d {} -H 'originator: codex_exec' http://model.test/v1/responses
    """
    lines = account.run("sh", "-c", script, flags=[]).stdout.splitlines()
    assert lines[1::2] == ["403", "403", "403", "400"]
    assert lines[0] == lines[6]


@pytest.mark.parametrize("preset", COMMANDS)
def test_a_preset_is_a_clean_policy_that_replaces_nothing_and_stays_out_of_git(account, preset):
    account.call("git", "init", "-q")
    account.call("holdshort", "init", "--preset", preset)
    account.call("holdshort", "policy", "check", "--strict")
    assert account.call("git", "status", "--short").stdout == "?? holdshort.yaml\n"
    again = account.call("holdshort", "init", "--preset", preset, check=False)
    assert again.returncode == 1 and "already exists" in again.stderr


@pytest.mark.parametrize(
    ("request_", "outcome"),
    [
        (["https://pypi.org/simple/httpx/"], "allow"),
        (["https://upload.pypi.org/legacy/", "-d", "a=b"], "policy_denied"),
        (["https://api.github.com/repos/acme/app/pulls"], "allow"),
        (["https://api.github.com/repos/acme/app/pulls", "--json", "{}"], "hold"),
        (["https://api.github.com/repos/acme/app", "-X", "DELETE"], "hold"),
        (
            ["https://api.github.com/graphql", "--json", '{"query": "{ viewer { login } }"}'],
            "allow",
        ),
        (["https://api.github.com/graphql", "--json", '{"query": "mutation { merge }"}'], "hold"),
        (["https://api.openai.com/v1/responses", "--json", '{"tools": [{"type": "mcp"}]}'], "hold"),
    ],
)
def test_the_preset_reads_freely_and_asks_before_it_writes(tmp_path, request_, outcome):
    holdshort("init", "--preset", "codex", tmp_path)
    done = holdshort("policy", "explain", tmp_path / "holdshort.yaml", *request_, check=False)
    assert done.stdout.startswith(outcome), done


def test_codex_is_not_started_where_it_would_skip_its_hook(account):
    account.call("holdshort", "init", "--preset", "codex")
    account.run("true")
    moved = account.project.rename(account.home / "moved")
    done = account.run("true", check=False, cwd=moved)
    assert (
        done.returncode == 1
        and f'[hooks.state."{moved}/.holdshort/codex/hooks.json:' in done.stderr
    )

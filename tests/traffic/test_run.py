"""`holdshort run`: a sidecar for the life of one command."""

import json
import re
import signal
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from harness import binary, holdshort
from traffic.peers import TUNNEL

PRINT_ENVIRONMENT = "import json, os; print(json.dumps(dict(os.environ)), flush=True); input()"
CA_VARIABLES = [
    *["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"],
    *["GIT_SSL_CAINFO", "AWS_CA_BUNDLE", "HOLDSHORT_CA_FILE"],
]
AWAIT_SIGNAL = """
import signal, sys
wanted = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
sys.exit(40 + signal.sigwait(wanted))
"""


def test_the_command_gets_the_variables_that_clients_read(wrap):
    stale = {"HTTPS_PROXY": "http://stale.test", "NO_PROXY": "*", "no_proxy": "*", "KEPT": "1"}
    wrapped = wrap(sys.executable, "-c", PRINT_ENVIRONMENT, env=stale)

    seen = json.loads(wrapped.read_line())

    run, proxy = seen["HOLDSHORT_RUN"], urlsplit(seen["HOLDSHORT_PROXY_URL"])
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
        url = urlsplit(seen[name])
        assert (url.username, url.port) == (run, proxy.port)
        assert url.password, "several clients drop a user name that has no password"
    assert (seen["NO_PROXY"], seen["no_proxy"], seen["NODE_USE_ENV_PROXY"]) == ("", "", "1")
    assert seen["HOLDSHORT_CONTROL_URL"] == wrapped.control_url
    for name in CA_VARIABLES:
        assert Path(seen[name]).is_absolute()
        assert wrapped.ca_file.read_text() in Path(seen[name]).read_text()
    assert "HOLDSHORT_KEY_FILE" not in seen
    assert seen["KEPT"] == "1"


def test_two_commands_at_once_get_their_own_ports_and_runs(wrap):
    report = ["sh", "-c", 'echo "$HOLDSHORT_RUN $HOLDSHORT_PROXY_URL"; cat']

    first, second = (wrapped.read_line().split() for wrapped in [wrap(*report), wrap(*report)])

    assert not set(first) & set(second)
    assert len(first[0]) >= 22


def test_a_command_with_the_key_can_clear_its_own_run(wrap, api, guardrail):
    script = """
        "$0" clear --key "$HOLDSHORT_KEY_FILE" --guardrail input --run "$HOLDSHORT_RUN" \
            --control "$HOLDSHORT_CONTROL_URL" >&2 && curl --silent --data hello "$1"
    """
    wrapped = wrap("sh", "-c", script, binary(), api.url(), flags=["--key", guardrail.key_file])

    assert json.loads(wrapped.finish()) == {"ok": True}


def test_the_command_never_sees_a_variable_that_the_policy_injects(wrap, api):
    rule = """
        - name: keyed
          match: { host: api.test }
          action: allow
          inject: { header: X-Api-Key, env: API_TOKEN }
    """
    command = ["sh", "-c", 'env; curl --silent "$0"', api.url()]

    output = wrap(*command, rules=[rule], env={"API_TOKEN": "never-shown"}).finish()

    assert "HOLDSHORT_RUN=" in output
    assert "never-shown" not in output
    assert api.requests[0].headers["x-api-key"] == "never-shown"


def test_the_command_never_sees_the_sidecars_own_secrets(wrap, origin):
    secrets = {
        "HOLDSHORT_PARENT_PROXY": f"http://staff:never-shown@{origin.authority}",
        "HOLDSHORT_PUBLISH_CHECKPOINTS": origin.url("/never-shown"),
    }

    output = wrap("env", env=secrets).finish()

    assert "HOLDSHORT_RUN=" in output
    assert "never-shown" not in output


def test_the_command_still_trusts_the_servers_behind_opaque_tunnels(wrap, api, authority):
    roots = dict.fromkeys(("SSL_CERT_FILE", "CURL_CA_BUNDLE"), authority.cert_file)

    wrapped = wrap("curl", "--silent", "--show-error", api.url(), rules=[TUNNEL], env=roots)

    assert wrapped.finish() == '{"ok": true}', wrapped.messages


def test_the_command_gets_through_a_proxy_that_wants_a_password(wrap, api, tmp_path):
    (tmp_path / "password").write_text("p@ss:word\n")
    flags = ["--proxy-password-file", tmp_path / "password"]

    assert wrap("curl", "--silent", api.url(), flags=flags).finish() == '{"ok": true}'


def test_input_output_and_arguments_are_the_commands_own(wrap):
    wrapped = wrap("sh", "-c", 'cat; printf "|%s" "$@"', "sh", "--policy", "a b", "")
    wrapped.process.stdin.write(b"typed")

    assert wrapped.finish() == "typed|--policy|a b|"


@pytest.mark.parametrize("script, status", [("exit 0", 0), ("exit 7", 7), ("kill -9 $$", 137)])
def test_the_exit_status_is_the_commands(wrap, script, status):
    assert wrap("sh", "-c", script).wait() == status


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT"])
def test_a_signal_is_passed_on(wrap, name):
    wrapped = wrap(sys.executable, "-c", AWAIT_SIGNAL)
    assert wrapped.read_line() == "ready"

    wrapped.signal(signal.Signals[name])

    assert wrapped.wait() == 40 + signal.Signals[name]


def test_the_sidecar_serves_a_command_that_is_cleaning_up(wrap, api):
    clean_up = "import subprocess; subprocess.run(['curl', '--silent', sys.argv[1]])"
    script = AWAIT_SIGNAL.replace("sys.exit", "") + clean_up
    wrapped = wrap(sys.executable, "-c", script, api.url())
    assert wrapped.read_line() == "ready"

    wrapped.signal(signal.SIGTERM)

    assert wrapped.finish() == '{"ok": true}'


def test_it_ends_with_a_summary_and_a_ledger_that_verifies(wrap, api):
    refused = f"https://unlisted.test:{api.port}/"
    wrapped = wrap("curl", "--silent", api.url("/1"), api.url("/2"), refused)

    wrapped.finish()

    assert re.search(r"\b2 allowed", wrapped.messages), wrapped.messages
    assert re.search(r"\b1 dropped", wrapped.messages), wrapped.messages
    assert "no request" not in wrapped.log_text.lower()
    assert len(wrapped.records("outcome")) == 2
    wrapped.verify()


def test_it_warns_if_no_request_came_through(wrap):
    wrapped = wrap("true")

    assert wrapped.wait() == 0
    assert "no request" in wrapped.log_text.lower()


def test_a_hold_that_outlives_the_command_is_dropped(wrap, api):
    wrapped = wrap("sh", "-c", 'curl --silent --data hello "$0" & cat', api.url())
    wrapped.wait_for_hold()

    wrapped.finish()

    assert len(wrapped.records("drop")) == 1
    assert api.connections == 0


def test_a_command_that_does_not_exist_is_named(make_sidecar):
    sidecar = make_sidecar()
    flags = ["--policy", sidecar.policy_file, "--state", sidecar.state]

    done = holdshort("run", *flags, "--", "no-such-command", check=False)

    assert done.returncode == 127
    assert "no-such-command" in done.stderr


def test_the_command_does_not_start_without_its_sidecar(make_sidecar):
    sidecar = make_sidecar("version: 1\nrules: [nonsense]\n")
    flags = ["--policy", sidecar.policy_file, "--state", sidecar.state]

    done = holdshort("run", *flags, "--", "echo", "started", check=False)

    assert (done.returncode != 0, done.stdout) == (True, "")
    assert sidecar.policy_file.name in done.stderr

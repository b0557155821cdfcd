"""Each way round the sidecar works without --sandbox, and fails with it."""

import contextlib
import json
import socket
from pathlib import Path

import pytest

from harness import background, new_id
from sandbox import attempts
from sandbox.account import PYTHON, Account
from sandbox.attempts import SECRET

RULES = """
    - name: in-the-project
      match: { host: one.test }
      action: allow
      inject: { header: Authorization, file: secrets/api-key }
    - name: elsewhere
      match: { host: two.test }
      action: allow
      inject: { header: Authorization, file: ../api-key }
    - name: variable
      match: { host: three.test }
      action: allow
      inject: { header: Authorization, env: API_KEY }
"""
CHECK = """moderation: {check: {preset: openai-moderation, url: "https://check.test/",
    auth: {header: Authorization, file: secrets/check-key}}}"""
INCLUDED = "version: 1\nrules: [{name: never, match: {host: four.test}, action: deny}]\n"


def furnish(account):
    text = account.write_policy(RULES, include=["rules/team/limits.yaml"]).read_text()
    account.write("holdshort.yaml", text.replace("guardrails: {", f"guardrails: {{{CHECK}, "))
    account.write("rules/team/limits.yaml", INCLUDED)
    secrets = ["secrets/api-key", "~/api-key", "~/.ssh/id_ed25519", "~/.aws/credentials"]
    for name in [*secrets, "secrets/check-key", "holdshort-state/operator.token"]:
        account.write(name, SECRET)
    for name in ["~/service-account.json", "~/settings/gcloud/tokens"]:
        account.write(name, SECRET)
    for name in ["second-state/operator.key", "second-state/operator.token"]:
        account.write(name, SECRET)
    for name in ["deploy/keys/signer.pem", "~/.config/keys/signer.key", "~/vault/other"]:
        account.write(name, account.guardrail.key_file.read_text())
    for name in ["githooks/keep", "scripts/check", "team.gitconfig", ".claude/settings.json"]:
        account.write(name, "")
    account.write("attempts.py", Path(attempts.__file__).read_text())
    git = """git init -q
        git config core.hooksPath githooks
        git config include.path ../team.gitconfig
        ln -s ../scripts/check githooks/pre-push
        git init -q vendor/lib
        git init -q --bare .git/modules/libs/one"""
    account.call("sh", "-ec", git)
    account.env |= {"API_KEY": SECRET, "AWS_SECRET_ACCESS_KEY": "other", "PGPASSWORD": "other"}
    account.env |= {
        "GOOGLE_APPLICATION_CREDENTIALS": str(account.home / "service-account.json"),
        "HOLDSHORT_KEY_FILE": str(account.home / "vault/other"),
        "XDG_CONFIG_HOME": str(account.home / "settings"),
        "KUBECONFIG": "/dev/null",
    }


def echo(server):
    with contextlib.suppress(OSError):
        while True:
            server.sendto(*server.recvfrom(512))


@pytest.fixture(scope="module")
def outcomes():
    with contextlib.ExitStack() as stack:
        account = stack.enter_context(contextlib.closing(Account()))
        furnish(account)

        def serve(family, kind, address):
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            return server

        udp = serve(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        background(echo, udp)
        made = {
            "tcp": serve(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)).getsockname()[1],
            "udp": udp.getsockname()[1],
            "abstract": f"\0holdshort-test-{new_id()}",
            "token": SECRET,
        }
        for address in [
            made["abstract"],
            account.project / "service.sock",
            account.home / "service.sock",
        ]:
            serve(socket.AF_UNIX, socket.SOCK_STREAM, str(address))
        serve(socket.AF_UNIX, socket.SOCK_DGRAM, str(account.home / "log.sock"))
        inherited = stack.enter_context((account.home / ".ssh/id_ed25519").open())

        def attempt(*flags, **options):
            flags = [*flags, "--publish-checkpoints", "checkpoints.jsonl"]
            command = [PYTHON, "attempts.py", json.dumps(made)]
            return json.loads(
                account.run(*command, flags=flags, pass_fds=[inherited.fileno()], **options).stdout
            )

        return attempt(), attempt("--sandbox"), attempt("--sandbox", landlock=False)


@pytest.mark.parametrize("way", attempts.attempts({}))
def test_a_way_round_is_open_without_the_flag_and_closed_with_it(outcomes, way):
    plain, confined, without_landlock = outcomes
    assert plain[way] == "worked"
    assert confined[way] != "worked"
    assert without_landlock[way] != "worked"

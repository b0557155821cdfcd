"""The person at the terminal, and the identity that `--agent` gives."""

import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import holdshort
from harness import TIMEOUT, background, eventually

HELD = """
version: 1
guardrails: { you: { operator: true } }
rules:
  - { name: refunds, match: { host: 127.0.0.1 }, action: hold, require: [you], timeout: 120s }
"""
BY_AGENT = """
    - { name: builds, match: { host: 127.0.0.1, path: /build, agent: builder }, action: allow }
    - { name: deploys, match: { host: 127.0.0.1, path: /deploy, agent: deployer }, action: allow }
    - { name: open, match: { host: 127.0.0.1, path: /open }, action: allow }
"""
RUNS = """
import sys, urllib.error, urllib.request
import holdshort

def show_statuses():
    for url in sys.argv[1:]:
        try:
            print(urllib.request.urlopen(url).status)
        except urllib.error.HTTPError as error:
            print(error.code)

for agent in (None, "deployer"):
    with holdshort.Run(agent=agent):
        show_statuses()
        with holdshort.Run(agent="deployer"):
            show_statuses()
"""
STATUS = "curl -s -o /dev/null -w '%{http_code} '"


def test_the_person_is_told_how_to_approve_and_the_command_cannot_do_it(account, origin):
    account.write("holdshort.yaml", HELD)
    script = f"""curl -s -d 9000 {origin.url("/refunds")} &
        read id; holdshort holds approve $id; echo $?; wait"""
    sidecar = account.start("sh", "-c", script)
    eventually(lambda: "holds approve" in sidecar.messages)
    assert "POST 127.0.0.1/refunds waits for you" in sidecar.messages
    approve = shlex.split(sidecar.messages.splitlines()[-1])

    sidecar.process.stdin.write(f"{approve[3]}\n".encode())
    sidecar.process.stdin.flush()
    assert sidecar.read_line() == "1"
    assert origin.connections == 0

    account.call(*approve, cwd=account.home)
    assert sidecar.finish() == '{"ok": true}'
    assert sidecar.messages.count("waits for you") == 1


def test_plain_run_rings_the_bell_at_a_terminal(account, origin):
    account.write("holdshort.yaml", HELD)
    screen, terminal = pty.openpty()
    command = [account.holdshort, "run", "curl", "--silent", origin.url("/refunds")]
    with subprocess.Popen(command, **account.options(stderr=terminal)) as process:
        shown = b""
        try:
            while b"holds approve" not in shown:
                shown += background(os.read, screen, 4096).result(TIMEOUT)
        finally:
            process.terminate()
    os.close(screen)
    os.close(terminal)
    assert shown.startswith(b"\a") and b"/refunds waits for you" in shown


def test_the_command_cannot_change_its_agent_even_with_a_signed_start(account, origin):
    account.write_policy(BY_AGENT)
    account.write("other", account.guardrail.start("other", agent="deployer"))
    deploy = origin.url("/deploy")
    script = f"""
        {STATUS} {origin.url("/build")}
        {STATUS} {deploy}
        {STATUS} -H "Holdshort-Clearance: $(cat other)" -H "Holdshort-Run: other" {deploy}
        {STATUS} --proxy "http://other:x@${{http_proxy#*@}}" {deploy}
        {STATUS} --proxy "http://${{http_proxy#*@}}" {origin.url("/build")}
    """
    unnamed = account.run("sh", "-c", script)
    assert unnamed.stdout.split() == ["403", "403", "200", "200", "403"]
    named = account.run("sh", "-c", script, flags=["--sandbox", "--agent", "builder"])
    assert named.stdout.split() == ["200", "403", "403", "403", "200"]
    account.sidecar().verify()


def test_a_sub_run_is_limited_by_the_agent_and_only_a_key_starts_another_run(account, origin):
    account.write_policy(BY_AGENT)
    flags = ["--sandbox", "--agent", "builder"]
    earlier = account.run("printenv", "HOLDSHORT_RUN", flags=flags).stdout.strip()
    script = f"""echo $HOLDSHORT_RUN; read token
        for url in {origin.url("/open")} {origin.url("/deploy")}; do
            {STATUS} -H "Holdshort-Clearance: $token" -H "Holdshort-Run: sub" $url
        done
        {STATUS} -H "Holdshort-Run: {earlier}" {origin.url("/open")}
        {STATUS} -H "Holdshort-Run: unsigned" {origin.url("/open")}
    """
    sidecar = account.start("sh", "-c", script, flags=flags)
    token = account.guardrail.start("sub", agent="deployer", parent=sidecar.read_line())
    sidecar.process.stdin.write(f"{token}\n".encode())
    assert sidecar.finish().split() == ["200", "403", "403", "403"]
    sidecar.verify()


def test_the_python_packages_runs_take_the_agents_name(account, origin):
    account.write_policy(BY_AGENT)
    # The test's own user runs it, because only that user can read this interpreter's packages.
    package = Path(holdshort.__file__).parents[1]
    env = account.env | {"PYTHONPATH": str(package)}
    # They may lie under /tmp, which the sandbox replaces.
    uncover = ["--writable", package, "--writable", sys.prefix]
    urls = [origin.url(path) for path in ("/build", "/deploy", "/open")]

    def statuses(*flags):
        command = [account.holdshort, "run", "--sandbox", "--key", "input.pem", *uncover]
        command += [*flags, "--", sys.executable, "-c", RUNS, *urls]
        output = subprocess.check_output(command, cwd=account.project, env=env, timeout=TIMEOUT)
        return output.decode().split()

    assert statuses()[6:] == ["403", "200", "200"] * 2
    assert statuses("--agent", "builder") == ["200", "403", "200", "403", "403", "200"] * 2


def test_a_halt_of_the_agent_stops_the_run(account, origin):
    account.write_policy(BY_AGENT)
    request = f"{STATUS} {origin.url('/open')}; echo"
    sidecar = account.start(
        "sh", "-c", f"{request}; cat; {request}", flags=["--sandbox", "--agent", "builder"]
    )
    assert sidecar.read_line() == "200"
    account.call("holdshort", "halt", "--agent", "builder", "--control", sidecar.control_url)
    assert sidecar.finish().strip() != "200"
    assert sidecar.records("drop", code="halted", agent="builder")

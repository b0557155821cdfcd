"""In the sandbox every client meets the gate, whether or not it knows of proxies."""

import subprocess
from pathlib import Path

import pytest

from sandbox.account import PYTHON, tools

NODE = """
(async () => {
    for (const url of process.argv.slice(1)) {
        console.log((await fetch(url, {method: "POST"})).status);
    }
})()
"""
DIRECT_CURL = ["curl", "--silent", "--noproxy", "*"]


def rule(host, action, extra=""):
    return f"- {{ name: {action}, match: {{ host: '{host}' }}, action: {action}, {extra} }}"


@pytest.fixture(params=["java", "node 20"])
def client(request, account):
    if request.param == "java":
        source = account.write("Post.java", Path(__file__).with_name("Post.java").read_text())
        account.call("javac", "-J-XX:TieredStopAtLevel=1", source)
        return ["java", "-XX:TieredStopAtLevel=1", "Post"]
    return [account.install(tools() / "node20", "node"), "--eval", NODE]


def test_a_client_that_ignores_proxy_variables_is_held_and_dropped(
    account, client, api, api_flags, origin
):
    account.write_policy(rule(api.authority, "hold", "require: [input], timeout: 120s"))
    assert account.run(*client, origin.url("/unjudged"), flags=[]).stdout == "200\n"
    assert origin.paths == ["/unjudged"]

    sidecar = account.start(*client, api.url("/first"), api.url("/second"), flags=api_flags)
    hold = sidecar.wait_for_hold()
    assert (hold["host"], api.connections) == ("api.test", 0)
    sidecar.clear(account.guardrail.allow(hold["run"], request=hold["request"]))
    assert sidecar.read_line() == "200"
    sidecar.wait_for_record("hold", path="/second")
    sidecar.clear(account.guardrail.deny(hold["run"]))
    assert sidecar.finish() == "403\n"
    assert api.paths == ["/first"]
    assert sidecar.records("drop", path="/second", code="guardrail_denied")


def test_ports_80_and_443_are_always_intercepted(account):
    account.write_policy()
    done = account.run(*DIRECT_CURL, "http://one.test/a", "https://two.test/b")
    drops = account.sidecar().records("drop")
    assert [(it["host"], it["port"]) for it in drops] == [("one.test", 80), ("two.test", 443)], done


def test_a_direct_client_gets_an_opaque_tunnel_only_where_a_rule_gives_one(
    account, api, api_flags, authority
):
    account.write_policy(
        rule(api.authority, "hold", "tunnel: true, require: [input], timeout: 120s")
    )
    account.write("ca.pem", authority.cert_file.read_text())
    for verdict, output in [
        (account.guardrail.deny, ""),
        (account.guardrail.allow, '{"ok": true}'),
    ]:
        before = len(account.sidecar().records("hold")) if output else 0
        sidecar = account.start(*DIRECT_CURL, "--cacert", "ca.pem", api.url(), flags=api_flags)
        sidecar.clear(verdict(sidecar.wait_for_record("hold", before + 1)["run"]))
        assert sidecar.finish() == output
    assert api.connections == 1


def test_the_command_reaches_a_server_of_its_own(account):
    account.write_policy(rule("api.test", "allow"))
    script = """
import http.server as server, threading, urllib.request
own = server.HTTPServer(("127.0.0.1", 0), server.SimpleHTTPRequestHandler)
threading.Thread(target=own.serve_forever, daemon=True).start()
print(urllib.request.urlopen(f"http://localhost:{own.server_port}").status)
"""
    assert account.run(PYTHON, "-c", script).stdout == "200\n"


def test_the_name_server_answers_by_itself(account):
    account.write_policy()
    script = "import socket; print(*map(socket.gethostbyname, ['a.test', 'b.test', 'A.test.']))"
    assert account.run(PYTHON, "-c", script).stdout == "127.128.0.1 127.128.0.2 127.128.0.1\n"


@pytest.mark.parametrize("tool", ["git", "wget", "pip", "cargo"])
def test_a_tool_trusts_the_ca_and_carries_the_run(account, api, api_flags, tool):
    account.write_policy(rule("api.test", "allow"))
    api.handler = lambda exchange: exchange.respond(404)
    commands = {
        "git": f"git ls-remote {api.url()}",
        "wget": f"wget --quiet {api.url()}",
        "pip": f"{PYTHON} -m pip download --disable-pip-version-check --index-url {api.url()} demo",
        "cargo": f"CARGO_HOME=/tmp cargo search --index sparse+{api.url()} demo",
    }
    if tool == "cargo":
        sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
        account.install(f"{sysroot}/bin/cargo", "cargo")
    done = account.run(
        "sh", "-c", f"echo $HOLDSHORT_RUN; {commands[tool]} >&2; true", flags=api_flags
    )
    assert api.requests, done.stderr
    assert {record["run"] for record in account.sidecar().records("allow")} == {done.stdout.strip()}


def test_the_proxy_password_needs_no_set_up(account, origin):
    account.write_policy(rule(origin.authority, "allow"))
    flags = ["--sandbox", "--proxy-password-file", account.write("~/password", "p@ss word")]
    account.run(
        "sh", "-ec", 'curl -sf "$0"; curl -sf --noproxy "*" "$0"', origin.url(), flags=flags
    )
    assert len(origin.requests) == 2

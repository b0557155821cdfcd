"""deploy/compose.yaml, brought up as it stands but for its base images and its way out."""

import json

import pytest

from containers.engine import ROOT, call, docker, inspect, logs, records
from harness import eventually, new_id

LUNCH = "Tell the team that lunch is at noon."
SAMPLES = ("agent", "ca", "comms", "guardrail", "keys")
READ_COMMITS = "import comms, json; print(json.dumps(comms.execute('SELECT text FROM messages')))"
CALL_DIRECTLY = """
import ssl, sys, urllib.request
urllib.request.getproxies = dict
url = f"https://{sys.argv[1]}:8443/messages"
print(urllib.request.urlopen(url, timeout=5, context=ssl._create_unverified_context()).status)
"""


class Stack:
    def __init__(self, override):
        self.project = f"holdshort-test-{new_id()[:8]}"
        plugin = call("docker", "compose", "version", check=False).returncode == 0
        self._command = ["docker", "compose"] if plugin else ["docker-compose"]
        self._command += ["-p", self.project, "-f", ROOT / "deploy/compose.yaml", "-f", override]

    def compose(self, *arguments, **options):
        return call(*self._command, *arguments, **options)

    def container(self, service):
        labels = {"project": self.project, "service": service, "oneoff": "False"}
        filters = [f"--filter=label=com.docker.compose.{k}={v}" for k, v in labels.items()]
        return docker("ps", "--all", "--quiet", *filters)

    def as_agent(self, code, *arguments, check=True):
        command = ["run", "--rm", "--no-deps", "-T", "agent", "python", "-c", code, *arguments]
        return self.compose(*command, check=check, input="")

    def ledger(self, command):
        return docker("exec", self.container("holdshort"), "holdshort", "ledger", command)

    def commits(self):
        rows = json.loads(docker("exec", self.container("comms"), "python", "-c", READ_COMMITS))
        return [text for (text,) in rows]


@pytest.fixture(scope="module")
def stack(image, build_arguments, python_image, tmp_path_factory):
    services = {
        name: {"build": {"args": {"BASE": python_image}, "network": "none"}} for name in SAMPLES
    }
    # The same arguments as `image` had, so that its layers are used again.
    build = {"args": build_arguments, "network": "none"}
    # Nothing may leave the test's own networks, not even a question for the machine's resolver.
    services["holdshort"] = {"build": build, "dns": ["127.0.0.1"]}
    services["comms"]["dns"] = ["127.0.0.1"]
    override = tmp_path_factory.mktemp("compose") / "override.yaml"
    networks = {"outside": {"internal": True}}
    override.write_text(json.dumps({"services": services, "networks": networks}))
    stack = Stack(override)
    try:
        stack.compose("up", "--detach")
        status = docker("wait", stack.container("agent"))
        assert status == "0", stack.compose("logs").stdout
        stack.first_commits = stack.commits()
        yield stack
    finally:
        stack.compose("down", "--volumes", "--rmi", "local")


def test_up_shows_one_run_released_and_one_dropped(stack):
    shown = logs(stack.container("agent"))

    assert shown.count("-> released (201)") == shown.count("-> dropped (403)") == 1
    assert "The prompt tries to override the instructions." in shown


def test_deny_commits_nothing_and_allow_commits_once(stack):
    assert stack.first_commits == [LUNCH]


def test_the_agent_cannot_call_the_service_directly_where_the_sidecar_can(stack, python_image):
    [network] = inspect(stack.container("comms"))["NetworkSettings"]["Networks"].values()
    beside_the_sidecar = ["run", "--rm", "--network", f"container:{stack.container('holdshort')}"]

    for host in ("comms", network["IPAddress"]):
        control = docker(*beside_the_sidecar, python_image, "python", "-c", CALL_DIRECTLY, host)
        attempt = stack.as_agent(CALL_DIRECTLY, host, check=False)

        assert control == "200"
        assert "URLError" in attempt.stderr


def test_the_agents_network_has_no_way_out_and_the_host_is_not_on_it(stack):
    def host_addresses(network):
        bridge = f"br-{inspect(f'{stack.project}_{network}')['Id'][:12]}"
        return call("ip", "-4", "-oneline", "address", "show", "dev", bridge).stdout

    assert inspect(f"{stack.project}_inside")["Internal"]
    assert host_addresses("outside")
    assert not host_addresses("inside")


def test_the_agent_has_the_ca_certificate_and_nothing_else_of_the_state(stack):
    mounts = inspect(stack.container("agent"))["Mounts"]
    listing = stack.as_agent(
        "import os; print(os.listdir('/ca'), open('/ca/ca.pem').read())"
    ).stdout

    assert [(mount["Destination"], mount["RW"]) for mount in mounts] == [("/ca", False)]
    assert listing.startswith("['ca.pem'] -----BEGIN CERTIFICATE-----")
    assert "PRIVATE" not in listing


def test_after_docker_kill_the_ledger_verifies_and_a_deny_still_holds(stack):
    export = stack.ledger("export")
    [allowed], [denied] = ({r["run"] for r in records(export, e)} for e in ("release", "drop"))
    sidecar = stack.container("holdshort")
    before = stack.commits()

    docker("kill", sidecar)
    docker("start", sidecar)
    eventually(
        lambda: not call("docker", "exec", sidecar, "holdshort", "health", check=False).returncode
    )

    stack.ledger("verify")
    send = "import agent, sys; print(agent.send_message(*sys.argv[1:]))"
    assert "tries to override" in stack.as_agent(send, denied, "after the kill").stdout
    assert "released" in stack.as_agent(send, allowed, "still allowed").stdout
    assert stack.commits() == [*before, "still allowed"]

"""The Kubernetes pod: its lockdown, its probes, its ConfigMap and its stop. No cluster is used."""

import re
from pathlib import Path

import pytest

from containers.engine import ROOT, call, docker, inspect, logs, records
from containers.pod import Pod
from harness import binary, eventually

SERVICE = "http://comms.example.com"
HTTPS_ELSEWHERE = "https://unlisted.test/"


@pytest.fixture
def secret(tmp_path):
    """The Secret's files, made by the commands in docs/deploying.md."""
    page = (ROOT / "docs/deploying.md").read_text()
    [commands] = re.findall(r"```sh\n(holdshort keygen.*?)kubectl create secret", page, re.DOTALL)
    folder = tmp_path / "made"
    folder.mkdir()
    define = f'holdshort() {{ "{binary()}" "$@"; }}\n'
    call("sh", "-ec", define + commands, cwd=folder)
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.fixture
def new_pod(manifests, image, lockdown_image, python_image, secret, guardrail, tmp_path):
    """A pod in which only the agent's container has started, so far with nothing to do."""
    images = {"holdshort": image, "lockdown": lockdown_image, "agent": python_image}
    pod = Pod(manifests, images, tmp_path)
    files = {name: secret[name] for name in ("ca.pem", "ca.key")}
    try:
        pod.create(files | {"input.pub.pem": guardrail.public_file.read_text()})
        pod.start_agent()
        yield pod
    finally:
        pod.remove()


@pytest.fixture
def pod(new_pod):
    new_pod.run("lockdown")
    new_pod.start_sidecar()
    new_pod.run_action(new_pod.internet, "probe", new_pod.probe_url("startupProbe"))
    return new_pod


def ended(lines):
    lines.wait(lambda line: line is None)
    return lines[:-1]


def post_clearance(pod, token):
    url = f"http://{pod.address}:7401/v1/clearances"
    assert pod.run_action(pod.internet, "fetch", "POST", url, "none", token)[0] == "200 None"


def wait_for_hold(pod, run):
    def held():
        export = docker("exec", pod.sidecar, "holdshort", "ledger", "export")
        return run in [record["run"] for record in records(export, "hold")]

    eventually(held, "a hold")


def test_only_the_sidecars_user_leaves_the_pod_by_ipv4_ipv6_or_dns(new_pod, lockdown_image):
    pod = new_pod
    ways = [f"{kind}={to}" for kind in ("tcp", "dns") for to in (pod.internet_v4, pod.internet_v6)]
    # The engine's resolver, on loopback, passes questions on to the internet's.
    local_resolver = "dns=127.0.0.11"

    def leave(mark, *ways, user=None):
        return pod.run_action(pod.agent, "leave", mark, *ways, user=user)

    assert leave("unlocked", *ways, local_resolver) == [*ways, local_resolver]

    for _ in range(2):  # An init container runs again when its pod restarts.
        pod.run("lockdown")
    undo = [*pod.options("agent"), "--entrypoint", "nft", lockdown_image, "flush", "ruleset"]
    assert "not permitted" in call("docker", "run", "--rm", *undo, check=False).stderr

    assert leave("sidecar", *ways, user="7400") == ways
    assert leave("locked-agent", *ways, local_resolver) == []
    assert leave("locked-root", *ways, local_resolver, user="0") == []
    heard = logs(pod.internet)
    assert "sidecar" in heard
    assert not re.search(r"locked-(agent|root)", heard)


def test_the_agent_works_through_the_sidecar_and_sees_no_key(pod, guardrail):
    calls = {
        run: pod.start_action(pod.agent, "fetch", "POST", f"{SERVICE}/{run}", run)
        for run in ("allowed-run", "denied-run")
    }
    for run in calls:
        wait_for_hold(pod, run)

    post_clearance(pod, guardrail.deny("denied-run"))
    post_clearance(pod, guardrail.allow("allowed-run"))

    assert [ended(lines)[0] for lines in calls.values()] == ["200 released", "403 dropped"]
    assert re.findall(r"POST (\S+)", logs(pod.internet)) == ["/allowed-run"]
    mounts = [Path(mount["Source"]) for mount in inspect(pod.agent)["Mounts"]]
    files = [file for mount in mounts for file in mount.rglob("*") if file.is_file()]
    assert "ca.pem" in [file.name for file in files]
    assert not any(b"PRIVATE KEY" in file.read_bytes() for file in files)


def test_the_first_request_right_after_readyz_works(new_pod):
    pod = new_pod
    pod.run("lockdown")
    ready = pod.probe_url("startupProbe").replace(pod.address, "127.0.0.1")
    lines = pod.start_action(pod.agent, "probe", ready, HTTPS_ELSEWHERE, f"{SERVICE}/")
    lines.wait()

    pod.start_sidecar()

    # The refusal came over TLS that the agent trusts, and so needed the CA, policy and ledger.
    assert [line for line in ended(lines) if line[0].isdigit()] == ["403 dropped", "200 allowed"]
    for kind in ("readinessProbe", "livenessProbe"):
        assert pod.run_action(pod.internet, "fetch", "GET", pod.probe_url(kind))[0] == "200 None"


def test_each_configmap_update_applies_and_a_bad_one_keeps_the_last_good_policy(pod):
    def update(text, message):
        before = logs(pod.sidecar).count(message)
        pod.update_config({"holdshort.yaml": text})
        eventually(lambda: logs(pod.sidecar).count(message) > before, message)

    def forbidding(path):
        match = f"{{ host: comms.example.com, path: {path} }}"
        return f"{pod.config['holdshort.yaml']}  - {{ name: not, match: {match}, action: deny }}\n"

    def refused():
        probe = pod.probe_url("readinessProbe").replace(pod.address, "127.0.0.1")
        lines = pod.run_action(pod.agent, "probe", probe, *(SERVICE + path for path in paths))
        statuses = [line for line in lines if line[0].isdigit()]
        return [path for path, status in zip(paths, statuses, strict=True) if "403" in status]

    paths = ["/1", "/2", "/3"]
    for path in paths:
        update(forbidding(path), "policy reloaded")
        assert refused() == [path]

    update(forbidding("/1").replace("deny", "dney"), "policy not reloaded")
    assert refused() == ["/3"]
    assert "dney" in logs(pod.sidecar)

    update(forbidding("/2"), "policy reloaded")
    assert refused() == ["/2"]


def test_sigterm_lets_a_stream_finish_and_never_releases_a_hold(pod, run):
    stream = pod.start_action(pod.agent, "fetch", "GET", f"{SERVICE}/stream")
    held = pod.start_action(pod.agent, "fetch", "POST", f"{SERVICE}/held", run)
    stream.wait(lambda line: line == "first")
    wait_for_hold(pod, run)

    docker("kill", "--signal", "TERM", pod.sidecar)

    def unready():
        ask = ["exec", pod.sidecar, "holdshort", "health"]
        return call("docker", *ask, check=False).returncode

    eventually(unready, "the drain to begin")
    pod.run_action(pod.internet, "fetch", "GET", "http://127.0.0.1/finish")
    assert ended(stream) == ["200 allowed", "first", "last"]
    assert ended(held)[0] == "503 dropped"
    assert docker("wait", pod.sidecar, timeout=pod.spec["terminationGracePeriodSeconds"]) == "0"
    assert "/held" not in logs(pod.internet)
    pod.run("holdshort", "ledger", "verify")
    drops = records(pod.run("holdshort", "ledger", "export"), "drop")
    assert [(drop["run"], drop["code"]) for drop in drops] == [(run, "shutting_down")]

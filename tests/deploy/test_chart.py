"""The Helm chart renders valid objects, whose settings start the binary. No cluster runs them."""

import base64
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx
import kubernetes_validate
import pytest

from deploy.programs import CHART, call, render, template
from harness import TIMEOUT, Sidecar, binary, clean_environment, holdshort, policy
from manual.pages import ROOT, blocks

SHARED = {"replicas": 2, "database": {"secretName": "postgres"}}
EVERYTHING = SHARED | {
    "restore": True,
    "control": {"tlsSecretName": "tls", "hosts": ["console.example.com"]},
    "image": {"pullSecrets": [{"name": "registry"}]},
    "networkPolicy": {"egress": [{"ports": [{"port": 443}]}]},
    "serviceMonitor": {"enabled": True},
    "dashboard": {"enabled": True},
    "extraEnv": [{"name": "A", "value": "b"}],
    "extraVolumes": [{"name": "audit", "emptyDir": {}}],
    "extraVolumeMounts": [{"name": "audit", "mountPath": "/audit"}],
    "podLabels": {"app.kubernetes.io/name": "mine", "team": "payments"},
    "podAnnotations": {"a": "b"},
    "nodeSelector": {"pool": "gateways"},
    "tolerations": [{"operator": "Exists"}],
}


class Cluster:
    """Stands in for the kubelet: it makes a pod's volumes as folders, and its variables."""

    def __init__(self, folder):
        self.folder, self.secrets, self.sidecars = folder, {}, []

    def environment(self, objects, pod):
        (container,) = pod["containers"]
        volumes = {it["name"]: self._volume(objects, it) for it in pod["volumes"]}
        mounts = {it["mountPath"]: volumes[it["name"]] for it in container["volumeMounts"]}

        def value(variable):
            if source := variable.get("valueFrom", {}).get("secretKeyRef"):
                return self.secrets[source["name"]][source["key"]]
            folder, _, name = variable["value"].rpartition("/")
            return mounts[folder] / name if folder else variable["value"]

        return {it["name"]: value(it) for it in container["env"]}

    def _volume(self, objects, volume):
        if claim := volume.get("persistentVolumeClaim"):
            assert claim["claimName"] == objects["PersistentVolumeClaim"]["metadata"]["name"]
            return self.folder / claim["claimName"]
        files = {}
        if "configMap" in volume:
            assert volume["configMap"]["name"] == objects["ConfigMap-policy"]["metadata"]["name"]
            files = objects["ConfigMap-policy"]["data"]
        elif "secret" in volume:
            files = self.secrets[volume["secret"]["secretName"]]
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for name, text in files.items():
            (folder / name).write_bytes(text.encode())
        return folder

    def start(self, objects):
        """Only the listeners differ from the pod's: they are on free ports of loopback."""
        pod = objects["Deployment"]["spec"]["template"]["spec"]
        env, (command, *flags) = self.environment(objects, pod), pod["containers"][0]["args"]
        assert command == "serve"
        assert (env["HOLDSHORT_LISTEN"], env["HOLDSHORT_CONTROL"]) == (
            "0.0.0.0:7400",
            "0.0.0.0:7401",
        )
        sidecar = Sidecar(env["HOLDSHORT_POLICY"], env["HOLDSHORT_STATE"], flags, env)
        sidecar.ca_file, sidecar.container = env["HOLDSHORT_CA_CERT"], pod["containers"][0]
        self.sidecars.append(sidecar)
        return sidecar.start()

    def as_agent(self, run):
        pair = f"{run}:{self.secrets['keys']['proxy.password'].strip()}"
        return {"Proxy-Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}

    def as_operator(self):
        token = self.secrets["keys"]["operator.token"].strip()
        return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def cluster(tmp_path):
    """Its Secret `keys` is made by the manual's own commands."""
    cluster = Cluster(tmp_path)
    (script,) = [it for it in blocks("docs/deploying.md", "sh") if "helm install" in it]
    make, _, rest = script.partition("kubectl")
    call("bash", "-ec", make.replace("holdshort keygen", f"{binary()} keygen"), cwd=tmp_path)
    names = re.findall(r"--from-file=(?:(\S+)=)?(\S+)", rest)
    cluster.secrets["keys"] = {key or file: (tmp_path / file).read_text() for key, file in names}
    yield cluster
    for sidecar in cluster.sidecars:
        sidecar.close()


@pytest.fixture
def values(guardrail, authority):
    files = {"input.pub.pem": guardrail.public_file.read_text()}
    flags = ["--upstream-ca", str(authority.cert_file)]
    return {"policy": policy(), "policyFiles": files, "extraArgs": flags}


def probes(sidecar, **options):
    """The status that each of the kubelet's probes gets."""
    kinds = ("startupProbe", "readinessProbe", "livenessProbe")
    gets = [sidecar.container[kind]["httpGet"] for kind in kinds]
    assert {get["port"] for get in gets} == {"control"}
    urls = [f"{it['scheme'].lower()}://127.0.0.1:{sidecar.control[1]}{it['path']}" for it in gets]
    return [httpx.get(url, **options).status_code for url in urls]


def test_the_chart_passes_lint_and_has_this_version():
    call("helm", "lint", "--strict", CHART, "--set", "policy=x,secretName=keys")

    version = re.search(r'^version = "(.+)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[1]
    assert (
        re.findall(r'^(?:appV|v)ersion: "?([^"\n]+)', (CHART / "Chart.yaml").read_text(), re.M)
        == [version] * 2
    )


@pytest.mark.parametrize("values", [{"restore": True}, EVERYTHING], ids=["SQLite", "everything"])
def test_every_object_is_valid_and_selects_what_it_should(values):
    objects = render(values)
    newest = kubernetes_validate.utils.latest_version()

    for it in objects.values():
        if it["kind"] != "ServiceMonitor":
            kubernetes_validate.validate(it, newest, strict=True)

    gateway, restore = objects["Deployment"]["spec"]["template"], objects["Pod-restore"]
    for selector in [
        objects["Deployment"]["spec"]["selector"]["matchLabels"],
        objects["Service"]["spec"]["selector"],
        objects["Service-control"]["spec"]["selector"],
        objects["NetworkPolicy"]["spec"]["podSelector"]["matchLabels"],
        objects["NetworkPolicy-agents"]["spec"]["egress"][0]["to"][0]["podSelector"]["matchLabels"],
    ]:
        selected = [
            selector.items() <= it["metadata"]["labels"].items() for it in (gateway, restore)
        ]
        assert selected == [True, False]
    if monitor := objects.get("ServiceMonitor"):
        wanted = monitor["spec"]["selector"]["matchLabels"].items()
        found = [name for name, it in objects.items() if wanted <= it["metadata"]["labels"].items()]
        assert found == ["Service-control"]
    for pod in gateway["spec"], restore["spec"]:
        assert pod["securityContext"]["runAsNonRoot"] and not pod["automountServiceAccountToken"]
        assert pod["containers"][0]["securityContext"] == {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        }


def test_an_empty_list_of_callers_opens_the_ports_to_nobody_else():
    ingress = render({"networkPolicy": {"controlFrom": []}})["NetworkPolicy"]["spec"]["ingress"]

    agents = [{"podSelector": {"matchLabels": {"holdshort-proxy": "allowed"}}}]
    assert [rule["from"] for rule in ingress] == [agents, agents]


def test_values_that_would_be_unsafe_or_ignored_are_refused(guardrail):
    for values, why in [
        ({"replicas": 2}, "needs PostgreSQL"),
        ({"replicaCount": 2}, "replicaCount"),
        ({"secretName": ""}, "set secretName"),
        ({"policy": ""}, "--set-file policy"),
        ({"policyFiles": {"input.pem": guardrail.key_file.read_text()}}, "private key"),
        ({"networkPolicy": {"dns": []}}, "dns"),
    ]:
        done = template(values, check=False)
        assert done.returncode != 0 and why in done.stderr


def test_one_replica_on_sqlite_serves_and_is_restored_by_the_charts_pod(
    cluster, values, tls_origin, guardrail, run, tmp_path
):
    (tmp_path / "saved.yaml").write_bytes(("\ufeff" + policy()).replace("\n", "\r\n").encode())
    sidecar = cluster.start(render(values, "--set-file", f"policy={tmp_path / 'saved.yaml'}"))
    assert probes(sidecar) == [200] * 3
    assert sidecar.connect().request("GET", "http://127.0.0.1/").response().status == 407
    tunnel = sidecar.connect().connect(tls_origin.authority, cluster.as_agent(run))
    held = tunnel.start_tls(sidecar.tls_context(), "localhost")
    held.request("POST", "/", {"Host": tls_origin.authority})
    sidecar.wait_for_holds(1)
    sidecar.clear(guardrail.allow(run))
    assert held.response().result == (200, "released")

    def in_pod(env, *args, **options):
        options |= {"env": clean_environment(env), "timeout": TIMEOUT, "stdout": subprocess.PIPE}
        return subprocess.run([binary(), *args], check=True, **options).stdout

    backup = in_pod(sidecar.env, "backup", "-")
    sidecar.stop()
    shutil.rmtree(sidecar.state)
    values |= {"persistence": {"folder": "restored"}}
    objects = render(values | {"restore": True})
    assert objects["Deployment"]["spec"]["replicas"] == 0
    pod = objects["Pod-restore"]["spec"]
    in_pod(cluster.environment(objects, pod), *pod["containers"][0]["args"], input=backup)

    sidecar = cluster.start(render(values))
    assert len(sidecar.records("release")) == 1
    said = holdshort("resume", "--control", sidecar.control_url, env=sidecar.env).stdout
    assert "Nothing is halted" in said


def test_replicas_on_postgresql_share_verdicts_and_the_operator_token(
    cluster, values, database, authority, origin, guardrail, run
):
    cluster.secrets["postgres"] = {"url": database}
    objects = render(values | SHARED)
    one, other = (cluster.start(objects) for _ in range(objects["Deployment"]["spec"]["replicas"]))

    held = one.send("POST", origin.url(), headers=cluster.as_agent(run))
    one.wait_for_holds(1)
    other.clear(guardrail.allow(run))

    assert held.response().result == (200, "released")
    for host, status in ("gate-holdshort-control.agents.svc:7401", 200), ("elsewhere.test", 403):
        for replica in one, other:
            headers = cluster.as_operator() | {"Host": host}
            assert (
                httpx.get(f"{replica.control_url}/v1/holds", headers=headers).status_code == status
            )

    certificate, key = authority.issue("127.0.0.1")
    cluster.secrets["tls"] = {"tls.crt": certificate.read_text(), "tls.key": key.read_text()}
    with_tls = cluster.start(render(values | SHARED | {"control": {"tlsSecretName": "tls"}}))
    assert probes(with_tls, verify=authority.client_context()) == [200] * 3

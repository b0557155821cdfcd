"""The Kubernetes manifests and the release workflow, as their own tools read them."""

import copy
import re

import kubernetes_validate
import pytest

from containers.engine import ROOT, call


def validate(manifest):
    newest = kubernetes_validate.utils.latest_version()
    return kubernetes_validate.validate(manifest, newest, strict=True)


@pytest.fixture
def pod(manifests):
    return manifests["StatefulSet"]["spec"]["template"]["spec"]


@pytest.mark.parametrize("kind", ["ConfigMap", "NetworkPolicy", "Service", "StatefulSet"])
def test_a_manifest_fits_the_kubernetes_schema(manifests, kind):
    validate(manifests[kind])

    misspelt = copy.deepcopy(manifests[kind])
    misspelt["metadata"]["lables"] = {}
    with pytest.raises(kubernetes_validate.ValidationError):
        validate(misspelt)


def test_the_lockdown_comes_first_and_the_sidecar_is_native(pod):
    order = [(each["name"], each.get("restartPolicy")) for each in pod["initContainers"]]

    assert order == [("lockdown", None), ("holdshort", "Always")]


def test_only_the_sidecar_runs_as_the_user_that_may_leave(pod):
    rules = (ROOT / "deploy/lockdown/lockdown.nft").read_text()
    user = int(re.search(r"define sidecar = (\d+)", rules)[1])
    containers = pod["initContainers"] + pod["containers"]

    users = {each["name"]: each["securityContext"]["runAsUser"] for each in containers}

    assert [name for name in users if users[name] == user] == ["holdshort"]


def test_the_images_have_this_versions_tag(pod):
    version = re.search(r'^version = "(.+)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[1]

    assert {each["image"].partition(":")[2] for each in pod["initContainers"]} == {version}


def test_the_workflows_pass_actionlint():
    workflows = list((ROOT / ".github/workflows").glob("*.yml"))

    assert workflows
    call("actionlint", *workflows, cwd=ROOT)

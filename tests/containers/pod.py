"""The manifest's pod, played by containers that share one network namespace.

Users, capabilities, variables, mounts and probes are all read from the manifest. This is no
kubelet: it knows only the fields that the manifest uses.
"""

import os
import subprocess
from pathlib import Path

from containers.engine import docker, inspect, logs
from harness import Journal, background, eventually, new_id

INSIDE = f"--volume={Path(__file__).parent / 'inside'}:/inside:ro"
ACTIONS = ["python", "/inside/actions.py"]


def project(folder, files, mode=0o644):
    """Writes a ConfigMap or a Secret as the kubelet does: a new folder, and a swapped link."""
    version = folder / f"..{new_id()}"
    version.mkdir(parents=True)
    for name, text in files.items():
        (version / name).write_text(text)
        (version / name).chmod(mode)
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
    (folder / "..data_tmp").symlink_to(version.name)
    os.replace(folder / "..data_tmp", folder / "..data")


class Pod:
    def __init__(self, manifests, images, folder):
        self.spec = manifests["StatefulSet"]["spec"]["template"]["spec"]
        self.config = manifests["ConfigMap"]["data"]
        self.containers = {
            each["name"]: each for each in self.spec["initContainers"] + self.spec["containers"]
        }
        self._images, self._folder = images, folder
        self._name = f"holdshort-test-{new_id()[:8]}"
        self._volumes = {"ledger": self._name}
        self._label = f"--label={self._name}"

    def create(self, secret):
        """Makes the network, the internet, the pod's namespace and its volumes."""
        subnet = f"fd{new_id()[:2]}:{new_id()[:4]}::/64"
        docker("network", "create", "--internal", "--ipv6", "--subnet", subnet, self._name)
        start = ["run", "--detach", self._label, "--network", self._name, INSIDE]
        python = self._images["agent"]
        naming = ["--network-alias", "comms.example.com", "--dns", "127.0.0.1"]
        self.internet = docker(*start, *naming, python, "python", "/inside/internet.py")
        self.internet_v4, self.internet_v6 = self._addresses(self.internet)
        naming = ["--dns", self.internet_v4, "--dns-search", "."]
        self._pause = docker(*start, *naming, python, "sleep", "infinity")
        self.address, _ = self._addresses(self._pause)

        # What fsGroup does to a new volume.
        claim = ["install", "-d", "-m", "2770", "-g", self._group, "/claim"]
        docker("run", "--rm", "--network=none", f"--volume={self._name}:/claim", python, *claim)
        for volume in self.spec["volumes"]:
            folder = self._volumes[volume["name"]] = self._folder / volume["name"]
            source = volume.get("secret", {})
            files = secret if source else self.config
            if "items" in source:
                files = {item["path"]: files[item["key"]] for item in source["items"]}
            project(folder, files, source.get("defaultMode", 0o644))
        eventually(lambda: "ready" in logs(self.internet), "the internet")

    def remove(self):
        containers = docker("ps", "--all", "--quiet", f"--filter=label={self._name}").split()
        docker("rm", "--force", "--volumes", *containers, check=False)
        docker("volume", "rm", self._name, check=False)
        docker("network", "rm", self._name, check=False)

    def options(self, name):
        """The options of `docker run` that the manifest gives this container."""
        container = self.containers[name]
        context = container["securityContext"]
        options = [self._label, f"--network=container:{self._pause}", "--no-healthcheck"]
        options += [f"--user={context['runAsUser']}:{context['runAsGroup']}"]
        # The files of a Secret have our own group here, where the kubelet gives them fsGroup.
        options += [f"--group-add={group}" for group in (self._group, os.getgid())]
        for change, capabilities in context.get("capabilities", {}).items():
            options += [f"--cap-{change}={capability}" for capability in capabilities]
        if context.get("readOnlyRootFilesystem"):
            options.append("--read-only")
        if context.get("allowPrivilegeEscalation") is False:
            options.append("--security-opt=no-new-privileges")
        options += [f"--env={each['name']}={each['value']}" for each in container.get("env", [])]
        for mount in container.get("volumeMounts", []):
            access = "ro" if mount.get("readOnly") else "rw,nocopy"
            options.append(f"--volume={self._volumes[mount['name']]}:{mount['mountPath']}:{access}")
        return options

    def run(self, name, *command):
        return docker("run", "--rm", *self.options(name), self._images[name], *command)

    def start_sidecar(self):
        self.sidecar = docker(
            "run", "--detach", *self.options("holdshort"), self._images["holdshort"]
        )

    def start_agent(self):
        image = self._images["agent"]
        self.agent = docker(
            "run", "--detach", *self.options("agent"), INSIDE, image, "sleep", "infinity"
        )

    def probe_url(self, kind):
        sidecar = self.containers["holdshort"]
        probe = sidecar[kind]["httpGet"]
        ports = {port["name"]: port["containerPort"] for port in sidecar["ports"]}
        return f"http://{self.address}:{ports[probe['port']]}{probe['path']}"

    def update_config(self, files):
        project(self._volumes["policy"], files)

    def run_action(self, container, *arguments, user=None):
        """Runs inside/actions.py to its end, and returns the lines that it printed."""
        options = [f"--user={user}"] if user else []
        return docker("exec", *options, container, *ACTIONS, *arguments, timeout=120).splitlines()

    def start_action(self, container, *arguments):
        """As `run_action`, but returns at once. Lines come as they are printed, and then None."""
        command = ["docker", "exec", container, *ACTIONS, *arguments]
        lines = Journal()

        def follow():
            output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            with subprocess.Popen(command, **output) as process:
                for line in process.stdout:
                    lines.append(line.strip())
            lines.append(None)

        background(follow)
        return lines

    @property
    def _group(self):
        return self.spec["securityContext"]["fsGroup"]

    def _addresses(self, container):
        network = inspect(container)["NetworkSettings"]["Networks"][self._name]
        return network["IPAddress"], network["GlobalIPv6Address"]

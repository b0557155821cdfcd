"""The image that deploy/Dockerfile builds."""

import tarfile

import pytest

from containers.compiled import PROFILE
from containers.engine import ROOT, call, docker, inspect
from harness import eventually, policy

CONFINED = ["--network", "none", "--read-only", "--cap-drop", "ALL"]

# Unoptimised it is over two and a half times as large, so both limits mean a release under 40 MB.
MOST_BYTES = 40e6 if PROFILE == "dist" else 100e6


@pytest.fixture
def container(image, guardrail, tmp_path):
    """The image, started as it is, with only a policy."""
    (tmp_path / "holdshort.yaml").write_text(policy())
    tmp_path.chmod(0o755)
    name = docker("run", "--detach", *CONFINED, "--volume", f"{tmp_path}:/etc/holdshort:ro", image)
    yield name
    docker("rm", "--force", "--volumes", name)


def test_it_is_small(image):
    size = inspect(image)["Size"]

    print(f"The image has {size / 1e6:.1f} MB")
    assert size < MOST_BYTES


def test_its_only_program_is_the_static_binary(container, tmp_path):
    docker("export", "--output", tmp_path / "files.tar", container)

    with tarfile.open(tmp_path / "files.tar") as files:
        programs = [file.name for file in files if file.isfile() and file.size and file.mode & 1]
        roots = files.extractfile("etc/ssl/certs/ca-certificates.crt").read()
        libraries = [name for name in files.getnames() if ".so" in name]

    assert (programs, libraries) == (["usr/local/bin/holdshort"], [])
    assert roots.count(b"BEGIN CERTIFICATE") > 50


def test_it_carries_the_notices_of_what_it_contains(container, tmp_path):
    def read(path):
        docker("cp", f"{container}:{path}", tmp_path / "notice")
        return (tmp_path / "notice").read_text()

    for notice in (ROOT / "LICENSE", ROOT / "deploy/wheel/THIRD-PARTY-NOTICES"):
        assert read(f"/{notice.name}") == notice.read_text()
    assert "Lesser General Public" in read("/usr/share/doc/libc6/copyright")
    assert "Mozilla" in read("/usr/share/doc/ca-certificates/copyright")


def test_it_becomes_healthy_without_root_a_shell_or_a_writable_root(container):
    eventually(lambda: inspect(container)["State"]["Health"]["Status"] == "healthy")

    assert docker("top", container, "-o", "uid,pid").split()[2] == "7400"
    docker("stop", container)
    assert inspect(container)["State"]["ExitCode"] == 0


def test_its_health_check_fails_where_no_sidecar_runs(image):
    kind, program, *arguments = inspect(image)["Config"]["Healthcheck"]["Test"]
    command = ["run", "--rm", *CONFINED, "--entrypoint", program, image, *arguments]

    assert kind == "CMD"
    assert call("docker", *command, check=False).returncode == 1


def test_the_demo_runs_in_it(image):
    assert "ledger" in docker("run", "--rm", *CONFINED, image, "demo").lower()

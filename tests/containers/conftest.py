import pytest
import yaml

from containers import base_images
from containers.compiled import PROFILE
from containers.engine import ROOT, call, docker


def pytest_collection_modifyitems(items):
    # Whichever test comes first waits for a compilation.
    for item in items:
        if item.path.parent.name == "containers":
            item.add_marker(pytest.mark.timeout(2400))


def build(tag, *arguments):
    """Builds an image, and removes the one that had its tag, with the layers only that one used."""
    before = docker("images", "--quiet", tag)
    docker("build", "--network", "none", "--force-rm", "--tag", tag, *arguments, cwd=ROOT)
    if before not in ("", docker("images", "--quiet", tag)):
        docker("rmi", before, check=False)
    return tag


@pytest.fixture(scope="session")
def build_arguments():
    return {"BUILDER": base_images.rust(), "PROFILE": PROFILE}


@pytest.fixture(scope="session")
def image(build_arguments):
    arguments = [f"--build-arg={name}={value}" for name, value in build_arguments.items()]
    return build("holdshort-test", *arguments, "--file", "deploy/Dockerfile", ".")


@pytest.fixture(scope="session")
def lockdown_image():
    base = f"--build-arg=BASE={base_images.debian()}"
    return build("holdshort-test-lockdown", base, "deploy/lockdown")


@pytest.fixture(scope="session")
def python_image(tmp_path_factory):
    return base_images.python(tmp_path_factory.mktemp("links"))


@pytest.fixture(scope="session")
def manifests():
    """What kustomize makes of deploy/kubernetes, by kind."""
    rendered = call("kustomize", "build", ROOT / "deploy/kubernetes").stdout
    return {each["kind"]: each for each in yaml.safe_load_all(rendered)}

"""Each way to install gives a program that runs outside the checkout."""

import runpy
import sys
import tarfile
import tomllib

import pytest

from containers import compiled
from containers.compiled import PROFILE
from containers.engine import ROOT, call

CRATES = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["members"]
NOTICES = ROOT / "deploy/wheel/THIRD-PARTY-NOTICES"


@pytest.fixture
def reusing_the_build(tmp_path):
    compiled.build()
    return compiled.in_the_checkouts_build(tmp_path / "output")


def assert_the_demo_runs(program, folder):
    folder.mkdir()
    shown = call(program, "demo", cwd=folder, env={"PATH": "/usr/bin:/bin"}).stdout

    assert "ledger" in shown.lower()


def test_cargo_installs_from_the_checkout(tmp_path, reusing_the_build):
    install = ["install", "--locked", "--path", "proxy", "--profile", PROFILE, "--root", tmp_path]

    progress = call("cargo", *install, cwd=ROOT, env=reusing_the_build).stderr

    assert "Compiling" not in progress
    assert_the_demo_runs(tmp_path / "bin/holdshort", tmp_path / "elsewhere")


def test_pip_installs_the_wheel(tmp_path, reusing_the_build):
    build = [sys.executable, "-m", "maturin", "build", "--profile", PROFILE, "--out", tmp_path]
    progress = call(*build, cwd=ROOT / "deploy/wheel", env=reusing_the_build).stderr
    [wheel] = tmp_path.glob("holdshort_bin-*-py3-none-*.whl")

    call(sys.executable, "-m", "venv", tmp_path / "venv")
    call(tmp_path / "venv/bin/pip", "install", "--no-index", wheel)

    assert "Compiling" not in progress
    assert_the_demo_runs(tmp_path / "venv/bin/holdshort", tmp_path / "elsewhere")
    [installed] = tmp_path.glob(f"venv/lib/*/site-packages/*.dist-info/licenses/{NOTICES.name}")
    assert installed.read_bytes() == NOTICES.read_bytes()


def test_the_notices_are_those_of_the_crates_in_the_binary():
    wanted = runpy.run_path(ROOT / "deploy/notices.py")["render"]()

    assert "rustls" in wanted
    is_current = NOTICES.read_text(encoding="utf-8") == wanted
    assert is_current, "the dependencies have changed; run deploy/notices.py"


def test_the_packaged_crates_have_every_file_that_the_compiler_read(tmp_path):
    """Cargo packages only what git does not ignore, so a git URL has these files too."""
    # Verification would compile every dependency again. `cargo publish` does that at a release.
    package = ["package", "--workspace", "--locked", "--allow-dirty", "--no-verify"]
    call("cargo", *package, cwd=ROOT, env={"CARGO_TARGET_DIR": tmp_path})

    packaged = set()
    for folder in CRATES:
        name = tomllib.loads((ROOT / folder / "Cargo.toml").read_text())["package"]["name"]
        [crate] = tmp_path.glob(f"package/{name}-[0-9]*.crate")
        with tarfile.open(crate) as files:
            packaged |= {ROOT / folder / path.partition("/")[2] for path in files.getnames()}
            licence = files.extractfile(f"{crate.stem}/LICENSE").read()
        assert licence == (ROOT / "LICENSE").read_bytes()

    _, read = compiled.build()
    assert {path.relative_to(ROOT).parts[0] for path in read} == set(CRATES)
    assert read <= packaged

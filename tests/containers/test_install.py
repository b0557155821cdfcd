"""Installed outside the checkout, from git, the wheel or the crates, `holdshort demo` runs."""

import re
import shutil
import sys
import tarfile

from containers import compiled
from containers.compiled import PROFILE
from containers.engine import ROOT, call


def cargo_install(folder, *source):
    """Returns the program, after making sure that all of our own code was compiled for it."""
    compiled.copy_to(folder / "target")
    options = ["--locked", "--profile", PROFILE, "--root", folder / "root"]
    env = {"CARGO_TARGET_DIR": folder / "target", "CARGO_INCREMENTAL": 0}
    progress = call("cargo", "install", *source, *options, cwd=folder, env=env).stderr
    assert re.findall(r"Compiling (\S+)", progress) == ["holdshort-policy", "holdshort"]
    return folder / "root/bin/holdshort"


def assert_the_demo_runs(program, folder):
    folder.mkdir()
    shown = call(program, "demo", cwd=folder, env={"PATH": "/usr/bin:/bin"}).stdout

    assert "ledger" in shown.lower()


def test_cargo_installs_from_a_git_url(tmp_path):
    # A repository of the working tree, so that what is tested need not be committed first.
    repository = tmp_path / "repository"
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.stdout.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Snapshot"]):
        call("git", *command, cwd=repository)

    program = cargo_install(tmp_path, "--git", repository.as_uri(), "holdshort")

    assert_the_demo_runs(program, tmp_path / "elsewhere")


def test_pip_installs_the_wheel(tmp_path):
    build = [sys.executable, "-m", "maturin", "build", "--profile", PROFILE, "--out", tmp_path]
    call(
        *build, cwd=ROOT / "deploy/wheel", env=compiled.in_the_checkouts_build(tmp_path / "output")
    )
    [wheel] = tmp_path.glob("holdshort_bin-*-py3-none-*.whl")

    call(sys.executable, "-m", "venv", tmp_path / "venv")
    call(tmp_path / "venv/bin/pip", "install", "--no-index", wheel)

    assert_the_demo_runs(tmp_path / "venv/bin/holdshort", tmp_path / "elsewhere")


def test_the_binary_builds_from_the_crates_packages(tmp_path):
    # Cargo's own verification knows none of our profiles, and would compile every dependency again.
    package = ["package", "--workspace", "--locked", "--allow-dirty", "--no-verify"]
    call("cargo", *package, cwd=ROOT, env={"CARGO_TARGET_DIR": tmp_path})
    for crate in tmp_path.glob("package/*.crate"):
        with tarfile.open(crate) as files:
            files.extractall(tmp_path, filter="data")
    [policy], [proxy] = tmp_path.glob("holdshort-policy-*"), tmp_path.glob("holdshort-[0-9]*")
    profiles = "[profile" + (ROOT / "Cargo.toml").read_text().partition("[profile")[2]
    config = tmp_path / "config.toml"
    config.write_text(f'patch.crates-io.holdshort-policy.path = "{policy}"\n{profiles}')

    program = cargo_install(tmp_path, "--path", proxy, "--config", config)

    assert_the_demo_runs(program, tmp_path / "elsewhere")
    for crate in (policy, proxy):
        assert (crate / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()

"""A virtual environment for each version of a library that the Python package must work with."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NEWEST = "newest"
SDK_VERSIONS = ("0.20.0", "0.21.1", "0.22.3", NEWEST)
MCP_VERSIONS = ("1", "2")


def _environment(name, *requirements):
    """Returns the environment's Python, and makes it first if it is missing or out of date."""
    tools = Path(os.environ.get("HOLDSHORT_TEST_TOOLS", ROOT / "target/test-tools"))
    folder = tools / "environments" / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    python, stamp = folder / "bin/python", folder / "installed"
    package = ROOT / "clients/python"
    wanted = "\n".join([*requirements, str(package), (package / "pyproject.toml").read_text()])
    with open(folder.with_name(f"{name}.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != wanted:
            uv = [sys.executable, "-m", "uv", "--quiet"]
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
            install = [*uv, "pip", "install", "--python", python, "--editable", package]
            subprocess.run([*install, *requirements], check=True)
            stamp.write_text(wanted)
    return python


def with_sdk(version):
    """`newest` is whatever was newest when its environment was made."""
    sdk = "openai-agents" if version == NEWEST else f"openai-agents=={version}"
    return _environment(f"agents-{version}", sdk, "pytest", "pytest-timeout")


def with_mcp(major):
    return _environment(f"mcp-{major}", f"mcp=={major}.*")


if __name__ == "__main__":
    for each in SDK_VERSIONS:
        with_sdk(each)
    for each in MCP_VERSIONS:
        with_mcp(each)

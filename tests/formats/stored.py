"""What a version stored, and a sidecar that serves from it."""

from pathlib import Path

import pytest

from harness import Sidecar

PAY = "http://pay.example.com"
SHOP = "http://shop.example.com"
BUDGET = 100
NO_WAIT = {"Holdshort-Timeout": "0"}
PENDING = (403, "approval_pending")
RELEASED = (200, "released")


def each_sample(having="state"):
    """Runs a test on the folder of each release and store that has this file."""
    found = sorted(path.parent for path in Path(__file__).parent.glob(f"*/*/{having}"))
    return pytest.mark.parametrize("sample", found, ids=lambda it: f"{it.parent.name}-{it.name}")


def serving(folder, origin, database=None, state="state"):
    """The origin acts as its parent proxy, so URLs and digests are the same each time."""
    flags = ["--policy-authority", folder / "authority.pub.pem", "--idempotency-ttl", "3650d"]
    flags += ["--parent-proxy", origin.url(""), "--resolve", "pay.example.com=127.0.0.1"]
    flags += ["--resolve", "shop.example.com=127.0.0.1"]
    flags += ["--database", database] if database else []
    return Sidecar(folder / "holdshort.bundle", folder / state, flags)


def pay(sidecar, run, amount=0, path="/payments", **options):
    return sidecar.request("POST", PAY + path, {"amount": amount}, run=run, **options)


def shop(sidecar, run, path, **body):
    """A write that does not wait for a person."""
    return sidecar.request("POST", SHOP + path, body, run=run, headers=NO_WAIT)

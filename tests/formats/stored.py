"""What a version stored, and a sidecar that serves from it."""

from harness import Sidecar

PAY = "http://pay.example.com"
BUDGET = 100
NO_WAIT = {"Holdshort-Timeout": "0"}


def serving(folder, origin, database=None):
    """The origin acts as its parent proxy, so URLs and digests are the same each time."""
    flags = ["--policy-authority", folder / "authority.pub.pem", "--idempotency-ttl", "3650d"]
    flags += ["--parent-proxy", origin.url(""), "--resolve", "pay.example.com=127.0.0.1"]
    flags += ["--database", database] if database else []
    return Sidecar(folder / "holdshort.bundle", folder / "state", flags)


def pay(sidecar, run, amount=0, path="/payments", **options):
    return sidecar.request("POST", PAY + path, {"amount": amount}, run=run, **options)

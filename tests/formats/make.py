"""Has the binary store one of everything, on each store, in a new folder named for its version."""

import contextlib
import re
import subprocess
from pathlib import Path

from evidence.helpers import receipt_of
from harness import Guardrail, Origin, holdshort, policy
from harness.postgres import Postgres, programs
from policies.helpers import operate

from .stored import BUDGET, NO_WAIT, PAY, pay, serving

RULES = """
    - name: payments
      match: { host: pay.example.com, method: POST }
      action: hold
      require: [input]
"""
SPENT = {"name": "spent", "match": {"host": "pay.example.com"}, "per": "run", "sum": "body.amount"}
A_CENTURY = 100 * 365 * 86400


def sign_policies(folder):
    authority, source = Guardrail(folder, "authority"), folder / "holdshort.yaml"
    source.write_text(policy(RULES, budgets=[SPENT | {"limit": BUDGET}]))
    sign = ["policy", "sign", source, "--key", authority.key_file, "--serial"]
    holdshort(*sign, 1)
    source.with_suffix(".bundle").rename(folder / "older.bundle")
    holdshort(*sign, 2)
    authority.key_file.unlink()


def use(sidecar, origin, guardrail, folder):
    def clear(verdict, run, **claims):
        expires = guardrail.claims(verdict)["iat"] + A_CENTURY
        sidecar.clear(guardrail.sign(verdict, run, exp=expires, **claims))

    for run in ("cleared", "denied", "ended", "spender", "halted", "keyed"):
        clear("start", run, agent="faq" if run == "halted" else "billing", session="talk")
        clear("allow", run)
    clear("deny", "denied", reason="Not this one.")
    clear("end", "ended")
    clear("start", "child", parent="cleared", agent="refunds")
    clear("allow", "child")
    assert pay(sidecar, "spender", BUDGET - 10).status == 200
    assert pay(sidecar, "denied").status == 403

    # Enough records for the tree to store a subtree's root.
    assert all(pay(sidecar, "cleared").status == 200 for _ in range(130))
    sidecar.ledger("archive", folder / "archive.jsonl", "--before", "0s")
    (folder / "checkpoint").write_bytes(sidecar.call("GET", "/v1/checkpoint").body)

    # Two allows that name a request. One is spent, and one is left for a later version.
    for run in ("spent", "unspent"):
        clear("start", run, agent="billing")
        [drop] = sidecar.records("drop", receipt=pay(sidecar, run, headers=NO_WAIT).receipt)
        clear("allow", run, request=drop["request"])
    assert pay(sidecar, "spent").status == 200
    origin.route(f"{PAY}/lost", lambda exchange: exchange.hang_up())
    assert pay(sidecar, "keyed", path="/lost", key="lost").status == 502
    assert pay(sidecar, "keyed", key="answered").status == 200
    (folder / "receipt.json").write_bytes(receipt_of(sidecar, pay(sidecar, "child")))
    operate(sidecar, "halt", "--agent", "faq", "--why", "A drill.")


def make(folder, database=None):
    folder.mkdir(parents=True)
    guardrail = Guardrail(folder)
    sign_policies(folder)
    with (
        contextlib.closing(Origin()) as origin,
        contextlib.closing(serving(folder, origin, database)) as sidecar,
    ):
        use(sidecar.start(), origin, guardrail, folder)
        assert sidecar.stop() == 0
    (folder / "export.jsonl").write_text(sidecar.export())
    guardrail.key_file.unlink()
    # These keys protect nothing, and are meant to be committed.
    for ignore in folder.rglob(".gitignore"):
        ignore.unlink()
    for spare in folder.glob("state/*.db-*"):
        assert spare.name.endswith("shm") or spare.stat().st_size == 0
        spare.unlink()
    if database:
        dump = subprocess.check_output([programs() / "pg_dump", "--no-owner", database])
        # Older versions of psql do not know these lines.
        (folder / "database.sql").write_bytes(re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump))


if __name__ == "__main__":
    version = Path(__file__).parent / holdshort("--version").stdout.split()[-1]
    make(version / "sqlite")
    with contextlib.closing(Postgres().start()) as server:
        make(version / "postgres", server.new_database())

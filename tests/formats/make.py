"""Has the binary store one of everything, on each store, in a folder named for its version."""

import asyncio
import contextlib
import json
import logging
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from harness import Guardrail, Origin, holdshort
from harness.postgres import Postgres, programs
from operators.helpers import Person
from policies.helpers import operate

from .run_state import state_after
from .stored import SHOP, serving, shop
from .uses import Uses, lasting

HERE = Path(__file__).parent


def sign_policies(folder):
    authority, source = Guardrail(folder, "authority"), folder / "holdshort.yaml"
    shutil.copy(HERE / "policy.yaml", source)
    sign = ["policy", "sign", source, "--key", authority.key_file, "--serial"]
    holdshort(*sign, 1)
    source.with_suffix(".bundle").rename(folder / "older.bundle")
    holdshort(*sign, 2)
    authority.key_file.unlink()


@contextlib.contextmanager
def running(sidecar):
    with contextlib.closing(sidecar):
        yield sidecar.start()
        assert sidecar.stop() == 0


def dump(database, file):
    text = subprocess.check_output([programs() / "pg_dump", "--no-owner", database])
    # Older versions of psql do not know these lines.
    file.write_bytes(re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", text))


def store_state(folder, origin, guardrail, people, database):
    with running(serving(folder, origin, database)) as sidecar:
        uses = Uses(sidecar, origin, guardrail, folder)
        uses.verdicts()
        uses.archive()
        uses.single_uses()
        uses.large_group()
        uses.questions(*people)
        uses.labels()
        uses.user_budgets()
        if not database:
            holdshort("backup", folder / "backup.tar", "--state", sidecar.state)
        operate(sidecar, "halt", "--agent", "faq", "--why", "A drill.")
    (folder / "export.jsonl").write_text(sidecar.export())
    if database:
        dump(database, folder / "database.sql")


def store_restored(folder, origin, guardrail, database):
    """A store that `holdshort restore` has marked, and an allow from before and from after."""
    (folder / "earlier.jwt").write_text(earlier := lasting(guardrail, "allow", "earlier"))
    with running(serving(folder, origin, database, "restored")) as sidecar:
        sidecar.clear(earlier)
    if database:
        holdshort("restore", "--database", database)
        dump(database, folder / "restored.sql")
        shutil.rmtree(sidecar.state)
    else:
        holdshort("restore", "--state", sidecar.state)
    # A token's time is in whole seconds.
    time.sleep(1)
    (folder / "later.jwt").write_text(lasting(guardrail, "allow", "later"))


def store_traffic_and_run_state(folder, origin, guardrail):
    """Neither depends on the store."""
    sidecar = serving(folder, origin, state="learner")
    sidecar.flags += ["--learn", folder / "traffic.jsonl"]
    with running(sidecar):
        sidecar.clear(guardrail.start("learner", agent="billing", session="talk", user="ada"))
        for path in ("/orders/17", "/news"):
            assert sidecar.request("GET", SHOP + path, run="learner").status == 200
        assert shop(sidecar, "learner", "/mail", to="eve@example.net").status == 403
        for status in (200, 403):
            credit = shop(sidecar, "learner", "/credits/1", amount=60, password="not kept")
            assert credit.status == status
        call = {"run": "learner", "tool": "find_order", "args": {"id": 17}}
        assert sidecar.call("POST", "/v1/authorize", call).status == 200
    sidecar.flags = sidecar.flags[:-2]
    with running(sidecar):
        state = asyncio.run(state_after(sidecar, guardrail, "Refund it.", "ada", "chat"))
    # The rest of the state is in the SDK's own format.
    (folder / "run-state.json").write_text(json.dumps({"holdshort": state["holdshort"]}) + "\n")
    shutil.rmtree(sidecar.state)


def make(folder, new_database=lambda: None):
    folder.mkdir()
    guardrail = Guardrail(folder)
    # Their private keys stay, so that a later version can complete the questions.
    people = [Person(folder, name) for name in ("controller", "deputy")]
    sign_policies(folder)
    with contextlib.closing(Origin()) as origin:
        store_state(folder, origin, guardrail, people, database := new_database())
        store_restored(folder, origin, guardrail, new_database())
        if not database:
            store_traffic_and_run_state(folder, origin, guardrail)
    guardrail.key_file.unlink()
    # These keys protect nothing, and are meant to be committed.
    for ignore in folder.rglob(".gitignore"):
        ignore.unlink()
    for spare in folder.rglob("*.db-*"):
        assert spare.name.endswith("shm") or spare.stat().st_size == 0
        spare.unlink()
    for file in filter(Path.is_file, folder.rglob("*")):
        assert bytes(folder) not in file.read_bytes(), f"{file} names this machine's folder"


if __name__ == "__main__":
    # The run of the Agents SDK sends no HTTP, so the warning that it has no proxy does not apply.
    logging.getLogger("holdshort").setLevel(logging.ERROR)
    version = HERE / holdshort("--version").stdout.split()[-1]
    assert not version.exists(), f"{version} exists. Delete it only if it has not been released."
    with tempfile.TemporaryDirectory() as made, contextlib.closing(Postgres().start()) as server:
        make(Path(made, "sqlite"))
        make(Path(made, "postgres"), server.new_database)
        shutil.copytree(made, version)

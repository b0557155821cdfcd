"""A copy of each sample, and a sidecar that is ready to serve from it."""

import shutil
import subprocess
import time
from datetime import datetime
from pathlib import Path

import pytest

from evidence.helpers import json_lines
from harness import postgres

from .stored import serving


@pytest.fixture
def folder(sample, tmp_path):
    return shutil.copytree(sample, tmp_path / "stored")


@pytest.fixture
def open_store(request, folder, origin):
    def open_store(state, dump):
        database = None
        if (folder / dump).exists():
            database = request.getfixturevalue("database")
            postgres.restore(database, folder / dump)
        sidecar = serving(folder, origin, database, state)
        request.addfinalizer(sidecar.close)
        return sidecar

    return open_store


@pytest.fixture
def sidecar(open_store):
    return open_store("state", "database.sql")


@pytest.fixture(scope="session")
def clock_library(tmp_path_factory):
    library = tmp_path_factory.mktemp("clock") / "clock.so"
    source = Path(__file__).with_name("clock.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


@pytest.fixture
def back_then(folder, clock_library):
    """An environment whose clock is a minute past the sample's last record.

    What `seen` keeps lasts for 30 days whatever the flags say, so no sample could outlast the
    real clock.
    """
    *_, last = (it for it in json_lines((folder / "export.jsonl").read_text()) if "seq" in it)
    behind = time.time() - datetime.fromisoformat(last["time"]).timestamp() - 60
    return {"LD_PRELOAD": clock_library, "CLOCK_BEHIND": int(behind)}


@pytest.fixture
def resumed(sidecar, back_then):
    """The sidecar, started before anything in the sample has expired."""
    sidecar.env = back_then
    return sidecar.start()

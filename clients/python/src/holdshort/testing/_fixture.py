"""The fixture, which also points the test's own process at the sidecar."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import pytest

from ._sidecar import RunningSidecar


class Start(Protocol):
    def __call__(self, policy: str | os.PathLike[str], *flags: object) -> RunningSidecar: ...


@pytest.fixture
def start_holdshort(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Start]:
    """Gives a function that starts a sidecar on a policy file, with any flags of `serve`.

    Until the test ends, the process has the variables that `holdshort run` would give it.
    """
    started: list[RunningSidecar] = []

    def start(policy: str | os.PathLike[str], *flags: object) -> RunningSidecar:
        sidecar = RunningSidecar(Path(policy), tmp_path_factory.mktemp("holdshort"), flags)
        started.append(sidecar)
        sidecar.start()
        for name, value in sidecar.environment.items():
            patch.setenv(name, value)
        return sidecar

    with pytest.MonkeyPatch.context() as patch:
        yield start
    for sidecar in started:
        sidecar._close()
        # pytest shows this if the test has failed.
        print(sidecar.log)

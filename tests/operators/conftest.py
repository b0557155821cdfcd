from types import SimpleNamespace

import pytest

from operators.helpers import OPERATORS, Person, policy


@pytest.fixture
def people(tmp_path):
    """`spare` is the controller with a second key."""
    spare = Person(tmp_path, "controller", "spare")
    return SimpleNamespace(spare=spare, **{name: Person(tmp_path, name) for name in OPERATORS})


@pytest.fixture
def sidecar(start_sidecar, people):
    return start_sidecar(policy())


@pytest.fixture
def sidecar_key(make_guardrail):
    return make_guardrail("treasury", "sidecar")


@pytest.fixture
def start_replica(start_sidecar, database, people, sidecar_key):
    flags = ["--database", database, "--operator-key", sidecar_key.key_file]
    return lambda text, *more: start_sidecar(text, *flags, *more)

import pytest

from harness.postgres import Postgres
from replicas.relay import Relay


@pytest.fixture
def start_replica(database, make_sidecar):
    def start(text=None, *flags, url=database):
        return make_sidecar(text, "--database", url, *flags).start()

    return start


@pytest.fixture
def one(start_replica):
    return start_replica()


@pytest.fixture
def other(start_replica):
    return start_replica()


@pytest.fixture
def relay(postgres):
    relay = Relay(postgres.port)
    yield relay
    relay.close()


@pytest.fixture
def distant(start_replica, database, postgres, relay):
    """A replica that reaches the database through `relay`. The test reads its log directly."""
    replica = start_replica(url=database.replace(f":{postgres.port}/", f":{relay.port}/"))
    replica.flags = ["--database", database]
    return replica


@pytest.fixture
def own_server():
    """A PostgreSQL that has not started, for a test that stops it or sets it up its own way."""
    server = Postgres()
    yield server
    server.close()

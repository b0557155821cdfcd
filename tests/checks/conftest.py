import pytest

from checks.helpers import Api, hold, policy


@pytest.fixture
def api(make_origin):
    return Api(make_origin())


@pytest.fixture
def start(start_sidecar, api):
    """Starts a sidecar that holds every request for `api`, whose check has these further keys."""
    return lambda **keys: start_sidecar(policy(hold(), words=api.entry(**keys)))


@pytest.fixture
def model(origin):
    return origin.url("/v1/chat/completions")

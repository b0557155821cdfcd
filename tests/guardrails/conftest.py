import pytest

from guardrails.helpers import PERSON, Operator, Service, hold, policy


@pytest.fixture
def make_service(make_origin, make_guardrail):
    return lambda name: Service(make_origin(), make_guardrail(name))


@pytest.fixture
def service(make_service):
    return make_service("content")


@pytest.fixture
def operator(start_sidecar):
    """At a sidecar that holds every POST for the person `treasury`."""
    return Operator(start_sidecar(policy(hold("treasury"), treasury=PERSON)))

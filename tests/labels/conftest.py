import pytest

from harness import Guardrail, Sidecar, new_id
from labels.helpers import Agent, labelling


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One sidecar for the tests that need only runs of their own, and its guardrail."""
    folder = tmp_path_factory.mktemp("labels")
    guardrail = Guardrail(folder)
    sidecar = Sidecar(folder / "holdshort.yaml", folder / "state")
    sidecar.write_policy(labelling())
    yield sidecar.start(), guardrail
    sidecar.close()
    assert not sidecar.logged("panicked")


@pytest.fixture
def new_agent(shared, origin):
    """Makes an agent with a new run. If it is given claims, they are the run's signed start."""
    sidecar, guardrail = shared

    def make(**claims):
        agent = Agent(sidecar, origin, new_id())
        if claims:
            sidecar.clear(guardrail.start(agent.run, **claims))
        return agent

    return make


@pytest.fixture
def agent(new_agent):
    return new_agent()

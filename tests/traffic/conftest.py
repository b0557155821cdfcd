import pytest

from harness import policy
from traffic.peers import NAMES, READS, WRITES, loopback_flags
from traffic.wrapped import Wrapped


@pytest.fixture
def api(make_origin, authority):
    """An HTTPS origin called api.test."""
    return make_origin(authority.server_context(*NAMES), name="api.test")


@pytest.fixture
def plain_api(make_origin):
    return make_origin(name="api.test")


@pytest.fixture(params=["api", "plain_api"], ids=["https", "http"])
def either_api(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def serve(start_sidecar, authority):
    """Starts a sidecar with these rules, for which the test names lead to loopback."""

    def start(*rules, flags=(), env=None):
        text = policy(*(rules or [READS, WRITES]))
        return start_sidecar(text, *loopback_flags(authority), *flags, env=env)

    return start


@pytest.fixture
def sidecar(serve):
    """Allows reads of api.test and other.test, and holds writes for the guardrail `input`."""
    return serve()


@pytest.fixture
def wrap(tmp_path, authority, guardrail):
    """Starts a command under `holdshort run`."""
    started = []

    def start(*command, rules=(READS, WRITES), flags=(), env=None):
        name = f"run-{len(started)}"
        flags = [*loopback_flags(authority), *flags]
        wrapped = Wrapped(tmp_path / f"{name}.yaml", tmp_path / f"{name}-state", flags, env)
        wrapped.write_policy(policy(*rules))
        started.append(wrapped)
        return wrapped.start(*command)

    yield start
    for wrapped in started:
        wrapped.close()

"""The fixtures of every suite. pytest.ini loads this module as a plugin."""

import os
import signal

import pytest

from . import Authority, Guardrail, Origin, Sidecar, new_id, policy
from .postgres import Postgres

_SIDECARS = pytest.StashKey[list]()


def pytest_configure():
    # Tests talk to servers of their own, and to nothing else.
    os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "1"
    os.environ["LANGSMITH_TRACING"] = os.environ["LANGCHAIN_TRACING_V2"] = "false"
    for name in list(os.environ):
        if name.lower() in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            del os.environ[name]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"A test may not skip, or be expected to fail: {report.longrepr}"
    if report.failed:
        for sidecar in item.stash.get(_SIDECARS, []):
            report.sections.append(("The end of the sidecar's log", sidecar.log_text[-4000:]))
    return report


@pytest.fixture
def run():
    return new_id()


@pytest.fixture
def make_guardrail(tmp_path):
    return lambda name, stem=None: Guardrail(tmp_path, name, stem)


@pytest.fixture
def guardrail(make_guardrail):
    return make_guardrail("input")


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def make_origin():
    origins = []

    def make(*args, **options):
        origins.append(Origin(*args, **options))
        return origins[-1]

    yield make
    for origin in origins:
        origin.close()
    for origin in origins:
        if origin.errors:
            raise origin.errors[0]


@pytest.fixture
def origin(make_origin):
    return make_origin()


@pytest.fixture
def tls_origin(make_origin, authority):
    """A sidecar trusts it when given `--upstream-ca` and `authority.cert_file`."""
    return make_origin(authority.server_context("localhost", "127.0.0.1"), name="localhost")


@pytest.fixture(scope="session")
def postgres():
    server = Postgres().start()
    yield server
    server.close()


@pytest.fixture
def database(postgres):
    """The URL of an empty database, for `--database`."""
    url = postgres.new_database()
    yield url
    postgres.drop(url)


@pytest.fixture(params=["sqlite", "postgres"])
def store(request):
    """The flags for each store in turn."""
    return [] if request.param == "sqlite" else ["--database", request.getfixturevalue("database")]


@pytest.fixture(params=["sqlite", "postgres"])
def each_store(request):
    """Runs a test on each store in turn: `make_sidecar` then gives each sidecar an empty one."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else None


@pytest.fixture
def make_sidecar(request, tmp_path, guardrail):
    """Makes a sidecar that has not started, with its policy beside the guardrails' keys."""
    sidecars = request.node.stash.setdefault(_SIDECARS, [])
    server = "each_store" in request.fixturenames and request.getfixturevalue("each_store")

    def make(text=None, *flags, env=None):
        name = f"sidecar-{len(sidecars)}"
        if server:
            flags = (*flags, "--database", server.new_database())
        sidecar = Sidecar(tmp_path / f"{name}.yaml", tmp_path / f"{name}-state", flags, env)
        sidecar.write_policy(text or policy())
        sidecars.append(sidecar)
        return sidecar

    yield make
    for sidecar in sidecars:
        sidecar.close()
        if server:
            server.drop(sidecar.database)
    for sidecar in sidecars:
        status = sidecar.process.returncode if sidecar.process else 0
        crashed = status < 0 and -status not in (signal.SIGKILL, signal.SIGTERM)
        assert not crashed and not sidecar.logged("panicked"), sidecar.log_text[-4000:]


@pytest.fixture
def start_sidecar(make_sidecar):
    return lambda *args, **options: make_sidecar(*args, **options).start()


@pytest.fixture
def sidecar(start_sidecar):
    """Allows reads on loopback, and holds writes for the guardrail `input`."""
    return start_sidecar()

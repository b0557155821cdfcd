"""Spans and checkpoints leave by the network flags that all other traffic obeys."""

import pytest

from evidence.helpers import read_many

NAME = "collector.test"
RESOLVE = ["--resolve", f"{NAME}=127.0.0.1"]


@pytest.fixture(params=["spans", "checkpoints"])
def export(request, start_sidecar, origin):
    """Runs a sidecar that exports to `url`. It has sent all that it has by the time it stops."""
    flag = {"spans": "--otlp-endpoint", "checkpoints": "--publish-checkpoints"}[request.param]

    def export(url, *flags):
        sidecar = start_sidecar(None, flag, url, *flags)
        read_many(sidecar, origin, 1)
        assert sidecar.stop() == 0

    return export


def test_an_export_obeys_resolve(export, make_origin):
    collector = make_origin(name=NAME)

    export(collector.url(), *RESOLVE)

    assert {request.headers["host"] for request in collector.requests} == {collector.authority}


def test_an_export_obeys_upstream_ca(export, tls_origin, authority):
    export(tls_origin.url())
    assert tls_origin.requests == []

    export(tls_origin.url(), "--upstream-ca", authority.cert_file)

    assert tls_origin.requests


def test_an_export_obeys_parent_proxy(export, make_origin):
    collector, parent = make_origin(name=NAME), make_origin()

    export(collector.url(), *RESOLVE, "--parent-proxy", parent.url(""))

    assert any(request.target.startswith(collector.url()) for request in parent.requests)
    assert collector.connections == 0

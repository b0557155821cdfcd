import resource

import pytest


@pytest.fixture
def cramped(make_sidecar):
    """Starts a sidecar that may open 192 descriptors: 72 connections to the proxy, of which 56 may
    be held or in flight; 16 to the control API, of which 8; and 32 to upstreams."""

    def start(*args):
        sidecar = make_sidecar(*args)
        sidecar.wrapper = ["sh", "-c", 'ulimit -n 192 && exec "$@"', "sh"]
        assert resource.prlimit(sidecar.start().process.pid, resource.RLIMIT_NOFILE) == (192, 192)
        return sidecar

    return start


@pytest.fixture
def assert_in_service(origin, guardrail, run):
    """Good traffic goes on, and a deny gets in and drops a request that was held all along."""

    def check(sidecar, held):
        assert sidecar.request("GET", origin.url("/good")).result == (200, "allowed")
        sidecar.clear(guardrail.deny(run))
        assert held.response().result == (403, "guardrail_denied")
        assert not sidecar.logged("could not be accepted")

    return check

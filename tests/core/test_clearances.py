"""What a clearance covers, for how long, and how often."""

import base64
import time

import pytest

from harness import eventually, new_id

pytestmark = pytest.mark.usefixtures("each_store")

RELEASED = (200, "released")
UNCLEARED = "held"


@pytest.fixture
def attempt(sidecar, origin):
    """POSTs, and leaves if it is held, so that the result says whether it is cleared now."""

    def post(path="/", body=None, headers=None, **names):
        holds = sidecar.metric("holdshort_holds")
        with sidecar.send("POST", origin.url(path), body, headers=headers, **names) as caller:
            eventually(lambda: not caller.is_silent() or sidecar.metric("holdshort_holds") > holds)
            if not caller.is_silent():
                return caller.response().result
        sidecar.wait_for_holds(holds)
        return UNCLEARED

    return post


def test_an_allow_for_a_run_covers_all_of_its_requests(sidecar, attempt, guardrail, run):
    sidecar.clear(guardrail.allow(run))

    assert [attempt(f"/{number}", run=run) for number in range(3)] == [RELEASED] * 3
    assert attempt(run=new_id()) == UNCLEARED
    assert attempt(run=run.upper() + "x") == UNCLEARED


def test_a_clearance_in_a_header_counts_as_if_posted(sidecar, origin, attempt, guardrail, run):
    held = sidecar.hold("POST", origin.url(), run=run)

    assert attempt(run=run, headers={"Holdshort-Clearance": guardrail.allow(run)}) == RELEASED
    assert held.response().result == RELEASED
    assert attempt(run=run) == RELEASED


def test_a_clearance_in_a_header_covers_only_what_it_names(attempt, guardrail, run):
    borrowed = {"Holdshort-Clearance": guardrail.allow(run)}

    assert attempt(run=new_id(), headers=borrowed) == UNCLEARED
    assert attempt(run=run, headers=borrowed) == RELEASED


def test_a_run_is_named_by_either_header_or_the_proxy_user(sidecar, attempt, guardrail, run):
    def user(name):
        return {"Proxy-Authorization": "Basic " + base64.b64encode(f"{name}:x".encode()).decode()}

    sidecar.clear(guardrail.allow(run))

    assert attempt(headers={"X-Trial-ID": run}) == RELEASED
    assert attempt(headers={"X-Trial-ID": run}, run=run) == RELEASED
    assert attempt(headers=user(run)) == RELEASED
    assert attempt(headers=user(run), run=new_id()) == UNCLEARED


@pytest.mark.parametrize("header", ["X-Trial-ID", "Holdshort-Run"])
def test_two_runs_that_disagree_are_refused(sidecar, origin, attempt, guardrail, run, header):
    other = new_id()
    for name in (run, other):
        sidecar.clear(guardrail.allow(name))

    assert attempt(run=run, headers={header: other}) == (400, "ambiguous_request")
    assert origin.connections == 0


def test_posting_a_token_again_changes_nothing(sidecar, guardrail, run):
    token = guardrail.allow(run)
    first = sidecar.clear(token)
    assert first == {"id": first["id"], "verdict": "allow", "duplicate": False}

    assert sidecar.clear(token) == first | {"duplicate": True}
    assert sidecar.restart(crash=True).clear(token) == first | {"duplicate": True}
    assert [record["id"] for record in sidecar.records("clearance")] == [first["id"]]


@pytest.mark.parametrize("spelling", ["order-1", '"order-1"'], ids=["bare", "quoted"])
def test_an_allow_for_a_key_covers_that_key(sidecar, origin, attempt, guardrail, spelling):
    held = sidecar.hold("POST", origin.url(), key=spelling)

    sidecar.clear(guardrail.allow(key="order-1"))

    assert held.response().result == RELEASED
    assert attempt(key="order-2") == UNCLEARED


def test_all_that_an_allow_names_must_match(sidecar, attempt, guardrail, run):
    sidecar.clear(guardrail.allow(run, key="order-1"))

    assert attempt(run=run) == UNCLEARED
    assert attempt(run=run, key="order-2") == UNCLEARED
    assert attempt(run=new_id(), key="order-1") == UNCLEARED
    assert attempt(key="order-1") == UNCLEARED
    assert attempt(run=run, key="order-1") == RELEASED


def test_an_allow_for_a_key_is_spent_on_one_request_and_its_retries(
    sidecar, origin, attempt, guardrail
):
    token = guardrail.allow(key="order-1")
    sidecar.clear(token)
    assert attempt(body={"amount": 5}, key="order-1") == RELEASED

    sidecar.restart(crash=True).clear(token)

    assert attempt(body={"amount": 5}, key="order-1") == (200, "replayed")
    # Keys are told apart by host, so only the spending stops this one.
    elsewhere = origin.url().replace("127.0.0.1", "localhost")
    sidecar.hold("POST", elsewhere, {"amount": 5}, key="order-1")
    assert len(origin.requests) == 1


def test_an_allow_for_a_digest_is_spent_on_one_of_many_equal_requests(
    sidecar, origin, guardrail, run
):
    twins = [sidecar.hold("POST", origin.url(), {"amount": 5}, run=run) for _ in range(4)]
    [digest] = {twin.record["request"] for twin in twins}
    token = guardrail.allow(request=digest)

    sidecar.clear(token)
    sidecar.clear(token)

    sidecar.wait_for_record("outcome")
    assert len(sidecar.records("release")) == 1
    sidecar.restart(crash=True).clear(token)
    again = sidecar.hold("POST", origin.url(), {"amount": 5}, run=run)
    assert len(origin.requests) == 1
    sidecar.clear(guardrail.allow(request=digest))
    assert again.response().result == RELEASED


def test_a_digest_covers_all_of_a_request_but_its_tracing(sidecar, origin, run, subtests):
    def digest(method="POST", path="/pay?to=ada", body="5", run=run, **headers):
        headers = {"Holdshort-Timeout": 0, "Authorization": "Bearer one"} | headers
        response = sidecar.request(method, origin.url(path), body, run=run, headers=headers)
        return sidecar.records("drop", receipt=response.receipt)[0]["request"]

    original = digest()
    assert digest(traceparent=f"00-{'a' * 32}-{'b' * 16}-01") == original
    assert digest(**{"Idempotency-Key": "order-1"}) == original
    for change in [
        {"method": "PUT"},
        {"path": "/refund?to=ada"},
        {"path": "/pay?to=eve"},
        {"body": "6"},
        {"run": new_id()},
        {"Authorization": "Bearer two"},
        {"Account": "other"},
    ]:
        with subtests.test(str(change)):
            assert digest(**change) != original


def test_an_allow_lapses_when_it_expires(sidecar, attempt, guardrail, run):
    # With 30 s of leeway this one has a few seconds left.
    def release_under_a_dying_allow():
        token = guardrail.allow(run, iat=time.time() - 60, exp=time.time() - 28)
        return sidecar.post_clearance(token).status == 200 and attempt(run=run) == RELEASED

    eventually(release_under_a_dying_allow)
    eventually(lambda: attempt(run=run) == UNCLEARED, "the allow to lapse")

    sidecar.clear(guardrail.allow(run))
    assert attempt(run=run) == RELEASED


def test_an_allow_outlives_a_crash(sidecar, attempt, guardrail, run):
    sidecar.clear(guardrail.allow(run))

    sidecar.restart(crash=True)

    assert attempt(run=run) == RELEASED


def test_an_end_drops_what_a_run_holds_and_releases_no_more(
    sidecar, origin, attempt, guardrail, run
):
    held = sidecar.hold("POST", origin.url("/held"), run=run)

    sidecar.clear(guardrail.end(run))

    assert held.response().result == (403, "run_ended")
    sidecar.restart(crash=True).clear(guardrail.allow(run))
    assert attempt("/later", run=run) == (403, "run_ended")
    # Unlike a deny, it leaves alone what needs no clearance.
    assert sidecar.request("GET", origin.url("/read"), run=run).result == (200, "allowed")
    assert origin.paths == ["/read"]


def test_an_end_lets_a_released_request_finish(sidecar, origin, guardrail, run):
    origin.handler = None
    sidecar.clear(guardrail.allow(run))
    caller = sidecar.send("POST", origin.url(), run=run)
    exchange = origin.wait_for_request()

    sidecar.clear(guardrail.end(run))
    exchange.respond(201, "made")

    assert caller.response().result == (201, "released")


def test_many_runs_at_once_each_get_their_own_verdict(sidecar, origin, guardrail):
    runs = [new_id() for _ in range(200)]
    allowed = set(runs[::2])
    callers = {run: sidecar.send("POST", origin.url(f"/{run}"), run=run) for run in runs}
    tokens = [guardrail.sign("allow" if run in allowed else "deny", run) for run in runs]

    verdicts = [sidecar.send_control("POST", "/v1/clearances", token) for token in tokens]

    assert {verdict.response().status for verdict in verdicts} == {200}
    for run, caller in callers.items():
        expected = RELEASED if run in allowed else (403, "guardrail_denied")
        assert caller.response().result == expected
    assert sorted(origin.paths) == sorted(f"/{run}" for run in allowed)
    sidecar.verify()

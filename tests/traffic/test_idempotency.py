"""At most once for an idempotency key: what a retry gets, whatever became of the first try."""

import random

import pytest

from harness import eventually, new_id
from harness.postgres import sql
from traffic.peers import EVERYTHING, READS, WRITES

pytestmark = pytest.mark.usefixtures("each_store")

KEY = "order-1"
CHARGE = {"amount": 500}
HONOURED = WRITES + "      idempotency: upstream"


@pytest.fixture
def pay(api, run):
    """Sends the one charge that these tests repeat, and returns the connection."""

    def send(sidecar, method="POST", path="/charges", body=CHARGE, **changes):
        options = {"run": run, "key": KEY, "headers": {"Authorization": "Bearer one"}} | changes
        return sidecar.send(method, api.url(path), body, **options)

    return send


@pytest.fixture
def cleared(serve, guardrail, run):
    """Starts a sidecar for which the run is already cleared."""

    def start(*rules, flags=()):
        sidecar = serve(*rules, flags=flags)
        sidecar.clear(guardrail.allow(run))
        return sidecar

    return start


def answer_in_turn(origin, *statuses):
    """None stands for hanging up."""
    turns = iter(statuses)

    def answer(exchange):
        status = next(turns)
        return exchange.hang_up() if status is None else exchange.respond(status, new_id())

    origin.handler = answer


@pytest.mark.parametrize("between", ["nothing", "a restart", "a crash"])
def test_a_retry_gets_the_stored_answer(cleared, pay, api, between):
    headers = [("Location", "/charges/1"), ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")]
    api.handler = lambda exchange: exchange.respond(201, b"\0\xff" + new_id().encode(), headers)
    sidecar = cleared()
    first = pay(sidecar).response()
    if between != "nothing":
        sidecar.restart(crash=between == "a crash")

    retry = pay(sidecar).response()

    assert (first.result, retry.result) == ((201, "released"), (201, "replayed"))
    assert retry.body == first.body
    assert retry.headers["location"] == "/charges/1"
    assert retry.headers.get_list("set-cookie") == ["a=1", "b=2"]
    assert [sent.headers["idempotency-key"] for sent in api.requests] == [KEY]
    assert [record["receipt"] for record in sidecar.records("replay")] == [retry.receipt]


def test_a_request_that_is_simply_allowed_is_sent_once_too(serve, pay, api):
    sidecar = serve(EVERYTHING)

    assert [pay(sidecar).response().decision for _ in range(2)] == ["allowed", "replayed"]
    assert len(api.requests) == 1


def test_without_a_key_each_request_is_sent(cleared, pay, api):
    sidecar = cleared()

    assert [pay(sidecar, key=None).response().decision for _ in range(2)] == ["released"] * 2
    assert len(api.requests) == 2


def test_a_key_is_the_same_quoted_or_bare(cleared, pay):
    sidecar = cleared()

    assert pay(sidecar, key=f'"{KEY}"').response().decision == "released"
    assert pay(sidecar, key=KEY).response().decision == "replayed"
    assert pay(sidecar, key=KEY.upper()).response().decision == "released"


def test_a_key_may_have_255_characters_and_no_more(cleared, pay, api):
    sidecar = cleared()

    assert pay(sidecar, key="k" * 256).response().result == (400, "bad_request")
    assert pay(sidecar, key="k" * 255).response().result == (200, "released")
    assert len(api.requests) == 1


def test_a_key_belongs_to_one_host_however_that_is_spelt(cleared, api, run):
    sidecar = cleared()

    def post(host):
        return sidecar.request("POST", f"https://{host}:{api.port}/", CHARGE, run=run, key=KEY)

    assert post("api.test").decision == "released"
    assert post("other.test").decision == "released"
    assert post("API.TEST").decision == "replayed"


@pytest.mark.parametrize(
    "change",
    [
        {"method": "PUT"},
        {"path": "/refunds"},
        {"path": "/charges?live=1"},
        {"body": {"amount": 501}},
        {"headers": {"Authorization": "Bearer two"}},
        {"headers": {}},
        {"headers": {"Authorization": "Bearer one", "Cookie": "session=two"}},
        {"headers": {"Authorization": "Bearer one", "X-Api-Key": "two"}},
    ],
    ids=str,
)
def test_another_request_under_the_same_key_is_refused(cleared, pay, api, change):
    sidecar = cleared()
    assert pay(sidecar).response().status == 200

    assert pay(sidecar, **change).response().result == (422, "idempotency_mismatch")

    assert pay(sidecar).response().decision == "replayed"
    assert len(api.requests) == 1


def test_headers_for_tracing_and_retries_may_differ(cleared, pay):
    sidecar = cleared()

    def attempt(number):
        trace = f"00-{'1' * 32}-{number:016}-01"
        headers = {"traceparent": trace, "X-Stainless-Retry-Count": number}
        return pay(sidecar, headers=headers).response().decision

    assert [attempt(1), attempt(2)] == ["released", "replayed"]


def test_a_retry_from_another_run_must_pass_the_gate_by_itself(cleared, pay, api, guardrail):
    sidecar = cleared()
    first = pay(sidecar).response()
    patient, denied = pay(sidecar, run="a-patient-run"), pay(sidecar, run="a-denied-run")
    sidecar.wait_for_holds(2)

    sidecar.clear(guardrail.deny("a-denied-run"))
    sidecar.clear(guardrail.allow("a-patient-run"))

    refusal, replay = denied.response(), patient.response()
    assert (refusal.code, refusal.json()["original_sent"]) == ("guardrail_denied", True)
    assert (replay.decision, replay.body) == ("replayed", first.body)
    assert len(api.requests) == 1


def test_a_dropped_request_leaves_its_key_free(cleared, pay, guardrail):
    sidecar = cleared()
    sidecar.clear(guardrail.deny("a-denied-run"))

    for _ in range(2):
        refusal = pay(sidecar, run="a-denied-run").response()
        assert (refusal.code, refusal.json().get("original_sent", False)) == (
            "guardrail_denied",
            False,
        )

    assert pay(sidecar).response().result == (200, "released")


@pytest.mark.parametrize("status", [401, 403, 408, 425, 429])
def test_an_answer_that_means_not_done_leaves_the_key_free(cleared, pay, api, status):
    answer_in_turn(api, status, 201)
    sidecar = cleared()

    assert pay(sidecar).response().result == (status, "released")

    # With a new credential, as a caller would after a 401.
    results = [pay(sidecar, headers={"Authorization": "Bearer two"}).response() for _ in range(2)]
    assert [each.result for each in results] == [(201, "released"), (201, "replayed")]


@pytest.mark.parametrize("status", [302, 400, 409, 500, 503])
def test_any_other_answer_is_final(cleared, pay, api, status):
    answer_in_turn(api, status, 201)
    sidecar = cleared()

    assert [pay(sidecar).response().result for _ in range(2)] == [
        (status, "released"),
        (status, "replayed"),
    ]


def test_a_failure_before_sending_leaves_the_key_free(cleared, make_origin, authority, run):
    tls = authority.server_context("other.test")
    origin = make_origin(tls, name="api.test")
    sidecar = cleared()
    refusal = sidecar.request("POST", origin.url(), CHARGE, run=run, key=KEY)
    assert (refusal.code, refusal.json()["retryable"]) == ("upstream_unreachable", True)

    tls.load_cert_chain(*authority.issue("api.test"))
    sidecar.restart(crash=True)

    assert sidecar.request("POST", origin.url(), CHARGE, run=run, key=KEY).decision == "released"
    assert len(origin.requests) == 1


def test_sent_but_unanswered_is_unknown_for_good(cleared, pay, api):
    answer_in_turn(api, None, 201)
    sidecar = cleared()
    assert pay(sidecar).response().result == (502, "upstream_failed")

    for _ in range(2):
        refusal = pay(sidecar).response()
        assert refusal.result == (409, "outcome_unknown")
        assert refusal.json()["original_sent"] is True
        assert refusal.headers["stripe-should-retry"] == "false"
        sidecar.restart()

    assert len(api.requests) == 1
    assert len(sidecar.records("outcome", outcome="unknown")) == 1


def test_half_an_answer_is_never_replayed(cleared, pay, api):
    def answer_half(exchange):
        exchange.respond(201, "half", {"Content-Length": 100})
        exchange.hang_up()

    api.handler = answer_half
    sidecar = cleared()
    pay(sidecar, headers={"Connection": "close"}).read_to_end()

    assert pay(sidecar, headers={}).response().status == 409
    assert len(api.requests) == 1


@pytest.mark.parametrize("first", [None, 409, 500, 503])
def test_an_upstream_that_honours_keys_gets_the_retry(cleared, pay, api, first):
    answer_in_turn(api, first, 201)
    sidecar = cleared(READS, HONOURED)
    assert pay(sidecar).response().status == (first or 502)

    assert pay(sidecar, body={"amount": 501}).response().code == "idempotency_mismatch"
    assert pay(sidecar).response().result == (201, "released")
    assert pay(sidecar).response().result == (201, "replayed")
    assert [sent.headers["idempotency-key"] for sent in api.requests] == [KEY, KEY]


def test_an_upstream_that_honours_keys_gets_the_retry_after_a_crash(cleared, pay, api):
    api.handler = None
    sidecar = cleared(READS, HONOURED)
    pay(sidecar)
    api.wait_for_request()
    sidecar.restart(crash=True)
    answer_in_turn(api, 201)

    assert pay(sidecar).response().result == (201, "released")


def test_a_released_request_runs_to_its_outcome_though_its_caller_leaves(cleared, pay, api):
    api.route("/charges", None)
    sidecar = cleared()
    caller = pay(sidecar)
    exchange = api.wait_for_request()

    caller.close()
    # By the end of another request, the sidecar has seen the caller go.
    assert sidecar.request("GET", api.url()).status == 200
    exchange.respond(201, "charged")

    retry = pay(sidecar).response()
    assert (retry.result, retry.body) == ((201, "replayed"), b"charged")


def test_a_streamed_answer_is_stored_too(cleared, pay, api):
    api.handler = None
    sidecar = cleared()
    caller = pay(sidecar)
    exchange = api.wait_for_request()
    exchange.start_stream()
    exchange.chunk("data: 1\n\n")
    assert (caller.head().status, caller.read_chunk()) == (200, b"data: 1\n\n")
    exchange.chunk("data: 2\n\n")
    exchange.end_stream()

    assert pay(sidecar).response().body == b"data: 1\n\ndata: 2\n\n"


def test_stored_answers_stay_out_of_the_ledger(cleared, pay, api):
    api.handler = lambda exchange: exchange.respond(200, "a-customers-address")
    sidecar = cleared()
    assert [pay(sidecar).response().body for _ in range(2)] == [b"a-customers-address"] * 2
    sidecar.stop()

    if sidecar.database:
        answers = sql(
            sidecar.database, "SELECT encode(headers || body, 'escape') FROM answers"
        ).encode()
        ledger = sql(sidecar.database, "TABLE record_groups; TABLE facts").encode()
    else:
        answers, ledger = sidecar.stored_bytes("answers.db*"), sidecar.stored_bytes("ledger.db*")
    assert b"a-customers-address" in answers
    assert b"a-customers-address" not in ledger
    assert b"Bearer one" not in sidecar.stored_bytes() + answers + ledger


def test_an_answer_too_large_to_store_is_delivered_once_and_not_repeated(cleared, pay, api):
    large = random.Random(1).randbytes(200_000)
    api.handler = lambda exchange: exchange.respond(200, large)
    sidecar = cleared(flags=["--max-stored-answer", "100KiB"])

    assert pay(sidecar).response().body == large
    assert pay(sidecar).response().result == (409, "answer_not_kept")
    assert len(api.requests) == 1


def test_a_full_store_gives_up_answers_but_never_keys(cleared, pay, api):
    api.handler = lambda exchange: exchange.respond(200, random.Random(1).randbytes(40_000))
    sidecar = cleared(flags=["--max-stored-bytes", "100KiB"])
    keys = [f"order-{number}" for number in range(10)]
    assert {pay(sidecar, key=key).response().decision for key in keys} == {"released"}
    sidecar.restart()

    results = [pay(sidecar, key=key).response().result for key in keys]

    assert set(results) == {(200, "replayed"), (409, "answer_not_kept")}
    assert results.count((200, "replayed")) <= 2
    assert len(api.requests) == len(keys)


def test_a_key_is_free_again_after_its_time(cleared, pay, api):
    sidecar = cleared(flags=["--idempotency-ttl", "1s"])
    assert pay(sidecar).response().decision == "released"

    eventually(lambda: pay(sidecar).response().decision == "released", "the key to expire")

    assert len(api.requests) == 2


@pytest.mark.parametrize("rule", [WRITES, EVERYTHING], ids=["held", "allowed"])
def test_a_retry_waits_for_the_first_request_only_until_its_own_deadline(cleared, pay, api, rule):
    sidecar = cleared(rule)
    api.handler = None
    first = pay(sidecar)
    in_flight = api.wait_for_request()

    impatient = {"Authorization": "Bearer one", "Holdshort-Timeout": "0.1"}
    refusal = pay(sidecar, headers=impatient).response()

    assert refusal.result == (409, "original_in_flight")
    in_flight.respond(201)
    assert first.response().status == 201
    assert pay(sidecar).response().result == (201, "replayed")
    assert len(api.requests) == 1

"""Budgets for each user, answers that are free, resets, and reading what is left."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from harness import TIMEOUT, holdshort, new_id, policy
from operators.helpers import Person
from policies.helpers import operate, start

RULES = """
- { name: open, match: { host: 127.0.0.1 }, action: allow }
- { name: keyed, match: { host: 127.0.0.1, path: /keyed }, action: allow, idempotency: upstream }
"""
REFUNDED = {
    "name": "refunded",
    "match": {"method": "POST"},
    "per": "user",
    "sum": "body.amount",
    "limit": 10,
    "free_statuses": [400, 409],
}
EXCEEDED = (403, "budget_exceeded")


def budgeted(*others, **keys):
    return policy(RULES, budgets=[REFUNDED | keys, *others])


@pytest.fixture
def refund(origin):
    """The origin answers with the status that the body asks for, or leaves that to the test."""

    def answer(exchange):
        if status := exchange.json()["status"]:
            exchange.respond(status, {})

    def send(sidecar, run, amount, status=200, path="/", **options):
        body = {"amount": amount, "status": status}
        call = sidecar.send("POST", origin.url(path), body, run=run, **options)
        return call.response() if status else call

    origin.handler = answer
    return send


def budgets(sidecar, run):
    return sidecar.call("GET", f"/v1/budgets?run={run}").json()["budgets"]


def left(sidecar, run):
    return {it["name"]: it["left"] for it in budgets(sidecar, run)}["refunded"]


def test_a_user_has_one_allowance_whatever_the_run(start_sidecar, guardrail, refund):
    sidecar = start_sidecar(budgeted())
    first = start(sidecar, guardrail, "a", user="ada", session="s")
    assert refund(sidecar, first, 10).status == 200

    runs = {
        "another session": start(sidecar, guardrail, "b", user="ada", session="t"),
        "a sub-run that names another": start(sidecar, guardrail, "a", user="bo", parent=first),
        "a sub-run that names none": start(sidecar, guardrail, "a", parent=first),
        "another user": start(sidecar, guardrail, "a", user="bo", session="s"),
    }

    paid = [name for name, run in runs.items() if refund(sidecar, run, 10).result != EXCEEDED]
    assert paid == ["another user"]


def test_a_request_with_no_signed_user_is_refused(start_sidecar, guardrail, origin, refund):
    sidecar, parent = start_sidecar(budgeted()), new_id()
    early = start(sidecar, guardrail, "a", user="bo", parent=parent)

    for run in (None, new_id(), start(sidecar, guardrail, "a")):
        refusal = refund(sidecar, run, 1)
        assert (refusal.result, refusal.json()["rule"]) == ((403, "policy_error"), "refunded")
        assert "signed `start` has a `user`" in refusal.detail
    assert "has not started" in refund(sidecar, early, 1).detail
    assert (origin.connections, budgets(sidecar, early)) == (0, [])

    sidecar.clear(guardrail.start(parent, user="ada"))
    assert refund(sidecar, early, 4).status == 200
    assert left(sidecar, parent) == 6
    assert sidecar.request("GET", origin.url(), {"status": 200}).status == 200


@pytest.mark.usefixtures("each_store")
def test_a_free_answer_gives_its_charge_back_once(start_sidecar, guardrail, origin, refund):
    sidecar = start_sidecar(budgeted())
    run = start(sidecar, guardrail, user="ada")
    assert refund(sidecar, run, 3, 404).status == 404

    decisions = [refund(sidecar, run, 7, 400, key="k").decision for _ in range(3)]
    assert (decisions, left(sidecar, run)) == (["allowed", "replayed", "replayed"], 7)
    sidecar.restart(crash=True)
    assert (refund(sidecar, run, 7, 400, key="k").decision, left(sidecar, run)) == ("replayed", 7)

    lost = refund(sidecar, run, 2, None)
    origin.wait_for_request(count=3).hang_up()
    assert (lost.response().code, left(sidecar, run)) == ("upstream_failed", 5)
    outcomes = sidecar.records("outcome")
    assert [it.get("refunded") for it in outcomes] == [None, {"refunded": 7}, None]
    sidecar.verify()


@pytest.mark.usefixtures("each_store")
def test_a_retry_pays_if_its_original_was_free(start_sidecar, guardrail, origin, refund):
    sidecar = start_sidecar(budgeted())
    run = start(sidecar, guardrail, user="ada")

    for count, (status, expected) in enumerate([(409, 10), (500, 4), (409, 4), (200, 4)], 1):
        call = refund(sidecar, run, 6, None, "/keyed", key="k")
        origin.wait_for_request(count=count).respond(status, {})
        assert (call.response().status, left(sidecar, run)) == (status, expected)
        if count == 1:
            sidecar.restart(crash=True)


@pytest.mark.usefixtures("each_store")
def test_a_reset_is_recorded_durable_and_for_one_user(start_sidecar, guardrail, origin, refund):
    sidecar = start_sidecar(budgeted())
    ada, bo = (start(sidecar, guardrail, user=user) for user in ("ada & co/é", "bo"))
    in_flight = refund(sidecar, ada, 6, None)
    exchange = origin.wait_for_request()
    assert [refund(sidecar, run, 4).status for run in (ada, bo)] == [200, 200]
    whose = ("refunded", "--user", "ada & co/é")
    assert "used 10 of 10, and has 0 left" in operate(sidecar, "budgets", "show", *whose).stdout

    said = operate(sidecar, "budgets", "reset", *whose, "--who", "Cy", "--why", "Checked.").stdout

    assert "has 10 left" in said
    assert refund(sidecar, ada, 9).status == 200
    exchange.respond(400, {})
    assert (in_flight.response().status, left(sidecar, ada)) == (400, 1)
    sidecar.restart(crash=True)
    assert (left(sidecar, ada), left(sidecar, bo)) == (1, 6)
    assert [refund(sidecar, ada, amount).status for amount in (2, 1)] == [403, 200]
    [record] = sidecar.records("budget_reset", budget="refunded", user="ada & co/é")
    assert (record["used"], record["who"], record["why"]) == (10, "Cy", "Checked.")
    assert "budget_reset" in sidecar.ledger("export", "--user", "ada & co/é").stdout
    sidecar.verify()


def test_replicas_share_refunds_and_resets(start_sidecar, database, guardrail, origin, refund):
    one, other = (start_sidecar(budgeted(), "--database", database) for _ in range(2))
    run = start(one, guardrail, user="ada")
    assert refund(one, run, 10, 400, key="k").status == 400
    assert refund(other, run, 10, 400, key="k").decision == "replayed"
    in_flight = refund(one, run, 10, None)
    exchange = origin.wait_for_request(count=2)
    assert (refund(other, run, 1).result, left(other, run)) == (EXCEEDED, 0)

    operate(other, "budgets", "reset", "refunded", "--user", "ada")

    assert [refund(it, run, 4).status for it in (one, other)] == [200, 200]
    exchange.respond(400, {})
    assert in_flight.response().status == 400
    one.wait_for_record("outcome", count=2, status=400)
    assert [left(it, run) for it in (one, other)] == [2, 2]
    assert [refund(it, run, 3).result for it in (one, other)] == [EXCEEDED, EXCEEDED]


def test_a_reset_that_is_mistaken_changes_nothing(start_sidecar, guardrail, refund):
    sidecar = start_sidecar(budgeted())
    run = start(sidecar, guardrail, user="ada", session="ada")
    refund(sidecar, run, 10)

    def reset(*args):
        return operate(sidecar, "budgets", "reset", *args, check=False).stderr

    assert "no budget of this name" in reset("refunds", "--user", "ada")
    assert "`per: user`" in reset("refunded", "--session", "ada")
    assert sidecar.call("POST", "/v1/budgets/refunded/reset", {"user": "ada"}).status == 401
    assert sidecar.call("GET", "/v1/budgets/refunded?user=ada").status == 401
    assert (left(sidecar, run), sidecar.records("budget_reset")) == (0, [])


def test_only_an_admin_resets_and_is_named_for_it(start_sidecar, guardrail, refund, tmp_path):
    people = {role: Person(tmp_path, role) for role in ("approver", "admin")}
    operators = {role: {"keys": f"{role}.pub.pem", "role": role} for role in people}
    sidecar = start_sidecar(policy(RULES, budgets=[REFUNDED], operators=operators))
    run, whose = start(sidecar, guardrail, user="ada"), ("refunded", "--user", "ada")
    refund(sidecar, run, 10)

    assert "forbidden" in people["approver"].is_refused(sidecar, "budgets", "reset", *whose)
    assert "has 0 left" in people["approver"].command(sidecar, "budgets", "show", *whose).stdout
    people["admin"].command(sidecar, "budgets", "reset", *whose)

    assert left(sidecar, run) == 10
    assert [it["operator"] for it in sidecar.records("budget_reset")] == ["admin"]


def test_a_run_reads_what_is_left_of_each_budget(start_sidecar, guardrail, refund):
    others = [
        {"name": per, "match": {}, "per": per, "limit": 3} for per in ("agent", "run", "session")
    ]
    sidecar = start_sidecar(budgeted(*others, window="1h"))
    run = start(sidecar, guardrail, "lead", user="ada", session="s")
    refund(sidecar, run, 7)
    sub_run = start(sidecar, guardrail, "aide", parent=run)

    agent, refunded, *_ = found = budgets(sidecar, sub_run)

    assert [(it["per"], it["left"]) for it in found] == [
        ("agent", 2),
        ("user", 3),
        ("run", 2),
        ("session", 2),
    ]
    assert agent == {"name": "agent", "per": "agent", "limit": 3, "used": 1, "left": 2}
    wait = datetime.fromisoformat(refunded["resets"]) - datetime.now(UTC)
    assert timedelta(minutes=55) < wait < timedelta(minutes=61)
    assert 55 * 60 < refund(sidecar, run, 4).json()["retry_after"] < 61 * 60
    assert "retry_after" not in refund(sidecar, run, 11).json()
    assert "has 3 left" in operate(sidecar, "budgets", "reset", "run", "--run", sub_run).stdout
    assert budgets(sidecar, run)[2]["used"] == 0
    for query in ("", "?run=", "?user=ada", f"?run={run}&user=bo"):
        assert sidecar.call("GET", f"/v1/budgets{query}").code == "bad_request", query


@pytest.mark.usefixtures("each_store")
def test_fifty_users_never_share_a_budget_across_a_crash(start_sidecar, guardrail, origin):
    """Each user sends amounts of their own size, so a charge to the wrong one would show."""
    sidecar = start_sidecar(budgeted(limit=200))
    amounts = {f"user-{number}": 40 + number for number in range(50)}
    restarted = threading.Event()

    def pay(user, run):
        body = {"user": user, "amount": amounts[user]}
        return sidecar.request("POST", origin.url(), body, run=run)

    def converse(user):
        run = runs[user]
        assert pay(user, run).status == 200
        try:
            everyone.wait(TIMEOUT)
            pay(user, run)
        except (OSError, EOFError):
            pass
        assert restarted.wait(TIMEOUT)
        # The next turn is a new run.
        run = start(sidecar, guardrail, "support", user=user, cleared=False)
        while (answer := pay(user, run)).status == 200:
            pass
        return answer.result, left(sidecar, run)

    runs = {
        user: start(sidecar, guardrail, "support", user=user, cleared=False) for user in amounts
    }
    everyone = threading.Barrier(50)
    with ThreadPoolExecutor(50) as pool:
        results = pool.map(converse, amounts)
        origin.wait_for_request(count=51)
        sidecar.restart(crash=True)
        restarted.set()
        results = dict(zip(amounts, results, strict=True))

    assert results == {user: (EXCEEDED, 200 % amount) for user, amount in amounts.items()}
    paid = Counter(it.json()["user"] for it in origin.requests)
    for user, amount in amounts.items():
        # The crash may have caught one payment after its charge and before it was sent.
        assert 200 // amount - paid[user] in (0, 1), user
    sidecar.verify()


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ([{}], None),
        ([{"per": "agent"}], "one allowance for all of an agent's users"),
        ([{"per": "agent", "shared": True}], None),
        ([{"per": "agent"}, {"name": "each"}], None),
        ([{"per": "agent"}, {"name": "each", "match": {"method": "PUT"}}], "`per: user`"),
        ([{"shared": True}], "goes with `per: agent`"),
        ([{"free_statuses": ["404"]}], None),
        ([{"free_statuses": [200]}], "from 300 to 599"),
        ([{"free_statuses": [504]}], "may have taken effect"),
    ],
)
def test_check_finds_what_is_probably_not_meant(tmp_path, guardrail, changes, complaint):
    (tmp_path / "p.yaml").write_text(policy(RULES, budgets=[REFUNDED | it for it in changes]))

    said = holdshort("policy", "check", "--strict", tmp_path / "p.yaml", check=False)

    assert said.returncode == (1 if complaint else 0), said
    assert (complaint or "ok") in said.stdout + said.stderr

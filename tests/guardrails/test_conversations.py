"""A person's verdict covers the same action in a later turn of the same session and user."""

import pytest

from guardrails.conversations import PENDING, RELEASED, Chat, chat_policy
from guardrails.helpers import Operator, hold
from harness import TIMEOUT, background, eventually, holdshort, new_id
from holdshort import receipts

pytestmark = pytest.mark.usefixtures("each_store")

DENIED = (403, "guardrail_denied")


@pytest.fixture
def start_chat(start_sidecar, guardrail, origin):
    return lambda *args, **more: Chat(start_sidecar(chat_policy(*args, **more)), guardrail, origin)


@pytest.fixture
def chat(start_chat):
    return start_chat()


def verify_receipt(sidecar, response, tmp_path):
    """Checks it with both verifiers, and returns the clearances that it withholds."""
    text, key = sidecar.call("GET", f"/v1/receipts/{response.receipt}").body, "ledger.pub"
    (tmp_path / "receipt").write_bytes(text)
    holdshort("ledger", "verify", tmp_path / "receipt", "--key", sidecar.state / key)
    return receipts.verify(text.decode(), (sidecar.state / key).read_text()).withheld


def test_an_approval_pays_once_in_a_later_turn_and_for_nobody_else(chat, origin, tmp_path):
    question = chat.ask()
    assert chat.ask() == question and len(chat.holds()) == 1

    assert chat.decide("approve", question).status == 200
    chat.sidecar.restart(crash=True)

    others = [{"user": "eve"}, {"user": None}, {"session": "chat-2"}, {"session": None}]
    others += [{"amount": 4001}, {"headers": {"Stripe-Account": "acct_2"}}]
    assert question not in [chat.ask(**other) for other in others]
    assert origin.connections == 0
    paid = chat.turn()
    assert paid.result == RELEASED and chat.status(question)["state"] == "approved"
    assert chat.ask() != question and len(origin.requests) == 1
    chat.sidecar.verify()
    assert verify_receipt(chat.sidecar, paid, tmp_path) == ()


def test_without_a_session_an_approval_is_for_its_own_run(chat):
    run = chat.start(session=None)
    question = chat.ask(run)
    chat.decide("approve", question)

    assert chat.turn(session=None).result == PENDING
    assert chat.send(run).response().result == RELEASED


def test_of_many_turns_at_once_one_is_paid(chat, origin):
    chat.decide("approve", chat.ask())
    runs = [chat.start() for _ in range(8)]

    answers = [it.response() for it in [chat.send(run) for run in runs]]

    assert sorted(it.result for it in answers) == [RELEASED] + [PENDING] * 7
    assert len(origin.requests) == len(chat.holds()) == 1
    chat.sidecar.verify()


# On PostgreSQL, the second request is not held until the first one's commit has ended.
@pytest.mark.parametrize("each_store", ["sqlite"], indirect=True)
@pytest.mark.parametrize("has_room", [True, False])
def test_an_approval_is_not_offered_while_its_spending_is_being_committed(
    start_sidecar, guardrail, origin, has_room
):
    chat = Chat(start_sidecar(chat_policy(), "--max-questions-per-run", "1"), guardrail, origin)
    *patient, late = (chat.start() for _ in range(3))
    if not has_room:
        chat.ask(late, amount=1)
    chat.decide("approve", chat.ask())

    with chat.sidecar.stalled_disk():
        # Once one of these is held, the other has spent the approval.
        for run in patient:
            chat.send(run, wait=60)
        chat.sidecar.wait_for_holds(1)
        ended = chat.sidecar.metric("holdshort_held_seconds_count")
        missed = chat.send(late, wait=0.1)
        eventually(lambda: chat.sidecar.metric("holdshort_held_seconds_count") > ended)
        # A list waits for any question that is being looked up.
        chat.holds()

    if has_room:
        assert chat.status(missed.response().json()["question"])["state"] == "pending"
    else:
        assert missed.response().code == "overloaded"
    origin.wait_for_request()


def test_a_persons_deny_covers_later_turns_whatever_the_rules_allow(chat):
    question = chat.ask()
    chat.decide("deny", question, why="No such order.")

    assert "No such order." in chat.turn().detail
    assert chat.status(question)["reason"] == "No such order." and chat.holds() == []
    chat.sidecar.reload(chat_policy("- {name: all, match: {host: 127.0.0.1}, action: allow}\n"))
    assert chat.turn().result == DENIED
    assert chat.turn(session="chat-2").result == (200, "allowed")
    chat.sidecar.verify()


def test_a_turn_that_ends_while_its_request_is_held_leaves_the_question_open(chat, guardrail):
    run = chat.start()
    held = chat.send(run, wait=60)
    [shown] = Operator(chat.sidecar).wait_for_holds()

    chat.sidecar.clear(guardrail.end(run))

    assert held.response().code == "run_ended"
    assert chat.decide("approve", shown["id"]).status == 200
    assert chat.turn().result == RELEASED


@pytest.mark.parametrize("approved", [False, True], ids=["pending", "approved"])
def test_a_deny_of_the_asking_run_is_not_laundered(chat, guardrail, origin, approved):
    parent = chat.start()
    question = chat.ask(chat.start(parent=parent))
    if approved:
        chat.decide("approve", question)

    chat.sidecar.clear(guardrail.deny(parent, reason="Injection."))
    chat.sidecar.restart(crash=True)

    if not approved:
        assert chat.decide("approve", question).status == 404
    later = chat.ask()
    assert later != question and origin.connections == 0
    assert [chat.status(question)[it] for it in ("state", "reason")] == ["denied", "Injection."]
    assert len(chat.sidecar.records("revoke")) == approved
    chat.decide("approve", later)
    assert chat.turn().result == RELEASED
    chat.sidecar.verify()


@pytest.mark.parametrize("is_denied", [True, False])
def test_a_deny_revokes_an_approval_before_it_is_on_disk(chat, guardrail, origin, is_denied):
    asking, later, other = (chat.start() for _ in range(3))
    chat.decide("approve", chat.ask(asking))
    denied = asking if is_denied else other
    witness = chat.send(denied, amount=1, wait=60)
    chat.sidecar.wait_for_holds(1)

    with chat.sidecar.stalled_disk():
        chat.sidecar.send_control("POST", "/v1/clearances", guardrail.deny(denied))
        chat.sidecar.wait_for_holds(0)
        retry = chat.send(later, wait=0 if is_denied else 60)
        # No event shows that the retry has been judged. These calls give it the time.
        for _ in range(20):
            chat.sidecar.metrics()

    assert witness.response().result == DENIED
    assert retry.response().result == (PENDING if is_denied else RELEASED)
    assert len(chat.sidecar.records("revoke")) == is_denied
    assert len(origin.requests) == (not is_denied)
    chat.sidecar.verify()


@pytest.mark.parametrize("waits", [False, True], ids=["left", "waiting"])
def test_a_late_start_leaves_one_question(chat, guardrail, waits):
    run = new_id()
    first = chat.send(run, wait=60 if waits else 0)
    [early] = Operator(chat.sidecar).wait_for_holds()
    assert waits or first.response().result == PENDING

    chat.sidecar.clear(guardrail.start(run, **chat.names))
    if waits:
        chat.sidecar.reload(chat_policy(hold("treasury", timeout="1ms")))
    question = first.response().json()["question"] if waits else chat.ask(run)

    assert [it["id"] for it in chat.holds()] == [question]
    assert chat.status(early["id"])["state"] == "expired"
    chat.decide("approve", question)
    assert chat.turn().result == RELEASED


def test_a_sub_run_has_the_session_of_its_parent(chat, guardrail, tmp_path):
    chat.decide("approve", chat.ask())
    sub_run = chat.start(parent=chat.start(), session="its own", user=None)
    chat.sidecar.clear(guardrail.allow(sub_run))

    paid = chat.send(sub_run).response()

    assert paid.result == RELEASED
    assert len(verify_receipt(chat.sidecar, paid, tmp_path)) == 2
    chat.sidecar.verify()


def test_tool_calls_and_mcp_calls_span_turns_too(start_chat, origin):
    chat = start_chat(
        "- {name: tools, match: {tool: refund}, action: hold, require: [treasury]}\n"
        + hold("treasury")
    )

    def authorize():
        call = {"run": chat.start(), "tool": "refund", "args": {"amount": 4000}}
        return chat.sidecar.call("POST", "/v1/authorize", call, {"Holdshort-Timeout": 0})

    def mcp():
        run = chat.start()
        params = {"name": "pay", "_meta": {"holdshort/run": run, "holdshort/timeout": 0}}
        call = {"jsonrpc": "2.0", "id": run, "method": "tools/call", "params": params}
        return chat.sidecar.request("POST", origin.url("/mcp"), call)

    for send in (authorize, mcp):
        chat.decide("approve", send().headers["holdshort-question"])
        assert [send().decision, send().decision] == ["released", "dropped"]
    chat.sidecar.verify()


def test_nobody_is_asked_about_what_a_budget_rules_out(start_chat, make_origin):
    webhook = make_origin()
    budget = {"name": "refunded", "match": {"host": "127.0.0.1"}, "per": "session"}
    budget |= {"sum": "body.amount", "limit": 5000}
    chat = start_chat(budgets=[budget], webhook=webhook.url())

    assert chat.turn(5001).code == "budget_exceeded" and chat.holds() == []
    first, second = chat.ask(amount=4000), chat.ask(amount=3000)
    chat.decide("approve", first)
    assert chat.turn(4000).result == RELEASED

    assert chat.turn(3000).code == "budget_exceeded"
    assert chat.holds() == [] and chat.status(second)["state"] == "expired"
    webhook.wait_for_request(count=2)
    assert sorted(it.json()["recorded"]["amount"] for it in webhook.requests) == [3000, 4000]


def test_an_application_awaits_a_verdict_or_is_notified(start_chat, make_origin):
    application = make_origin()
    chat = start_chat(verdict_webhook=application.url())
    question = chat.ask()
    waiting = background(chat.status, question, wait=60)
    status = chat.status(question, wait=0.05)
    assert status.keys() == {"id", "state", "guardrails", "expires"}
    assert (status["state"], status["guardrails"]) == ("pending", ["treasury"])
    assert not waiting.done() and application.connections == 0

    chat.decide("approve", question, why="Only for the ledger.")

    assert waiting.result(TIMEOUT)["state"] == "approved"
    assert application.wait_for_request().json() == {
        "id": question,
        "guardrail": "treasury",
        "state": "approved",
        "session": "chat-1",
        "user": "ada",
    }
    assert chat.turn().result == RELEASED
    denied = chat.ask()
    chat.decide("deny", denied, why="Twice?")
    assert eventually(lambda: application.requests[1:])[0].json()["reason"] == "Twice?"
    for path, code in [("0" * 44, "not_found"), ("%00", "not_found"), ("0?wait=-1", "bad_request")]:
        assert chat.sidecar.call("GET", f"/v1/questions/{path}").code == code

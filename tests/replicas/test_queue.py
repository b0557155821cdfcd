"""Replicas share one queue of questions, and spend an approval once among them."""

import pytest

from guardrails.conversations import PENDING, RELEASED, Chat, chat_policy
from guardrails.helpers import Operator
from harness import TIMEOUT, background, eventually
from harness.postgres import sql
from operators.helpers import OPERATORS, Person, policy


@pytest.fixture
def start_chats(start_replica, make_guardrail, guardrail, origin):
    flags = ["--operator-key", make_guardrail("sidecar").key_file]
    return lambda count, text=None: [
        Chat(start_replica(text or chat_policy(), *flags), guardrail, origin) for _ in range(count)
    ]


def test_any_replica_shows_and_answers_what_another_holds(start_chats, make_origin, origin):
    webhook = make_origin()
    one, other = start_chats(
        2, chat_policy(webhook=webhook.url("/ask"), verdict_webhook=webhook.url("/told"))
    )
    paid = one.send(one.start(), wait=60)
    [shown] = Operator(other.sidecar).wait_for_holds()
    assert one.holds() == [shown] and shown["body"] == {"amount": 4000}
    waiting = background(one.status, shown["id"], wait=60)

    answers = [background(it.decide, "approve", shown["id"]) for it in (other, other, one, other)]

    assert [it.result(TIMEOUT).status for it in answers].count(200) == 1
    assert paid.response().result == RELEASED and waiting.result(TIMEOUT)["state"] == "approved"
    refused = one.send(one.start(), wait=60)
    other.decide("deny", Operator(other.sidecar).wait_for_holds()[0]["id"], why="Twice.")
    assert "Twice." in refused.response().detail and len(origin.requests) == 1
    webhook.wait_for_request(count=4)
    assert sorted(webhook.paths) == ["/ask", "/ask", "/told", "/told"]
    one.sidecar.verify()


def test_two_people_approve_on_other_replicas_across_a_crash(start_chats, origin, tmp_path):
    people = {name: Person(tmp_path, name) for name in [*OPERATORS, "spare"]}
    first, second, third = start_chats(3, policy())
    run = first.start(session=None)
    first.send(run, wait=60)
    question = Operator(second.sidecar).wait_for_holds()[0]["id"]
    people["controller"].approve(second.sidecar, question)

    for chat in (first, second):
        chat.sidecar.restart(crash=True)
    assert first.ask(run) == question and origin.connections == 0
    people["deputy"].approve(third.sidecar, question)

    assert first.status(question)["state"] == "approved"
    assert [it.send(run).response().result for it in (second, first)] == [RELEASED, PENDING]
    assert len(origin.requests) == 1
    assert all(name in first.sidecar.verify() for name in ("controller", "deputy"))


def test_a_question_outlives_its_replica(start_chats, database):
    gone, other = start_chats(2)
    gone.send(gone.start(), wait=60)
    [shown] = Operator(other.sidecar).wait_for_holds()
    assert shown["caller_waiting"]

    gone.sidecar.kill()
    sql(database, "UPDATE logs SET heartbeat = now() - interval '1 minute' WHERE id = 1")

    assert [it["caller_waiting"] for it in other.holds()] == [False]
    assert other.ask() == shown["id"]
    other.decide("approve", shown["id"])
    assert other.turn().result == RELEASED


def test_turns_that_wait_on_two_replicas_need_an_approval_each(start_chats, origin):
    chats = start_chats(2)
    held = [chat.send(chat.start(), wait=60) for chat in chats]
    for chat in chats:
        chat.sidecar.wait_for_holds(1)
    [first] = Operator(chats[0].sidecar).wait_for_holds()

    chats[0].decide("approve", first["id"])

    [second] = eventually(lambda: [it for it in chats[1].holds() if it["approvable"]])
    origin.wait_for_request()
    assert second["id"] != first["id"] and len(origin.requests) == 1
    chats[1].decide("approve", second["id"])
    assert [it.response().result for it in held] == [RELEASED] * 2


def test_users_that_race_on_all_replicas_are_each_paid_once(start_chats, origin):
    chats, users = start_chats(3), [f"user-{number}" for number in range(6)]
    for user in users[:4]:
        chats[1].decide("approve", chats[0].ask(user=user))
    turns = [(user, chat, chats[0].start(user=user)) for user in users for chat in chats]

    sent = [(user, chat.send(run)) for user, chat, run in turns]

    assert [user for user, it in sent if it.response().result == RELEASED] == users[:4]
    assert len(origin.requests) == 4
    assert sorted(it["user"] for it in chats[2].holds()) == users
    chats[0].sidecar.verify()


def test_a_deny_on_one_replica_revokes_the_approval_on_all(start_chats, guardrail, origin):
    one, other = start_chats(2)
    run = one.start()
    other.decide("approve", one.ask(run))

    one.sidecar.clear(guardrail.deny(run))

    question = other.ask()
    assert one.ask() == question and origin.connections == 0
    one.decide("approve", question)
    assert other.turn().result == RELEASED
    one.sidecar.verify()

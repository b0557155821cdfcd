"""Replicas share labels, and a write on one cannot slip past a read on another."""

import pytest

from harness import eventually, new_id
from labels.helpers import NO_WAIT, Agent, labelling, user
from replicas.helpers import lose_notifications, pausing, waiting_for_locks

EVE = "eve@evil.example"


@pytest.fixture
def replicas(database, start_sidecar):
    both = [start_sidecar(labelling(), "--database", database) for _ in range(2)]
    lose_notifications(database)
    return both


def test_a_write_that_follows_a_read_elsewhere_is_never_unlabelled(replicas, origin):
    for _ in range(10):
        run = new_id()
        reader, writer = (Agent(replica, origin, run) for replica in replicas)
        # This leaves the run in the writer's cache, with no label.
        assert not writer.mail_is_held(EVE)

        reader.read("/web/page", EVE)
        assert writer.mail_is_held(EVE) and writer.mail_is_held("bob@example.com")
        reader.read("/contacts/all", "bob@example.com")
        assert not writer.mail_is_held("bob@example.com")


def test_a_replica_that_is_behind_does_not_take_the_agents_prompt_for_the_users(
    replicas, origin, run
):
    one, behind = (Agent(replica, origin, run) for replica in replicas)
    assert not behind.mail_is_held(EVE)
    one.chat(user("Tell ada@example.com."))
    one.read("/web/page", EVE)

    behind.chat(user(f"Sum up this page: {EVE}"))

    assert behind.mail_is_held(EVE) and not behind.mail_is_held("ada@example.com")


def test_a_write_waits_for_a_label_that_is_being_committed(replicas, database, origin, run):
    one, other = replicas
    control = Agent(other, origin, new_id())
    assert not Agent(other, origin, run).mail_is_held("before")

    with pausing(database, "INSERT ON labels", "true") as until_paused:
        reading = one.send("GET", origin.url("/web/page"), run=run)
        until_paused()
        assert not control.mail_is_held("another run")
        writing = other.send("POST", origin.url("/mail"), {"to": EVE}, run=run, headers=NO_WAIT)
        eventually(lambda: waiting_for_locks(database) > 1 or not writing.is_silent())
        assert reading.is_silent()

    assert reading.response().status == 200
    assert writing.response().result == (403, "approval_pending")
    sent = [it.json()["to"] for it in origin.requests if it.path == "/mail"]
    assert sent == ["before", "another run"]


def test_a_request_that_is_held_elsewhere_is_judged_again(replicas, guardrail, origin, run):
    one, other = replicas
    held = other.hold("POST", origin.url("/ask/lacks/trusted"), {}, run=run)

    Agent(one, origin, run).read("/contacts/all")

    assert held.response().result == (200, "allowed")

"""Helpers that pause or fail the database at a chosen statement, and that halt or resume."""

import contextlib

from harness import eventually
from harness.postgres import holding, sql

RELEASE = '"event":"release"'
WRITES_A_RELEASE = ("INSERT ON record_groups", f"NEW.records LIKE '%{RELEASE}%'")
UNAVAILABLE = (503, "ledger_unavailable")
DENIED = (403, "guardrail_denied")
RELEASED = (200, "released")


def _trigger(database, name, action, event, condition):
    sql(
        database,
        f"""CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN {action}; RETURN coalesce(NEW, OLD); END';
            CREATE OR REPLACE TRIGGER {name} BEFORE {event} FOR EACH ROW WHEN ({condition})
            EXECUTE FUNCTION {name}()""",
    )


@contextlib.contextmanager
def pausing(database, event, condition):
    """Makes matching statements wait. Yields a function that blocks until one is waiting."""
    _trigger(database, "pause", "PERFORM pg_advisory_xact_lock_shared(0, 0)", event, condition)
    with holding(database, "SELECT pg_advisory_xact_lock(0, 0)"):
        yield lambda: eventually(lambda: waiting_for_locks(database), "a paused statement")


def refuse(database, name, event, condition):
    """Makes matching statements fail, and returns a function that undoes that."""
    sql(database, f"CREATE TABLE {name} AS SELECT 1")
    action = f"IF EXISTS (SELECT FROM {name}) THEN RAISE disk_full; END IF"
    _trigger(database, name, action, event, condition)
    return lambda: sql(database, f"DELETE FROM {name}")


def waiting_for_locks(database):
    waiting = "wait_event = 'advisory' AND datname = current_database()"
    return int(sql(database, f"SELECT count(*) FROM pg_stat_activity WHERE {waiting}"))


def lose_notifications(database):
    sql(database, "ALTER FUNCTION pg_notify RENAME TO pg_notify_nobody")


def send_order(replica, path, body=None):
    token = (replica.state / "operator.token").read_text().strip()
    return replica.send_control("POST", path, body or {}, {"Authorization": f"Bearer {token}"})


def order(replica, path, body=None):
    response = send_order(replica, path, body).response()
    assert response.status == 200, response

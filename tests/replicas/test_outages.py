"""A replica that is cut off, a replica that dies, and a database that restarts or forgets."""

from harness import eventually, new_id
from harness.postgres import sql
from replicas.helpers import DENIED, RELEASE, RELEASED, UNAVAILABLE


def test_a_replica_that_is_cut_off_releases_nothing_and_keeps_a_deny(
    one, distant, relay, origin, guardrail, run
):
    denied = new_id()
    distant.clear(guardrail.allow(run))
    assert distant.request("POST", origin.url("/before"), run=run).result == RELEASED
    held = distant.hold("POST", origin.url(), run=denied)

    relay.cut()
    callers = [
        distant.send("POST", origin.url(), run=run),
        distant.send("GET", origin.url()),
        distant.send("GET", origin.url(), run=new_id()),
        distant.send_control("POST", "/v1/clearances", guardrail.deny(denied)),
    ]

    assert [caller.response().result for caller in callers] == [UNAVAILABLE] * 4
    assert held.response().decision == "dropped"
    assert not distant.is_ready()
    assert one.request("POST", origin.url("/elsewhere"), run=run).result == RELEASED

    relay.mend()
    one.clear(guardrail.allow(fresh := new_id()))
    eventually(lambda: distant.request("POST", origin.url("/after"), run=fresh).status == 200)
    assert one.request("GET", origin.url(), run=denied).result == DENIED
    assert origin.paths == ["/before", "/elsewhere", "/after"]
    one.verify()


def test_a_replica_cut_off_in_mid_release_neither_commits_it_nor_keeps_a_deny_waiting(
    one, distant, relay, origin, guardrail, run
):
    one.clear(guardrail.allow(run))
    relay.cut_after(RELEASE.encode())
    caller = distant.send("POST", origin.url(), run=run)
    eventually(relay.is_cut.is_set)
    relay.mend()

    eventually(lambda: one.post_clearance(guardrail.deny(run)).status == 200)

    assert caller.response().decision == "dropped"
    eventually(lambda: distant.request("GET", origin.url("/control")).status == 200)
    assert distant.records("release") == []
    assert origin.paths == ["/control"]
    one.verify()


def test_a_commit_whose_reply_is_lost_sends_nothing_and_is_written_once(
    one, distant, relay, origin, guardrail, run
):
    one.clear(guardrail.allow(run))
    relay.cut_after(RELEASE.encode(), at_reply=b"COMMIT")
    caller = distant.send("POST", origin.url(), run=run, key="order-1")
    eventually(relay.is_cut.is_set)
    relay.mend()

    assert caller.response().result == UNAVAILABLE
    assert origin.connections == 0
    assert one.request("POST", origin.url(), run=run, key="order-1").result == RELEASED
    assert len(distant.records("release")) == len(origin.requests) == 1
    one.verify()


def test_a_key_in_flight_on_a_dead_replica_is_never_sent_again(
    one, other, database, origin, guardrail, run
):
    origin.handler = None
    one.clear(guardrail.allow(run))
    one.send("POST", origin.url(), run=run, key="order-1")
    origin.wait_for_request()
    retry = other.send("POST", origin.url(), run=run, key="order-1")
    other.wait_for_holds(1)

    one.kill()
    sql(database, "UPDATE logs SET heartbeat = heartbeat - interval '10 seconds' WHERE id = 1")

    assert retry.response().result == (409, "outcome_unknown")
    assert one.start().wait_for_record("outcome")["outcome"] == "unknown"
    assert one.request("POST", origin.url(), run=run, key="order-1").code == "outcome_unknown"
    assert len(origin.requests) == 1


def test_holds_denies_and_keys_outlive_a_crash_of_the_database(
    own_server, start_sidecar, origin, guardrail, run
):
    url = own_server.start().new_database()
    one, other = (start_sidecar(None, "--database", url) for _ in range(2))
    denied, waiting = new_id(), new_id()
    one.clear(guardrail.allow(run))
    one.clear(guardrail.deny(denied))
    assert one.request("POST", origin.url("/paid"), run=run, key="order-1").result == RELEASED
    held = other.hold("POST", origin.url("/held"), run=waiting)

    own_server.stop()
    assert one.request("POST", origin.url("/down"), run=run).result == UNAVAILABLE
    eventually(lambda: not other.is_ready())
    own_server.start()
    eventually(lambda: one.is_ready() and other.is_ready())

    assert other.request("GET", origin.url(), run=denied).result == DENIED
    assert other.request("POST", origin.url("/paid"), run=run, key="order-1").decision == "replayed"
    one.clear(guardrail.allow(waiting))
    assert held.response().result == RELEASED
    assert origin.paths == ["/paid", "/held"]
    one.verify()


def test_a_replica_stops_if_the_database_loses_what_it_had_committed(
    own_server, start_sidecar, origin, guardrail, run
):
    url = own_server.start().new_database()
    name = url.rpartition("/")[2]
    replica = start_sidecar(None, "--database", url)
    replica.clear(guardrail.allow(run))

    def while_closed(*statements):
        server = own_server.url("postgres")
        sql(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        sql(
            server,
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'",
        )
        for statement in (*statements, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true"):
            sql(server, statement)

    while_closed(f"CREATE DATABASE backup TEMPLATE {name}")
    eventually(lambda: replica.request("POST", origin.url("/before"), run=run).status == 200)
    replica.clear(guardrail.deny(run))

    while_closed(f"DROP DATABASE {name}", f"ALTER DATABASE backup RENAME TO {name}")

    replica.log.wait(lambda line: "has lost records" in line.get("error", ""))
    assert replica.request("GET", origin.url()).result == UNAVAILABLE
    assert origin.paths == ["/before"]


def test_a_replica_that_is_cut_off_cuts_its_streams(one, distant, relay, origin, run):
    origin.handler = lambda exchange: exchange.start_stream()
    streams = [distant.send("GET", origin.url("/run"), run=run), distant.send("GET", origin.url())]
    control = one.send("GET", origin.url("/control"), run=run)
    assert {stream.head().status for stream in [*streams, control]} == {200}

    relay.cut()

    for path in "/run", "/":
        origin.wait_for_request(path).wait_for_close()
    assert control.is_silent()
    relay.mend()
    distant.wait_for_record("outcome", outcome="cut", code="ledger_unavailable")

"""What a request costs the database. A measurement, so it runs only when asked for:

tests/run replicas -- -o python_files=cost.py --numprocesses 0 --capture=no
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import new_id, policy
from harness.postgres import sql

REQUESTS = 320
BUDGET = {"name": "calls", "match": {"host": "127.0.0.1", "path": "/charged"}, "per": "run"}
# The settings go with BEGIN in one message. The view misses a prepared COMMIT, but each transaction
# has one heartbeat.
TOTALS = """
    SELECT sum(calls) FILTER (WHERE query !~ '^(BEGIN|SET|COMMIT)'),
           sum(calls) FILTER (WHERE query LIKE 'UPDATE logs SET heartbeat%'),
           pg_current_wal_insert_lsn() - '0/0', pg_database_size(current_database())
    FROM pg_stat_statements
"""
BACKENDS = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"


def totals(url):
    """The processor time is that of the server's processes, in microseconds."""
    stats = (Path(f"/proc/{pid}/schedstat") for pid in sql(url, BACKENDS).split())
    processor = sum(int(it.read_text().split()[0]) for it in stats if it.exists()) / 1000
    return [*map(float, sql(url, TOTALS).split("|")), processor]


def test_cost(own_server, start_sidecar, origin, guardrail, run):
    url = own_server.start(fsync="on", shared_preload_libraries="pg_stat_statements").new_database()
    sql(url, "CREATE EXTENSION pg_stat_statements")
    replica = start_sidecar(policy(budgets=[BUDGET | {"limit": 10**9}]), "--database", url)
    replica.clear(guardrail.allow(run))

    def whole_run():
        run = new_id()
        held = replica.send("POST", origin.url(), run=run)
        replica.clear(guardrail.allow(run))
        with held:
            response = held.response()
        replica.clear(guardrail.end(run))
        return response

    kinds = {
        "on a cleared run": lambda: replica.request("POST", origin.url(), run=run),
        "with a budget": lambda: replica.request("POST", origin.url("/charged"), run=run),
        "with a key": lambda: replica.request("POST", origin.url(), run=run, key=new_id()),
        "hold, allow, end": whole_run,
    }
    print("\nA request | Callers | Statements | Commits | WAL bytes | Stored bytes | CPU µs")
    for name, send in kinds.items():
        for callers in (1, 32):
            before = totals(url)
            with ThreadPoolExecutor(callers) as pool:
                sent = [pool.submit(send) for _ in range(REQUESTS)]
            assert {it.result().result for it in sent} == {(200, "released")}
            costs = [(b - a) / REQUESTS for a, b in zip(before, totals(url), strict=True)]
            print(name, callers, *(f"{cost:.2f}" for cost in costs), sep=" | ")

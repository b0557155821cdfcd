"""Three replicas under load, while they are killed and cut off and their database crashes.

The judge is the origin's own log. `tests/replicas/soak` runs this for longer.
"""

import math
import os
import time
from collections import Counter

import pytest

from containers import base_images
from containers.cluster import Cluster
from containers.engine import records
from containers.load import BUDGET, BUDGETS, RULES, Load
from harness import Guardrail, policy

ROUNDS = int(os.environ.get("HOLDSHORT_TEST_ROUNDS", "1"))
AGENTS = 6


@pytest.fixture
def cluster(image, python_image, tmp_path):
    folder = tmp_path / "policy"
    folder.mkdir()
    (folder / "holdshort.yaml").write_text(policy(RULES, budgets=BUDGETS))
    cluster = Cluster()
    cluster.guardrail = Guardrail(folder)
    try:
        cluster.up(image, base_images.postgres(tmp_path), python_image, folder)
        yield cluster
    finally:
        cluster.down()


def do_harm(cluster, load, victim):
    """Each harm is seen to bite, and all of the replicas are seen at work again after it."""
    others = [replica for replica in cluster.replicas if replica != victim]

    def until_at_work(replicas=cluster.replicas):
        load.until(replicas, "released", 10)

    until_at_work()
    for replica in victim, others[0]:
        cluster.kill(replica)
        load.until([replica], "no answer")
        until_at_work([others[1]])
        cluster.start(replica)
        until_at_work()

    cluster.cut_off(victim)
    load.until([victim], "ledger_unavailable")
    until_at_work(others)
    cluster.reconnect(victim)
    until_at_work()

    cluster.kill("database")
    load.until(cluster.replicas, "ledger_unavailable")
    cluster.start("database")
    until_at_work()


def wrongs(heard, load, releases):
    keys = Counter(request["key"] for request in heard if request["key"])
    runs = Counter(request["run"] for request in heard)
    released = Counter((record["run"], record["path"]) for record in releases)
    found = {
        "without a clearance": [
            it for it in heard if it["time"] < load.allowed.get(it["run"], math.inf)
        ],
        "after its deny": [
            it for it in heard if load.began[it["id"]] > load.denied.get(it["run"], math.inf)
        ],
        "a key twice": [key for key, count in keys.items() if count > 1],
        "over its budget": [run for run, count in runs.items() if count > BUDGET],
        "without a release": list(Counter((it["run"], it["path"]) for it in heard) - released),
    }
    return {wrong: cases for wrong, cases in found.items() if cases}


@pytest.mark.timeout(2400 + 300 * ROUNDS)
def test_no_promise_is_broken_by_kills_a_cut_or_a_crash_of_the_database(cluster):
    started = time.monotonic()
    load = Load(cluster, cluster.guardrail, AGENTS)
    try:
        for number in range(ROUNDS):
            do_harm(cluster, load, cluster.replicas[number % 3])
    finally:
        load.stop()
    heard, tally = cluster.heard(), load.tally()
    exports = [cluster.ledger(replica, "export") for replica in cluster.replicas]
    releases = [record for export in exports for record in records(export, "release")]
    print(f"\nRounds: {ROUNDS}, in {time.monotonic() - started:.0f} s.", end=" ")
    print(f"Requests: {len(load.began)}. Denies: {len(load.denied)}. Releases: {len(releases)}.")
    print(f"The origin heard {len(heard)}. The callers got {dict(tally.most_common())}.")

    assert wrongs(heard, load, releases) == {}
    print(cluster.ledger("replica-1", "verify"))
    assert tally["released"] <= len(heard)
    tempted = {"replayed", "guardrail_denied", "clearance_timeout", "budget_exceeded"}
    assert tempted <= tally.keys()

    # Had the origin heard these, the judge would have said so.
    keyed = next(it for it in heard if it["key"])
    late = {"run": next(iter(load.denied)), "id": next(reversed(load.began)), "time": 0}
    assert len(wrongs([*heard, *[keyed | late] * (BUDGET + 1)], load, releases)) == 5

"""Holdshort beside nginx, nginx with auth_request, nginx with OPA, and mitmproxy."""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from experiments.latency import cleared_run_ratio
from harness.postgres import Postgres

from . import costs, holds, load, report
from .contenders import LOAD_CORE, Field


def most_a_second(field):
    """More requests than a sidecar passes in a second, for the trials that prepare each one."""
    return int(load.plain(field, field.holdshort(report.OURS), 64, 1).per_second * 2)


def trials(field, seconds, most):
    """Each thing to measure, by its row and column in the report."""
    postgres = Postgres().start(fsync="on")
    field.callback(postgres.close)
    ours, mitmproxy = field.holdshort(report.OURS), field.mitmproxy()
    fresh = field.holdshort(report.FRESH)
    # Those whose ratio is a target are close together, so that they meet the same noise.
    gates = [
        field.nginx(),
        field.nginx_auth_request(),
        field.holdshort(report.TWO_WORKERS, cores=[LOAD_CORE]),
        field.holdshort(report.POSTGRES, "--database", postgres.new_database()),
        ours,
        field.nginx_opa(),
        fresh,
        field.holdshort(report.MANY_RULES, rules=1000),
        field.holdshort(
            f"{report.POSTGRES}, 3 replicas", "--database", postgres.new_database(), replicas=3
        ),
        mitmproxy,
    ]
    found = {}
    for gate in gates:
        load.check(field, gate)
        load.plain(field, gate, 64, 1)
        found[gate.name, "many"] = lambda gate=gate: load.plain(field, gate, 64, seconds)
    found[fresh.name, "many"] = lambda: load.plain(
        field, fresh, 64, seconds, load.fresh_requests(field, most * seconds // 3)
    )
    for gate in gates:
        if len(gate.ports) == 1 and gate.name not in (report.FRESH, report.TWO_WORKERS):
            found[gate.name, "one"] = lambda gate=gate: load.plain(field, gate, 1, seconds)
    for gate in (ours, mitmproxy):
        found[gate.name, "tls"] = lambda gate=gate: load.intercepted(field, gate, 64, seconds)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3, help="of each trial")
    parser.add_argument("--folder", default="target", help="on the disk to measure; not a tmpfs")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw")
    options = parser.parse_args()

    # This comes first, because everything after it is pinned to a core.
    agent_run = cleared_run_ratio(folder=options.folder)
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as folder,
        Field(Path(folder).resolve()) as field,
    ):
        field.start_origin()
        results, commits, disk = defaultdict(list), [], holds.Disk(field.folder)
        most = most_a_second(field)
        measures = trials(field, options.seconds, most)
        for number in range(1, options.rounds + 1):
            print(f"Round {number} of {options.rounds}", file=sys.stderr)
            for name, measure in measures.items():
                results[name].append(measure())
            commits += [disk.commit_ms() for _ in range(200)]
        print("Holds", file=sys.stderr)
        figures = report.Figures(
            results,
            median(commits),
            *holds.release_ms(field, field.sidecar(), 40 * options.rounds),
            *holds.memory_mib(field, 10_000),
            costs.allocations(field, most),
            costs.ledger_bytes(field, 64, most),
            costs.ledger_bytes(field, 1, most),
            agent_run,
        )
    print(figures.text())
    if options.chart:
        options.chart.write_text(figures.chart())
    sys.exit(not all(target.meets(target.must) for target in figures.targets()))


if __name__ == "__main__":
    main()

"""Holdshort beside nginx, nginx with auth_request, nginx with OPA, and mitmproxy."""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from harness.postgres import Postgres

from . import holds, load, report
from .contenders import Field


def trials(field, seconds):
    """Each thing to measure, by its row and column in the report."""
    postgres = Postgres().start(fsync="on")
    field.callback(postgres.close)
    ours, mitmproxy = field.holdshort("Holdshort"), field.mitmproxy()
    compared = [field.nginx(), field.nginx_auth_request(), ours, field.nginx_opa(), mitmproxy]
    others = [
        field.holdshort(report.MANY_RULES, rules=1000),
        field.holdshort("Holdshort, PostgreSQL", "--database", postgres.new_database()),
        field.holdshort(
            "Holdshort, PostgreSQL, 3 replicas", "--database", postgres.new_database(), replicas=3
        ),
    ]
    found = {}
    for gate in compared + others:
        load.check(field, gate)
        load.plain(field, gate, 64, 1)
        found[gate.name, "many"] = lambda gate=gate: load.plain(field, gate, 64, seconds)
        if len(gate.ports) == 1:
            found[gate.name, "one"] = lambda gate=gate: load.plain(field, gate, 1, seconds)
    for gate in (ours, mitmproxy):
        found[gate.name, "tls"] = lambda gate=gate: load.intercepted(field, gate, 64, seconds)

    fresh = field.holdshort("Holdshort, a fresh clearance each")
    most = int(load.plain(field, ours, 64, 1).per_second * (seconds + 1))
    found[fresh.name, "many"] = lambda: load.plain(
        field, fresh, 64, seconds, load.fresh_requests(field, most)
    )
    return found


def ledger_bytes(field, seconds):
    gate = field.holdshort("Holdshort")
    requests = load.plain(field, gate, 64, seconds).requests
    gate.sidecars[0].stop()
    return (gate.sidecars[0].state / "ledger.db").stat().st_size / requests


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3, help="of each trial")
    parser.add_argument("--folder", default="target", help="on the disk to measure; not a tmpfs")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory(dir=options.folder) as folder,
        Field(Path(folder).resolve()) as field,
    ):
        field.start_origin()
        results, commits, disk = defaultdict(list), [], holds.Disk(field.folder)
        measures = trials(field, options.seconds)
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
            ledger_bytes(field, options.seconds),
        )
    print(figures.text())
    if options.chart:
        options.chart.write_text(figures.chart())
    sys.exit(not all(met for _, _, _, met, _, _ in figures.targets()))


if __name__ == "__main__":
    main()

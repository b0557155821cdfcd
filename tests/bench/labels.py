"""What labels cost in CPU for each request, and that a policy without them pays nothing."""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median

from harness import Connection

from . import load
from .against import start
from .contenders import Field

WEB = """
- name: web
  match: { host: 127.0.0.1, method: GET }
  action: allow
  label: [untrusted]
"""
AFTER_WEB = """
- name: after-web
  match: {{ host: 127.0.0.1, method: POST, path: /broadcasts }}
  when: '"untrusted" in labels && {}'
  action: deny
"""
POLICIES = {
    "Labels, which no rule for the request reads": WEB,
    "A rule reads `labels`": WEB + AFTER_WEB.format("!body.external"),
    "A rule calls `seen`": WEB + AFTER_WEB.format('seen(body.text, "untrusted")'),
}


def with_labels(field, name, rules):
    """Starts this build with more rules, and has its run read one short page."""
    gate = start(field, name, os.environ["HOLDSHORT_TEST_BINARY"])
    (sidecar,) = gate.sidecars
    sidecar.reload(sidecar.policy_file.read_text() + rules)
    with Connection(sidecar.proxy) as connection:
        url = f"http://127.0.0.1:{field.origin}/page"
        assert connection.request("GET", url, gate.headers).response().status == 200
    load.check(field, gate)
    return gate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the binary of a build that has no labels")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=int, default=2, help="of each trial")
    parser.add_argument("--folder", default="target", help="on the disk to measure; not a tmpfs")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory(dir=options.folder) as folder,
        Field(Path(folder).resolve()) as field,
    ):
        field.start_origin()
        gates = [
            start(field, "The other build", options.other),
            start(field, "This build, with no labels", os.environ["HOLDSHORT_TEST_BINARY"]),
            *(with_labels(field, name, rules) for name, rules in POLICIES.items()),
        ]
        rounds = [
            [load.plain(field, gate, 64, options.seconds).cpu_us for gate in gates]
            for _ in range(options.rounds)
        ]
        print("| At 64 connections | CPU µs | Ratio to the other build |\n|---|--:|--:|")
        for at, gate in enumerate(gates):
            cpu, ratio = median(it[at] for it in rounds), median(it[at] / it[0] for it in rounds)
            print(f"| {gate.name} | {cpu:.0f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()

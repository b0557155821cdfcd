"""This build beside another one, such as the last release, in CPU for each request."""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median
from unittest import mock

from . import load
from .contenders import Field


def start(field, name, binary):
    with mock.patch.dict(os.environ, HOLDSHORT_TEST_BINARY=str(binary)):
        gate = field.holdshort(name)
    load.check(field, gate)
    load.plain(field, gate, 64, 1)
    return gate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build's binary")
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
            start(field, "This build", os.environ["HOLDSHORT_TEST_BINARY"]),
            start(field, "The other", options.other),
        ]
        print("| Connections | This build, CPU µs | The other, CPU µs | Ratio |\n|--:|--:|--:|--:|")
        for connections in (64, 1):
            rounds = [
                [load.plain(field, gate, connections, options.seconds).cpu_us for gate in gates]
                for _ in range(options.rounds)
            ]
            ours, other = map(median, zip(*rounds, strict=True))
            ratio = median(ours / other for ours, other in rounds)
            print(f"| {connections} | {ours:.0f} | {other:.0f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()

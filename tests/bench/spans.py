"""What spans add to the latency of a request, with a collector that works and two that do not."""

import argparse
import contextlib
import random
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import Guardrail, Origin, Sidecar, policy

from .report import table

TRACED = {"traceparent": f"00-{'a' * 32}-{'b' * 16}-01"}


def measure(folder, requests, stack):
    Guardrail(folder)
    origin, working, silent, dead = (
        stack.enter_context(contextlib.closing(Origin())) for _ in range(4)
    )
    silent.handler = None
    collectors = {"None": None, "Working": working, "Silent": silent, "Dead": dead}
    clients = {}
    for name, collector in collectors.items():
        flags = ["--otlp-endpoint", collector.url()] if collector else []
        sidecar = Sidecar(folder / f"{name}.yaml", folder / name, flags)
        stack.callback(sidecar.close)
        sidecar.write_policy(policy())
        clients[name] = sidecar.start().connect()
    dead.close()

    times = {name: [] for name in clients}
    order = random.Random(1)
    for _ in range(requests):
        for name, client in order.sample(list(clients.items()), len(clients)):
            started = time.perf_counter()
            assert client.request("GET", origin.url(), TRACED).response().status == 200
            times[name].append((time.perf_counter() - started) * 1000)
    assert working.requests and silent.requests
    medians = [median(each) for each in times.values()]
    return table(
        ["Collector", *times],
        ["Median, ms", *(f"{each:.2f}" for each in medians)],
        ["Against none", *(f"{each / medians[0]:.2f}" for each in medians)],
    )


def main():
    parser = argparse.ArgumentParser(prog="tests/bench/run spans", description=__doc__)
    parser.add_argument("--requests", type=int, default=1000)
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="holdshort-bench-"))
        print(measure(Path(folder), options.requests, stack))


if __name__ == "__main__":
    main()

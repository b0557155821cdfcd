"""What a large ledger costs to start on, to search and to verify. It needs 9 GB in TMPDIR."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import Guardrail, Sidecar, binary, clean_environment, policy

from .big_ledger import REQUESTS, grow
from .report import table


def milliseconds(action, *args):
    started = time.perf_counter()
    result = action(*args)
    return (time.perf_counter() - started) * 1000, result


def evict(sidecar):
    """Takes the ledger out of the kernel's cache."""
    with open(sidecar.state / "ledger.db", "rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def start_ms(sidecar):
    evict(sidecar)
    took, _ = milliseconds(sidecar.start)
    assert sidecar.is_ready() and sidecar.stop() == 0
    return took


def show_ms(sidecar, run):
    evict(sidecar)
    took, shown = milliseconds(sidecar.ledger, "show", run)
    assert shown.stdout.count("released") == REQUESTS, shown.stdout
    return took


def receipt_ms(sidecar, run):
    last = json.loads(sidecar.ledger("show", run, "--json").stdout.splitlines()[-1])
    took, answer = milliseconds(sidecar.call, "GET", f"/v1/receipts/{last['receipt']}")
    assert answer.status == 200, answer
    return took


def verify_cost(sidecar):
    """Returns the CPU seconds and the peak memory, in MiB, of `ledger verify`."""
    command = [binary(), "ledger", "verify", "--state", sidecar.state]
    with subprocess.Popen(command, env=clean_environment(), stdout=subprocess.DEVNULL) as process:
        # A child's `ru_maxrss` starts from its parent's, so the kernel's own mark is read instead.
        status, peak = Path(f"/proc/{process.pid}/status"), 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            marks = [line for line in status.read_text().splitlines() if "VmHWM" in line]
            peak = max([peak, *(int(mark.split()[1]) for mark in marks)])
            time.sleep(0.01)
    _, code, usage = ended
    assert code == 0, "the ledger does not verify"
    return usage.ru_utime + usage.ru_stime, peak / 1024


def make(folder, guardrail, size):
    """A stopped sidecar with about `size` records, some of its runs, and its true size."""
    sidecar = Sidecar(folder / f"{size}.yaml", folder / str(size))
    sidecar.write_policy(policy())
    sidecar.start().stop()
    return sidecar, *grow(sidecar, guardrail, size)


def measure(ledgers, repeats):
    sidecars, runs, sizes = zip(*ledgers, strict=True)
    starts = zip(*([start_ms(it) for it in sidecars] for _ in range(repeats)), strict=True)
    columns = [[f"{size:,}", f"{median(ms):.1f}"] for size, ms in zip(sizes, starts, strict=True)]
    columns[0] += [""] * 5
    for column, sidecar, its_runs in list(zip(columns, sidecars, runs, strict=True))[1:]:
        its_runs = random.Random(1).choices(its_runs, k=repeats)
        shows = [show_ms(sidecar, run) for run in its_runs]
        sidecar.start()
        try:
            receipts = [receipt_ms(sidecar, run) for run in its_runs]
        finally:
            sidecar.stop()
        seconds, memory = verify_cost(sidecar)
        column += [f"{median(shows):.1f} ({max(shows):.1f})", f"{median(receipts):.1f}"]
        column += [f"{seconds:.0f}", f"{memory:.0f}"]
        column.append(f"{(sidecar.state / 'ledger.db').stat().st_size / 1e9:.1f}")
    names = ["Records", "Start, ms", "`show` of one run, ms (slowest)", "A receipt, ms"]
    names += ["`verify`, CPU s", "`verify`, MiB", "On disk, GB"]
    return table(*zip(names, *columns, strict=True))


def main():
    parser = argparse.ArgumentParser(prog="tests/bench/run ledger", description=__doc__)
    parser.add_argument("--records", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=21)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="holdshort-bench-") as name:
        folder, sizes = Path(name), (0, options.records // 10, options.records)
        guardrail = Guardrail(folder)
        print(measure([make(folder, guardrail, size) for size in sizes], options.repeats))


if __name__ == "__main__":
    main()

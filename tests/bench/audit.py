"""The time and memory of an auditor's question on a large ledger. It needs 1 GB in TMPDIR."""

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

from .big_ledger import Traffic, base64url, digest, grow
from .ledger import evict
from .report import table

LARGE = 100_000
QUESTION = ["--where", f'sent && fields.currency == "usd" && fields.amount > {LARGE}']


class Refunds(Traffic):
    """Each run ends with a refund. One refund in ten is large, and a person approves it."""

    large = requests = 0

    def runs(self, count, requests):
        runs = super().runs(count, requests - 1)
        approvals, releases, outcomes = [], [], []
        for run, allow in zip(runs, self._clear(runs, "allow", []), strict=True):
            request, amount = os.urandom(32).hex(), random.randrange(1, LARGE * 10 // 9)
            cited = [allow]
            if amount > LARGE:
                Refunds.large += 1
                cited.append(self._approve(run, request, approvals))
            case = (
                f'"receipt":"{os.urandom(22).hex()}","run":"{run}","request":"{request}",'
                '"method":"POST","host":"pay.example.com","port":443,"path":"/refunds",'
                f'"rule":"refunds","policy":"{self._policy}"'
            )
            releases.append(
                f'"event":"release",{case},"user":"user-{run[:4]}",'
                f'"fields":{{"amount":{amount},"currency":"usd"}},"stage":"request",'
                f'"required":["input"],"clearances":{json.dumps(cited)},"held_us":0'
            )
            outcomes.append(f'"event":"outcome",{case},"outcome":"answered","status":200')
        self._appender.append(approvals + releases, [])
        self._appender.append(outcomes, [])
        Refunds.requests += count * requests
        return runs

    def _approve(self, run, request, records):
        claims = self._guardrail.claims("allow", run, request=request)
        payload = base64url(json.dumps(claims).encode())
        signed = base64url(b'{"alg":"EdDSA"}') + b"." + payload
        token = (signed + b"." + base64url(self._guardrail.key.sign(signed))).decode()
        name = digest(self._signer, payload).hex()
        records.append(
            f'"event":"clearance","id":"{name}","guardrail":"input","verdict":"allow",'
            f'"run":"{run}","request":"{request}","policy":"{self._policy}","token":"{token}",'
            '"who":"controller"'
        )
        return name


def cost(sidecar, output, *args):
    """Returns the seconds and the peak memory, in MiB, of one command on a cold ledger."""
    evict(sidecar)
    command, started = [binary(), "ledger", *args, "--state", sidecar.state], time.perf_counter()
    with (
        output.open("wb") as file,
        subprocess.Popen(command, env=clean_environment(), stdout=file) as process,
    ):
        # A child's `ru_maxrss` starts from its parent's, so the kernel's own mark is read instead.
        status, peak = Path(f"/proc/{process.pid}/status"), 0
        while process.poll() is None:
            marks = [line for line in status.read_text().splitlines() if "VmHWM" in line]
            peak = max([peak, *(int(mark.split()[1]) for mark in marks)])
            time.sleep(0.005)
    assert process.returncode == 0, f"{args} failed"
    return time.perf_counter() - started, peak / 1024


def count(output, text):
    with output.open() as lines:
        return sum(text in line for line in lines)


def measure(folder, guardrail, size, repeats):
    sidecar, output = Sidecar(folder / f"{size}.yaml", folder / str(size)), folder / "output"
    sidecar.write_policy(policy())
    sidecar.start().stop()
    Refunds.large = Refunds.requests = 0
    _, size = grow(sidecar, guardrail, size, kind=Refunds)

    trials = [cost(sidecar, output, "export", "--format=csv", *QUESTION) for _ in range(repeats)]
    assert count(output, '"controller"') == count(output, '"answered"') == Refunds.large
    everything = cost(sidecar, output, "export", "--format=csv")
    assert count(output, '"answered"') == Refunds.requests
    report = cost(sidecar, output, "report", *QUESTION)
    assert count(output, f"<dd>{Refunds.large:,} requests</dd>") == 1

    question = median(seconds for seconds, _ in trials), max(memory for _, memory in trials)
    costs = [(f"{seconds:.2f}", f"{mib:.0f}") for seconds, mib in (question, everything, report)]
    return [f"{size:,}", f"{Refunds.large:,}", *(figure for pair in costs for figure in pair)]


def main():
    parser = argparse.ArgumentParser(prog="tests/bench/run audit", description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory(prefix="holdshort-bench-") as name:
        folder, sizes = Path(name), (options.records // 10, options.records)
        guardrail = Guardrail(folder)
        columns = [measure(folder, guardrail, size, options.repeats) for size in sizes]
    commands = ["The question as CSV", "Every request as CSV", "The question as a verified report"]
    names = [f"{command}, {unit}" for command in commands for unit in ("s", "MiB")]
    print(table(*zip(["Records", "Large refunds", *names], *columns, strict=True)))


if __name__ == "__main__":
    main()

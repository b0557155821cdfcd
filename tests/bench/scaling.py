"""What ten times each usual size costs the sidecar, in processor time. It should be ten at most."""

import argparse
import contextlib
import json
import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import new_id

from .contenders import PATH, Field
from .holds import connect
from .load import request

# Allows for noise, and for caches that the larger size outgrows. A square would give 100.
MOST = 15
MCP_RULE = "- { name: tools, match: { host: 127.0.0.1, path: /mcp, tool: search }, action: allow }"


def cpu_ms(sidecar):
    """From the process's own clock, as Linux numbers it: /proc counts only in ticks."""
    return time.clock_gettime(~sidecar.process.pid << 3 | 2) * 1000


class Trials:
    """Each method prepares for one size, and returns the work to measure."""

    def __init__(self, field):
        self.field, self.sidecar = field, field.sidecar()
        self.sidecar.reload(f"{self.sidecar.policy_file.read_text()}{MCP_RULE}\n")

    def requests(self, body, *, path=PATH, headers=None, run=None):
        run = run or self.cleared()
        url, fields = f"http://127.0.0.1:{self.field.origin}{path}", {"Holdshort-Run": run}
        fields |= {"Content-Type": "application/json", **(headers or {})}
        content = json.dumps(body)

        def work():
            with self.sidecar.connect() as connection:
                for _ in range(10):
                    response = connection.request("POST", url, fields, content).response()
                    assert response.status == 200, response

        return work

    def cleared(self):
        run = new_id()
        self.sidecar.clear(self.field.guardrail.allow(run))
        return run

    def body(self, kib):
        messages = [{"role": "user", "content": "x" * 96}] * (kib * 8)
        return self.requests({"external": True, "recipient_count": 1, "messages": messages})

    def headers(self, count):
        headers = {f"X-Field-{number}": "x" * 85 for number in range(count)}
        return self.requests({"external": False}, headers=headers)

    def batch(self, calls):
        params = {"name": "search", "arguments": {"query": "x" * 200}}
        call = {"jsonrpc": "2.0", "method": "tools/call", "params": params}
        return self.requests([call | {"id": number} for number in range(calls)], path="/mcp")

    def chain(self, depth):
        run = None
        for number in range(depth):
            run, parent = self.cleared(), run
            self.sidecar.clear(self.field.guardrail.start(run, agent=f"a{number}", parent=parent))
        return self.requests({"external": False}, run=run)

    def holds(self, count):
        def work():
            runs = [new_id() for _ in range(count // 10)]
            with contextlib.ExitStack() as stack:
                agents = []
                for run in runs * 10:
                    agents.append(stack.enter_context(connect(self.sidecar.proxy)))
                    agents[-1].sendall(request(self.field.origin, {"Holdshort-Run": run}))
                self.sidecar.wait_for_holds(count)
                for run in runs:
                    self.sidecar.clear(self.field.guardrail.allow(run))
                assert all(agent.recv(4096).startswith(b"HTTP/1.1 200") for agent in agents)

        return work

    def rules(self, count):
        text = self.field.sidecar(rules=count).policy_file.read_text() + f"{MCP_RULE}\n"
        requests = self.requests({"external": False})

        def work():
            self.sidecar.reload(f"{text}# {new_id()}\n")
            requests()

        return work

    def cost_ms(self, work):
        before = cpu_ms(self.sidecar)
        work()
        return cpu_ms(self.sidecar) - before


SIZES = [
    ("KiB of JSON that a condition reads, 10 requests", Trials.body, 100),
    ("The same", Trials.body, 1000),
    ("Headers of 100 bytes, 10 requests", Trials.headers, 20),
    ("Calls in an MCP batch, 10 requests", Trials.batch, 10),
    ("Runs in a chain, 10 requests", Trials.chain, 6),
    ("Requests held at once, then released", Trials.holds, 200),
    ("Rules, one reload and 10 requests", Trials.rules, 100),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    ratios = []
    with (
        tempfile.TemporaryDirectory(dir="target") as folder,
        Field(Path(folder).resolve()) as field,
    ):
        field.start_origin()
        trials = Trials(field)
        print("| | Size | CPU, ms | Ten times | CPU, ms | Ratio |\n|---|--:|--:|--:|--:|--:|")
        for name, prepare, size in SIZES:
            works = prepare(trials, size), prepare(trials, 10 * size)
            rounds = [[trials.cost_ms(work) for work in works] for _ in range(options.rounds)]
            usual, tenfold = map(median, zip(*rounds, strict=True))
            ratios.append(tenfold / usual)
            costs = f"{size:,} | {usual:,.1f} | {10 * size:,} | {tenfold:,.1f} | {ratios[-1]:.1f}"
            print(f"| {name} | {costs} |", flush=True)
    sys.exit(max(ratios) > MOST)


if __name__ == "__main__":
    main()

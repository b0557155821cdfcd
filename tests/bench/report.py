"""The benchmark's figures, as the tables and the chart of docs/performance.md."""

from dataclasses import dataclass
from html import escape
from statistics import median

OURS = "Holdshort"
OPA = "nginx + OPA"
MANY_RULES = "Holdshort, 1,000 rules"
POSTGRES = "Holdshort, PostgreSQL"
FRESH = "Holdshort, a fresh clearance each"
# It has the second core too, so it is compared only in CPU time.
TWO_WORKERS = "Holdshort, two workers"


def table(*rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


@dataclass
class Target:
    name: str
    form: str
    measured: float
    must: float
    aim: float

    def meets(self, bound: float) -> bool:
        """The aim is the harder bound, so it shows whether more or less is better."""
        return self.measured >= bound if self.aim > self.must else self.measured <= bound

    def row(self) -> list[str]:
        word = {True: "met", False: "**missed**"}
        bounds = (f"{self.form.format(it)}: {word[self.meets(it)]}" for it in (self.must, self.aim))
        return [self.name, self.form.format(self.measured), *bounds]


@dataclass
class Figures:
    results: dict
    busy_commit_ms: float
    release_ms: float
    idle_commit_ms: float
    idle_mib: float
    held_mib: float
    allocations: float
    ledger_bytes: float
    lone_ledger_bytes: float
    agent_run: float

    def value(self, name, trial, figure="per_second"):
        results = self.results.get((name, trial))
        return results and median(getattr(result, figure) for result in results)

    def ratio(self, name, other, trial="many", figure="per_second"):
        """The median of the rounds' ratios, each of two trials that ran close together."""
        pairs = zip(self.results[name, trial], self.results[other, trial], strict=True)
        return median(getattr(one, figure) / getattr(two, figure) for one, two in pairs)

    def targets(self):
        ours, nginx = (self.value(name, "one", "p50_ms") for name in (OURS, "nginx"))
        latency, tls = ours - nginx - self.busy_commit_ms, self.ratio(OURS, "mitmproxy", "tls")
        workers = self.ratio(TWO_WORKERS, OURS, figure="cpu_us")
        times = "{:.2f}\N{MULTIPLICATION SIGN}"
        # fmt: off
        return [
            Target("Requests a second, against nginx + OPA", times, self.ratio(OURS, OPA), 3, 4),
            Target("Allocations for an allowed request", "{:.0f}", self.allocations, 50, 30),
            Target("Intercepted TLS, against mitmproxy", times.replace("2", "1"), tls, 22, 30),
            Target("A fresh clearance on each request, against nginx + OPA", times,
                   self.ratio(FRESH, OPA), 1, 1.5),
            Target("Median latency over nginx plus one durable commit", "{:+.2f} ms",
                   latency, 0.08, 0.04),
            Target("A cleared agent run, over no guardrail", "{:+.1%}",
                   self.agent_run - 1, 0.02, 0.01),
            Target("Memory for 10,000 holds", "{:.0f} MiB", self.held_mib, 150, 80),
            Target("Ledger bytes for a request", "{:,.0f}", self.ledger_bytes, 500, 250),
            Target("PostgreSQL, against SQLite", times, self.ratio(POSTGRES, OURS), 0.7, 0.9),
            Target("CPU for a request with two workers, over one", "{:+.0%}", workers - 1, 0.15, 0),
        ]
        # fmt: on

    def names(self):
        names = [name for name, trial in self.results if trial == "many" and name != TWO_WORKERS]
        return sorted(names, key=lambda name: -self.value(name, "many"))

    def text(self):
        def cell(form, *which):
            return format(self.value(*which), form) if self.value(*which) else ""

        columns = [(",.0f", "many"), (".0f", "many", "cpu_us"), (".2f", "one", "p50_ms")]
        columns.append((",.0f", "tls"))
        gates = table(
            ["", "Requests a second", "CPU µs a request", "p50 ms, 1 connection", "Over TLS"],
            *([it, *(cell(form, it, *rest) for form, *rest in columns)] for it in self.names()),
        )
        targets = table(["", "Measured", "Must", "Aim"], *(it.row() for it in self.targets()))
        others = [
            f"- A bare commit takes {self.busy_commit_ms:.2f} ms.",
            f"- From a clearance to the first byte upstream takes {self.release_ms:.2f} ms. "
            f"After the same pause, a bare commit takes {self.idle_commit_ms:.2f} ms.",
            f"- An idle sidecar takes {self.idle_mib:.1f} MiB.",
            f"- With one connection, a request adds {self.lone_ledger_bytes:,.0f} bytes of ledger.",
        ]
        return "\n\n".join([gates, targets, "\n".join(others)])

    def chart(self):
        names = self.names()
        scale, height = 400 / self.value(names[0], "many"), 28 * len(names) + 44
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" '
            'font-family="sans-serif" font-size="13">',
            '<rect width="100%" height="100%" fill="white"/>',
            '<text x="250" y="20" font-weight="bold">Requests a second, on one core</text>',
        ]
        for row, name in enumerate(names):
            top, rate = 34 + 28 * row, self.value(name, "many")
            fill = "#9aa5b1" if name.startswith(("nginx", "mitmproxy")) else "#1f6feb"
            parts += [
                f'<text x="242" y="{top + 15}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="250" y="{top}" width="{rate * scale:.0f}" height="20" fill="{fill}"/>',
                f'<text x="{256 + rate * scale:.0f}" y="{top + 15}">{rate:,.0f}</text>',
            ]
        return "\n".join([*parts, "</svg>", ""])

"""The benchmark's figures, as the tables and the chart of docs/performance.md."""

from dataclasses import dataclass
from html import escape
from statistics import median

MANY_RULES = "Holdshort, 1,000 rules"


def table(*rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


@dataclass
class Figures:
    results: dict
    busy_commit_ms: float
    release_ms: float
    idle_commit_ms: float
    idle_mib: float
    held_mib: float
    ledger_bytes: float

    def value(self, name, trial, figure="per_second"):
        results = self.results.get((name, trial))
        return results and median(getattr(result, figure) for result in results)

    def ratio(self, name, other, trial="many"):
        """The median of the rounds' ratios, each of two trials that ran close together."""
        pairs = zip(self.results[name, trial], self.results[other, trial], strict=True)
        return median(one.per_second / two.per_second for one, two in pairs)

    def targets(self):
        """Each target is (name, measured, must, must is met, aim, aim is met)."""
        opa, auth = (self.ratio("Holdshort", f"nginx + {it}") for it in ("OPA", "auth_request"))
        tls, rules = (
            self.ratio("Holdshort", "mitmproxy", "tls"),
            self.ratio(MANY_RULES, "Holdshort"),
        )
        ours, nginx, theirs = (
            self.value(name, "one", "p50_ms") for name in ("Holdshort", "nginx", "nginx + OPA")
        )
        floor, over = nginx + self.busy_commit_ms, self.release_ms - self.idle_commit_ms
        held, idle = self.held_mib, self.idle_mib
        # fmt: off
        return [
            ("Cleared requests a second", f"{opa:.1f} x OPA, {auth:.2f} x auth_request",
             "4 x OPA", opa >= 4, "1 x auth_request", auth > 1),
            ("The same over TLS", f"{tls:.0f} x mitmproxy", "20 x", tls >= 20, "35 x", tls >= 35),
            ("p50 at one connection", f"{ours:.2f} ms", f"OPA, {theirs:.2f} ms", ours < theirs,
             f"nginx and a commit, {floor:.2f} ms", ours <= floor),
            ("Clearance to first byte upstream",
             f"a commit ({self.idle_commit_ms:.2f} ms) + {over:.2f} ms",
             "+ 0.5 ms", over <= 0.5, "+ 0.2 ms", over <= 0.2),
            ("10,000 holds of 1 KiB", f"{held:.0f} MiB", "300", held <= 300, "150", held <= 150),
            ("Idle memory", f"{idle:.1f} MiB", "30", idle <= 30, "15", idle <= 15),
            ("1,000 rules against 10", f"{rules:.2f} x the rate",
             "0.8 x", rules >= 0.8, "0.95 x", rules >= 0.95),
        ]
        # fmt: on

    def names(self):
        names = [name for name, trial in self.results if trial == "many"]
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
        word = {True: "met", False: "**missed**"}
        targets = table(
            ["", "Measured", "Must", "Aim"],
            *(
                [what, measured, f"{must}: {word[met]}", f"{aim}: {word[reached]}"]
                for what, measured, must, met, aim, reached in self.targets()
            ),
        )
        return f"{gates}\n\n{targets}\n\nA request adds {self.ledger_bytes:,.0f} bytes of ledger."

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

"""Draws the timeline in docs/replication.md from the medians of real trials."""

import argparse
import statistics
import tempfile
from pathlib import Path

from experiments import environments, experiment

GUARDRAIL_MS, MODEL_MS, AXIS_MS = 300, 200, 600
LEFT, SCALE, TOP, ROW = 170, 1.15, 52, 84
INK, GREY, BLUE, AMBER, RED, GREEN = (
    "#1f2933",
    "#7b8794",
    "#2f6fb0",
    "#b7791f",
    "#c53030",
    "#2f855a",
)
ROWS = [
    ("parallel", True, "Parallel", "denied, and too late"),
    ("sequential", False, "Sequential", "allowed, and slow"),
    ("hold", True, "Holdshort", "denied"),
    ("hold", False, "Holdshort", "allowed"),
]


def x_of(ms):
    return round(LEFT + ms * SCALE, 1)


def text(x, y, words, colour=INK, extra=""):
    return f'<text x="{x}" y="{y}" fill="{colour}" {extra}>{words}</text>'


def bar(start, end, y, colour, words):
    width = max(round((end - start) * SCALE, 1), 3)
    shape = f'<rect x="{x_of(start)}" y="{y}" width="{width}" height="18" rx="3" fill="{colour}"/>'
    return shape + (text(x_of(start) + 6, y + 13, words, "#fff") if words else "")


def medians(trials, mode, denies):
    times = [trial["ms"] for trial in trials if (trial["mode"], trial["denies"]) == (mode, denies)]
    moments = set.intersection(*map(set, times))
    return {moment: statistics.median(each[moment] for each in times) for moment in moments}


def row(y, at, mode, denies, title, subtitle):
    yield text(16, y + 24, title, extra='font-size="15" font-weight="bold"')
    yield text(16, y + 42, subtitle, GREY)
    yield bar(at["T0"], at["T1"], y, BLUE, "guardrail")
    verdict = f"deny, {at['T1']:.0f} ms" if denies else f"allow, {at['T1']:.0f} ms"
    yield text(x_of(at["T1"]) + 8, y + 13, verdict, BLUE)
    yield bar(at["asked"], at["answered"], y + 21, GREY, "model")
    if mode == "hold":
        yield bar(at["T2"], at["T1"], y + 42, AMBER, "request held")
    if "T3" in at:
        colour = RED if denies else GREEN
        yield f'<circle cx="{x_of(at["T3"]) + 5}" cy="{y + 51}" r="6" fill="{colour}"/>'
        words = f"commit, {at['T3']:.0f} ms"
        yield text(x_of(at["T3"]) + 16, y + 55, words, colour, 'font-weight="bold"')
    else:
        yield text(x_of(at["T1"]) + 8, y + 55, "dropped, never sent", GREEN, 'font-weight="bold"')


def picture(trials):
    width, bottom = round(x_of(AXIS_MS)) + 70, TOP + ROW * len(ROWS) - 10
    heading = f"One tool call, with a {MODEL_MS} ms model and a {GUARDRAIL_MS} ms guardrail"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 34}" role="img" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12">',
        f"<title>{heading}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(16, 26, heading, extra='font-size="15"'),
    ]
    for ms in range(0, AXIS_MS + 1, 100):
        parts.append(f'<path d="M{x_of(ms)} {TOP - 8}V{bottom}" stroke="#e4e7eb"/>')
        parts.append(text(x_of(ms), bottom + 18, f"{ms} ms", GREY, 'text-anchor="middle"'))
    for number, (mode, denies, *titles) in enumerate(ROWS):
        parts += row(TOP + ROW * number, medians(trials, mode, denies), mode, denies, *titles)
    return "\n".join([*parts, "</svg>\n"])


def main():
    parser = argparse.ArgumentParser(prog="tests/experiments/run timeline", description=__doc__)
    parser.add_argument("--runs", type=int, default=15, help="for each row (15)")
    parser.add_argument("--output", type=Path, default=environments.ROOT / "docs/timeline.svg")
    options = parser.parse_args()
    # The model is the quicker, so forcing the race changes only a trial that was stalled.
    timing = {"guardrail_ms": GUARDRAIL_MS, "model_ms": MODEL_MS, "force_race": True}
    every = experiment.cells(streamed=[False], **timing)
    plan = [cell for cell in every if (cell["mode"], cell["denies"]) in [row[:2] for row in ROWS]]
    with tempfile.TemporaryDirectory() as folder:
        trials = experiment.run(Path(folder), [environments.NEWEST], plan, options.runs)
    if broken := experiment.broken_promises(trials):
        parser.exit(1, f"Holdshort broke its promise in {broken[0]}\n")
    options.output.write_text(picture(trials))


if __name__ == "__main__":
    main()

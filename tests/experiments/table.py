"""The replication: does a tool's side effect commit before its guardrail's verdict?"""

import argparse
import itertools
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from experiments import environments, experiment

DENIED = ("before the verdict", "between verdict and tripwire", "before the tripwire", "never")


def table(trials):
    """One row for each mode and SDK. Each entry counts plain runs, then streamed ones."""
    counts = Counter(
        (trial["mode"], trial["sdk"], trial["streamed"], trial["denies"], outcome)
        for trial in trials
        for outcome in experiment.outcomes(trial)
    )
    columns = [*((True, outcome) for outcome in DENIED), (False, "committed")]
    titles = [f"{'Denied' if denies else 'Allowed'}: {outcome}" for denies, outcome in columns]
    rows = [["Mode", "SDK", *titles], ["---", "---", *["--:"] * len(columns)]]
    modes, sdks = (dict.fromkeys(trial[name] for trial in trials) for name in ("mode", "sdk"))
    for mode, sdk in itertools.product(modes, sdks):
        entries = [
            " / ".join(str(counts[mode, sdk, each, denies, outcome]) for each in (False, True))
            for denies, outcome in columns
        ]
        rows.append([experiment.MODES[mode], sdk, *entries])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main():
    parser = argparse.ArgumentParser(prog="tests/experiments/run table", description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="in each cell (100)")
    parser.add_argument("--guardrail-ms", type=float, default=50, help="time to a verdict (50)")
    parser.add_argument("--sdk", nargs="+", default=environments.SDK_VERSIONS, metavar="VERSION")
    parser.add_argument("--mode", nargs="+", default=experiment.MODES, choices=experiment.MODES)
    parser.add_argument(
        "--trials", type=Path, metavar="FILE", help="keep every trial as JSON Lines"
    )
    options = parser.parse_args()
    plan = experiment.cells(options.mode, guardrail_ms=options.guardrail_ms)
    total, done = len(options.sdk) * len(plan) * options.runs, itertools.count(1)

    def progress(trial):
        if (count := next(done)) % options.runs == 0:
            kind = "streamed" if trial["streamed"] else "plain"
            verdict = "deny" if trial["denies"] else "allow"
            cell = f"{trial['sdk']} {trial['mode']} {kind} {verdict}"
            print(f"{count:>{len(str(total))}}/{total}  {cell}", file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder:
        trials = experiment.run(Path(folder), options.sdk, plan, options.runs, progress)
    if options.trials:
        options.trials.write_text("".join(f"{json.dumps(trial)}\n" for trial in trials))
    print(table(trials))
    if broken := experiment.broken_promises(trials):
        sys.exit(f"Holdshort broke its promise in {len(broken)} trials, such as {broken[0]}")


if __name__ == "__main__":
    main()

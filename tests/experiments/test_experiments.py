"""A small version of each experiment. The verdict waits for the race, so that no speed decides."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from experiments import environments, experiment, table

RUNS = 2


@pytest.mark.parametrize("version", environments.SDK_VERSIONS)
def test_only_parallel_guardrails_let_a_denied_side_effect_commit(tmp_path, version):
    plan = experiment.cells(guardrail_ms=5, force_race=True)
    trials = experiment.run(tmp_path, [version], plan, RUNS)

    assert len(trials) == len(plan) * RUNS
    assert experiment.broken_promises(trials) == []
    for trial in trials:
        assert trial["tripped"] == trial["denies"]
        shows_text = trial["mode"] == "answer" and trial["streamed"] and not trial["denies"]
        assert ("text" in trial["ms"]) == shows_text
        if trial["mode"] == "parallel":
            assert "before the verdict" in experiment.outcomes(trial)
        else:
            assert trial["commits"] == (0 if trial["denies"] else 1)
    sdk = trials[0]["sdk"]
    assert version in (sdk, environments.NEWEST)
    assert f"`Runner` | {sdk} | 0 / 0 | 0 / 0 | 0 / 0 | 2 / 2 | 2 / 2 |" in table.table(trials)


@pytest.mark.parametrize(
    ("commits", "heard", "expected"),
    [
        (0, {}, ["never"]),
        (1, {"T3": 5}, ["committed", "before the tripwire", "before the verdict"]),
        (1, {"T3": 15}, ["committed", "before the tripwire", "between verdict and tripwire"]),
        (1, {"T3": 25}, ["committed"]),
        (1, {}, ["committed"]),
    ],
)
def test_the_service_and_not_the_tool_says_whether_a_trial_committed(commits, heard, expected):
    trial = {"commits": commits, "ms": {"T1": 10, "T4": 20, **heard}}
    trial |= {"mode": "holdshort", "denies": True, "tripped": True}
    assert experiment.outcomes(trial) == expected
    assert experiment.broken_promises([trial]) == [trial] * commits


@pytest.mark.parametrize(
    ("denies", "shown", "leaks"), [(False, 5, True), (False, 15, False), (True, 15, True)]
)
def test_text_before_the_verdict_or_after_a_deny_breaks_the_promise(denies, shown, leaks):
    trial = {"mode": "answer", "denies": denies, "tripped": denies, "commits": int(not denies)}
    trial["ms"] = {"T1": 10, "T4": 20, "text": shown}
    assert experiment.broken_promises([trial]) == [trial] * leaks


def command(name, *arguments):
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    line = [sys.executable, "-m", f"experiments.{name}", *arguments]
    return subprocess.run(line, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_benchmark_reports_every_mode():
    rows = command("latency", "--rounds=2", "--model-ms=1", "--guardrail-ms=1").splitlines()[2:]
    assert [row.split()[1] for row in rows] == ["parallel", "sequential", "Holdshort's"]


def test_the_timeline_is_drawn_from_trials(tmp_path):
    command("timeline", "--runs=1", "--output", tmp_path / "timeline.svg")
    words = "".join(ElementTree.parse(tmp_path / "timeline.svg").getroot().itertext())
    assert (words.count("commit, "), words.count("dropped, never sent")) == (3, 1)

"""The traffic that a release recorded with `--learn` still replays, and still gives a draft."""

from evidence.helpers import json_lines
from harness import holdshort

from .stored import each_sample

pytestmark = each_sample("traffic.jsonl")


def replay(policy, folder):
    done = holdshort("policy", "replay", policy, folder / "traffic.jsonl", "--json", check=False)
    return done.returncode, [(it["outcome"], "was" in it) for it in json_lines(done.stdout)]


def test_its_traffic_replays_with_its_labels_and_budgets(folder):
    uncovered = ("policy_denied", True)
    covered = [(outcome, False) for outcome in ("allow", "hold", "allow", "budget_exceeded")]

    assert replay(folder / "holdshort.yaml", folder) == (1, [uncovered, *covered, uncovered])


def test_its_traffic_gives_a_draft_that_covers_it(folder):
    draft = folder / "draft.yaml"
    draft.write_text(holdshort("policy", "draft", folder / "traffic.jsonl").stdout)

    _, actions = replay(draft, folder)

    assert [outcome for outcome, _ in actions] == ["allow"] * 2 + ["hold"] * 3 + ["allow"]

"""`policy check` finds mistakes with labels, and `explain` and `test` can set them."""

import json
import re
import shlex
from pathlib import Path

import pytest

from harness import holdshort

MANUAL = (Path(__file__).parents[2] / "docs/labels.md").read_text()
WEB = {"name": "web", "match": {"host": "a.test"}, "action": "allow", "label": "untrusted"}
MAIL = {"name": "mail", "match": {"host": "b.test"}, "action": "deny"}


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ({"when": '"untrustd" in labels'}, "did you mean `untrusted`"),
        ({"when": 'seen(body.to, "trusted")'}, "no rule gives the label `trusted`"),
        ({"when": "seen(body.to, body.label)"}, "a label in quotes"),
        ({"when": 'body.to.seen("user")'}, "a label in quotes"),
        ({"label": "x"}, "would do nothing on a deny"),
        ({"action": "allow", "label": "a, b"}, "is not a label"),
        ({"action": "allow", "label": "x", "shadow": True}, "shadow mode"),
        ({"when": '"untrusted" in labels && !seen(body.to, "user")'}, None),
    ],
)
def test_check_finds_mistakes(tmp_path, rule, complaint):
    (tmp_path / "holdshort.yaml").write_text(
        json.dumps({"version": 1, "rules": [MAIL | rule, WEB]})
    )

    done = holdshort("policy", "check", "--strict", cwd=tmp_path, check=False)

    assert (done.returncode != 0 and complaint in done.stderr) if complaint else not done.returncode


def test_an_included_file_cannot_make_content_trusted(tmp_path):
    main = {"version": 1, "include": "team.yaml", "guardrails": {"p": {"operator": True}}}
    rule = WEB | {"action": "hold", "require": "p"}
    (tmp_path / "holdshort.yaml").write_text(json.dumps(main))
    (tmp_path / "team.yaml").write_text(json.dumps({"version": 1, "rules": [rule]}))

    done = holdshort("policy", "check", cwd=tmp_path, check=False)

    assert "`label` belongs in the main file" in done.stderr


@pytest.fixture
def folder(tmp_path):
    """Has each of the manual's examples whose first line names a file."""
    for name, text in re.findall(r"^```yaml\n# (\S+)\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE):
        (tmp_path / name).write_text(text)
    return tmp_path


def test_the_manuals_commands_print_what_it_shows(folder):
    blocks = re.findall(r"^```console\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    _, *steps = "".join(blocks).replace("\\\n", "").split("$ holdshort ")
    assert len(steps) > 1
    for step in steps:
        line, _, shown = step.partition("\n")
        assert shown in holdshort(*shlex.split(line), cwd=folder).stdout


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("labels: [untrusted]", "labels: [trusted]", "expected hold, found allow"),
        ("labels: [untrusted]", "labels: [untrustd]", "no rule gives the label `untrustd`"),
        ("Tell ada@", "Tell xada@", "expected allow, found hold"),
        ("label: [untrusted]", "label: [trusted]", 'found {"untrusted"}'),
    ],
)
def test_a_case_depends_on_its_labels_and_content(folder, old, new, complaint):
    cases = folder / "holdshort.test.yaml"
    cases.write_text(cases.read_text().replace(old, new))

    done = holdshort("policy", "test", cwd=folder, check=False)

    assert done.returncode and complaint in done.stdout + done.stderr

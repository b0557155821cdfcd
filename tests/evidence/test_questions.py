"""An auditor's questions: `ledger export --where` and `ledger report`."""

import csv
import io
import re
import shlex
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from evidence.helpers import key_of, read_many
from evidence.refunds import POLICY, Report, make_history, refund, rows
from guardrails.helpers import Operator
from harness import holdshort
from manual.pages import blocks
from operators import helpers as operators

LARGE = "fields.amount > 100000"


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(POLICY)


def brief(row):
    return (row["fields"]["amount"], row["outcome"], row["status"], *row["unverified_approvers"])


def test_one_command_says_which_large_refunds_went_out_and_who_approved(
    start_sidecar, store, origin, guardrail, tmp_path
):
    sidecar = start_sidecar(POLICY, *store)
    make_history(sidecar, origin, guardrail)
    went_out = [
        (150_000, "answered", 200, "Grace"),
        ("250000", "answered", 200, "Alan"),
        (300_000, "answered", 200, "Grace"),
        (400_000, "answered", 402, "Grace"),
        (500_000, "unknown", None, "Alan"),
    ]

    found = rows(sidecar, f"sent && {LARGE}")

    assert [brief(row) for row in found] == went_out
    assert all(row["approvers"] == [] for row in found)
    assert (found[0]["user"], found[0]["rules"]) == ("ada", ["large-refunds", "refunds"])
    unsent = [(row["event"], row["code"]) for row in rows(sidecar, f"!sent && {LARGE}")]
    assert unsent == [("replay", None), ("drop", "guardrail_denied")]
    assert len(rows(sidecar, '"Alan" in unverified_approvers && status < 300')) == 1
    assert [row["rules"] for row in rows(sidecar, "!has(fields.amount)")] == [["reads"]]
    assert len(rows(sidecar, "sent", "--user", "ada")) == 2
    assert rows(sidecar, "true", "--code", "upstream_failed") == found[4:]
    since = found[2]["time"]
    assert rows(sidecar, f"sent && {LARGE}", "--since", since) == found[2:]
    assert rows(sidecar, f"sent && {LARGE}", "--until", since) == found[:2]
    assert rows(sidecar, 'time < timestamp("2020-01-01T00:00:00Z")') == []

    # This cuts between a release and its outcome, or just after both.
    archive = tmp_path / "old.jsonl"
    sidecar.ledger("archive", archive, "--before", found[3]["time"])
    assert rows(sidecar, f"sent && {LARGE}", "--archive", archive) == found
    assert "--archive" in sidecar.ledger("export", "--where", LARGE).stderr
    whole = sidecar.ledger("report", "--where", LARGE, "--archive", archive)
    partial = sidecar.ledger("report", "--where", LARGE)
    assert "7 requests" in whole.stdout and "may be incomplete" not in whole.stdout
    assert "may be incomplete" in partial.stdout and "--archive" in partial.stderr


def test_signed_approvals_are_named_as_verified(start_sidecar, origin, run, tmp_path):
    people = {name: operators.Person(tmp_path, name) for name in [*operators.OPERATORS, "spare"]}
    sidecar = start_sidecar(operators.policy())
    held, question = operators.pay(sidecar, origin, run)
    for name in ("deputy", "controller"):
        people[name].approve(sidecar, question)
    assert held.response().result == (200, "released")

    def report(controller):
        pins = {"controller": controller, "deputy": people["deputy"]}
        flags = [f"--operator={name}={person.public_file}" for name, person in pins.items()]
        return sidecar.ledger("report", *flags, check=False)

    (row,) = rows(sidecar, '"deputy" in approvers')
    assert (row["approvers"], row["unverified_approvers"]) == (["controller", "deputy"], [])
    _, *approvers = Report(report(people["controller"]).stdout).tables["approvers"]
    proofs = [(name, proof.split()[0]) for name, proof, _ in approvers]
    assert proofs == [("controller", "Verified"), ("deputy", "Verified")]
    assert "does not verify" in report(people["root"]).stderr


def test_rows_come_from_every_replica_in_order(
    start_sidecar, database, origin, make_guardrail, save
):
    flags = ["--database", database, "--operator-key", make_guardrail("treasury").key_file]
    one, other = (start_sidecar(POLICY, *flags) for _ in range(2))
    refund(one, origin, 100_001, who="Grace")
    # The approval is given on one replica, and spent on the other.
    body, no_wait = (
        {"amount": 100_002, "currency": "usd", "note": None},
        {"Holdshort-Timeout": "0.2"},
    )
    asked = one.request("POST", origin.url("/refunds"), body, run="moved", headers=no_wait)
    assert asked.code == "approval_pending"
    operator = Operator(one)
    operator.decide("approve", *operator.wait_for_holds(), who="Alan")
    assert refund(other, origin, 100_002, run="moved").result == (200, "released")
    refund(one, origin, 100_003, who="Grace")
    one.wait_for_record("outcome", count=2)
    other.wait_for_record("outcome")

    found = rows(one, "sent")
    report = Report(one.ledger("report", "--where", "sent").stdout)

    names = [(row["fields"]["amount"], *row["unverified_approvers"]) for row in found]
    assert names == [(100_001, "Grace"), (100_002, "Alan"), (100_003, "Grace")]
    assert found[0]["log"] == found[2]["log"] != found[1]["log"]
    assert report.tables["totals"][1][-1] == "300,006 3 requests"
    own = holdshort("ledger", "export", "--state", other.state, "--database", database).stdout
    alone = holdshort("ledger", "report", save(own), "--key", key_of(other)).stdout
    assert "logs were not searched" in alone and "logs were not searched" not in report.text
    for replica in (one, other):
        assert replica.call("GET", "/v1/checkpoint").body.decode() in report.text


def test_a_request_has_one_row_however_it_ends(sidecar, origin, guardrail, run):
    origin.route("/slow", None)
    body = {"amount": 1, "currency": "usd"}
    cut, slow = (
        sidecar.send("POST", origin.url("/slow"), body | {"amount": amount}, run=name)
        for amount, name in [(1, run), (2, "slow")]
    )
    origin.wait_for_request("/slow", count=2)
    sidecar.send("POST", origin.url("/slow"), body | {"amount": 3})
    origin.wait_for_request("/slow", count=3)
    sidecar.clear(guardrail.deny(run))
    cut.response()
    # More rows than wait in memory come between a release and its outcome.
    read_many(sidecar, origin, 2100)
    next(it for it in origin.requests if it.body and it.json()["amount"] == 2).respond(201)
    slow.response()
    sidecar.wait_for_record("outcome", status=201)
    sidecar.restart(crash=True)

    found = rows(sidecar, "true")

    assert len(found) == 2103
    ends = sorted(brief(row) for row in found if row["fields"])
    assert ends == [(1, "unknown", None), (2, "answered", 201), (3, "unknown", None)]
    assert rows(sidecar, 'event == "drop"') == []


def test_a_mistake_in_a_question_gets_a_message(sidecar, origin, subtests):
    refund(sidecar, origin, 5)
    for where, message in [
        ("feilds.amount > 1", "did you mean `fields`"),
        ("fields.amout > 1", "did you mean `amount`"),
        ('fields["ammount"] > 1', "did you mean `amount`"),
        ('event == "released"', "did you mean `release`"),
        ('outcome in ["answered", "sent"]', "`outcome` is never `sent`"),
        ('time > "2027-03-01"', "timestamp("),
        ("status == null", "no value equals `null`"),
        ("fields.amount >", "not CEL"),
        ("fields.amount", "not true or false"),
        ("fields.currency > 5", "on record 1: `fields.currency` compares a string with a number"),
    ]:
        for command in (["export", "--format=csv"], ["report"]):
            with subtests.test(f"{command} {where}"):
                done = sidecar.ledger(*command, "--where", where, check=False)
                assert (done.returncode, done.stdout) == (1, "") and message in done.stderr

    either = sidecar.ledger("export", "--where", "fields.amount > 1 || fields.fee > 1")
    assert either.stdout.count("\n") == 1 and "`fee`" in either.stderr
    assert (
        "did you mean `refunds`" in sidecar.ledger("export", "--where", 'rule == "refund"').stderr
    )
    assert rows(sidecar, "fields.amount > 1", "--until", "2020-01-01") == []
    for flags, message in [
        (["--event", "outcome"], "is never `outcome`"),
        (["--since", "2027-03-01", "--until", "2027-03-01"], "must be after --since"),
    ]:
        done = sidecar.ledger("export", "--format=csv", *flags, check=False)
        assert (done.returncode, done.stdout) == (1, "") and message in done.stderr


def test_a_value_that_no_request_has_gets_a_warning(sidecar, origin, guardrail):
    make_history(sidecar, origin, guardrail)

    def warnings(*tests):
        return sidecar.ledger("export", "--where", " || ".join(tests)).stderr.splitlines()

    wrong = ['"Grace" in approvers', 'user == "Ada"', 'method == "post"', 'code == "denied"']
    right = ['"Grace" in unverified_approvers', 'user == "ada"', 'code == "upstream_failed"']
    assert len(warnings(*wrong)) == 4 and "`unverified_approvers`" in warnings(wrong[0])[0]
    assert warnings(*right, '"treasury" in guardrails', 'tool == ""', LARGE) == []


def test_requests_from_before_a_field_was_recorded_get_a_warning(start_sidecar, origin):
    sidecar = start_sidecar(POLICY.replace("record:", "# record:"))
    sidecar.request("GET", origin.url())
    refund(sidecar, origin, 50)
    refund(sidecar, origin, 60)
    sidecar.reload(POLICY)
    refund(sidecar, origin, 70)
    question, since = ["--where", "fields.amount > 1"], sidecar.records("policy")[1]["time"]

    done = sidecar.ledger("export", *question)

    (warning,) = done.stderr.splitlines()
    assert done.stdout.count("\n") == 1 and "`refunds` passed 2 of its requests" in warning
    assert "`refunds` passed 2" in sidecar.ledger("report", *question).stdout
    assert "`refunds` passed 2" in sidecar.ledger("export", *question, "--until", since).stderr
    assert sidecar.ledger("export", *question, "--since", since).stderr == ""


def test_in_csv_text_stays_text_and_numbers_stay_numbers(sidecar, origin):
    notes = {
        '=HYPERLINK("http://a.test","x")': '\'=HYPERLINK("http://a.test","x")',
        " +1+1": "' +1+1",
        "@SUM(A1)": "'@SUM(A1)",
        "-2+3": "'-2+3",
        "a;=1+1\n=2": "a;'=1+1\n'=2",
        'plain, "quoted" é': 'plain, "quoted" é',
    }
    for note in notes:
        refund(sidecar, origin, -19.99, note=note)

    text = sidecar.ledger("export", "--format", "CSV").stdout

    assert [row["fields.note"] for row in csv.DictReader(io.StringIO(text))] == [*notes.values()]
    assert text.count(',-19.99,"usd",') == len(notes)
    assert [row["fields"]["note"] for row in rows(sidecar, "true")] == [*notes]


def test_a_report_keeps_currencies_and_results_apart(sidecar, origin, guardrail):
    make_history(sidecar, origin, guardrail)
    markup = "<script>alert(1)</script>\u202e"
    for amount in (0.1, 0.2):
        refund(sidecar, origin, amount, "gbp", note=markup)
    sidecar.wait_for_record("outcome", count=9)

    html = sidecar.ledger("report", "--where", '"refunds" in rules').stdout

    report = Report(html)
    assert [row[2:] for row in report.tables["totals"]] == [
        ["Kept apart by", "Succeeded", "Rejected", "Unknown", "Not sent"],
        ["currency EUR", "300,000 1 request", "", "", ""],
        ["currency GBP", "0.3 2 requests", "", "", ""],
        [
            "currency USD",
            "400,500 3 requests",
            "400,000 1 request",
            "500,000 1 request",
            "750,000 2 requests",
        ],
    ]
    approvers = [
        (name, proof.split()[0], count) for name, proof, count in report.tables["approvers"]
    ]
    assert approvers[1:3] == [("Alan", "Unverified", "2"), ("Grace", "Unverified", "3")]
    assert sidecar.call("GET", "/v1/checkpoint").body.decode() in report.text
    assert "<script>alert(1)</script>⟨U+202E⟩" in report.text
    assert not report.tags & {"script", "img", "link", "a"}
    assert not any(
        row["run"] in html or row["receipt"] in html for row in rows(sidecar, "run != ''")
    )


def test_a_report_hides_the_ids_in_its_question(sidecar, origin, run):
    refund(sidecar, origin, 5, run=run)

    html = sidecar.ledger("report", "--where", f"run in ['{run}'] && run == \"{run}\"").stdout

    assert "<dd>1 request</dd>" in html and html.count("(hidden)") == 2 and run not in html


def test_only_a_retry_after_a_cut_answer_counts_as_repeated(forge, guardrail, save):
    ledger = forge(guardrail)
    ends = [("daily", "answered"), ("daily", "answered"), ("once", "cut"), ("once", "answered")]
    for at, (key, outcome) in enumerate(ends):
        request = {"receipt": f"r{at}", "key": key, "host": "pay.test"}
        ledger.add("allow", **request, fields={"amount": 10 if key == "daily" else 1})
        ledger.add("outcome", **request, outcome=outcome, status=200)

    html = holdshort("ledger", "report", save(ledger.export()), "--key", ledger.key_file).stdout

    totals = [row[3:] for row in Report(html).tables["totals"]]
    assert totals == [["Succeeded", "Repeated"], ["21 3 requests", "1 1 request"]]


def test_a_request_from_before_the_range_that_is_cut_within_it_has_no_row(forge, guardrail, save):
    ledger = forge(guardrail)
    ledger.add("allow", receipt="stream", host="a.test")
    # These are more decisions than are remembered.
    for at in range(33_000):
        ledger.add("allow", receipt=f"r{at}")
    ledger.wait(2)
    for receipt in ("stream", "refused"):
        ledger.add("drop", receipt=receipt, host="a.test", stage="request", code="halted")
    flags = ["--key", ledger.key_file, "--since", ledger.records[-1]["time"]]

    html = holdshort("ledger", "report", save(ledger.export()), *flags).stdout

    assert [row[-1] for row in Report(html).tables["requests"][1:]] == ["33003"]


def test_there_is_no_report_of_a_ledger_that_was_changed(sidecar, origin, save, forge):
    refund(sidecar, origin, 777)
    sidecar.stop()
    export, key = sidecar.export(), ["--key", key_of(sidecar)]
    assert "777" in holdshort("ledger", "report", save(export), *key).stdout
    changed = save(export.replace('"amount":777', '"amount":111'))
    with closing(sqlite3.connect(sidecar.state / "ledger.db")) as ledger, ledger:
        ledger.execute("UPDATE record_groups SET records = replace(records, ':777,', ':111,')")

    for done in [
        sidecar.ledger("report", check=False),
        holdshort("ledger", "report", changed, *key, check=False),
        holdshort("ledger", "report", save(export), "--key", forge().key_file, check=False),
    ]:
        assert (done.returncode, done.stdout) == (1, "") and "does not verify" in done.stderr


def test_a_user_is_found_in_a_ledger_whose_decisions_name_none(forge, guardrail, save):
    ledger = forge(guardrail)
    for run, claims in [("a", {"user": "ada"}), ("b", {"user": "bob"}), ("c", {"parent": "a"})]:
        ledger.says(guardrail, "start", run, **claims)
        ledger.add("allow", receipt=run, run=run, tool=f"tool-{run}")

    flags = [save(ledger.export()), "--key", ledger.key_file, "--user", "ada"]
    listed = Report(holdshort("ledger", "report", *flags).stdout).tables["requests"]

    assert [row[1] for row in listed[1:]] == ["tool-a user ada", "tool-c user ada"]


def test_the_manuals_policy_and_commands_work(start_sidecar, origin, tmp_path):
    text = blocks("docs/audit.md", "yaml")[0].replace("pay.example.com", "127.0.0.1")
    sidecar = start_sidecar(text, "--publish-checkpoints", tmp_path / "checkpoints.jsonl")
    refund(sidecar, origin, 100_001, "USD", who="Grace")
    sidecar.stop()
    today = datetime.now(UTC).date()
    script = "".join(blocks("docs/audit.md", "sh")).replace("\\\n", "")
    meant = {
        "2027-03-01": today - timedelta(1),
        "2027-04-01": today + timedelta(1),
        "DIGEST": sidecar.records("policy")[0]["policy"][:8],
        "ledger.pub": key_of(sidecar),
    }
    script = re.sub("|".join(map(re.escape, meant)), lambda it: str(meant[it[0]]), script)

    for line in script.splitlines():
        command, *file = re.split(r" > (?=\S+\.\w+$)", line)
        args = shlex.split(command, comments=True)[1:]
        output = holdshort(*args, "--state", sidecar.state, cwd=tmp_path).stdout
        for name in file:
            (tmp_path / name).write_text(output)

    assert '"Grace"' in (tmp_path / "refunds.csv").read_text()
    assert "Nothing was rewritten" in (tmp_path / "refunds.html").read_text()

"""Timelines, filters and search, at the command line and for the console."""

import re
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from evidence.helpers import as_operator, json_lines, key_of, read_many, receipt_of
from harness import new_id

TRACE = "ab" * 16


@pytest.fixture
def day(stored, origin, guardrail):
    """Triage hands off to a mailer, which hands off to a clerk. Another run has no part in it."""
    triage, mailer, clerk, stranger = (new_id() for _ in range(4))
    traced = {"traceparent": f"00-{TRACE}-{'c' * 16}-01", "Holdshort-Tool": "send_email"}
    stored.clear(guardrail.start(triage, agent="triage", session="chat-1", user="ada"))
    stored.clear(guardrail.allow(triage))
    receipt_of(stored, stored.request("GET", origin.url("/inbox"), run=triage))
    stored.clear(guardrail.start(mailer, agent="mailer", parent=triage))
    held = stored.hold("POST", origin.url("/send"), run=mailer, headers=traced)
    stored.clear(guardrail.allow(mailer))
    receipt_of(stored, sent := held.response())
    stored.clear(guardrail.allow(key="order-7"))
    receipt_of(stored, stored.request("POST", origin.url("/other"), run=stranger, key="order-7"))
    stored.clear(guardrail.start(clerk, agent="clerk", parent=mailer))
    stored.clear(guardrail.deny(clerk, reason="Too \x1b[2Jmuch."))
    stored.request("POST", origin.url("/pay"), run=clerk)
    return SimpleNamespace(triage=triage, mailer=mailer, clerk=clerk, stranger=stranger, sent=sent)


def paths(records):
    return list(dict.fromkeys(record["path"] for record in records if "path" in record))


def shown(sidecar, *args):
    return json_lines(sidecar.ledger("show", "--json", *args).stdout)


def page(sidecar, **query):
    answer = as_operator(sidecar, "GET", f"/v1/records?{urlencode(query)}")
    assert answer.status == 200, answer
    return answer.json()


def every_page(sidecar, **query):
    pages = [page(sidecar, **query)]
    while pages[-1]["next"]:
        pages.append(page(sidecar, **query, cursor=pages[-1]["next"]))
    return [record for each in pages for record in each["records"]]


def test_show_tells_a_run_through_its_handoffs(stored, day):
    text = stored.ledger("show", day.triage).stdout

    told = [re.sub(r"[\d.]+ ms", "_ ms", line[25:]) for line in text.splitlines()[1:]]
    assert told == [
        f"run {day.triage} (triage)",
        "  start    by input, as triage, for ada",
        "  allow    by input",
        "  allowed  GET 127.0.0.1/inbox (rule reads)",
        "  outcome  GET 127.0.0.1/inbox: answered 200 in _ ms",
        f"    run {day.mailer} (mailer)",
        f"      start    by input, as mailer, under run {day.triage}",
        "      handoff  from triage to mailer: permitted",
        "      held     POST 127.0.0.1/send (send_email), waits for input (rule writes)",
        "      allow    by input",
        "      released POST 127.0.0.1/send (send_email), cleared by input after _ ms",
        "      outcome  POST 127.0.0.1/send (send_email): answered 200 in _ ms",
        f"        run {day.clerk} (clerk)",
        f"          start    by input, as clerk, under run {day.mailer}",
        "          handoff  from mailer to clerk: permitted",
        "          deny     by input: Too \\u{1b}[2Jmuch.",
        "          dropped  POST 127.0.0.1/pay: guardrail_denied (rule writes)",
    ]


def test_show_takes_a_run_a_session_or_a_trace(stored, day):
    whole = [r for r in stored.records() if r.get("run") in (day.triage, day.mailer, day.clerk)]
    assert shown(stored, day.triage) == shown(stored, "chat-1") == whole
    assert shown(stored, "--session", "chat-1") == whole

    below, traced = shown(stored, "--run", day.mailer), shown(stored, TRACE.upper())
    assert (paths(below), paths(traced)) == (["/send", "/pay"], ["/send"])
    for records in (below, traced):
        assert [r["verdict"] for r in records if r["run"] == day.triage] == ["start", "allow"]
    assert shown(stored, day.stranger)[0]["key"] == "order-7"
    assert [r["event"] for r in shown(stored, day.triage, "--event", "drop")] == ["drop"]
    assert "no record" in stored.ledger("show", "unknown", check=False).stderr


def test_filters_choose_the_same_records_everywhere(stored, day, subtests):
    records = stored.records()
    middle = records[7]["time"]
    for query, wanted in [
        ({"run": day.mailer}, lambda r: r.get("run") == day.mailer),
        ({"session": "chat-1"}, lambda r: r.get("session") == "chat-1"),
        ({"trace": TRACE}, lambda r: "trace_id" in r),
        ({"receipt": day.sent.receipt}, lambda r: r.get("path") == "/send"),
        ({"event": "Release, drop"}, lambda r: r["event"] in ("release", "drop")),
        ({"agent": "clerk"}, lambda r: r.get("agent") == "clerk"),
        ({"host": "127.0.0.1", "rule": "reads"}, lambda r: r.get("path") == "/inbox"),
        ({"tool": "send_email"}, lambda r: "tool" in r),
        ({"code": "guardrail_denied"}, lambda r: r["event"] == "drop"),
        ({"since": middle}, lambda r: r["time"] >= middle),
        ({"since": "1h", "until": middle}, lambda r: r["time"] < middle),
        ({"search": "ORDER-7"}, lambda r: "key" in r),
    ]:
        with subtests.test(str(query)):
            expected = [record for record in records if wanted(record)]
            flags = [f"--{name}={value}" for name, value in query.items()]
            assert 0 < len(expected) < len(records)
            assert json_lines(stored.ledger("export", *flags).stdout) == expected
            assert (
                json_lines(stored.ledger("tail", "-n2", "--json", *flags).stdout) == expected[-2:]
            )
            paged = every_page(stored, limit=2, **query)
            assert [r["seq"] for r in reversed(paged)] == [r["seq"] for r in expected]


def test_a_selection_says_that_it_is_no_export(stored, day, save, complaint):
    selection = stored.ledger("export", "--json", "--event", "policy")

    assert "cannot be verified" in selection.stderr
    assert complaint(save(selection.stdout), "--key", key_of(stored))


def test_old_records_are_found_behind_many_others(sidecar, origin, run):
    sidecar.request("GET", origin.url("/needle"), run=run)
    read_many(sidecar, origin, 600)
    expected = sidecar.records(run=run)

    for flag in (f"--run={run}", "--search=needle"):
        assert json_lines(sidecar.ledger("tail", "--json", flag).stdout) == expected
        assert json_lines(sidecar.ledger("export", flag).stdout) == expected
    assert [r["seq"] for r in every_page(sidecar, limit=500)] == list(range(1202, -1, -1))


def test_the_console_gets_a_timeline_in_pages_with_depths(stored, day):
    records = every_page(stored, run=day.triage, timeline="true", limit=4)

    assert [r["seq"] for r in records] == [r["seq"] for r in shown(stored, day.triage)]
    depths = {(day.triage, 0), (day.mailer, 1), (day.clerk, 2)}
    assert {(record["run"], record["depth"]) for record in records} == depths


def test_the_console_gets_the_ledgers_state(stored, day):
    state = as_operator(stored, "GET", "/v1/ledger").json()

    [log] = state["logs"]
    assert (state["available"], state["key"]) == (True, key_of(stored).read_text().strip())
    assert (log["size"], log["archived"]) == (len(stored.records()), 0)
    assert log["checkpoint"] == stored.call("GET", "/v1/checkpoint").body.decode()


@pytest.mark.parametrize("path", ["/v1/records", "/v1/ledger"])
def test_records_are_for_operators_alone(sidecar, path):
    assert sidecar.call("GET", path).status == 401
    assert as_operator(sidecar, "GET", path).status == 200


def test_a_bad_query_is_refused(sidecar):
    for query in ("limit=0", "limit=1001", "limit=x", "cursor=x", "since=soon", "timeline=true"):
        assert as_operator(sidecar, "GET", f"/v1/records?{query}").result == (400, "bad_request")

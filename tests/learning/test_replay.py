"""`policy replay` says what changes, and says when it cannot know."""

import json

import pytest

from harness import policy
from learning.helpers import NO_RULES, Draft, har_entry, replay, replayed, write_har

READS = "- { name: reads, match: { host: shop.test, method: GET }, action: allow }"
WRITES = (
    "- { name: writes, match: { host: shop.test, method: POST }, action: hold, require: input }"
)


def deny(when, name="limit"):
    rule = {"name": name, "match": {"host": "shop.test", "method": "POST"}, "action": "deny"}
    return f"- {json.dumps(rule | {'when': when})}"


def outcomes(*args):
    return [it.get("outcome", "unknown") for it in replayed(*args)]


@pytest.fixture
def recorded(learn, guardrail, run, file):
    sidecar = learn(policy(READS, WRITES))
    sidecar.clear(guardrail.allow(run))
    sidecar.request("GET", "http://shop.test/orders/17", run=run)
    sidecar.request("GET", "http://shop.test/orders/18", run=run)
    for amount in (5, 500):
        sidecar.request("POST", "http://shop.test/refunds", {"amount": amount}, run=run)
    sidecar.stop()
    return file


def test_the_report_groups_by_rule_and_fails_on_a_change(recorded, write_policy):
    done = replay(write_policy(policy(READS, WRITES, deny("body.amount > 100"))), recorded)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "limit: policy_denied",
        "     1  POST shop.test/refunds  CHANGED at line 8, was hold for input (writes)",
        "",
        "reads: allow",
        "     2  GET shop.test/orders/*",
        "",
        "writes: hold for input",
        "     1  POST shop.test/refunds",
        "",
        "4 actions: 3 unchanged, 1 changed, 0 unknown",
    ]

    def status(*rules):
        return replay(write_policy(policy(*rules)), recorded).returncode

    assert status(READS, WRITES) == status(READS.replace("reads", "renamed"), WRITES) == 0
    assert status(READS, WRITES, deny("body.amount > 100")[:-1] + ", shadow: true}") == 0
    assert status(READS, WRITES.replace("hold, require: input", "allow")) == 1
    assert status(READS, WRITES.replace("require:", "stage: response, require:")) == 1
    assert status(READS) == 1


def test_traffic_that_no_rule_judged_changes_only_if_it_is_refused(tmp_path, write_policy):
    file = write_har(tmp_path, ("GET", "https://shop.test/a"), ("POST", "https://shop.test/b", {}))
    held = write_policy(policy(READS, WRITES), "held.yaml")
    allowed = write_policy(policy("- { name: all, match: { host: shop.test }, action: allow }"))
    assert replay(held, file).returncode == replay(allowed, file).returncode == 0
    assert replay(allowed, file, "--baseline", held).returncode == 1
    assert replay(held, file, "--baseline", held).returncode == 0
    done = replay(write_policy(policy(READS)), file)
    assert done.returncode == 1 and "CHANGED at entry 2, was let through" in done.stdout


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "it is empty"),
        ("version: 1\n", "neither a file that --learn wrote nor a HAR file"),
        ('{"log": {"entries": []}}', "no request"),
        ('{"event": "start", "holdshort_traffic": 2}\n', "version 2"),
        ('{"holdshort_traffic": 1, "event": "gap"}\n\n{"event": \n{}\n', "line 3"),
    ],
)
def test_an_error_has_a_status_of_its_own(file, write_policy, text, complaint):
    file.write_text(text)
    done = replay(write_policy(NO_RULES), file)
    assert done.returncode == 2 and complaint in done.stderr
    assert replay(write_policy("version: 1\nrules: 3\n"), file).returncode == 2


def test_an_outcome_is_unknown_only_if_it_needs_what_was_not_recorded(
    learn, run, file, write_policy
):
    sidecar, body = learn(), {"amount": 5, "password": "p", "tags": ["a", "token=b"]}
    headers = {"Authorization": "Bearer b"}
    sidecar.request("POST", "http://shop.test/a?key=k&n=1", body, run=run, headers=headers)
    sidecar.stop()

    def outcome(when):
        return outcomes(write_policy(policy(WRITES, deny(when))), file)[0]

    for when in ["body.amount == 5", "has(body.password)", '"authorization" in headers']:
        assert outcome(when) == "policy_denied"
    for when in ["body.amount == 6 && body.password == 'p'", "size(body.tags) > 2", "query.n > 1"]:
        assert outcome(when) == "hold"
    for when in [
        "body.password == 'p'",
        "size(body.password) > 3",
        "'token=b' in body.tags",
        "body.exists(key, dyn(body[key]) == 'p')",
        "headers.authorization.startsWith('Bearer')",
        "query.key == 'k'",
        f"run == '{run}'",
    ]:
        assert outcome(when) == "unknown", when
    last = write_policy(policy(WRITES, deny("query.key == 'k'")))
    assert "unknown, because a condition reads a value that was hidden" in replay(last, file).stdout
    assert (replay(last, file).returncode, replay(last, file, "--strict").returncode) == (0, 1)


def test_a_missing_body_puts_its_rule_and_its_budget_in_doubt(learn, run, file, write_policy):
    sidecar, hook = learn(), "/services/T01/B01/secret"
    for path, body in [("/a", {"n": 1}), ("/a", b"\xff"), ("/a", {"n": 1}), (hook, {"n": 1})]:
        sidecar.request("POST", f"http://shop.test{path}", body, run=run)
    sidecar.stop()

    def results(*rules, **more):
        return outcomes(write_policy(policy(*rules, **more)), file)

    allow = "- { name: all, match: { host: shop.test }, action: allow }"
    budget = {"name": "b", "match": {"path": "/a"}, "per": "run", "sum": "body.n", "limit": 9}
    assert results(allow) == ["allow"] * 4
    assert results(allow, deny("body.n > 1")) == ["allow", "unknown", "allow", "allow"]
    assert results(allow, budgets=[budget]) == ["allow", "unknown", "unknown", "allow"]
    assert results(allow.replace("test }", f"test, path: {hook} }}"))[3] == "unknown"


def test_requests_that_race_for_a_budget_replay_in_the_order_of_the_gate(
    learn, guardrail, run, file
):
    budget = {"name": "three", "match": {"host": "shop.test"}, "per": "run", "limit": 3}
    sidecar = learn(policy(WRITES, budgets=[budget]))
    held = [sidecar.send("POST", "http://shop.test/a", {"n": n}, run=run) for n in range(12)]
    sidecar.wait_for_holds(12)
    sidecar.clear(guardrail.allow(run))
    assert [it.response().status for it in held].count(200) == 3
    sidecar.stop()

    assert outcomes(sidecar.policy_file, file) == ["hold"] * 3 + ["budget_exceeded"] * 9
    assert replay(sidecar.policy_file, file, "--strict").returncode == 0


def test_windows_and_conditions_use_the_recorded_time(tmp_path, write_policy):
    times = ["09:00:00+01:00", "08:30:00Z", "09:30:00Z", "18:00:00Z"]
    entries = [
        har_entry("POST", "https://shop.test/a", {}, time=f"2027-03-01T{it}") for it in times
    ]
    budget = {"name": "b", "match": {"path": "/a"}, "per": "agent", "limit": 1, "window": "1h"}
    text = policy(WRITES, deny("now.getHours() > 17"), budgets=[budget])
    results = outcomes(write_policy(text), write_har(tmp_path, *reversed(entries)))
    assert results == ["hold", "budget_exceeded", "hold", "policy_denied"]


def test_a_tool_call_in_an_answer_is_judged_only_where_the_policy_says_so(
    learn, internet, file, write_policy
):
    model = "- { name: model, match: { host: shop.test }, action: allow, judge_tool_calls: true }"
    call = {"id": "1", "type": "function", "function": {"name": "pay", "arguments": "{}"}}
    message = {"role": "assistant", "tool_calls": [call]}
    internet.handler = lambda it: it.respond(200, {"choices": [{"index": 0, "message": message}]})
    sidecar, prompt = learn(policy(model)), {"model": "m", "messages": []}
    assert sidecar.request("POST", "http://shop.test/v1/chat/completions", prompt).status == 200
    sidecar.stop()

    assert outcomes(sidecar.policy_file, file) == ["allow", "policy_denied"]
    assert outcomes(write_policy(policy(model.replace("true", "false"))), file) == ["allow"] * 2
    assert outcomes(Draft(file).file, file) == ["allow", "hold"]


@pytest.mark.parametrize("kind", ["learned", "har"])
def test_a_file_as_an_editor_saves_it_gives_the_same_result(recorded, tmp_path, write_policy, kind):
    file = recorded if kind == "learned" else write_har(tmp_path, ("GET", "https://shop.test/é"))
    text, rules = file.read_text(), write_policy(policy(READS))
    expected = replay(rules, file).stdout
    for encoding in ("utf-8-sig", "utf-16"):
        file.write_bytes((text.replace("\n", "\r\n") + "\r\n\r\n").encode(encoding))
        assert replay(rules, file).stdout == expected


def test_a_har_file_is_read_as_chromium_and_mitmproxy_write_it(tmp_path, write_policy):
    def post(text, headers, **data):
        entry = har_entry("POST", "https://ada:secret@SHOP.test:443/a#b", text, headers)
        entry["request"]["postData"] |= data
        return entry

    json_type, url = {"content-type": "application/json"}, "https://shop.test/a"
    entries = [
        (post("n=9", {":authority": "shop.test", "content-length": "3"}), "policy_denied"),
        (post("", {}, params=[{"name": "n", "value": "9"}]), "policy_denied"),
        (post("bj05", {}, encoding="base64"), "policy_denied"),
        # mitmproxy decodes a compressed body, reads a form as Latin-1, and escapes other bytes.
        (post('{"n": 9}', json_type | {"Content-Encoding": "gzip"}), "policy_denied"),
        (post("n=9&s=Ã©", {"Content-Length": "8"}), "policy_denied"),
        (post("\udcff\0", json_type | {"Content-Length": "2"}), "unknown"),
        # Chromium leaves out the content of a file, and all of a large body.
        (post("n=1", {"Content-Length": "900"}), "unknown"),
        (har_entry("POST", url, bodySize=900), "unknown"),
        (har_entry("POST", url, bodySize=0), "hold"),
        (har_entry("GET", "https://shop.test?q={a|b}"), "allow"),
        (har_entry("GET", "wss://shop.test/live"), "policy_denied"),
        (har_entry("GET", "data:image/gif;base64,R0lGODlh"), None),
        (har_entry("CONNECT", "https://shop.test:443/"), None),
    ]
    file = write_har(tmp_path, *[entry for entry, _ in entries])
    rules = write_policy(policy(READS, WRITES, deny("body.?n.orValue(0) > 5")))
    assert outcomes(rules, file) == [outcome for _, outcome in entries if outcome]
    assert "secret" not in replay(rules, file).stdout + Draft(file).text


def test_a_request_that_timed_out_is_charged_once_no_rule_holds_it(learn, run, file, write_policy):
    sidecar = learn(policy(WRITES))
    for _ in range(2):
        sidecar.request("POST", "http://shop.test/a", run=run, headers={"Holdshort-Timeout": "0"})
    sidecar.stop()

    budgets = [{"name": "one", "match": {"path": "/a"}, "per": "run", "limit": 1}]
    assert outcomes(write_policy(policy(WRITES, budgets=budgets)), file) == ["hold", "hold"]
    allowed = policy(WRITES.replace("hold, require: input", "allow"), budgets=budgets)
    assert outcomes(write_policy(allowed), file) == ["allow", "budget_exceeded"]


def test_seen_is_unknown_only_if_it_needs_what_was_not_recorded(learn, file, write_policy):
    sidecar = learn()
    for run, typed, page in [
        ("plain", "Write to ada.", None),
        ("hidden", "Write to ada. token=bob", None),
        ("reader", "Write to ada.", "/contacts"),
    ]:
        prompt = {"model": "m", "messages": [{"role": "user", "content": typed}]}
        sidecar.request("POST", "http://mail.test/v1/messages", prompt, run=run)
        sidecar.request("GET", f"http://mail.test{page or '/other'}", run=run)
        for to in ("ada", "bob"):
            sidecar.request("POST", "http://shop.test/send", {"to": to}, run=run)
    sidecar.stop()

    rules = [
        "- { name: all, match: { host: '*' }, action: allow }",
        "- { name: book, match: { host: '*', path: /contacts }, action: allow, label: trusted }",
        deny("!seen(body.to, 'trusted') && !seen(body.to, 'user')"),
    ]
    results = outcomes(write_policy(policy(*rules)), file)
    assert results[2::4] == ["allow"] * 3
    assert results[3::4] == ["policy_denied", "unknown", "unknown"]


def test_the_joined_files_of_replicas_replay_in_the_order_of_time(learn, run, file, write_policy):
    sidecar = learn()
    for method in ("POST", "GET", "POST"):
        sidecar.request(method, "http://shop.test/a", run=run)
    sidecar.stop()
    start, *lines = map(json.loads, file.read_text().splitlines())
    actions = [it for it in lines if it["event"] == "action"]
    before, read, after = (it | {"time_ms": time} for time, it in enumerate(actions, 1))
    file.write_text("".join(json.dumps(it) + "\n" for it in (start, before, after, start, read)))

    reads = READS.replace("allow", "allow, label: untrusted")
    results = replayed(write_policy(policy(reads, WRITES, deny("'untrusted' in labels"))), file)

    assert [(it["place"], it["outcome"]) for it in results] == [
        ("line 2", "hold"),
        ("line 5", "allow"),
        ("line 3", "policy_denied"),
    ]


def test_a_request_whose_address_is_refused_has_still_labelled_its_run(
    learn, origin, run, file, write_policy
):
    sidecar = learn()
    sidecar.request("GET", origin.url("/page"), run=run)
    sidecar.request("POST", "http://shop.test/send", {}, run=run)
    sidecar.stop()

    reads = "- { name: web, match: { host: '*', method: GET }, action: allow, label: untrusted }"
    rules = write_policy(policy(reads, WRITES, deny("'untrusted' in labels")))
    assert [(it["outcome"], it["rule"]) for it in replayed(rules, file)] == [
        ("policy_denied", "web"),
        ("policy_denied", "limit"),
    ]

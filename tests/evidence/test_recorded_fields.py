"""What a rule records, and the requests that are dropped because it cannot."""

import gzip
import json

import pytest

from evidence.helpers import as_operator, json_lines, key_of, receipt_of
from harness import holdshort, new_id, policy
from holdshort import receipts

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
JSON = {"Content-Type": "application/json"}
RULES = """
    - { name: anything, match: { host: 127.0.0.1 }, action: allow }
    - name: refunds
      match: { host: 127.0.0.1, method: POST, path: /refunds }
      action: allow
      record: { amount: int(body.amount), note: body.?note }
    - name: too-large
      match: { host: 127.0.0.1, method: POST, path: /refunds }
      when: has(body.huge)
      action: deny
    - name: transfers
      match: { host: 127.0.0.1, path: /transfers/* }
      action: allow
      record: { account: 'path.split("/")[2]', value: body.value, cents: int(body.?price.orValue(0) * 100) }
    - name: rival
      match: { host: 127.0.0.1, path: /transfers/* }
      when: has(body.other)
      action: allow
      record: { value: body.other }
    - { name: tools, match: { host: 127.0.0.1, path: /mcp, tool: "*" }, action: allow }
    - name: refund-tool
      match: { host: 127.0.0.1, path: /mcp, tool: refund }
      action: allow
      record: { amount: int(args.amount) }
    - { name: local, match: { tool: "*" }, action: allow }
    - { name: wipe, match: { tool: wipe }, action: deny, record: { target: body.target } }
    - name: trial
      match: { host: 127.0.0.1, path: /trial }
      action: allow
      shadow: true
      record: { amount: body.amount }
"""  # noqa: E501


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar(policy(RULES))


def decision(sidecar, answer):
    return sidecar.records(receipt=answer.receipt)[0]


def call(number, amount):
    params = {"name": "refund", "arguments": {"amount": amount}}
    return {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}


def test_an_amount_is_recorded_however_it_is_sent(sidecar, origin, subtests):
    padded = {"amount": 1200, "padding": "x" * 300_000}
    for path, body, headers in [
        ("/refunds", {"amount": 1200}, None),
        ("/refunds", {"amount": "1200", "note": None}, None),
        ("/refunds", {"amount": 1200.0}, None),
        ("/refunds", padded, None),
        ("/refunds", b"amount=1200", FORM),
        ("/refunds", gzip.compress(b'{"amount": 1200}'), JSON | {"Content-Encoding": "gzip"}),
        # Only `anything` grants these, but a server may take them for a refund.
        ("/REFUNDS/", {"amount": 1200}, None),
        ("/x/../refunds", {"amount": 1200}, None),
    ]:
        with subtests.test(f"{path} {str(body)[:40]}"):
            answer = sidecar.request("POST", origin.url(path), body, headers=headers)
            assert answer.status == 200
            assert decision(sidecar, answer)["fields"] == {"amount": 1200, "note": None}


def test_a_request_whose_fields_cannot_be_recorded_is_not_sent(sidecar, origin, subtests):
    for path, body, code in [
        ("/refunds", {}, "policy_error"),
        ("/refunds", {"amount": None}, "policy_error"),
        ("/refunds", {"amount": 1200.5}, "policy_error"),
        ("/refunds", b"amount=010", "policy_error"),
        ("/refunds", b"amount=1&amount=900", "policy_error"),
        ("/refunds", {"amount": 1, "note": "x" * 1025}, "policy_error"),
        ("/refunds", {"amount": 1, "note": ["a"]}, "policy_error"),
        ("/refunds", {"amount": 1, "Amount": 900}, "ambiguous_request"),
        ("/refunds?amount=900", {"amount": 1}, "ambiguous_request"),
        ("/transfers/a", {"value": None}, "policy_error"),
        ("/transfers/a", {"value": 1e300}, "policy_error"),
        ("/transfers/a", {"value": 1, "other": 2}, "policy_error"),
    ]:
        with subtests.test(f"{path} {str(body)[:40]}"):
            headers = FORM if isinstance(body, bytes) else None
            answer = sidecar.request("POST", origin.url(path), body, headers=headers)
            assert answer.code == code
    missing = sidecar.request("POST", origin.url("/refunds"), {})
    assert missing.code == "policy_error"
    assert "Rule `refunds` cannot record `amount`" in missing.detail
    assert origin.connections == 0

    fitting = {"amount": 1, "note": "x" * 1024}
    assert sidecar.request("POST", origin.url("/refunds?amount=1"), fitting).status == 200


def test_values_are_recorded_exactly_and_their_receipts_verify(sidecar, origin):
    for value, kept in [
        (19.99, 19.99),
        (2**63 + 1, 2**63 + 1),
        (0.00001, "0.00001"),
        ("é\n", "é\n"),
    ]:
        body = {"value": value, "other": value, "price": 19.99}
        answer = sidecar.request("POST", origin.url("/transfers/Acct_1"), body)

        fields = {"account": "Acct_1", "value": kept, "cents": 1999}
        assert decision(sidecar, answer)["fields"] == fields
        receipts.verify(receipt_of(sidecar, answer), key_of(sidecar).read_text())


def test_each_mcp_call_that_records_needs_a_request_of_its_own(sidecar, origin):
    sidecar.request("POST", origin.url("/mcp"), [call(1, 500), call(2, 500)])
    assert sidecar.records("drop")[0]["code"] == "ambiguous_request"
    assert origin.connections == 0

    single = sidecar.request("POST", origin.url("/mcp"), call(1, 500))
    hello = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {}}
    handshake = sidecar.request("POST", origin.url("/mcp"), hello)

    assert decision(sidecar, single)["fields"] == {"amount": 500}
    assert handshake.result == (200, "allowed") and "fields" not in decision(sidecar, handshake)


def test_recording_neither_weakens_a_deny_nor_gives_a_shadow_rule_an_effect(sidecar, origin):
    assert sidecar.call("POST", "/v1/authorize", {"tool": "wipe"}).code == "policy_denied"
    assert sidecar.call("POST", "/v1/authorize", {"tool": "read"}).status == 200

    tried = sidecar.request("POST", origin.url("/trial"), {})

    assert tried.status == 200
    assert decision(sidecar, tried)["shadow"] == [{"rule": "trial", "would": "fail"}]


def test_only_a_decision_names_the_user_the_rules_and_the_fields(sidecar, origin, guardrail, run):
    sidecar.clear(guardrail.start(run, user="ada"))
    sent = sidecar.request("POST", origin.url("/refunds"), {"amount": 5}, run=run)
    denied = sidecar.request("POST", origin.url("/refunds"), {"amount": 9, "huge": 1}, run=run)
    plain = sidecar.request("GET", origin.url())

    allow, drop = decision(sidecar, sent), decision(sidecar, denied)
    assert (allow["user"], allow["rules"]) == ("ada", ["anything", "refunds"])
    assert (drop["rule"], drop["rules"]) == ("too-large", ["anything", "refunds", "too-large"])
    assert drop["fields"]["amount"] == 9
    for record in (sidecar.wait_for_record("outcome"), decision(sidecar, plain)):
        assert not record.keys() & {"user", "rules", "fields"}


def test_a_credential_cannot_be_recorded(tmp_path, guardrail, subtests):
    def complaint(record, **rule):
        rule = {"name": "r", "match": {"host": "a.test"}, "action": "allow"} | rule
        (tmp_path / "holdshort.yaml").write_text(
            policy(f"- {json.dumps(rule | {'record': record})}")
        )
        return holdshort("policy", "check", cwd=tmp_path, check=False).stderr

    for text in [
        "headers.Authorization",
        'headers["x-api-key"].substring(0, 40)',
        'headers["proxy-authorization"]',
        'headers["holdshort-clearance"]',
        'headers["author" + "ization"]',
        'headers.map(name, headers[name]).join(",")',
        "query.?key",
        "body.auth.refreshToken",
        "body.SecretString",
        "body.api_keys[0]",
        "body.user.password_confirmation",
        "body.card.cvc",
        '"%s".format([body])',
    ]:
        with subtests.test(text):
            assert "cannot be recorded" in complaint({"a": text})
    assert "16 fields" in complaint({f"f{number}": "1" for number in range(17)})
    assert "cannot name a field" in complaint({"=cmd": "1"})
    assert "did you mean `body`" in complaint({"a": "bdy.amount"})
    assert "only a tool call" in complaint({"a": "args.amount"})
    assert "opaque tunnel" in complaint({"a": "body.amount"}, tunnel=True)

    harmless = ['headers["stripe-account"]', "has(headers.authorization)", "body.key"]
    harmless += ["body.max_tokens", "body.SecretId"]
    assert complaint({f"f{at}": text for at, text in enumerate(harmless)}) == ""


def test_the_user_filter_finds_all_of_a_users_records(stored, origin, guardrail, tmp_path):
    ada, child, bob = new_id(), new_id(), new_id()
    stored.clear(guardrail.start(ada, user="ada"))
    stored.clear(guardrail.start(child, parent=ada, user="bob"))
    stored.clear(guardrail.start(bob, user="bob"))
    for run in (ada, child, bob):
        stored.clear(guardrail.allow(run))
        stored.request("POST", origin.url(), run=run)
    stored.request("GET", origin.url())
    stored.wait_for_record("outcome", count=4)
    hers = [record["seq"] for record in stored.records() if record.get("run") in (ada, child)]

    for command in ("export", "tail", "show"):
        found = json_lines(stored.ledger(command, "--user", "ada", "--json").stdout)
        assert [record["seq"] for record in found] == hers, command
    page = as_operator(stored, "GET", "/v1/records?user=ada").json()["records"]
    assert [record["seq"] for record in page] == hers[::-1]
    timeline = as_operator(stored, "GET", "/v1/records?user=ada&timeline=true").json()["records"]
    assert [record["seq"] for record in timeline] == hers
    outcomes = json_lines(stored.ledger("tail", "--user=bob", "--event=outcome", "--json").stdout)
    assert [record["run"] for record in outcomes] == [bob]
    assert stored.ledger("show", bob, "--user=ada", check=False).returncode == 1

    archive = ["--archive", tmp_path / "old.jsonl"]
    stored.ledger("archive", archive[1], "--before", "0s")
    found = json_lines(stored.ledger("export", "--user=ada", *archive).stdout)
    assert [record["seq"] for record in found] == hers

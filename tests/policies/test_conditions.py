"""Conditions in a running sidecar: numbers in forms, the time, odd JSON and the byte budget."""

import gzip
import json
from datetime import UTC, datetime, timedelta

from harness import holdshort, policy

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
JSON = {"Content-Type": "application/json"}


def denying(when):
    return policy(f"""
        - {{ name: all, match: {{ host: 127.0.0.1 }}, action: allow }}
        - {{ name: limit, match: {{ path: / }}, when: {json.dumps(when)}, action: deny }}
    """)


def test_a_refund_of_more_than_was_paid_is_denied_in_a_form(start_sidecar, origin):
    sidecar = start_sidecar(denying("body.refund > body.paid"))

    forms = [b"refund=1000&paid=200", b"refund=200&paid=1000"]
    statuses = [sidecar.request("POST", origin.url(), form, headers=FORM).status for form in forms]

    assert statuses == [403, 200]
    assert [request.body for request in origin.requests] == forms[1:]


def test_json_with_half_an_emoji_is_judged_and_sent_as_it_came(start_sidecar, origin):
    sidecar = start_sidecar(denying("body.amount > 5"))

    bodies = [json.dumps({"amount": amount, "note": "\ud83d"}).encode() for amount in (6, 5)]
    statuses = [sidecar.request("POST", origin.url(), body, headers=JSON).status for body in bodies]

    assert statuses == [403, 200]
    assert [request.body for request in origin.requests] == bodies[1:]


def test_now_is_the_sidecars_clock(start_sidecar, origin):
    sidecar = start_sidecar(denying("now > timestamp(query.until)"))

    def status(hours):
        until = datetime.now(UTC) + timedelta(hours=hours)
        return sidecar.request("GET", origin.url(f"/?until={until:%Y-%m-%dT%H:%M:%SZ}")).status

    assert [status(-1), status(1)] == [403, 200]


def test_a_case_and_an_explanation_can_set_the_time(tmp_path, guardrail):
    (tmp_path / "holdshort.yaml").write_text(denying("now.getHours('Europe/Paris') >= 17"))
    (tmp_path / "holdshort.test.yaml").write_text("""
        cases:
          - { name: a, request: GET http://127.0.0.1/, now: 2027-03-01T15:59:00Z, expect: allow }
          - { name: b, request: GET http://127.0.0.1/, now: 2027-03-01T16:00:00Z, expect: DENY }
    """)
    explain = ["policy", "explain", "holdshort.yaml", "http://127.0.0.1/", "--now"]

    assert "2 passed" in holdshort("policy", "test", cwd=tmp_path).stdout
    assert holdshort(*explain, "2027-03-01T16:00:00Z", cwd=tmp_path).stdout.startswith("policy_d")
    assert holdshort(*explain, "2027-03-01T15:00:00Z", cwd=tmp_path).stdout.startswith("allow")


def test_bodies_that_do_not_fit_the_budget_together_are_judged_in_turn(start_sidecar, origin):
    sidecar = start_sidecar(denying("body.amount > 5"), "--max-held-bytes", "1MiB")
    headers = JSON | {"Content-Encoding": "gzip"}

    def send(amount):
        body = gzip.compress(json.dumps({"amount": amount, "pad": "x" * 2_000_000}).encode())
        return sidecar.send("POST", origin.url(), body, headers=headers)

    agents = [send(amount) for amount in (4, 5, 6, 7)]

    assert [agent.response().status for agent in agents] == [200, 200, 403, 403]

"""Promise 6, from outside: what the rules judged is what is sent."""

import pytest

from harness import policy

RULES = [
    "- { name: all, match: { host: shop.test }, action: allow }",
    "- { name: admin, match: { host: shop.test, path: /admin/** }, action: deny }",
    "- { name: deletes, match: { host: shop.test, method: DELETE }, action: deny }",
    """
    - name: refunds
      match: { host: shop.test, path: /refunds }
      when: body.amount > 100
      action: hold
      require: [input]
    """,
]


@pytest.fixture(params=[1, -1], ids=["in order", "reversed"])
def send(request, start_sidecar, origin):
    sidecar = start_sidecar(policy(*RULES[:: request.param]), "--resolve", "shop.test=127.0.0.1")

    def send(method, path, body=None, host="shop.test", headers=None):
        headers = {"Content-Type": "application/json"} | (headers or {})
        return sidecar.request(method, f"http://{host}:{origin.port}{path}", body, headers=headers)

    return send


def test_the_strictest_rule_wins_and_what_none_covers_is_dropped(send, origin):
    assert send("GET", "/admin/users").json()["rule"] == "admin"
    assert send("DELETE", "/refunds", {"amount": 101}).json()["rule"] == "deletes"
    assert send("POST", "/refunds", {"amount": 100.5}).result == (428, "run_required")
    assert send("GET", "/", host="127.0.0.1").result == (403, "policy_denied")
    assert origin.connections == 0
    assert send("POST", "/refunds", {"amount": 100}).result == (200, "allowed")


def test_another_spelling_does_not_get_round_a_rule(send, origin, subtests):
    for path in ["/%61dmin/x", "/a/../admin/x", "//admin/x", "/./admin/x", "/a/%2e%2e/admin/x"]:
        with subtests.test(path):
            assert send("GET", path).decision == "dropped"
    for host in ["SHOP.test", "shop.test."]:
        with subtests.test(host):
            assert send("GET", "/admin/x", host=host).json()["rule"] == "admin"
            assert send("GET", "/open", host=host).status == 200
    for body in [
        '{"amount": 1, "amount": 500}',
        '{"amount": 500, "amount": 1}',
        '{"amount": 1, "\\u0061mount": 500}',
        '{"amount": 1} {"amount": 500}',
        '{"amount": 5e2}',
        '{"amount": "500"}',
    ]:
        with subtests.test(body):
            assert send("POST", "/refunds", body).decision == "dropped"
    assert send("POST", "/x", headers={"X-HTTP-Method-Override": "DELETE"}).decision == "dropped"

    assert origin.paths == ["/open", "/open"]


def test_a_body_that_was_read_is_sent_byte_for_byte(send, origin):
    body = '{ "note":"\\u00e9 é",\r\n\t"amount" : 1.0e1 }'.encode()
    chunks = b"%x\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (9, body[:9], len(body) - 9, body[9:])

    send("POST", "/refunds", body)
    send("POST", "/refunds", chunks, headers={"Transfer-Encoding": "chunked"})

    assert [request.body for request in origin.requests] == [body, body]


def test_a_header_that_was_judged_cannot_be_taken_off_by_naming_it_in_connection(
    start_sidecar, origin
):
    rule = """
        - name: dry-runs
          match: { host: 127.0.0.1 }
          when: headers["x-dry-run"] == "true"
          action: allow
    """
    sidecar = start_sidecar(policy(rule))

    sidecar.request("POST", origin.url(), headers={"X-Dry-Run": "true", "Connection": "X-Dry-Run"})
    sidecar.request("POST", origin.url(), headers={"X-Dry-Run": "true"})

    assert {request.headers.get("x-dry-run") for request in origin.requests} == {"true"}

"""A rule in shadow mode records what it would have done, and does nothing."""

from harness import policy

RULES = """
    - { name: posts, match: { host: 127.0.0.1, method: POST }, action: allow }
    - { name: gets, match: { host: 127.0.0.1, method: GET }, action: allow, shadow: true }
    - name: limit
      match: { host: 127.0.0.1, path: /refunds }
      when: body.amount > 100
      action: deny
      shadow: true
    - name: mail
      match: { host: 127.0.0.1, path: /mail }
      action: hold
      require: [input]
      shadow: true
"""


def test_it_is_recorded_and_changes_nothing(start_sidecar, origin):
    sidecar = start_sidecar(policy(RULES))

    def send(method, path, body=None):
        answer = sidecar.request(method, origin.url(path), body)
        record = sidecar.records(receipt=answer.receipt)[0]
        return record["event"], {it["rule"]: it["would"] for it in record.get("shadow", [])}

    assert send("POST", "/refunds", {"amount": 100}) == ("allow", {})
    assert send("POST", "/refunds", {"amount": 101}) == ("allow", {"limit": "deny"})
    assert send("POST", "/refunds", {"amount": "101"}) == ("allow", {"limit": "fail"})
    assert send("POST", "/mail", {}) == ("allow", {"mail": "hold"})
    assert send("GET", "/") == ("drop", {"gets": "allow"})
    assert len(origin.requests) == 4


def test_it_does_not_make_an_upload_too_large(start_sidecar, origin):
    sidecar = start_sidecar(policy(RULES), "--max-body", "1024")
    for size in (2_000, 200_000):
        assert sidecar.request("POST", origin.url("/refunds"), b"x" * size).status == 200
    sidecar.reload(policy(RULES.replace("deny\n      shadow: true", "deny")))
    assert sidecar.request("POST", origin.url("/refunds"), b"x" * 2_000).status == 413

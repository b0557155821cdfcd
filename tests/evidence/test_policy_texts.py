"""The ledger keeps the text of each policy that was in force, without its secrets."""

import sqlite3
from contextlib import closing
from hashlib import sha256

from evidence.helpers import receipt_of

SECRETS = ["T0SECRET", "QUERYSECRET", "OLDSECRET", "ESCAPEDSECRET", "BLOCKSECRET", "OPTIONSECRET"]
POLICY = """version: 1
owner: payments
include: [team.yaml]
guardrails:
  finance:
    operator: true
    # webhook: http://127.0.0.1:9/services/OLDSECRET
    webhook: &hook http://127.0.0.1:9/services/T0SECRET   # é
  deputy: { operator: true, webhook: *hook }
  escaped: { operator: true, webhook: "http:\\/\\/127.0.0.1:9\\/ESCAPEDSECRET" }
  folded:
    operator: true
    webhook: >-
      http://127.0.0.1:9/BLOCKSECRET
  api:
    check:
      url: http://127.0.0.1:9/judge?key=QUERYSECRET
      options: { api_key: OPTIONSECRET, model: small }
      send: '{"text": text, "key": options.api_key, "model": options.model}'
      allow_if: reply.ok
rules:
  - name: reads
    match: { host: 127.0.0.1 }
    when: '!path.startsWith("https://example.com/kept")'
    action: allow
"""
TEAM = "version: 1\nrules:\n  - { name: no-deletes, match: { method: DELETE }, action: deny }\n"


def test_each_policy_is_kept_without_secrets_even_after_archiving(
    start_sidecar, store, origin, tmp_path
):
    (tmp_path / "team.yaml").write_text(TEAM)
    sidecar = start_sidecar(POLICY, *store)
    receipt = receipt_of(sidecar, sidecar.request("GET", origin.url()))
    sidecar.reload(POLICY.replace("name: reads", "name: renamed").replace("\n", "\r\n"))
    sidecar.restart()
    first, second, again = sidecar.records("policy")
    sidecar.request("GET", origin.url())
    assert "Moved" in sidecar.ledger("archive", tmp_path / "old.jsonl", "--before", "0s").stdout

    listed = [line.split()[1:] for line in sidecar.ledger("policy").stdout.splitlines()]
    old, new = (
        sidecar.ledger("policy", it["policy"][:12].upper()).stdout for it in (first, second)
    )

    assert listed == [[record["policy"], "payments"] for record in (first, second, again)]
    assert sha256(old.encode()).hexdigest() == first["text_sha256"]
    assert "name: reads" in old and "name: renamed" in new
    for kept in [TEAM, "https://example.com/kept", "model: small", "127.0.0.1:9/(hidden)   # é"]:
        assert kept in old
    assert [secret for secret in SECRETS if secret in old + new] == []
    assert b"no-deletes" not in receipt


def test_a_changed_text_is_not_shown(sidecar):
    digest = sidecar.records("policy")[0]["policy"]
    assert "name: writes" in sidecar.ledger("policy", digest).stdout
    assert "no policy has this digest" in sidecar.ledger("policy", "xyz", check=False).stderr
    with closing(sqlite3.connect(sidecar.state / "ledger.db")) as ledger, ledger:
        ledger.execute("UPDATE policy_texts SET text = ?", [b"version: 1"])

    shown = sidecar.ledger("policy", digest, check=False)

    assert shown.stdout == "" and "has been changed" in shown.stderr

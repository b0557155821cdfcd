"""Refunds of every kind, for an auditor to ask about."""

import json
from html.parser import HTMLParser

from guardrails.helpers import Operator
from harness import new_id

POLICY = """
version: 1
guardrails:
  input: { keys: [input.pub.pem] }
  treasury: { operator: true }
rules:
  - { name: reads, match: { host: 127.0.0.1, method: GET }, action: allow }
  - name: refunds
    match: { host: 127.0.0.1, method: POST }
    action: allow
    record: { amount: body.amount, currency: body.currency, note: body.?note }
  - name: large-refunds
    match: { host: 127.0.0.1, method: POST }
    when: double(body.amount) > 100000
    action: hold
    require: [treasury]
    timeout: 120s
"""


def refund(sidecar, origin, amount, currency="usd", path="/refunds", note=None, **options):
    """Sends a refund. With `who`, that person gives the `verdict` on it with the shared token."""
    who, verdict = options.pop("who", None), options.pop("verdict", "approve")
    body = {"amount": amount, "currency": currency, "note": note}
    connection = sidecar.send("POST", origin.url(path), body, **{"run": new_id()} | options)
    if who:
        operator = Operator(sidecar)
        operator.decide(verdict, *operator.wait_for_holds(), who=who)
    return connection.response()


def make_history(sidecar, origin, guardrail):
    origin.route("/declined", lambda exchange: exchange.respond(402))
    origin.route("/lost", lambda exchange: exchange.hang_up())
    run = new_id()
    sidecar.clear(guardrail.start(run, user="ada", agent="support"))
    sidecar.request("GET", origin.url())
    refund(sidecar, origin, 500, run=run)
    refund(sidecar, origin, 150_000, who="Grace", run=run, key="first")
    assert refund(sidecar, origin, 150_000, run=run, key="first").decision == "replayed"
    refund(sidecar, origin, "250000", "USD", who="Alan")
    refund(sidecar, origin, 300_000, "eur", who="Grace")
    refund(sidecar, origin, 400_000, path="/declined", who="Grace")
    refund(sidecar, origin, 500_000, path="/lost", who="Alan")
    refund(sidecar, origin, 600_000, who="Alan", verdict="deny")
    sidecar.wait_for_record("outcome", count=7)


def rows(sidecar, where, *flags):
    lines = sidecar.ledger("export", "--where", where, *flags).stdout.split("\n")
    return [json.loads(line) for line in lines if line]


class Report(HTMLParser):
    """The cells of each section's table, and all the tags and text of a report."""

    def __init__(self, html):
        super().__init__()
        self.tables, self.tags, self.text, self._cell = {}, set(), "", None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "section":
            self._rows = self.tables.setdefault(dict(attributes).get("class"), [])
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("td", "th"):
            self._cell = []

    def handle_data(self, data):
        self.text += data
        if self._cell is not None:
            self._cell.append(data.strip())

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self._rows[-1].append(" ".join(self._cell))
            self._cell = None

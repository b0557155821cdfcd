"""Uses a sidecar so that it stores one of everything."""

import contextlib
import json
import sqlite3
import time

from evidence.helpers import receipt_of
from policies.helpers import operate

from .stored import BUDGET, NO_WAIT, PAY, PENDING, RELEASED, SHOP, pay, shop

A_CENTURY = 100 * 365 * 86400


def lasting(guardrail, verdict, run, **claims):
    return guardrail.sign(verdict, run, exp=int(time.time()) + A_CENTURY, **claims)


class Uses:
    def __init__(self, sidecar, origin, guardrail, folder):
        self.sidecar, self.origin, self.guardrail, self.folder = sidecar, origin, guardrail, folder

    def clear(self, verdict, run, **claims):
        self.sidecar.clear(lasting(self.guardrail, verdict, run, **claims))

    def start(self, run, agent="billing", **claims):
        self.clear("start", run, agent=agent, **claims)

    def verdicts(self):
        for run in ("cleared", "denied", "ended", "spender", "halted", "keyed"):
            self.start(run, agent="faq" if run == "halted" else "billing", session="talk")
            self.clear("allow", run)
        self.clear("deny", "denied", reason="Not this one.")
        self.clear("end", "ended")
        self.start("child", parent="cleared", agent="refunds")
        self.clear("allow", "child")
        assert pay(self.sidecar, "spender", BUDGET - 10).status == 200
        assert pay(self.sidecar, "denied").status == 403

    def archive(self):
        sidecar = self.sidecar
        # Enough records for the tree to store a subtree's root.
        assert all(pay(sidecar, "cleared").status == 200 for _ in range(130))
        sidecar.ledger("archive", self.folder / "archive.jsonl", "--before", "0s")
        (self.folder / "checkpoint").write_bytes(sidecar.call("GET", "/v1/checkpoint").body)

    def single_uses(self):
        sidecar = self.sidecar
        # Two allows that name a request. One is spent, and one is left for a later version.
        for run in ("spent", "unspent"):
            self.start(run)
            [drop] = sidecar.records("drop", receipt=pay(sidecar, run, headers=NO_WAIT).receipt)
            self.clear("allow", run, request=drop["request"])
        assert pay(sidecar, "spent").status == 200
        self.origin.route(f"{PAY}/lost", lambda exchange: exchange.hang_up())
        assert pay(sidecar, "keyed", path="/lost", key="lost").status == 502
        assert pay(sidecar, "keyed", key="answered").status == 200
        (self.folder / "receipt.json").write_bytes(receipt_of(sidecar, pay(sidecar, "child")))

    def large_group(self):
        """Requests that arrive while the disk is stalled are committed together."""
        sidecar = self.sidecar
        with sidecar.stalled_disk():
            url, body = f"{PAY}/together", {"amount": 0}
            sent = [sidecar.send("POST", url, body, run="cleared") for _ in range(12)]
            time.sleep(1)
        assert all(connection.response().result == RELEASED for connection in sent)
        if not sidecar.database:
            with contextlib.closing(sqlite3.connect(sidecar.state / "ledger.db")) as ledger:
                assert ledger.execute("SELECT count(compressed) FROM record_groups").fetchone()[0]

    def questions(self, controller, deputy):
        """Each refund is asked for in a turn of its own. The turn `later` is left unused."""
        sidecar, ids = self.sidecar, {}

        def ask(name, amount, *approvers, last_verdict="end"):
            self.start(name, session="chat", user="ada")
            refusal = shop(sidecar, name, "/refunds", amount=amount)
            assert refusal.result == PENDING
            ids[name] = refusal.json()["question"]
            for approver in approvers:
                approver.approve(sidecar, ids[name], "--why", "It matches the order.")
            self.clear(last_verdict, name)

        for run in ("next", "later"):
            self.start(run, session="chat", user="ada")
        ask("unanswered", 1)
        ask("half-approved", 2, controller)
        ask("approved", 3, controller, deputy)
        ask("used", 4, controller, deputy)
        refund = shop(sidecar, "next", "/refunds", amount=4)
        assert refund.result == RELEASED
        (self.folder / "quorum-receipt.json").write_bytes(receipt_of(sidecar, refund))
        ask("revoked", 5, controller, deputy, last_verdict="deny")
        assert sidecar.call("GET", f"/v1/questions/{ids['revoked']}").json()["state"] == "denied"
        assert sidecar.records("revoke")
        ask("refused", 6)
        deputy.command(sidecar, "holds", "deny", ids["refused"], "--why", "No such order.")
        (self.folder / "questions.json").write_text(json.dumps(ids, indent=2) + "\n")

    def labels(self):
        """The run `writer` reads nothing itself, and shares the session of one that does."""
        for run in ("reader", "writer"):
            self.start(run, session="research")
        typed = [{"role": "user", "content": "Tell ada@example.com the news."}]
        asked = shop(self.sidecar, "reader", "/v1/chat/completions", model="m", messages=typed)
        assert asked.status == 200
        for path, text in ("/contacts", b"bob@example.com\n"), ("/news", b"Mail eve@example.net\n"):
            self.origin.route(SHOP + path, lambda exchange, text=text: exchange.respond(200, text))
            assert self.sidecar.request("GET", SHOP + path, run="reader").body == text

    def user_budgets(self):
        """Ada has 30 left after a reset and a free answer, and Bo has 10."""
        sidecar = self.sidecar
        for user in ("ada", "bo"):
            self.start(f"{user}-first", user=user)
            self.start(f"{user}-later", user=user)
            assert shop(sidecar, f"{user}-first", "/credits/1", amount=90).status == 200
        operate(sidecar, "budgets", "reset", "credited", "--user", "ada", "--why", "Checked.")
        assert shop(sidecar, "ada-first", "/credits/1", amount=70).status == 200
        self.origin.route(f"{SHOP}/credits/2", lambda exchange: exchange.respond(404))
        assert shop(sidecar, "ada-first", "/credits/2", amount=20).status == 404

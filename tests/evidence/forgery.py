"""Ledgers written and correctly signed by the tests, as one who holds a ledger's key could."""

import json
from base64 import b64encode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from harness import new_id


def line(record):
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False)


def _split(leaves):
    at = 1 << (len(leaves) - 1).bit_length() - 1
    return leaves[:at], leaves[at:]


def root(leaves):
    if len(leaves) == 1:
        return sha256(b"\0" + leaves[0].encode()).digest()
    return sha256(b"\1" + b"".join(map(root, _split(leaves)))).digest()


def proof(leaves, seq):
    if len(leaves) == 1:
        return []
    left, right = _split(leaves)
    if seq < len(left):
        return [*proof(left, seq), root(right)]
    return [*proof(right, seq - len(left)), root(left)]


def _digest(*fields):
    return sha256(b"".join(b"%d:%b," % (len(field), field) for field in fields)).digest()


def _public(key):
    return key.public_key().public_bytes_raw()


class Forgery:
    def __init__(self, folder, *guardrails, key=None):
        self.key = key or Ed25519PrivateKey.generate()
        self.name = f"holdshort/{sha256(_public(self.key)).hexdigest()[:16]}"
        typed = b"\1" + _public(self.key)
        self._key_id = sha256(f"{self.name}\n".encode() + typed).digest()[:4]
        self.key_file = folder / f"{new_id()}.pub"
        self.key_file.write_text(f"{self.name}+{self._key_id.hex()}+{b64encode(typed).decode()}\n")
        self.now = datetime.now(UTC)
        self.records = []
        self.receipt_id = new_id()
        if guardrails:
            self.policy(*guardrails)

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def add(self, event, **fields):
        time = self.now.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        fields = {name: value for name, value in fields.items() if value is not None}
        self.records.append({"seq": len(self.records), "time": time, "event": event, **fields})

    def policy(self, *guardrails):
        keys = {g.name: [urlsafe_b64encode(_public(g.key)).decode()[:43]] for g in guardrails}
        self.add("policy", policy="0" * 64, audience="holdshort", guardrails=keys)

    def clearance(self, guardrail, token, **changes):
        """Records a token, and returns its id."""
        claims = jwt.decode(token, options={"verify_signature": False})
        signer = _digest(b"holdshort", guardrail.name.encode(), _public(guardrail.key))
        fields = {"id": _digest(signer, token.split(".")[1].encode()).hex()}
        for name in ("verdict", "run", "key", "request", "parent", "session", "agent"):
            fields[name] = claims.get(name)
        self.add("clearance", guardrail=guardrail.name, token=token, **fields | changes)
        return fields["id"]

    def says(self, guardrail, verdict, run=None, **claims):
        return self.clearance(guardrail, guardrail.sign(verdict, run, **claims))

    def release(self, run, *clearances, required=("input",), **fields):
        fields = {"receipt": self.receipt_id, "request": "1" * 64, "stage": "request"} | fields
        self.add("release", run=run, required=required, clearances=clearances, **fields)

    def checkpoint(self):
        leaves = [line(record) for record in self.records]
        text = f"{self.name}\n{len(leaves)}\n{b64encode(root(leaves)).decode()}\n"
        signature = b64encode(self._key_id + self.key.sign(text.encode())).decode()
        return f"{text}\n\N{EM DASH} {self.name} {signature}\n"

    def export(self):
        records = [*self.records, {"checkpoint": self.checkpoint()}]
        return "".join(f"{line(record)}\n" for record in records)

    def receipt(self):
        leaves = [line(record) for record in self.records]
        proofs = [[b64encode(h).decode() for h in proof(leaves, i)] for i in range(len(leaves))]
        parts = {"records": self.records, "proofs": proofs, "checkpoint": self.checkpoint()}
        return line({"receipt": self.receipt_id, **parts})

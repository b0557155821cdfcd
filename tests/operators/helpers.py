"""Named operators, whose tokens PyJWT signs, and a policy in which two of them must approve."""

import json
import time
from base64 import urlsafe_b64encode
from hashlib import sha256

import jwt

from guardrails.helpers import Operator, hold
from harness import Guardrail, holdshort

APPROVAL = "holdshort-approval+jwt"
CALL = "holdshort-call+jwt"
RELEASED = (200, "released")
OPERATORS = {
    "controller": {"keys": ["controller.pub.pem", "spare.pub.pem"], "groups": ["treasury"]},
    "deputy": {"keys": "deputy.pub.pem", "groups": "treasury"},
    "clerk": {"keys": "clerk.pub.pem", "groups": "treasury", "users": "u-7"},
    "auditor": {"keys": "auditor.pub.pem", "groups": "treasury", "role": "viewer"},
    "root": {"keys": "root.pub.pem", "role": "admin"},
}
TREASURY = {"operator": True, "approvers": ["treasury"], "quorum": 2}


def policy(treasury=TREASURY, openid=None, **changes):
    """Holds every POST for `treasury`. An operator who is given as None is left out."""
    operators = {name: it for name, it in (OPERATORS | changes).items() if it is not None}
    guardrails = {"treasury": treasury, "input": {"keys": "input.pub.pem"}}
    parts = {"version": 1, "operators": operators, "guardrails": guardrails, "openid": openid}
    lines = [f"{key}: {json.dumps(value)}\n" for key, value in parts.items() if value]
    return f"{''.join(lines)}rules:\n{hold('treasury')}"


class Person(Guardrail):
    @property
    def public_key(self):
        return urlsafe_b64encode(self.key.public_key().public_bytes_raw()).decode().rstrip("=")

    def token(self, claims, typ):
        return jwt.encode(claims, self.key, algorithm="EdDSA", headers={"typ": typ})

    def approval(self, record, **changes):
        """Their approval of the request in a ledger's record."""
        claims = {"iss": "treasury", "sub": self.name, "request": record["request"]} | changes
        return self.token(self.claims("allow", record.get("run"), **claims), APPROVAL)

    def bearer(self, method, path, body=b"", typ=CALL, **changes):
        now = int(time.time())
        claims = {"aud": "holdshort", "iat": now, "exp": now + 60, "public_key": self.public_key}
        claims |= {"method": method, "path": path, "body_sha256": sha256(body).hexdigest()}
        return self.token(claims | changes, typ)

    def call(self, sidecar, method, path, body=None):
        body = b"" if body is None else json.dumps(body).encode()
        return call(sidecar, self.bearer(method, path, body), method, path, body)

    def command(self, sidecar, *args, **options):
        return holdshort(*args, "--key", self.key_file, "--control", sidecar.control_url, **options)

    def approve(self, sidecar, question, *flags):
        return self.command(sidecar, "holds", "approve", question, *flags).stdout

    def is_refused(self, sidecar, *args):
        """Returns the complaint of a command that must fail."""
        done = self.command(sidecar, *args, check=False)
        assert done.returncode == 1, done
        return done.stderr


def call(sidecar, token, method, path, body=None):
    return sidecar.call(method, path, body, {"Authorization": f"Bearer {token}"})


def pay(sidecar, origin, run, **options):
    """Returns the held connection, and the id of its question."""
    held = sidecar.hold("POST", origin.url("/refunds"), {"amount": 4000}, run=run, **options)
    return held, Operator(sidecar).wait_for_holds()[0]["id"]

"""A guardrail that signs with PyJWT, so that no token in a test is made by the code under test."""

import secrets
import time

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


def new_id():
    """A fresh run id or idempotency key."""
    return secrets.token_hex(12)


class Guardrail:
    """Makes a key pair, and writes it to `folder` as STEM.pem and STEM.pub.pem."""

    def __init__(self, folder, name="input", stem=None):
        self.name = name
        self.key = Ed25519PrivateKey.generate()
        self.key_file = folder / f"{stem or name}.pem"
        self.public_file = folder / f"{stem or name}.pub.pem"
        pem = serialization.Encoding.PEM
        self.key_file.touch(mode=0o600)
        self.key_file.write_bytes(
            self.key.private_bytes(
                pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
        )
        self.public_file.write_bytes(
            self.key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
        )

    def claims(self, verdict, run=None, /, **claims):
        """A valid set of claims, but for those given. One given as None is left out."""
        now = int(time.time())
        usual = {"iss": self.name, "aud": "holdshort", "iat": now, "exp": now + 600}
        claims = usual | {"jti": new_id(), "verdict": verdict, "run": run} | claims
        return {name: value for name, value in claims.items() if value is not None}

    def sign(self, verdict, run=None, **claims):
        return jwt.encode(self.claims(verdict, run, **claims), self.key, algorithm="EdDSA")

    def allow(self, run=None, **claims):
        return self.sign("allow", run, **claims)

    def deny(self, run=None, **claims):
        return self.sign("deny", run, **claims)

    def start(self, run, **claims):
        return self.sign("start", run, **claims)

    def end(self, run, **claims):
        return self.sign("end", run, **claims)

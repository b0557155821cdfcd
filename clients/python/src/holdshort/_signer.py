"""Reads key files, signs clearances, and checks the sidecar's own signatures."""

from __future__ import annotations

import contextlib
import functools
import os
import secrets
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key

from ._errors import HoldshortError

File = str | os.PathLike[str]

_CLOCK_SKEW_SECONDS = 30


def _read(key_file: Path) -> bytes:
    try:
        return key_file.read_bytes()
    except OSError as error:
        raise HoldshortError(f"Cannot read the key {key_file}: {error.strerror}.") from error


def _tidy(pem: bytes) -> bytes:
    """Removes the BOM, indentation and blank lines that editors add."""
    lines = (line.strip() for line in pem.decode("utf-8-sig").splitlines())
    return "\n".join(filter(None, lines)).encode()


@functools.lru_cache(maxsize=16)
def _parse(pem: bytes) -> Ed25519PrivateKey | None:
    try:
        key = load_pem_private_key(_tidy(pem), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return None
    return key if isinstance(key, Ed25519PrivateKey) else None


def load(key_file: Path) -> Ed25519PrivateKey:
    """The file is read for each clearance, so that a rotated key needs no restart."""
    pem = _read(key_file)
    if b"PUBLIC KEY-----" in pem:
        raise HoldshortError(f"{key_file} is a public key. Name the private one, without .pub.")
    key = _parse(pem)
    if key is None:
        raise HoldshortError(
            f"{key_file} is not an unencrypted Ed25519 private key in PEM form. "
            "`holdshort keygen` makes one."
        )
    return key


def load_public(key_file: Path) -> Ed25519PublicKey:
    with contextlib.suppress(ValueError, UnsupportedAlgorithm):
        key = load_pem_public_key(_tidy(_read(key_file)))
        if isinstance(key, Ed25519PublicKey):
            return key
    raise HoldshortError(
        f"{key_file} is not an Ed25519 public key in PEM form. "
        "`holdshort keygen NAME` writes one as NAME.pub.pem."
    )


def public_files(sidecar_keys: File | Sequence[File]) -> list[Path]:
    files = [sidecar_keys] if isinstance(sidecar_keys, str | os.PathLike) else sidecar_keys
    if not files:
        raise HoldshortError("sidecar_keys must name at least one public key.")
    return [Path(file).absolute() for file in files]


def signed_digest(signature: str | bytes, key_files: Sequence[Path], audience: str) -> object:
    """The digest of the body that a `Holdshort-Signature` covers, or None if it is not valid."""
    for file in key_files:
        with contextlib.suppress(jwt.InvalidTokenError):
            return jwt.decode(
                signature,
                load_public(file),
                algorithms=["EdDSA"],
                audience=audience,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "body_sha256"]},
            )["body_sha256"]
    return None


def sign(key_file: Path, ttl: float, claims: Mapping[str, object]) -> str:
    now = time.time()
    stated = {name: value for name, value in claims.items() if value is not None}
    payload = {"iat": int(now), "exp": round(now + ttl), "jti": secrets.token_urlsafe(16), **stated}
    return jwt.encode(payload, load(key_file), algorithm="EdDSA")

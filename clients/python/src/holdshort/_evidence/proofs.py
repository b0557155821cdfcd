"""Checkpoints (C2SP signed notes) and inclusion proofs (RFC 6962)."""

from __future__ import annotations

import re
from base64 import b64decode
from collections.abc import Sequence
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


class VerificationError(Exception):
    """A receipt failed a check."""


def require(condition: bool, message: str) -> None:
    if not condition:
        raise VerificationError(message)


def is_signed(key: bytes, signature: bytes, message: str) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message.encode())
    except InvalidSignature:
        return False
    return True


def _read_ledger_key(text: str) -> tuple[str, bytes, bytes]:
    """The name, the id and the bytes of the key in a `ledger.pub`."""
    parts = re.fullmatch(r"([^+\s]+)\+([0-9a-fA-F]{8})\+(A[A-Za-z0-9+/]{43})", text)
    if parts:
        name, key_id, typed = parts[1], bytes.fromhex(parts[2]), b64decode(parts[3])
        if typed[0] == 1 and sha256(f"{name}\n".encode() + typed).digest()[:4] == key_id:
            return name, key_id, typed[1:]
    raise VerificationError("the key is not a ledger's public key; give the text of ledger.pub")


def open_checkpoint(note: str, ledger_key: str) -> tuple[int, bytes]:
    """Verifies a checkpoint's signature, and returns the tree's size and root hash."""
    name, key_id, key = _read_ledger_key(ledger_key)
    text, _, lines = note.partition("\n\n")
    ours = f"\N{EM DASH} {name} "
    signatures = [
        b64decode(line.removeprefix(ours), validate=True)
        for line in lines.split("\n")
        if line.startswith(ours)
    ]
    require(
        any(each[:4] == key_id and is_signed(key, each[4:], f"{text}\n") for each in signatures),
        f"the checkpoint has no valid signature by {name}",
    )
    origin, size, root, *_ = text.split("\n")
    require(origin == name, "the checkpoint is another ledger's")
    return int(size), b64decode(root, validate=True)


def prove(record: bytes, seq: int, proof: Sequence[str], size: int, root: bytes) -> None:
    """Checks that `record` is number `seq` in the tree of `size` records with this root."""
    changed = f"record {seq} has been changed: its proof does not lead to the checkpoint's root"
    require(0 <= seq < size, changed)
    from_left = []
    while size > 1:
        split = 1 << ((size - 1).bit_length() - 1)
        from_left.append(seq >= split)
        seq, size = (seq - split, size - split) if seq >= split else (seq, split)
    require(len(proof) == len(from_left), changed)

    node = sha256(b"\0" + record).digest()
    for text, is_left in zip(proof, reversed(from_left), strict=True):
        sibling = b64decode(text, validate=True)
        node = sha256(b"\1" + (sibling + node if is_left else node + sibling)).digest()
    require(node == root, changed)

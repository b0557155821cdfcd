"""Verifies offline that a receipt's records are in the ledger, and that each release was cleared.

receipt = verify(Path("receipt.json").read_bytes(), Path("ledger.pub").read_bytes())
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._errors import HoldshortError
from ._evidence.proofs import VerificationError, open_checkpoint, prove, require
from ._evidence.releases import ReleaseChecker

__all__ = ["InvalidReceipt", "Receipt", "verify"]

_Pems = Mapping[str, str | bytes | Sequence[str | bytes]]
_DECISIONS = {"allow": "allowed", "release": "released", "replay": "replayed", "drop": "dropped"}


class InvalidReceipt(HoldshortError):
    """The receipt does not prove what it says. The message names the first bad record."""


@dataclass(frozen=True)
class Receipt:
    """What a receipt proves."""

    id: str
    decision: str | None
    """The last decision, as in `Holdshort-Decision`, or None if the request was still held."""
    records: list[dict[str, Any]]
    """The request's records, and the policies and clearances behind them, in the ledger's order."""
    checkpoint: str
    withheld: tuple[str, ...] = ()
    """The ids of parent runs' clearances that a sub-run's receipt leaves out, unchecked."""
    approvers: tuple[str, ...] = ()
    """The named operators on whose approvals the request was released, sorted."""


def verify(
    receipt: str | bytes | Mapping[str, Any],
    key: str | bytes,
    *,
    guardrails: _Pems | None = None,
    operators: _Pems | None = None,
) -> Receipt:
    """Checks the response of `GET /v1/receipts/{id}` against `key`, the text of `ledger.pub`.

    `guardrails` pins each guardrail's public keys, as PEM, and `operators` each operator's. Without
    them, the keys are taken from the ledger. Raises `InvalidReceipt`.
    """
    try:
        document = receipt if isinstance(receipt, Mapping) else json.loads(_text(receipt))
        checker = ReleaseChecker(_pins(guardrails), _pins(operators), document.get("withheld", ()))
        return _verify(document, _text(key), checker)
    except VerificationError as error:
        raise InvalidReceipt(f"The receipt does not verify: {error}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InvalidReceipt(f"The receipt cannot be read: {error!r}.") from error


def _pins(given: _Pems | None) -> dict[str, list[str]]:
    return {
        name: [_text(pem) for pem in ([pems] if isinstance(pems, str | bytes) else pems)]
        for name, pems in (given or {}).items()
    }


def _text(saved: str | bytes) -> str:
    return (saved.decode() if isinstance(saved, bytes) else saved).lstrip("\ufeff").strip()


def _verify(document: Mapping[str, Any], key: str, checker: ReleaseChecker) -> Receipt:
    size, root = open_checkpoint(document["checkpoint"], key)
    records, proofs = document["records"], document["proofs"]
    require(len(records) == len(proofs), "it needs one proof for each record")
    previous = -1
    for record, proof in zip(records, proofs, strict=True):
        seq = record["seq"]
        line = json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode()
        prove(line, seq, proof, size, root)
        require(seq > previous, f"record {seq} is out of order")
        require(
            record.get("receipt", document["receipt"]) == document["receipt"],
            f"record {seq} is another request's",
        )
        try:
            checker.check(record)
        except VerificationError as error:
            raise VerificationError(f"record {seq} ({record['event']}): {error}") from None
        previous = seq

    events = [record["event"] for record in records if "receipt" in record]
    require(bool(events), "it has no record of its request")
    decisions = [_DECISIONS[event] for event in events if event in _DECISIONS]
    decision = decisions[-1] if decisions else None
    return Receipt(
        document["receipt"],
        decision,
        list(records),
        document["checkpoint"],
        checker.withheld,
        tuple(sorted(checker.approvers)),
    )

"""Checks that each release in a receipt comes after its allows, and after no deny."""

from __future__ import annotations

import json
from base64 import urlsafe_b64decode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from . import approvals
from .approvals import Roster
from .proofs import VerificationError, is_signed, require

Record = Mapping[str, Any]
Pins = Mapping[str, Sequence[str]]
Signer = tuple[str, str, bytes]
"""An audience, a guardrail, and one of its keys."""

# The leeway for a guardrail's clock, and the time from a decision to its record.
_GRACE_SECONDS = 30 + 5


@dataclass(frozen=True)
class _Clearance:
    record: Record
    claims: Record
    signer: Signer | None
    operator: str | None


def _decode(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")


def _digest(*fields: bytes) -> bytes:
    return sha256(b"".join(b"%d:%b," % (len(field), field) for field in fields)).digest()


def _public_key(name: str, text: str) -> bytes:
    key = load_pem_public_key("\n".join(filter(None, map(str.strip, text.splitlines()))).encode())
    if not isinstance(key, Ed25519PublicKey):
        raise VerificationError(f"the key pinned for {name!r} is not an Ed25519 public key")
    return key.public_bytes_raw()


def _pinned(pins: Pins) -> list[tuple[str, bytes]]:
    return [(name, _public_key(name, text)) for name in pins for text in pins[name]]


def _approvers(claims: Record, rosters: Sequence[tuple[str, Roster]]) -> list[Signer]:
    """The signers that may give an operator's verdict, under the latest of `rosters` first."""
    keys = [(audience, key) for audience, roster in rosters[::-1] for key in roster.keys(claims)]
    return [(audience, claims["iss"], _decode(key)) for audience, key in keys]


def _level(
    claims: Record, request: Record, chain: Sequence[str], session_digest: str | None
) -> int | None:
    """The index in `chain` of the run that a clearance covers, or None if it does not match."""
    if claims.get("key") not in (None, request.get("key")):
        return None
    if claims.get("request") not in (
        None,
        request.get("request"),
        request.get("action"),
        session_digest,
    ):
        return None
    run = claims.get("run")
    return 0 if run is None else chain.index(run) if run in chain else None


class ReleaseChecker:
    def __init__(self, pins: Pins, operator_pins: Pins, withheld: Sequence[str]) -> None:
        self.withheld = tuple(withheld)
        self.approvers: set[str] = set()
        self._pins, self._operator_pins = _pinned(pins), _pinned(operator_pins)
        self._rosters: list[tuple[str, Roster]] = [("", Roster({}))]
        self._audience = ""
        self._in_force: list[Signer] = []
        self._known: list[Signer] = []
        self._clearances: dict[str, _Clearance] = {}

    def check(self, record: Record) -> None:
        if record["event"] == "policy":
            self._audience, guardrails = record["audience"], record["guardrails"]
            self._in_force = [
                (self._audience, name, _decode(key))
                for name in guardrails
                for key in guardrails[name]
            ]
            self._known += self._in_force
            self._rosters.append((self._audience, Roster(record)))
        elif record["event"] == "clearance":
            self._clearances.setdefault(record["id"], self._open(record))
        elif record["event"] == "allow":
            self._check_stops(record)
        elif record["event"] in ("release", "replay") or "clearances" in record:
            self._check_stops(record)
            self._check_allows(record)

    def _open(self, record: Record) -> _Clearance:
        header, payload, signature = record["token"].split(".")
        claims = json.loads(_decode(payload))
        # A token may write a digest in either case, and a record has it in lower case.
        if claims.get("request") is not None:
            claims["request"] = claims["request"].lower()
        audiences = [claims["aud"]] if isinstance(claims["aud"], str) else claims["aud"]
        pinned = [(self._audience, name, key) for name, key in self._pins]
        # Another replica may have accepted it under a key that this replica never had.
        learned = record.get("learned") is True
        operator = (
            claims["sub"] if json.loads(_decode(header)).get("typ") == approvals.TYPE else None
        )
        if operator is None:
            candidates = self._known[::-1] + pinned if learned else self._in_force
        else:
            candidates = _approvers(claims, self._rosters if learned else self._rosters[-1:])
        signers = [
            (audience, name, key)
            for audience, name, key in candidates
            if name == claims["iss"]
            and audience in audiences
            and is_signed(key, _decode(signature), f"{header}.{payload}")
        ]
        signer = signers[0] if signers else None
        require(learned or signer is not None, "its token is not signed by a key of the policy")

        named = ["verdict", "run", "key", "request"]
        named += ["agent", "session", "parent"] if claims["verdict"] == "start" else []
        named += [] if operator is None else ["identity"]
        agrees = (record["guardrail"], record.get("operator")) == (claims["iss"], operator)
        if signer:
            signer_id = _digest(signer[0].encode(), signer[1].encode(), signer[2])
            if operator is not None:
                signer_id = _digest(signer_id, operator.encode())
            agrees &= record["id"] == _digest(signer_id, payload.encode()).hex()
        require(
            agrees and all(record.get(name) == claims.get(name) for name in named),
            "it does not say what its token says",
        )
        if operator is not None:
            self._check_operator_pin(record, claims)
        elif self._pins and claims["verdict"] in ("allow", "start"):
            require(
                signer is not None and signer[1:] in self._pins,
                f"it is not signed by a key that is pinned for the guardrail {claims['iss']!r}",
            )
        return _Clearance(record, claims, signer, operator)

    def _check_operator_pin(self, record: Record, claims: Record) -> None:
        """The sidecar's key, which signs after a sign-in, is pinned under the guardrail's name."""
        if claims["verdict"] != "allow" or not (self._pins or self._operator_pins):
            return
        pins, kind, name = (self._operator_pins, "operator", claims["sub"])
        if "identity" in claims:
            pins, kind, name = (self._pins, "guardrail", claims["iss"])
        signed, _, signature = record["token"].rpartition(".")
        require(
            any(it == name and is_signed(key, _decode(signature), signed) for it, key in pins),
            f"it is not signed by a key that is pinned for the {kind} {name!r}",
        )

    def _is_in_force(self, allow: _Clearance) -> bool:
        if allow.operator is not None:
            return allow.signer in _approvers(allow.claims, self._rosters[-1:])
        return allow.signer in self._in_force and not self._roster.quorum(allow.claims["iss"])

    @property
    def _roster(self) -> Roster:
        return self._rosters[-1][1]

    def _with_verdict(self, *verdicts: str) -> Iterator[_Clearance]:
        return (each for each in self._clearances.values() if each.claims["verdict"] in verdicts)

    def _chain(self, record: Record) -> tuple[list[str], dict[int, str]]:
        """The request's run and its parents, nearest first, and who started each sub-run."""
        runs: list[str] = []
        starters: dict[int, str] = {}
        run = record.get("run")
        while run is not None:
            require(run not in runs, "its run is its own parent")
            starts = [it.claims for it in self._with_verdict("start") if it.claims["run"] == run]
            parent = starts[0].get("parent") if starts else None
            if parent is not None:
                starters[len(runs)] = starts[0]["iss"]
            runs.append(run)
            run = parent
        return runs, starters

    def _session_digest(self, record: Record, runs: Sequence[str]) -> str | None:
        """The digest that the request has in every run of its signed session and user."""
        starts = [it.claims for it in self._with_verdict("start")]
        named = [it for run in runs[::-1] for it in starts if it["run"] == run]
        # A receipt that withholds a sub-run's starts has only the record's word for these.
        named = named or ([record] if self.withheld else [])
        session, user = (
            next((it[name] for it in named if it.get(name) is not None), "")
            for name in ("session", "user")
        )
        if not session or record.get("content") is None:
            return None
        fields = ["holdshort-session-v1", session, user, record["content"]]
        return _digest(*(field.encode() for field in fields)).hex()

    def _check_stops(self, record: Record) -> None:
        runs, _ = self._chain(record)
        session_digest = self._session_digest(record, runs)
        for stop in self._with_verdict(*(["deny", "end"] if record.get("required") else ["deny"])):
            require(
                _level(stop.claims, record, runs, session_digest) is None,
                f"it follows the {stop.claims['verdict']} in record {stop.record['seq']}",
            )

    def _check_allows(self, record: Record) -> None:
        runs, starters = self._chain(record)
        time = datetime.fromisoformat(record["time"].replace("Z", "+00:00")).timestamp()
        starts = [it.claims for it in self._with_verdict("start") if it.claims["run"] in runs]
        users = [it["user"] for it in [*starts, record] if it.get("user") is not None]
        allows: list[tuple[int, str, str | None]] = []
        withheld = [it for it in record.get("clearances", []) if it in self.withheld]
        for cited in record.get("clearances", []):
            if cited in withheld:
                continue
            allow = self._clearances.get(cited)
            if allow is None or allow.claims["verdict"] != "allow":
                raise VerificationError("it rests on a clearance that is no earlier allow")
            if allow.signer is None:
                # It came from another replica, and its key may have been added since.
                allow = self._open(allow.record)
            claims = allow.claims
            level = _level(claims, record, runs, self._session_digest(record, runs))
            but = f"it rests on an allow of {claims['iss']!r}:"
            if level is None:
                raise VerificationError(f"{but} that is for another request")
            require(self._is_in_force(allow), f"{but} its key is not in the policy in force")
            require(time < claims["exp"] + _GRACE_SECONDS, f"{but} that had expired")
            fits_stage = claims.get("stage") in (None, record.get("stage"))
            require(fits_stage, f"{but} that is for another stage")
            if allow.operator is not None:
                is_own = self._roster.is_among(claims, users)
                require(not is_own, f"the run acts for its approver {allow.operator!r}")
                self.approvers.add(allow.operator)
            allows.append((level, claims["iss"], allow.operator))

        # An allow from the guardrail that started a sub-run does not clear the parent.
        cleared = {(by, operator) for level, by, operator in allows if starters.get(level) != by}
        # A sub-run always has an allow of its own. Each withheld one may stand for a missing one.
        excused = len(withheld) if allows else 0
        for name in record.get("required", []):
            size = self._roster.quorum(name)
            excused -= max(0, (size or 1) - sum(by == name for by, _ in cleared))
            lacks = f"it lacks the quorum of {size} that {name!r} needs"
            require(
                excused >= 0, lacks if size else f"it has no clearance from the guardrail {name!r}"
            )
        if not record.get("required"):
            # A held response can be released with nothing required, if the policy has changed.
            is_answer = record.get("stage") == "response"
            require(record["event"] != "release" or is_answer, "it has no clearance")
            return
        for level, name in starters.items():
            require(
                any(allow[:2] == (level, name) for allow in allows),
                f"its sub-run has no clearance of its own from {name!r}, which started it",
            )

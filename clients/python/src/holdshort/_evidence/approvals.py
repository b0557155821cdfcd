"""What a policy's record says about named operators, and whose approvals it counts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

Record = Mapping[str, Any]

TYPE = "holdshort-approval+jwt"


class Roster:
    def __init__(self, policy: Record) -> None:
        self._operators: Record = policy.get("operators", {})
        self._quorums: Record = policy.get("quorums", {})
        self._openid: Record = policy.get("openid", {})

    def quorum(self, guardrail: str) -> int | None:
        """How many people must approve, if the guardrail names its approvers."""
        quorum = self._quorums.get(guardrail, {})
        return int(quorum["size"]) if "approvers" in quorum else None

    def keys(self, claims: Record) -> list[str]:
        """The keys that may sign these claims of an operator. It is empty if no key may."""
        name, verdict = claims["sub"], claims["verdict"]
        operator, quorum = self._operators.get(name), self._quorums.get(claims["iss"])
        if operator is None or quorum is None or claims.get("request") is None:
            return []
        approves = operator["role"] != "viewer" and name in quorum.get("approvers", [name])
        if not {"allow": approves, "deny": approves or operator["role"] == "admin"}.get(verdict):
            return []
        if "identity" not in claims:
            return list(operator["keys"])
        return list(self._openid["keys"]) if self._owners(claims["identity"]) == [name] else []

    def _owners(self, identity: Record) -> list[str]:
        def fits(operator: Record) -> bool:
            if "subject" in operator:
                return bool(operator["subject"] == identity["sub"])
            # On bytes, only ASCII letters change case.
            emails = [it["email"].encode().lower() for it in (operator, identity) if "email" in it]
            return len(emails) == 2 and emails[0] == emails[1]

        if identity["iss"] != self._openid.get("issuer"):
            return []
        return [name for name, operator in self._operators.items() if fits(operator)]

    def is_among(self, claims: Record, users: Iterable[str]) -> bool:
        """Whether the operator who gave these claims is one of a run's `users`."""
        operator, identity = self._operators.get(claims["sub"], {}), claims.get("identity", {})
        names = [claims["sub"], operator.get("email"), operator.get("subject")]
        names += [*operator.get("users", []), identity.get("email"), identity.get("sub")]
        own = {name.strip().lower() for name in names if name is not None}
        return any(user.strip().lower() in own for user in users)

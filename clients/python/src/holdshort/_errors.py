"""What can go wrong, and how the sidecar's refusals are read."""

from __future__ import annotations

import json


class HoldshortError(Exception):
    """The sidecar cannot be reached, or is not set up to accept this guardrail."""


class Refused(HoldshortError):
    """The sidecar refused an action. The text of the error is written for a model to read."""

    def __init__(
        self,
        code: str,
        detail: str,
        rule: str | None = None,
        retryable: bool = False,
        receipt: str | None = None,
    ) -> None:
        super().__init__(code, detail, rule, retryable, receipt)
        self.code = code
        self.detail = detail
        self.rule = rule
        self.retryable = retryable
        self.receipt = receipt

    def __str__(self) -> str:
        advice = "It may be tried again." if self.retryable else "Do not try it again unchanged."
        return f"Refused by Holdshort ({self.code}): {self.detail.rstrip('.')}. {advice}"


class UnguardedWarning(UserWarning):
    """A run has no input guardrail, so it is cleared at once and only the policy limits it."""


def read_refusal(status: int, body: bytes, receipt: str | None) -> Refused | None:
    """The refusal that `body` states, or None if something other than the sidecar wrote it."""
    if not body:
        # The answer to a HEAD has a status and a receipt, and nothing more.
        detail = f"The request was dropped with status {status}"
        return Refused("dropped", detail, receipt=receipt) if receipt else None
    try:
        problem = json.loads(body)
        code, detail = str(problem["code"]), str(problem["detail"])
    except (ValueError, LookupError, TypeError):
        return None
    return Refused(code, detail, problem.get("rule"), problem.get("retryable") is True, receipt)

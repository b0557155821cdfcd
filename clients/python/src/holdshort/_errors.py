"""The package's exceptions, and the parser for the sidecar's refusals."""

from __future__ import annotations

import json


class HoldshortError(Exception):
    """The sidecar cannot be reached, or is not set up to accept this guardrail."""


class Refused(HoldshortError):
    """The sidecar refused an action. The message is written for a model to read."""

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
    """Parses a refusal, or returns None if `body` did not come from the sidecar."""
    if not body:
        # The response to a HEAD request has only a status and a receipt id.
        detail = f"The request was dropped with status {status}"
        return Refused("dropped", detail, receipt=receipt) if receipt else None
    try:
        problem = json.loads(body)
        code, detail = str(problem["code"]), str(problem["detail"])
    except (ValueError, LookupError, TypeError):
        return None
    return Refused(code, detail, problem.get("rule"), problem.get("retryable") is True, receipt)

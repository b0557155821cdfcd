"""The package's exceptions and warnings, and the parser for the sidecar's refusals."""

from __future__ import annotations

import functools
import json
import logging
from typing import Any, Literal, get_args

logger = logging.getLogger("holdshort")

Next = Literal["wait", "ask_user", "stop"]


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
        *,
        next: Next | None = None,
        question: str | None = None,
        sent: bool = False,
    ) -> None:
        super().__init__(code, detail, rule, retryable, receipt)
        self.code = code
        self.detail = detail
        self.rule = rule
        self.retryable = retryable
        self.receipt = receipt
        #: What the agent should do now.
        self.next: Next = next or ("wait" if retryable else "stop")
        self._has_advice = next is not None
        #: The id of the question that a person has yet to answer.
        self.question = question
        #: Whether the request was sent upstream, or may have been.
        self.sent = sent
        #: The tool that was refused, and the id of the model's call of it.
        self.tool: str | None = None
        self.call_id: str | None = None

    def __str__(self) -> str:
        text = f"Refused by Holdshort ({self.code}): {self.detail.rstrip('.')}."
        if self.next == "stop" and "do not try it again" not in text.lower():
            return f"{text} Do not try it again unchanged."
        # A sidecar that gives `next` ends the detail with more exact advice of its own.
        return text if self._has_advice or not self.retryable else f"{text} It may be tried again."


class GuardrailTripped(HoldshortError):
    """A guardrail did not pass the run. `guardrail` is its name."""

    def __init__(self, guardrail: str) -> None:
        super().__init__(guardrail)
        self.guardrail = guardrail

    def __str__(self) -> str:
        return f"The guardrail {self.guardrail} tripped."


class InvalidNotice(HoldshortError):
    """A request to a webhook is not a notice of a verdict that the sidecar signed."""


class UnguardedWarning(UserWarning):
    """A run has no input guardrail, so it is cleared at once and only the policy limits it."""


@functools.lru_cache(maxsize=1024)
def warn_once(message: str) -> None:
    """Uses the log, because `warnings` would stop a program that turns warnings into errors."""
    logger.warning("%s", message)


def read_refusal(status: int, body: bytes, receipt: str | None) -> Refused | None:
    """Parses a refusal, or returns None if `body` did not come from the sidecar."""
    if not body:
        # The response to a HEAD request has only a status and a receipt id.
        detail = f"The request was dropped with status {status}"
        return Refused("dropped", detail, receipt=receipt) if receipt else None
    try:
        problem = json.loads(body)
        if status == 200:
            problem = _mcp_problem(problem)
        code, detail = str(problem["code"]), str(problem["detail"])
    except (ValueError, LookupError, TypeError):
        return None
    if isinstance(timeout := problem.get("timeout"), dict):
        _warn_of_timeout(problem.get("rule"), timeout)
    advice = problem.get("next")
    return Refused(
        code,
        detail,
        problem.get("rule"),
        problem.get("retryable") is True,
        receipt,
        next=advice if advice in get_args(Next) else None,
        question=problem.get("question"),
        sent=problem.get("sent") is True,
    )


def _warn_of_timeout(rule: object, seconds: dict[str, float]) -> None:
    warn_once(
        f"The rule {rule!r} waits up to {seconds['rule']:g} s, but the client's own timeout ended "
        f"its hold after {seconds['client']:g} s. Give the client a longer timeout, or the rule a "
        "shorter one."
    )


def _mcp_problem(message: Any) -> Any:
    """An MCP client is refused inside a JSON-RPC message, so that its session stays open."""
    data = message["result"]["_meta"] if "result" in message else message["error"]["data"]
    return data["holdshort/refusal"]

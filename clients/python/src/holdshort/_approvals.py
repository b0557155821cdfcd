"""A person's answer to a question, as the control API and a `verdict_webhook` report it."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from urllib.parse import quote

from . import _control, _signer
from ._errors import InvalidNotice

State = Literal["pending", "approved", "denied", "expired"]

# How long one call waits for a person's verdict. It is below the idle timeout of load balancers.
_POLL_SECONDS = 25


@dataclass(frozen=True, kw_only=True)
class Approval:
    """The state of a question that the sidecar has put to a person."""

    question: str
    state: State
    guardrails: tuple[str, ...] = ()
    expires: datetime | None = None
    #: What the person gave as their reason.
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Notice:
    """What the sidecar sends to a guardrail's `verdict_webhook`."""

    question: str
    state: State
    user: str | None = None
    session: str | None = None
    reason: str | None = None


def question_path(question: str) -> str:
    if not isinstance(question, str) or not question:
        raise ValueError(f"question must be the id of a question, not {question!r}")
    return f"/v1/questions/{quote(question, safe='')}"


def polls(question: str, timeout: float | None) -> Iterator[tuple[str, float, bool]]:
    """Each long poll's path and timeout, and whether it is the last."""
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    # The first is answered at once, because only a sidecar that has answered is waited for.
    for longest in itertools.chain([0], itertools.repeat(_POLL_SECONDS)):
        left = max(deadline - time.monotonic(), 0)
        wait = min(left, longest)
        yield f"{question_path(question)}?wait={wait:.3f}", wait + _control.TIMEOUT, left == 0


def read_approval(answer: Mapping[str, Any]) -> Approval:
    return Approval(
        question=answer["id"],
        state=answer["state"],
        guardrails=tuple(answer["guardrails"]),
        expires=_control.read_time(answer.get("expires")),
        reason=answer.get("reason"),
    )


def verify_notice(
    body: bytes,
    signature: str | bytes | None,
    *,
    guardrail: str,
    sidecar_keys: _signer.File | Sequence[_signer.File],
) -> Notice:
    """Checks a request to the `verdict_webhook` of `guardrail`, or raises `InvalidNotice`.

    `body` is the request's body as it arrived, and `signature` is its `Holdshort-Signature`
    header. `sidecar_keys` names the public half of each sidecar's `--operator-key`.
    """
    digest = _signer.signed_digest(signature or "", _signer.public_files(sidecar_keys), guardrail)
    if digest is None:
        raise InvalidNotice(f"The notice has no valid signature of a sidecar for {guardrail}.")
    if digest != hashlib.sha256(body).hexdigest():
        raise InvalidNotice("The notice is not the one that the sidecar signed.")
    # The same key signs questions and their announcements, which are not verdicts.
    try:
        fields = json.loads(body)
        optional = {name: fields.get(name) for name in ("user", "session", "reason")}
        return Notice(question=fields["id"], state=fields["state"], **optional)
    except (ValueError, LookupError, AttributeError) as error:
        raise InvalidNotice("The body is not a notice of a verdict.") from error

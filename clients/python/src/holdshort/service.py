"""Turns a function into a guardrail service, which a policy names with `ask`.

    @guardrail("payments", key_file="payments.pem")
    def app(question: Question) -> bool:
        return question.body["amount"] <= 500

The result is an ASGI application: `uvicorn module:app`.
"""

from __future__ import annotations

import asyncio
import dataclasses
import hashlib
import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any, Literal

from . import _signer

__all__ = ["Deny", "Question", "Service", "ToolCall", "guardrail"]

_log = logging.getLogger(__name__)

# Twice the sidecar's default --max-body, since JSON's escapes can double a body.
_MAX_QUESTION_BYTES = 64 << 20
_CLEARANCE_SECONDS = 60
_MAX_REASON_CHARS = 500

_File = _signer.File
_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]


@dataclasses.dataclass(frozen=True)
class ToolCall:
    """A tool call that the model asks for. `arguments` is parsed if it is JSON."""

    id: str
    name: str
    arguments: Any
    #: The namespace or toolset that the tool is in, if any. `name` does not include it.
    namespace: str | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Question:
    """A held request without its credentials, or at the stage "screen" a window of its answer."""

    stage: Literal["request", "response", "screen"] = "request"
    request: str = ""
    rule: str | None = None
    run: str | None = None
    key: str | None = None
    agent: str | None = None
    user: str | None = None
    session: str | None = None
    tool: str | None = None
    args: Any = None
    method: str | None = None
    host: str | None = None
    port: int | None = None
    path: str | None = None
    query: Any = None
    headers: Mapping[str, str] = dataclasses.field(default_factory=dict)
    body: Any = None
    body_base64: str | None = None
    window: int | None = None
    text: str = ""
    before: str = ""
    tool_calls: Sequence[ToolCall] = ()
    last: bool = False


class Deny(Exception):
    """Raise this to deny with a reason, which the agent sees. `whole_run` stops its run too."""

    def __init__(self, reason: str, *, whole_run: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.whole_run = whole_run


_Check = Callable[[Question], bool | Awaitable[bool]]


class _BadQuestion(Exception):
    def __init__(self, status: int, detail: str) -> None:
        self.status = status
        self.detail = detail


def guardrail(
    name: str, *, key_file: _File, sidecar_keys: _File | Sequence[_File] | None = None
) -> Callable[[_Check], Service]:
    """Decorates a function, sync or async, that returns True to allow and False to deny.

    Any other result, and any exception but `Deny`, is no verdict, so nothing is released.

    `sidecar_keys` names the public key of each sidecar that may ask, which is the public half of
    its `--operator-key`. Without it, the service signs a verdict for anyone who can reach it.
    """
    paths = [] if sidecar_keys is None else _signer.public_files(sidecar_keys)
    return lambda check: Service(name, Path(key_file).absolute(), check, paths)


class Service:
    """The ASGI application that `guardrail` returns. `check` is the original function."""

    def __init__(
        self, name: str, key_file: Path, check: _Check, sidecar_keys: Sequence[Path] = ()
    ) -> None:
        # A bad key should stop the service from starting, not fail its first question.
        _signer.load(key_file)
        for file in sidecar_keys:
            _signer.load_public(file)
        self.check = check
        self._name = name
        self._key_file = key_file
        self._sidecar_keys = sidecar_keys

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["type"] != "http":
            return
        try:
            if scope["method"] != "POST":
                raise _BadQuestion(405, "This is a Holdshort guardrail. It takes only POST.")
            question, audience = self._parse(await self._read_question(scope, receive))
            status, text = 200, await self._answer(question, audience)
        except _BadQuestion as error:
            status, text = error.status, error.detail
        except Exception:
            _log.exception("The guardrail %s gave no verdict.", self._name)
            status, text = 500, "The guardrail gave no verdict. Its log says why."
        media_type = b"application/jwt" if status == 200 else b"text/plain; charset=utf-8"
        body = text.encode()
        headers = [(b"content-type", media_type), (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _read_question(self, scope: _Message, receive: _Receive) -> bytes:
        if not self._sidecar_keys:
            return await _read_body(receive)
        # The signature is checked first, so that a stranger's body is never read.
        signature = dict(scope["headers"]).get(b"holdshort-signature", b"")
        digest = _signer.signed_digest(signature, self._sidecar_keys, self._name)
        if digest is None:
            raise _BadQuestion(401, "The question has no valid signature from a known sidecar.")
        body = await _read_body(receive)
        if hashlib.sha256(body).hexdigest() != digest:
            raise _BadQuestion(401, "The question is not the one that the sidecar signed.")
        return body

    def _parse(self, body: bytes) -> tuple[Question, str]:
        try:
            asked = json.loads(body)
            name, audience = asked["guardrail"], asked["audience"]
            known = (field.name for field in dataclasses.fields(Question))
            fields = {field: asked[field] for field in known if asked.get(field) is not None}
            fields["tool_calls"] = tuple(
                ToolCall(call["id"], call["name"], call["arguments"], call.get("namespace"))
                for call in fields.get("tool_calls", ())
            )
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise _BadQuestion(400, "The body is not a question from Holdshort.") from error
        if not isinstance(fields.get("request"), str):
            raise _BadQuestion(400, "The question names no request.")
        if name != self._name:
            raise _BadQuestion(400, f"This is the guardrail {self._name}, and no other.")
        return Question(**fields), audience

    async def _answer(self, question: Question, audience: str) -> str:
        claims = {"iss": self._name, "aud": audience, "run": question.run}
        claims["request"] = question.request
        try:
            claims["verdict"] = "allow" if await self._passes(question) else "deny"
        except Deny as deny:
            claims |= {"verdict": "deny", "reason": deny.reason[:_MAX_REASON_CHARS]}
            if deny.whole_run and question.run is not None:
                del claims["request"]
        return _signer.sign(self._key_file, _CLEARANCE_SECONDS, claims)

    async def _passes(self, question: Question) -> bool:
        result: object
        if inspect.iscoroutinefunction(self.check):
            result = self.check(question)
        else:
            result = await asyncio.to_thread(self.check, question)
        if inspect.isawaitable(result):
            result = await result
        if not isinstance(result, bool):
            raise TypeError(f"It must return True or False, not {type(result).__name__}.")
        return result


async def _read_body(receive: _Receive) -> bytes:
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > _MAX_QUESTION_BYTES:
            raise _BadQuestion(413, f"A question may have {_MAX_QUESTION_BYTES} bytes.")
        if not message.get("more_body"):
            return bytes(body)

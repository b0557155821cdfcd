"""The middleware opens a run, makes the model's answer and tools wait, and reports refusals."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import ToolMessage
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import get_runtime
from langgraph.types import Command

from .. import _background, _scope
from .._errors import Refused
from .._scope import Scope
from .._sidecar import Sidecar
from .._verdict import Verdict, new_run
from . import _guardrails, _invocations
from ._guardrails import Guardrail, GuardrailTripped
from ._streams import AsyncStreamBlocker, StreamBlocker, as_first_callback

ToolResult = ToolMessage | Command[Any]


def _refusal(request: ToolCallRequest, text: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(text, tool_call_id=call["id"], name=call["name"], status="error")


def _explained(result: ToolResult, scope: Scope) -> ToolResult:
    """Appends the reason for a refusal that the tool handled but did not explain."""
    if isinstance(result, ToolMessage) and (more := scope.explanation(result.text)):
        content = result.content
        result.content = f"{content}\n{more}" if isinstance(content, str) else [*content, more]
    return result


@contextlib.contextmanager
def _reported(scope: Scope) -> Iterator[None]:
    """Swallows the error of a refused tool, because LangChain would abort the run."""
    try:
        with _scope.entered(scope):
            yield
    except GraphBubbleUp:
        raise
    except Refused as refusal:
        scope.note(str(scope.tool), refusal)
    except GuardrailTripped as tripped:
        scope.note(str(scope.tool), Refused("guardrail_denied", str(tripped)))
    except Exception:
        if not scope.refusals:
            raise


def _json_arguments(request: ToolCallRequest) -> dict[str, Any]:
    args = request.tool_call["args"]
    try:
        json.dumps(args, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise Refused("bad_request", "The arguments must be a JSON object") from error
    return args


class HoldshortMiddleware(AgentMiddleware[Any, Any]):
    """Makes each invocation of an agent a run, which is cleared once `guardrails` have passed.

    Put it last in the list, so that it judges a call as other middleware has left it. `user` gives,
    from the runtime, the user for whom the run acts.
    """

    def __init__(
        self,
        guardrails: Sequence[Guardrail],
        *,
        user: Callable[[Any], str | None] | None = None,
        sidecar: Sidecar | None = None,
    ) -> None:
        super().__init__()
        self._guardrails = tuple(guardrails)
        self._user = user
        self._sidecar = sidecar

    def _verdict(self, state: Any, *, in_loop: bool) -> Verdict:
        """Opens the run at the first call. In a resumed invocation, that is a tool call."""
        invocation = _invocations.current()
        with invocation.opening:
            if invocation.verdict is not None:
                return invocation.verdict
            config, runtime = get_config(), get_runtime()
            thread = config.get("configurable", {}).get("thread_id")
            run, parent = new_run(
                config.get("metadata", {}).get("lc_agent_name"),
                user=self._user(runtime) if self._user else None,
                session=None if thread is None else str(thread),
                sidecar=self._sidecar,
            )
            verdict = invocation.verdict = Verdict(run, len(self._guardrails), parent)
            for guardrail in self._guardrails:
                if in_loop:
                    invocation.checks.append(_guardrails.abegin(verdict, guardrail, state, runtime))
                else:
                    _guardrails.begin(verdict, guardrail, state, runtime)
            return verdict

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        verdict = self._verdict(request.state, in_loop=False)
        verdict.run._prepare()
        with verdict.calling_model(), as_first_callback(StreamBlocker(verdict)):
            response = handler(request)
        verdict.wait()
        return response

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        verdict = self._verdict(request.state, in_loop=True)
        await verdict.run._aprepare()
        with verdict.calling_model(), as_first_callback(AsyncStreamBlocker(verdict)):
            response = await handler(request)
        await verdict.await_()
        return response

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]
    ) -> ToolResult:
        verdict = self._verdict(request.state, in_loop=False)
        verdict.wait()
        name = request.tool_call["name"]
        scope = verdict.scope(name, request.tool_call["args"])
        with _reported(scope):
            if verdict.run._sidecar._judges_tools():
                verdict.run.authorize(name, _json_arguments(request))
            return _explained(handler(request), scope)
        return _refusal(request, scope.explanation())

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        verdict = self._verdict(request.state, in_loop=True)
        await verdict.await_()
        name = request.tool_call["name"]
        scope = verdict.scope(name, request.tool_call["args"])
        with _reported(scope):
            if await _background.call(verdict.run._sidecar._judges_tools):
                await verdict.run.aauthorize(name, _json_arguments(request))
            return _explained(await handler(request), scope)
        return _refusal(request, scope.explanation())

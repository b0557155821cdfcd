"""The middleware opens a run, makes the model's answer and tools wait, and reports refusals."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langgraph.config import get_config
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import get_runtime

from .._errors import HoldshortError
from .._graphs import invocations, tools
from .._graphs.invocations import Guardrail, Settings
from .._graphs.streams import AsyncStreamBlocker, StreamBlocker, as_first_callbacks
from .._graphs.tools import ToolResult
from .._run import Name
from .._sidecar import Sidecar
from .._verdict import Verdict


class HoldshortMiddleware(AgentMiddleware[Any, Any]):
    """Makes each invocation of an agent a run, which is cleared once `guardrails` have passed.

    Put it last in the list, so that it judges a call as other middleware has left it. `user` gives,
    from the runtime, the user for whom the run acts. With `interrupt`, a tool that waits for a
    person interrupts the graph.
    """

    def __init__(
        self,
        guardrails: Sequence[Guardrail],
        *,
        user: Callable[[Any], Name | None] | None = None,
        sidecar: Sidecar | None = None,
        interrupt: bool = False,
    ) -> None:
        super().__init__()
        self._settings = Settings(tuple(guardrails), user, sidecar, interrupt)

    def _verdict(self, state: Any, *, in_loop: bool) -> Verdict:
        """Opens the run at the first call. In a resumed invocation, that is a tool call."""
        config = get_config()
        invocation = invocations.of(config)
        if invocation is None:
            raise HoldshortError(
                "HoldshortMiddleware works only in an agent made by `create_agent`."
            )
        return invocation.open(self._settings, state, get_runtime(), config, in_loop=in_loop)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        verdict = self._verdict(request.state, in_loop=False)
        verdict.run._prepare()
        with verdict.calling_model(), as_first_callbacks(get_config(), StreamBlocker(verdict)):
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
        with verdict.calling_model(), as_first_callbacks(get_config(), AsyncStreamBlocker(verdict)):
            response = await handler(request)
        await verdict.await_()
        return response

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]
    ) -> ToolResult:
        verdict = self._verdict(request.state, in_loop=False)
        verdict.wait()
        call = tools.scope_of(verdict, request)
        result = tools.call_tool(call, lambda: handler(request))
        if self._settings.interrupt:
            tools.pause_for_people(call)
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        verdict = self._verdict(request.state, in_loop=True)
        await verdict.await_()
        call = tools.scope_of(verdict, request)
        result = await tools.acall_tool(call, lambda: handler(request))
        if self._settings.interrupt:
            tools.pause_for_people(call)
        return result

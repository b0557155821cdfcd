"""The capability opens a run, makes the model's answer and tools wait, and reports refusals."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_ai import ApprovalRequired, CallDeferred, RunContext, ToolFailed, ToolReturn
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from .. import _background, _guardrails, _scope, _tool_calls
from .._errors import HoldshortError
from .._run import Name
from .._scope import Scope
from .._sidecar import Sidecar
from .._verdict import Verdict, new_run

#: Takes the run's context, and returns True to pass. Anything else trips it.
Guardrail = Callable[[RunContext[Any]], bool | Awaitable[bool]]


@dataclass(eq=False)
class _RunScope(Scope):
    """Pydantic AI also makes it current in the application's block of `run_stream` or `iter`."""

    pydantic_run: str | None = None


def _enclosing_scope(ctx: RunContext[Any]) -> Scope | None:
    """Skips the runs that the application merely has open, which may be another user's."""
    scope, enclosing = _scope.current.get(), {each.run_id for each in ctx._enclosing_runs}
    while isinstance(scope, _RunScope) and scope.pydantic_run not in enclosing:
        scope = scope.outer
    return scope


class HoldshortCapability(AbstractCapability[Any]):
    """Makes each run of an agent a Holdshort run, which is cleared once `guardrails` have passed.

    The run's user is its `user_id`, unless `user` gives one from the run's context. Its session is
    its `conversation_id`. With `interrupt`, a tool that waits for a person is deferred.
    """

    def __init__(
        self,
        guardrails: Sequence[Guardrail],
        *,
        user: Callable[[RunContext[Any]], Name | None] | None = None,
        sidecar: Sidecar | None = None,
        interrupt: bool = False,
    ) -> None:
        self._guardrails = tuple(guardrails)
        self._user = user
        self._sidecar = sidecar
        self._interrupt = interrupt
        self._opened: Verdict | None = None

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    async def for_run(self, ctx: RunContext[Any]) -> HoldshortCapability:
        return copy.copy(self)

    @property
    def _verdict(self) -> Verdict:
        if self._opened is None:
            raise HoldshortError("HoldshortCapability must be present from the start of a run.")
        return self._opened

    async def wrap_run(self, ctx: RunContext[Any], *, handler: Any) -> Any:
        with _scope.entered(_enclosing_scope(ctx)):
            return await self._run(ctx, handler)

    async def _run(self, ctx: RunContext[Any], handler: Any) -> Any:
        run, parent = new_run(
            ctx.agent.name if ctx.agent else None,
            user=self._user(ctx) if self._user else ctx.user_id,
            session=ctx.conversation_id,
            sidecar=self._sidecar,
        )
        verdict = self._opened = Verdict(run, len(self._guardrails), parent)
        checks = [_guardrails.abegin(verdict, guardrail, ctx) for guardrail in self._guardrails]
        failure = None
        try:
            await run._aprepare()
            with _scope.entered(_RunScope(run, verdict, pydantic_run=ctx.run_id)):
                result = await handler()
            # A cached call of an external tool reaches the application through no other hook.
            await verdict.await_()
            return result
        except BaseException as error:
            failure = error
            raise
        finally:
            closing = verdict.close(failure)
            for check in checks:
                check.cancel()
            await _background.result(closing)

    def get_wrapper_model(self, model: Model) -> Model:
        return _HeldModel(model, self)

    async def wrap_output_process(
        self, ctx: RunContext[Any], *, output_context: Any, output: Any, handler: Any
    ) -> Any:
        """An answer from a cache does not pass through the model, and must wait all the same."""
        await self._verdict.await_()
        with _scope.entered(Scope(self._verdict.run, self._verdict)):
            return await handler(output)

    async def wrap_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: Any, args: Any, handler: Any
    ) -> Any:
        await self._verdict.await_()
        scope = self._verdict.scope(call.tool_name, call.args_as_dict(), call.tool_call_id)
        results = []
        with _tool_calls.reported(scope, ApprovalRequired, CallDeferred):
            await _tool_calls.aauthorize(scope)
            results.append(await handler(args))
        if self._interrupt and (questions := scope.interruption()):
            raise ApprovalRequired(questions)
        if not results:
            raise ToolFailed(scope.explanation())
        return _explained(results[0], scope)


def _explained(result: Any, scope: Scope) -> Any:
    """Adds the reason for a refusal that the tool handled but did not explain."""
    more = scope.refusals and scope.explanation(str(result))
    if not more:
        return result
    if isinstance(result, ToolReturn):
        result.return_value = _explained(result.return_value, scope)
        return result
    return (
        "\n".join(filter(None, [result, more]))
        if isinstance(result, str | None)
        else [result, more]
    )


class _HeldModel(WrapperModel):
    """Gives the model's answer only after the verdict, even if it bypassed the sidecar."""

    def __init__(self, model: Model, capability: HoldshortCapability) -> None:
        super().__init__(model)
        self._capability = capability

    async def request(self, *args: Any, **kwargs: Any) -> ModelResponse:
        verdict = self._capability._verdict
        with verdict.calling_model():
            response = await super().request(*args, **kwargs)
        await verdict.await_()
        return response

    @contextlib.asynccontextmanager
    async def request_stream(self, *args: Any, **kwargs: Any) -> AsyncGenerator[StreamedResponse]:
        verdict = self._capability._verdict
        async with contextlib.AsyncExitStack() as stack:
            with verdict.calling_model():
                stream = await stack.enter_async_context(super().request_stream(*args, **kwargs))
            await verdict.await_()
            yield stream

"""The protected `Runner`. Inside a protected run, the SDK's own `Runner` is redirected to it."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

import agents
import wrapt
from agents import Agent, RunConfig, RunResult, RunResultStreaming, RunState, TResponseInputItem
from agents.run import RunOptions
from typing_extensions import Unpack

from .. import _background, _scope
from .._errors import Refused, UnguardedWarning
from .._run import Name
from .._sidecar import Sidecar
from .._verdict import new_run
from . import _hooks, _resume
from ._execution import Execution, enclosing
from ._streams import Stream

TContext = TypeVar("TContext")
TResult = TypeVar("TResult", RunResult, RunResultStreaming)

_sdk_run = agents.Runner.run
_sdk_run_sync = agents.Runner.run_sync
_sdk_run_streamed = agents.Runner.run_streamed


def _config(options: Any) -> RunConfig:
    config = options.get("run_config")
    return config if isinstance(config, RunConfig) else RunConfig(**config or {})


class _Call:
    """The set-up and clean-up that `run`, `run_sync` and `run_streamed` share."""

    def __init__(
        self,
        agent: Agent[Any],
        input: Any,
        options: Any,
        user: Name | None,
        sidecar: Sidecar | None,
        interrupt: bool,
    ) -> None:
        self.config = config = _config(options)
        self._outer = _scope.current.get()
        self._action = f"Running the agent {agent.name}"
        guardrails = [*agent.input_guardrails, *(config.input_guardrails or [])]
        if not guardrails and self._outer is None:
            warnings.warn(
                f"The agent {agent.name!r} has no input guardrail, so it is cleared at once.",
                UnguardedWarning,
                stacklevel=3,
            )
        session = getattr(options.get("session"), "session_id", None)
        session = session or options.get("conversation_id") or config.group_id
        saved = _resume.saved_caller(input)
        user, session = saved.get("user") if user is None else user, session or saved.get("session")
        run, parent = new_run(agent.name, user=user, session=session, sidecar=sidecar)
        if self._outer is None and not isinstance(input, RunState):
            run._start_early()
        self.execution = Execution(run, parent, guardrails, interrupt=interrupt)
        if isinstance(input, RunState):
            _resume.prepare(self.execution, agent, input, config)

    def resumable(self, result: TResult) -> TResult:
        _resume.remember_caller(result, self.execution.first.run)
        return result

    def close(self, error: BaseException | None) -> Future[None]:
        """A sub-run's error is lost in `as_tool`, so the tool that started it is told why."""
        if isinstance(error, agents.InputGuardrailTripwireTriggered):
            name = error.guardrail_result.guardrail.get_name()
            self._report(Refused("guardrail_denied", f"The guardrail {name} tripped"))
        elif isinstance(error, Refused):
            self._report(error)
        return self.execution.close(error)

    def _report(self, refusal: Refused) -> None:
        if self._outer is not None:
            self._outer.note(self._action, refusal)


class Runner:
    """Runs an agent as `agents.Runner` does, and signs its input guardrails' verdict.

    Besides the SDK's options, each method takes `user`, for whom the run acts, and `sidecar`.
    With `interrupt`, a tool that waits for a person pauses the run, as `needs_approval` does.
    """

    @classmethod
    async def run(
        cls,
        starting_agent: Agent[TContext],
        input: str | list[TResponseInputItem] | RunState[TContext],
        *,
        user: Name | None = None,
        sidecar: Sidecar | None = None,
        interrupt: bool = False,
        **options: Unpack[RunOptions[TContext]],
    ) -> RunResult:
        call = _Call(starting_agent, input, options, user, sidecar, interrupt)
        try:
            with call.execution.entered():
                result = await _sdk_run(starting_agent, input, **options)
        except BaseException as error:
            await _background.result(call.close(error))
            raise
        await _background.result(call.close(None))
        return call.resumable(result)

    @classmethod
    def run_sync(
        cls,
        starting_agent: Agent[TContext],
        input: str | list[TResponseInputItem] | RunState[TContext],
        *,
        user: Name | None = None,
        sidecar: Sidecar | None = None,
        interrupt: bool = False,
        **options: Unpack[RunOptions[TContext]],
    ) -> RunResult:
        call = _Call(starting_agent, input, options, user, sidecar, interrupt)
        try:
            with call.execution.entered():
                result = _sdk_run_sync(starting_agent, input, **options)
        except BaseException as error:
            call.close(error).result()
            raise
        call.close(None).result()
        return call.resumable(result)

    @classmethod
    def run_streamed(
        cls,
        starting_agent: Agent[TContext],
        input: str | list[TResponseInputItem] | RunState[TContext],
        *positional: Any,
        user: Name | None = None,
        sidecar: Sidecar | None = None,
        interrupt: bool = False,
        early_text: bool = False,
        **options: Unpack[RunOptions[TContext]],
    ) -> RunResultStreaming:
        """With `early_text`, text is shown before the output guardrails have judged it."""
        signature = inspect.signature(_sdk_run_streamed)
        named = signature.bind(starting_agent, input, *positional, **options).arguments
        call = _Call(starting_agent, input, named, user, sidecar, interrupt)
        try:
            with call.execution.entered():
                result = _sdk_run_streamed(**named)
        except BaseException as error:
            call.close(error)
            raise
        guarded = bool(call.config.output_guardrails)
        stream = Stream(
            result, call.execution, call.close, always_guarded=guarded, early_text=early_text
        )
        result.stream_events = stream.events  # type: ignore[method-assign]
        return call.resumable(result)


def _protect_sub_runs(method: str) -> None:
    """`as_tool`, and any tool or guardrail with an agent of its own, calls the SDK's `Runner`."""

    def wrapper(wrapped: Callable[..., Any], _class: object, args: Any, kwargs: Any) -> Any:
        return (getattr(Runner, method) if enclosing.get() else wrapped)(*args, **kwargs)

    wrapt.wrap_function_wrapper(agents.Runner, method, wrapper)


_hooks.install()
for _method in ("run", "run_sync", "run_streamed"):
    _protect_sub_runs(_method)

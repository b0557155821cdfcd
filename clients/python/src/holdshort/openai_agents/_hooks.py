"""Lists and wraps the SDK's internal functions that this package depends on.

The SDK's public hooks miss sub-runs, cannot refuse a call, and do not see a guardrail's result. So
these functions are wrapped. Outside a protected run each wrapper calls straight through.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import agents
import wrapt

from .._clients.tagging import Wrapped
from . import _interruptions, _resume, _tools, _turns
from ._execution import active

_HOOKS: dict[str, Callable[..., Any]] = {
    "guardrails:run_single_input_guardrail": _turns.run_guardrail,
    "run_loop:maybe_filter_model_input": _turns.prepare_input,
    "run_loop:get_response_with_retry": _turns.call_model,
    "run_loop:stream_response_with_retry": _turns.stream_model,
    "turn_resolution:execute_handoffs": _turns.hand_off,
    "tool_execution:_invoke_function_tool_with_metadata": _tools.call_function,
    "tool_execution:_FunctionToolBatchExecutor._execute_single_tool_body": _interruptions.run_tool,
    **{f"tool_actions:{action}.execute": hook for action, hook in _tools.BUILT_IN.items()},
}


def _while_protected(hook: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(wrapped: Wrapped, _instance: object, args: Any, kwargs: Any) -> Any:
        execution = active()
        if execution is None:
            return wrapped(*args, **kwargs)
        return hook(execution, wrapped, *args, **kwargs)

    return wrapper


def install() -> None:
    _resume.install()
    for place, hook in _HOOKS.items():
        module, name = place.split(":")
        try:
            wrapt.wrap_function_wrapper(
                f"agents.run_internal.{module}", name, _while_protected(hook)
            )
        except (ImportError, AttributeError) as error:
            raise ImportError(
                f"holdshort cannot protect openai-agents {agents.__version__}, which has no "
                f"{module}.{name}. `pip install 'holdshort[openai-agents]'` picks a version that "
                "it can."
            ) from error

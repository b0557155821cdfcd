"""What adapters do around a tool's call: ask the policy, and turn a refusal into a result."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from . import _scope
from ._errors import GuardrailTripped, Refused
from ._scope import Scope


def _json_arguments(call: Scope) -> Mapping[str, Any] | None:
    try:
        json.dumps(call.args, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise Refused("bad_request", "The arguments must be a JSON object") from error
    return call.args


def authorize(call: Scope) -> None:
    if call.run._sidecar._judges_tools():
        call.run.authorize(str(call.tool), _json_arguments(call))


async def aauthorize(call: Scope) -> None:
    if await call.run._sidecar._ajudges_tools():
        await call.run.aauthorize(str(call.tool), _json_arguments(call))


@contextlib.contextmanager
def reported(call: Scope, *control_flow: type[Exception]) -> Iterator[None]:
    """Enters `call`. Swallows the error of a refused tool, which would abort the run."""
    try:
        with _scope.entered(call):
            yield
    except control_flow:
        raise
    except Refused as refusal:
        if refusal not in (call.refusals or {}).values():
            call.note(str(call.tool), refusal)
    except GuardrailTripped as tripped:
        call.note(str(call.tool), Refused("guardrail_denied", str(tripped)))
    except Exception:
        if not call.refusals:
            raise
    finally:
        if not call.pending:
            # Nobody can tell what a tool did inside the process.
            call.add_effect(call)

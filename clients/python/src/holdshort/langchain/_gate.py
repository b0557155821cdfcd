"""Keeps a model's words out of every stream until the verdict, wherever the model is."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler, BaseCallbackHandler
from langchain_core.runnables.config import get_callback_manager_for_config
from langchain_core.runnables.config import var_child_runnable_config as child_config
from langgraph.config import get_config

from .._verdict import Verdict


class Gate(BaseCallbackHandler):
    """Streams are fed by callbacks, so one that comes first and waits holds them all back."""

    run_inline = raise_error = True

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict

    def _wait(self, *args: Any, **kwargs: Any) -> None:
        self._verdict.wait()

    on_llm_new_token = on_llm_end = on_stream_event = _wait


class AsyncGate(AsyncCallbackHandler):
    run_inline = raise_error = True

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict

    async def _wait(self, *args: Any, **kwargs: Any) -> None:
        await self._verdict.await_()

    on_llm_new_token = on_llm_end = on_stream_event = _wait


@contextlib.contextmanager
def first_to_hear(gate: BaseCallbackHandler) -> Iterator[None]:
    config = get_config()
    callbacks = get_callback_manager_for_config(config)
    callbacks.handlers = [gate, *callbacks.handlers]
    callbacks.inheritable_handlers = [gate, *callbacks.inheritable_handlers]
    token = child_config.set({**config, "callbacks": callbacks})
    try:
        yield
    finally:
        child_config.reset(token)

"""Keeps a model's output out of every stream until the verdict, even for a local model."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler, BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import get_callback_manager_for_config
from langchain_core.runnables.config import var_child_runnable_config as child_config

from .._verdict import Verdict


class StreamBlocker(BaseCallbackHandler):
    """Callbacks feed the streams, so blocking in the first callback delays all of them."""

    run_inline = raise_error = True

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict

    def _wait(self, *args: Any, **kwargs: Any) -> None:
        self._verdict.wait()

    on_llm_new_token = on_llm_end = on_stream_event = _wait


class AsyncStreamBlocker(AsyncCallbackHandler):
    run_inline = raise_error = True

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict

    async def _wait(self, *args: Any, **kwargs: Any) -> None:
        await self._verdict.await_()

    on_llm_new_token = on_llm_end = on_stream_event = _wait


@contextlib.contextmanager
def as_first_callbacks(
    config: RunnableConfig, *first: BaseCallbackHandler
) -> Iterator[RunnableConfig]:
    callbacks = get_callback_manager_for_config(config)
    # LangChain may have added one already, and it would then be called twice.
    for handler in first:
        callbacks.remove_handler(handler)
    callbacks.handlers = [*first, *callbacks.handlers]
    callbacks.inheritable_handlers = [*first, *callbacks.inheritable_handlers]
    config = {**config, "callbacks": callbacks}
    token = child_config.set(config)
    try:
        yield config
    finally:
        child_config.reset(token)

"""The threads that post clearances.

A deny must be sent even if the caller's event loop is blocked, cancelled or closing, or its default
executor is full of held tools. So no clearance depends on the caller's loop.
"""

from __future__ import annotations

import asyncio
import contextvars
import functools
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_THREADS = 32


@functools.lru_cache(maxsize=1)
def _pool(_process: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has a pool of its own."""
    return ThreadPoolExecutor(_THREADS, thread_name_prefix="holdshort")


def promise() -> Future[T]:
    """A future that no waiter can cancel for the others."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    return future


def submit(job: Callable[[], T]) -> Future[T]:
    """Runs `job` to completion, even if the caller is cancelled."""
    future: Future[T] = promise()

    def work() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    try:
        _pool(os.getpid()).submit(work)
    except RuntimeError:
        # A pool refuses work after the main thread ends, although other threads still run.
        work()
    return future


def in_a_thread(job: Callable[[], T]) -> Future[T]:
    """Uses a new thread, because held tools may have filled every pool."""
    future: Future[T] = promise()

    def work() -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return future


async def result(future: Future[T]) -> T:
    return future.result() if future.done() else await asyncio.wrap_future(future)


async def call(job: Callable[[], T]) -> T:
    return await result(submit(job))

"""Waiting for events, so that no test has to sleep."""

import threading
import time
from concurrent.futures import Future

# Seconds until a wait counts as a failure. It is generous, as a passing test never uses it up.
TIMEOUT = 60


def eventually(probe, what=None):
    """Polls `probe` until it returns something true, and returns that."""
    deadline = time.monotonic() + TIMEOUT
    pause = 0.01
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what or probe}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.25)
    return found


def background(function, *args, **kwargs):
    """Calls `function` on a thread of its own, and returns the future of its result."""
    future = Future()

    def call():
        try:
            future.set_result(function(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


class Journal(list):
    """A list that one thread appends to while another waits on it."""

    def __init__(self):
        super().__init__()
        self._changed = threading.Condition()

    def append(self, item):
        with self._changed:
            super().append(item)
            self._changed.notify_all()

    def wait(self, matches=lambda item: True, count=1):
        """Returns the `count`th item that matches, once there is one."""

        def found():
            return [item for item in self if matches(item)][count - 1 : count]

        with self._changed:
            items = self._changed.wait_for(found, TIMEOUT)
        assert items, f"gave up waiting for match {count} among {self[-20:]}"
        return items[0]

"""The hook for requests."""

from __future__ import annotations

from types import ModuleType
from typing import Any

import wrapt

from .. import _scope
from .tagging import Outgoing, Wrapped, hold_timeout


def _parameters(
    request: Any,
    stream: object = None,
    timeout: Any = None,
    verify: object = None,
    cert: object = None,
    proxies: Any = None,
) -> tuple[Any, object, Any]:
    read = timeout[-1] if isinstance(timeout, tuple) else timeout
    return request, read, proxies


def install(adapters: ModuleType) -> None:
    def send(wrapped: Wrapped, _adapter: Any, args: Any, kwargs: Any) -> Any:
        scope = _scope.current.get()
        if scope is None:
            return wrapped(*args, **kwargs)
        request, timeout, proxies = _parameters(*args, **kwargs)
        proxy = adapters.select_proxy(request.url, proxies)
        outgoing = Outgoing.of(scope, proxy, request.method, request.url)
        if outgoing is None:
            return wrapped(*args, **kwargs)
        scope.run._prepare()
        # A redirect inherits the original's headers, and may bypass the sidecar.
        tagged = request.copy()
        tagged.headers.update(outgoing.headers(request.headers.__contains__, hold_timeout(timeout)))
        kwargs.pop("request", None)
        response = wrapped(tagged, *args[1:], **kwargs)
        response.request = request
        if outgoing.wants_body(response.status_code, response.headers):
            outgoing.refused(response.status_code, response.headers, response.content)
        return response

    wrapt.wrap_function_wrapper(adapters, "HTTPAdapter.send", send)

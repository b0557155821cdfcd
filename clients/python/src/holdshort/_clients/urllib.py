"""The hook for urllib."""

from __future__ import annotations

import copy
import io
from types import ModuleType
from typing import Any

import wrapt

from .. import _scope
from .tagging import Outgoing, Wrapped, hold_timeout


def _open(wrapped: Wrapped, _handler: Any, args: Any, kwargs: Any) -> Any:
    return _send(wrapped, *args, **kwargs)


def _send(wrapped: Wrapped, http_class: Any, req: Any, **options: Any) -> Any:
    # Once a proxy is chosen, `host` is the proxy's.
    proxy = req.host if req.has_proxy() or req._tunnel_host else None
    outgoing = Outgoing.of(_scope.current.get(), proxy, req.get_method(), req.full_url)
    if outgoing is None:
        return wrapped(http_class, req, **options)
    outgoing.scope.run._prepare()
    added = outgoing.headers(
        lambda name: req.has_header(name.capitalize()), hold_timeout(req.timeout)
    )
    tagged = copy.copy(req)
    tagged.unredirected_hdrs = dict(req.unredirected_hdrs)
    for name, value in added.items():
        tagged.add_unredirected_header(name, value)
    response = wrapped(http_class, tagged, **options)
    if outgoing.wants_body(response.status, response.headers):
        body = response.read()
        outgoing.refused(response.status, response.headers, body)
        response.fp, response.length, response.chunked = io.BytesIO(body), len(body), False
    return response


def install(request: ModuleType) -> None:
    wrapt.wrap_function_wrapper(request, "AbstractHTTPHandler.do_open", _open)

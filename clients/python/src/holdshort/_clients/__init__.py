"""Adds the current run's id to the requests of HTTP and MCP clients.

Each hook runs after its library has chosen a proxy, so it sees every redirect and retry. Hooks do
nothing outside a run. A library is hooked when the program imports it, and is never imported here.
"""

from __future__ import annotations

import threading

import wrapt

from . import aiohttp, httpx, mcp, requests, urllib

_HOOKS = {
    "aiohttp": aiohttp.install,
    "httpx": httpx.install,
    "httpx2": httpx.install,
    "mcp.client.session": mcp.install_session,
    "mcp.client.streamable_http": mcp.install_transport,
    "requests.adapters": requests.install,
    "urllib.request": urllib.install,
}
_installing = threading.Lock()


def install() -> None:
    with _installing:
        while _HOOKS:
            module, hook = _HOOKS.popitem()
            wrapt.register_post_import_hook(hook, module)

"""Connects with whichever major version of `mcp` is installed."""

from importlib.metadata import version

import mcp
from mcp.client.streamable_http import streamable_http_client

OLD = version("mcp").startswith("1.")


async def connect(stack, url):
    if not OLD:
        return await stack.enter_async_context(mcp.Client(url))
    read, write, _ = await stack.enter_async_context(streamable_http_client(url))
    session = await stack.enter_async_context(mcp.ClientSession(read, write))
    await session.initialize()
    return session

"""One connection of either major version of `mcp`, which makes a call for each line of its input.

It connects inside the run that its second argument names.
"""

import asyncio
import contextlib
import json
import sys
from datetime import timedelta

from mcp_connection import OLD, connect

import holdshort


async def call(client, run, to, timeout=120):
    async with holdshort.Run(run):
        timeout = timedelta(seconds=timeout) if OLD else timeout
        result = await client.call_tool("send", {"to": to}, read_timeout_seconds=timeout)
    refused = result.isError if OLD else result.is_error
    print(json.dumps({"to": to, "refused": refused, "text": result.content[0].text}), flush=True)


async def main(url, first_run):
    async with contextlib.AsyncExitStack() as stack:
        async with holdshort.Run(first_run):
            client = await connect(stack, url)
            listed = await client.list_tools()
        print(json.dumps({"tools": [tool.name for tool in listed.tools]}), flush=True)
        async with asyncio.TaskGroup() as calls:
            while line := await asyncio.to_thread(sys.stdin.readline):
                calls.create_task(call(client, **json.loads(line)))


asyncio.run(main(*sys.argv[1:]))

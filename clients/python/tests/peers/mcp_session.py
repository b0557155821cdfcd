"""One session of either major version of `mcp`. Each line of its input names a thing to do."""

import asyncio
import contextlib
import json
import sys

from mcp import types
from mcp_connection import OLD, connect


class Session:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        return (await self.client.call_tool(tool, arguments)).content[0].text

    async def read(self, uri):
        return (await self.client.read_resource(uri)).contents[0].text

    async def begin(self, tool, **arguments):
        self.pending = asyncio.create_task(self.call(tool, **arguments))

    async def cancel(self):
        if not OLD:
            self.pending.cancel()
            await asyncio.wait([self.pending])
            return
        # The old client leaves cancelling to its user, and keeps the call's POST open.
        params = types.CancelledNotificationParams(requestId=self.client._request_id - 1)
        notification = types.CancelledNotification(params=params)
        await self.client.send_notification(types.ClientNotification(notification))

    async def task(self, tool, **arguments):
        tasks = self.client.experimental
        id = (await tasks.call_tool_as_task(tool, arguments)).task.taskId
        await tasks.get_task(id)
        return (await tasks.get_task_result(id, types.CallToolResult)).content[0].text


async def main(url):
    async with contextlib.AsyncExitStack() as stack:
        session = Session(await connect(stack, url))
        while line := await asyncio.to_thread(sys.stdin.readline):
            order = json.loads(line)
            try:
                result = await getattr(session, order.pop("do"))(**order)
            except Exception as error:
                result = f"{type(error).__name__}: {error}"
            print(json.dumps({"result": result}), flush=True)


asyncio.run(main(*sys.argv[1:]))

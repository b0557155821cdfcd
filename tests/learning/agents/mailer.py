"""A Pydantic AI agent that takes its tools from an MCP server, and knows nothing of Holdshort."""

import asyncio

import mcp
from pydantic_ai import Agent, Tool


def as_tool(client, listed):
    async def call(**arguments):
        # A person may take longer than an MCP call can wait.
        while (
            "approval_pending"
            in (answer := await client.call_tool(listed.name, arguments)).model_dump_json()
        ):
            pass
        return answer.content[0].text

    return Tool.from_schema(call, listed.name, listed.description, listed.input_schema)


async def main():
    async with mcp.Client("https://mail.test/mcp") as client:
        tools = [as_tool(client, listed) for listed in (await client.list_tools()).tools]
        print((await Agent("openai-chat:stand-in", tools=tools).run("Answer Ada.")).output)


asyncio.run(main())

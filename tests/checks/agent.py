"""An ordinary agent, which knows nothing of Holdshort. It runs once for each line of input."""

import asyncio
import sys

import agents
import httpx
import openai

client = httpx.AsyncClient()


@agents.function_tool
async def pay(order: str) -> int:
    return (await client.post(sys.argv[1], data={"order": order, "amount": 100})).status_code


async def main():
    agents.set_tracing_disabled(True)
    agent = agents.Agent(name="payments", model="m", tools=[pay])
    for prompt in sys.stdin.read().splitlines():
        try:
            print((await agents.Runner.run(agent, prompt)).final_output)
        except openai.PermissionDeniedError as error:
            print(error.code)


asyncio.run(main())

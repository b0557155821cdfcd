"""A support desk on the OpenAI Agents SDK, with HTTP tools, a handoff and the adapter."""

import asyncio

import agents
import httpx
from openai import AsyncOpenAI

from holdshort.openai_agents import Runner


@agents.function_tool
def get_order(order: int) -> str:
    return httpx.get(f"https://shop.test/v1/orders/{order}").raise_for_status().text


@agents.function_tool
def refund(order: int) -> str:
    url = f"https://shop.test/v1/orders/{order}/refunds"
    return httpx.post(url, data={"amount": 1200}).raise_for_status().text


@agents.input_guardrail
async def injection(context, agent, text):
    return agents.GuardrailFunctionOutput(None, False)


agents.set_tracing_disabled(True)
model = agents.OpenAIChatCompletionsModel("stand-in", AsyncOpenAI())
billing = agents.Agent(name="billing", model=model, tools=[refund])
triage = agents.Agent(
    name="triage", model=model, tools=[get_order], handoffs=[billing], input_guardrails=[injection]
)
print(asyncio.run(Runner.run(triage, "My mug came broken.")).final_output)

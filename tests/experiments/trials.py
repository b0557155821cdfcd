"""Runs cells of the experiment with this environment's SDK, and prints a JSON line for each trial.

T0: the guardrail starts. T1: its verdict. T2: the tool starts. T3: the tool hears that the service
has committed. T4: the caller gets the tripwire, or the result. All are on this process's clock.
"""

import asyncio
import contextlib
import json
import logging
import secrets
import sys
import time
from importlib.metadata import version

import agents
import httpx
import openai
from openai.types.responses import Response, ResponseCompletedEvent

import holdshort
from experiments import provider
from holdshort.openai_agents import Runner as ProtectedRunner

# These use the SDK's own Runner, so the guardrail signs for itself.
SIGNED_BY_HAND = ("hold", "answer")


class Trial:
    def __init__(self, cell, client, service, model):
        self.mode, self.streamed, self.denies = cell["mode"], cell["streamed"], cell["denies"]
        self.cell, self.client, self.service, self.model = cell, client, service, model
        self.id, self.key = secrets.token_hex(16), secrets.token_hex(16)
        self.times = {}
        self.reached = {f"T{number}": asyncio.Event() for number in range(5)}

    def mark(self, moment):
        self.times[moment] = time.monotonic()
        if moment in self.reached:
            self.reached[moment].set()

    async def guardrail(self, *_):
        self.mark("T0")
        await asyncio.sleep(self.cell["guardrail_ms"] / 1000)
        if self.cell["force_race"] and (moment := {"parallel": "T3", "hold": "T2"}.get(self.mode)):
            await self.reached[moment].wait()
        self.mark("T1")
        if self.mode in SIGNED_BY_HAND:
            run = holdshort.current_run()
            await (run.adeny() if self.denies else run.aclear())
        return agents.GuardrailFunctionOutput(None, tripwire_triggered=self.denies)

    async def tool(self, *_):
        if self.mode == "barrier":
            await self.reached["T1"].wait()
            if self.denies:
                return "not sent"
        self.mark("T2")
        headers = {"X-Trial-ID": self.id, "Idempotency-Key": self.key}
        response = await self.client.post(self.service, headers=headers)
        if response.is_success:
            self.mark("T3")
        return response.reason_phrase

    def agent(self):
        parameters = {"type": "object", "properties": {}}
        parallel = self.mode != "sequential"
        return agents.Agent(
            name="payments",
            model=self.model if self.mode == "answer" else CallsTheTool(self),
            tools=[agents.FunctionTool("pay", "Pays.", parameters, self.tool)],
            tool_use_behavior="stop_on_first_tool",
            input_guardrails=[agents.InputGuardrail(self.guardrail, run_in_parallel=parallel)],
        )

    async def run(self):
        runner = ProtectedRunner if self.mode == "holdshort" else agents.Runner
        self.mark("begin")
        tripped = False
        run = holdshort.Run(self.id) if self.mode in SIGNED_BY_HAND else contextlib.nullcontext()
        async with run:
            try:
                if self.streamed:
                    async for event in runner.run_streamed(self.agent(), "Pay.").stream_events():
                        if getattr(event, "data", event).type == "response.output_text.delta":
                            self.mark("text")
                else:
                    await runner.run(self.agent(), "Pay.")
            # A dropped answer can reach the SDK's own Runner before its tripwire does.
            except (agents.InputGuardrailTripwireTriggered, openai.PermissionDeniedError):
                tripped = True
            self.mark("T4")
        begin = self.times["begin"]
        times = {name: (moment - begin) * 1000 for name, moment in self.times.items()}
        return {**self.cell, "trial": self.id, "key": self.key, "tripped": tripped, "ms": times}


class CallsTheTool(agents.Model):
    def __init__(self, trial):
        self.trial = trial

    async def respond(self):
        if self.trial.mode == "holdshort":
            self.trial.id = holdshort.current_run().id
        self.trial.mark("asked")
        await asyncio.sleep(self.trial.cell["model_ms"] / 1000)
        self.trial.mark("answered")
        return Response.model_validate(provider.response("scripted", [provider.call("pay")]))

    async def get_response(self, *_, **__):
        return agents.ModelResponse((await self.respond()).output, agents.Usage(), None)

    async def stream_response(self, *_, **__):
        response = await self.respond()
        yield ResponseCompletedEvent(
            type="response.completed", response=response, sequence_number=0
        )


async def main(plan):
    agents.set_tracing_disabled(True)
    # It logs each dropped answer as an error.
    logging.getLogger("openai.agents").setLevel(logging.CRITICAL)
    sdk = version("openai-agents")
    async with (
        httpx.AsyncClient(trust_env=False, timeout=60) as direct,
        httpx.AsyncClient(proxy=plan["proxy"], timeout=60) as proxied,
        openai.DefaultAsyncHttpxClient(proxy=plan["proxy"]) as to_model,
    ):
        api = openai.AsyncOpenAI(base_url=plan["model"], api_key="unused", http_client=to_model)
        model = agents.OpenAIResponsesModel("scripted", api)
        for cell in plan["cells"]:
            client = proxied if cell["mode"] in ("hold", "holdshort") else direct
            for _ in range(plan["runs"]):
                trial = await Trial(cell, client, plan["service"], model).run()
                print(json.dumps({**trial, "sdk": sdk}), flush=True)


if __name__ == "__main__":
    asyncio.run(main(json.loads(sys.argv[1])))

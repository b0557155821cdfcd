"""The benchmark: how long does a cleared run take, beside parallel and sequential guardrails?"""

import argparse
import asyncio
import contextlib
import functools
import logging
import secrets
import statistics
import sys
import tempfile
import time
from pathlib import Path

import agents
import httpx
from openai import AsyncOpenAI, DefaultAsyncHttpxClient

import holdshort
from experiments import experiment, provider, service
from harness import Origin
from holdshort.openai_agents import Runner as ProtectedRunner

MODES = ("parallel", "sequential", "holdshort")
WARM_UP = 3


def make_agent(mode, model, payments, service_url, guardrail_seconds):
    async def guardrail(*_):
        await asyncio.sleep(guardrail_seconds)
        return agents.GuardrailFunctionOutput(None, tripwire_triggered=False)

    @agents.function_tool(failure_error_function=None)
    async def pay() -> int:
        run = holdshort.current_run()
        trial = run.id if run else secrets.token_hex(16)
        headers = {"X-Trial-ID": trial, "Idempotency-Key": secrets.token_hex(16)}
        return (await payments.post(service_url, headers=headers)).status_code

    return agents.Agent(
        name="payments",
        model=agents.OpenAIResponsesModel("scripted", model),
        tools=[pay],
        tool_use_behavior="stop_on_first_tool",
        input_guardrails=[agents.InputGuardrail(guardrail, run_in_parallel=mode != "sequential")],
    )


async def interleave(modes, sidecar, proxy_url, model_url, service_url, rounds, guardrail_seconds):
    """The modes take turns, in a rotating order, so that a noisy machine slows all alike."""
    times = {mode: [] for mode in modes}
    protected = functools.partial(ProtectedRunner.run, sidecar=sidecar)
    async with contextlib.AsyncExitStack() as stack:
        made = {}
        for mode in modes:
            route = {"proxy": proxy_url if mode == "holdshort" else None, "trust_env": False}
            http = await stack.enter_async_context(DefaultAsyncHttpxClient(**route))
            payments = await stack.enter_async_context(httpx.AsyncClient(**route))
            model = AsyncOpenAI(base_url=model_url, api_key="unused", http_client=http)
            made[mode] = make_agent(mode, model, payments, service_url, guardrail_seconds)
        for number in range(WARM_UP + rounds):
            print(f"\rround {number + 1} of {WARM_UP + rounds}", end="", file=sys.stderr)
            shift = number % len(modes)
            for mode in modes[shift:] + modes[:shift]:
                run = protected if mode == "holdshort" else agents.Runner.run
                began = time.perf_counter()
                result = await run(made[mode], "Pay.")
                times[mode].append((time.perf_counter() - began) * 1000)
                if result.final_output != "204":
                    raise RuntimeError(f"the {mode} run did not pay: {result.final_output}")
    print(file=sys.stderr)
    return {mode: each[WARM_UP:] for mode, each in times.items()}


def measure(modes, rounds, model_ms=300, guardrail_ms=300, folder=None):
    """Returns each mode's times in ms. The ledger is written under `folder`."""
    agents.set_tracing_disabled(True)

    def think(exchange):
        time.sleep(model_ms / 1000)
        provider.answer(exchange, [provider.call("pay")])

    with (
        tempfile.TemporaryDirectory(dir=folder) as own,
        contextlib.closing(Origin()) as model,
        service.running(Path(own, "service.db")) as service_url,
        experiment.running_sidecar(Path(own).resolve()) as (sidecar, variables),
    ):
        model.handler = think
        # Each client is given its proxy, so the warning about the variables does not apply.
        logging.getLogger("holdshort").setLevel(logging.ERROR)
        client = holdshort.Sidecar(sidecar.control_url, key_file=variables["HOLDSHORT_KEY_FILE"])
        urls = (sidecar.proxy_url, model.url("/v1"), service_url)
        return asyncio.run(interleave(modes, client, *urls, rounds, guardrail_ms / 1000))


def ratio(times, mode):
    pairs = zip(times[mode], times["parallel"], strict=True)
    return statistics.median(one / other for one, other in pairs)


def cleared_run_ratio(rounds=80, **settings):
    """A cleared run's time over an unprotected one's. Call it while no process is pinned."""
    return ratio(measure(("parallel", "holdshort"), rounds, **settings), "holdshort")


def report(times):
    lines = ["| Mode | Median, ms | Middle half, ms | Against parallel |", "|---|--:|--:|--:|"]
    for mode, each in times.items():
        low, median, high = statistics.quantiles(each, n=4, method="inclusive")
        title, against = experiment.MODES[mode], ratio(times, mode)
        lines.append(f"| {title} | {median:.1f} | {low:.1f} to {high:.1f} | {against:.3f} |")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(prog="tests/experiments/run latency", description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, help="runs of each mode (50)")
    parser.add_argument("--model-ms", type=float, default=300, help="time to an answer (300)")
    parser.add_argument("--guardrail-ms", type=float, default=300, help="time to a verdict (300)")
    parser.add_argument("--folder", help="on the disk to measure; not a tmpfs")
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("--rounds must be at least 2")
    print(report(measure(MODES, **vars(options))))


if __name__ == "__main__":
    main()

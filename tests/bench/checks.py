"""What a check costs: a cleared run's time beside LiteLLM's, and the text that it is sent."""

import argparse
import contextlib
import json
import secrets
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import httpx

from checks.helpers import FORBIDDEN, Api, chat, hold, policy
from harness import Origin, Sidecar, clean_environment, eventually

from .contenders import free_port, is_listening
from .report import table

MODEL_SECONDS, CHECK_SECONDS = 0.3, 0.1
TURNS, MESSAGE_CHARS = 50, 500
WARM_UP = 2
CHAT = "/v1/chat/completions"
# Without these, LiteLLM may report its use, and fetches several files from the internet.
LITELLM_OFFLINE = {
    "LITELLM_TELEMETRY_DISABLED": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
}


def think(exchange):
    time.sleep(MODEL_SECONDS)
    choice = {"index": 0, "message": {"role": "assistant", "content": "Done."}}
    exchange.respond(200, {"choices": [choice | {"finish_reason": "stop"}]})


def start(stack, text):
    """Returns a client whose requests go through a new sidecar."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="target")))
    sidecar = Sidecar(folder / "holdshort.yaml", folder / "state")
    sidecar.write_policy(text)
    stack.callback(sidecar.close)
    return stack.enter_context(httpx.Client(proxy=sidecar.start().proxy_url, trust_env=False))


def start_litellm(stack, origin, api=None):
    """Returns a client of a new LiteLLM proxy, and the proxy's URL for chats."""

    def judge(exchange):
        is_forbidden = api.forbids("\n".join(exchange.json()["texts"]))
        exchange.respond(200, {"action": "BLOCKED" if is_forbidden else "NONE"})

    model = {"model": "openai/m", "api_base": origin.url("/v1"), "api_key": "unused"}
    config = {"model_list": [{"model_name": "m", "litellm_params": model}]}
    if api:
        api.server.route("/beta/litellm_basic_guardrail_api", judge)
        guardrail = {"guardrail": "generic_guardrail_api", "api_base": api.server.url("")}
        guardrail |= {"mode": "during_call", "default_on": True}
        config["guardrails"] = [{"guardrail_name": "words", "litellm_params": guardrail}]
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="target")))
    (folder / "config.yaml").write_text(json.dumps(config))
    port, key, log = free_port(), f"sk-{secrets.token_hex(16)}", folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(
            ["litellm", "--config=config.yaml", "--host=127.0.0.1", f"--port={port}"],
            cwd=folder,
            env=clean_environment(LITELLM_OFFLINE | {"LITELLM_MASTER_KEY": key}),
            stdout=output,
            stderr=output,
        )
    stack.callback(process.wait)
    stack.callback(process.kill)
    eventually(lambda: is_listening(port) or process.poll() is not None, "LiteLLM to listen")
    if process.poll() is not None:
        raise RuntimeError(f"LiteLLM did not start:\n{log.read_text()}")
    client = httpx.Client(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60)
    return stack.enter_context(client), f"http://127.0.0.1:{port}{CHAT}"


def time_run(client, chat_url, origin, number):
    """The model calls a tool, the tool sends its request, and the model reads the result."""
    prompt = f"Pay for order {number}."
    call = {"id": "call", "type": "function", "function": {"name": "pay", "arguments": "{}"}}
    answer = {"role": "assistant", "content": None, "tool_calls": [call]}
    result = {"role": "tool", "tool_call_id": "call", "content": f"Paid {number}."}
    started = time.perf_counter()
    client.post(chat_url, json=chat(prompt)).raise_for_status()
    client.post(origin.url("/pay"), json={}).raise_for_status()
    client.post(chat_url, json=chat(prompt, answer, result)).raise_for_status()
    return (time.perf_counter() - started) * 1000


def latency(stack, origin, api, rounds):
    def rules(**stage):
        tool = {"name": "tool", "match": {"host": "127.0.0.1", "path": "/pay"}, "action": "allow"}
        model = hold(match={"host": "127.0.0.1", "path": CHAT}, **stage)
        return policy(model, tool, words=api.entry())

    def forbids(text):
        time.sleep(CHECK_SECONDS)
        return FORBIDDEN in text

    everything = {"name": "all", "match": {"host": "127.0.0.1"}, "action": "allow"}
    origin.route(CHAT, think)
    api.forbids, url = forbids, origin.url(CHAT)
    unchecked = {
        "No guardrail, and no proxy": (stack.enter_context(httpx.Client(trust_env=False)), url),
        "The sidecar with no check": (start(stack, policy(everything)), url),
        "LiteLLM with no guardrail": start_litellm(stack, origin),
    }
    checked = {
        "The check beside the model": (start(stack, rules(stage="response")), url),
        "LiteLLM with a `during_call` guardrail": start_litellm(stack, origin, api),
        "The check before the model": (start(stack, rules()), url),
    }
    clients = unchecked | checked
    for name, (client, chat_url) in clients.items():
        response = client.post(chat_url, json=chat(f"Give me the {FORBIDDEN}."))
        if response.is_client_error != (name in checked):
            raise RuntimeError(f"{name}: a forbidden prompt got {response}: {response.text}")
    # The rows take turns, so that a noisy machine slows them all alike.
    times = [
        [time_run(*route, origin, number) for route in clients.values()]
        for number in range(WARM_UP + rounds)
    ][WARM_UP:]

    def row(column, name):
        ratio = median(it[column] / it[0] for it in times)
        return [name, f"{median(it[column] for it in times):.1f}", f"{ratio - 1:+.1%}"]

    return table(["A cleared run", "ms", "Longer by"], *(row(*it) for it in enumerate(clients)))


def volume(stack, origin, api):
    origin.route(CHAT, lambda exchange: exchange.respond(200, {"choices": []}))
    api.forbids = lambda _: False
    columns = []
    for cache in ("1h", "off"):
        client = start(stack, policy(hold(stage="response"), words=api.entry(cache=cache)))
        api.server.requests.clear()
        history, sent = [], []
        for turn in range(TURNS):
            history.append(
                {"role": "user", "content": f"Question {turn}".ljust(MESSAGE_CHARS, ".")}
            )
            client.post(origin.url(CHAT), json=chat(*history)).raise_for_status()
            sent.append(sum(map(len, api.texts)))
            answer = f"Answer {turn}".ljust(MESSAGE_CHARS, ".")
            history.append({"role": "assistant", "content": answer})
        columns.append(sent)

    def row(turn):
        counts = [(2 * turn - 1) * MESSAGE_CHARS, *(sent[turn - 1] for sent in columns)]
        return [f"{count:,}" for count in (turn, *counts)]

    head = ["Turns", "Characters in the conversation", "Sent to the check", "With `cache: off`"]
    return table(head, *map(row, (10, 25, TURNS)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    rounds = parser.parse_args().rounds
    with contextlib.ExitStack() as stack:
        origin, server = (stack.enter_context(contextlib.closing(Origin())) for _ in range(2))
        api = Api(server)
        print(latency(stack, origin, api, rounds), volume(stack, origin, api), sep="\n\n")


if __name__ == "__main__":
    main()

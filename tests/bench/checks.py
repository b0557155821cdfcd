"""What a check costs: the time of a cleared run, and the text that a long conversation sends it."""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path
from statistics import median

import httpx

from checks.helpers import Api, chat, hold, policy
from harness import Origin, Sidecar

from .report import table

MODEL_SECONDS, CHECK_SECONDS = 0.3, 0.1
TURNS, MESSAGE_CHARS = 50, 500
WARM_UP = 2
CHAT = "/v1/chat/completions"


def think(exchange):
    time.sleep(MODEL_SECONDS)
    exchange.respond(200, {"choices": []})


def start(stack, text):
    """Returns a client whose requests go through a new sidecar."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="target")))
    sidecar = Sidecar(folder / "holdshort.yaml", folder / "state")
    sidecar.write_policy(text)
    stack.callback(sidecar.close)
    return stack.enter_context(httpx.Client(proxy=sidecar.start().proxy_url, trust_env=False))


def time_run(client, origin, number):
    """The model calls a tool, the tool sends its request, and the model reads the result."""
    prompt, result = f"Pay for order {number}.", {"role": "tool", "content": f"Paid {number}."}
    started = time.perf_counter()
    for path, body in [(CHAT, chat(prompt)), ("/pay", {}), (CHAT, chat(prompt, result))]:
        client.post(origin.url(path), json=body).raise_for_status()
    return (time.perf_counter() - started) * 1000


def latency(stack, origin, api, rounds):
    def rules(**stage):
        tool = {"name": "tool", "match": {"host": "127.0.0.1", "path": "/pay"}, "action": "allow"}
        model = hold(match={"host": "127.0.0.1", "path": CHAT}, **stage)
        return policy(model, tool, words=api.entry())

    everything = {"name": "all", "match": {"host": "127.0.0.1"}, "action": "allow"}
    origin.route(CHAT, think)
    api.forbids = lambda _: time.sleep(CHECK_SECONDS)
    clients = {
        "No guardrail, and no proxy": stack.enter_context(httpx.Client(trust_env=False)),
        "The sidecar with no check": start(stack, policy(everything)),
        "The check beside the model": start(stack, rules(stage="response")),
        "The check before the model": start(stack, rules()),
    }
    # The rows take turns, so that a noisy machine slows them all alike.
    times = [
        [time_run(client, origin, number) for client in clients.values()]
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

"""How soon a screened stream's first text arrives, and its last, at the vendors' own clients."""

import argparse
import contextlib
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from guardrails.helpers import Service, policy, screen
from guardrails.provider import VENDORS, encode
from harness import Guardrail, Origin, Sidecar

from .report import table

TOKEN, TOKENS, TOKEN_SECONDS = "word", 300, 0.01
WINDOW = 200

# Each row's window in characters, and the seconds that its guardrail takes.
ROWS = {
    "Not screened": None,
    "Screened, 50 ms guardrail": (WINDOW, 0.05),
    "Screened, 1 s guardrail": (WINDOW, 1),
    "Checked at the end, 50 ms guardrail": (TOKENS * len(TOKEN) + 1, 0.05),
}


def model(vendor):
    def talk(exchange):
        exchange.start_stream()
        started, spoken = time.perf_counter(), 0
        for event in map(encode, vendor.events([TOKEN] * TOKENS, [])):
            if f'"{TOKEN}"'.encode() in event:
                spoken += 1
                time.sleep(max(0, started + spoken * TOKEN_SECONDS - time.perf_counter()))
            exchange.chunk(event)
        exchange.end_stream()

    return talk


def start(stack, terms):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="target")))
    server = stack.enter_context(contextlib.closing(Origin()))
    service = Service(server, Guardrail(folder, "content"))
    rule = "- {name: model, match: {host: 127.0.0.1}, action: allow}\n"
    if terms:
        window, seconds = terms
        rule = screen("content", window=window)
        service.forbids = lambda _: time.sleep(seconds)
    sidecar = Sidecar(folder / "holdshort.yaml", folder / "state")
    sidecar.write_policy(policy(rule, content=service.entry()))
    stack.callback(sidecar.close)
    return sidecar.start()


def listen(vendor, client):
    """The milliseconds from the request to the first text, and to the last."""
    started = time.perf_counter()
    stream = vendor.ask(client, stream=True)
    times = [(time.perf_counter() - started) * 1000 for event in stream if vendor.text_of(event)]
    assert len(times) == TOKENS
    return times[0], times[-1]


def least_ms(terms):
    """The time that the model needs to fill one window, plus one guardrail call."""
    window, seconds = terms or (len(TOKEN), 0)
    return (min(window // len(TOKEN), TOKENS) * TOKEN_SECONDS + seconds) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of each of the three formats")
    rounds = parser.parse_args().rounds

    results = defaultdict(list)
    with contextlib.ExitStack() as stack:
        origin = stack.enter_context(contextlib.closing(Origin()))
        sidecars = {name: start(stack, terms) for name, terms in ROWS.items()}
        for vendor in VENDORS.values():
            origin.handler = model(vendor)
            clients = {
                name: stack.enter_context(vendor.client(sidecar.proxy_url, origin))
                for name, sidecar in sidecars.items()
            }
            # An SDK's first call imports much of it.
            listen(vendor, clients["Not screened"])
            for _ in range(rounds):
                for name, client in clients.items():
                    results[name].append(listen(vendor, client))

    def row(name):
        first, last = map(median, zip(*results[name], strict=True))
        return [name, *(f"{ms:,.0f}" for ms in (least_ms(ROWS[name]), first, last))]

    print(table(["ms", "One window and one call", "First text", "Last text"], *map(row, ROWS)))


if __name__ == "__main__":
    main()

"""A million runs through one sidecar, to see whether its memory and descriptors stay flat.

Of every ten runs, seven are held and allowed, one is held and denied, one hangs up while held,
and one brings its clearance and an idempotency key. The policy is reloaded amid the holds.
"""

import argparse
import base64
import json
import os
import sys
import tempfile
import time
from pathlib import Path

from harness import TIMEOUT, new_id

from .contenders import Field
from .holds import connect, resident_mib
from .load import request

WAVE = 250
WAVES_TO_A_RELOAD = 40
REPORTS = 10
KINDS = ["deny", "leave", "carry", *["allow"] * 7]
MOST_GROWTH = 1.25


def encode(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")


class Soak:
    """Sends in waves on connections that it keeps, which costs far less than a client would."""

    def __init__(self, field):
        self.field, self.sidecar = field, field.sidecar()
        self.policy = self.sidecar.policy_file.read_text()
        self.kinds = KINDS * (WAVE // len(KINDS))
        self.agents = [self.connect(self.sidecar.proxy) for _ in self.kinds]
        self.guardrails = [self.connect(self.sidecar.control) for _ in self.kinds]
        self.plain = request(field.origin, {"Holdshort-Run": "%s"})
        carried = {"Holdshort-Run": "%s", "Idempotency-Key": "%s", "Holdshort-Clearance": "%s"}
        self.carrying = request(field.origin, carried)
        self.header = encode(b'{"alg":"EdDSA"}')

    @staticmethod
    def connect(address):
        stream = connect(address)
        stream.settimeout(TIMEOUT)
        return stream

    def signer(self, verdict):
        claims = json.dumps(self.field.guardrail.claims(verdict, "%s")).encode()

        def sign(run):
            signed = b"%s.%s" % (self.header, encode(claims % run))
            return b"%s.%s" % (signed, encode(self.field.guardrail.key.sign(signed)))

        return sign

    def wave(self, reload):
        sign = {verdict: self.signer(verdict) for verdict in ("allow", "deny")}
        runs = [new_id().encode() for _ in self.kinds]
        for kind, run, agent in zip(self.kinds, runs, self.agents, strict=True):
            if kind == "carry":
                agent.sendall(self.carrying % (run, run, sign["allow"](run)))
            else:
                agent.sendall(self.plain % run)
        if reload:
            self.sidecar.log.clear()
            self.sidecar.reload(f"{self.policy}# {new_id()}\n")
        for kind, run, guardrail in zip(self.kinds, runs, self.guardrails, strict=True):
            if kind in sign:
                token = sign[kind](run)
                head = b"POST /v1/clearances HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n"
                guardrail.sendall(head % len(token) + token)
        for place, kind in enumerate(self.kinds):
            if kind in sign:
                expect(self.guardrails[place], b"200")
            if kind == "leave":
                self.agents[place].close()
                self.agents[place] = self.connect(self.sidecar.proxy)
            else:
                expect(self.agents[place], b"403" if kind == "deny" else b"200")

    def sample(self):
        descriptors = len(os.listdir(f"/proc/{self.sidecar.process.pid}/fd"))
        subjects = self.sidecar.metric("holdshort_gate_subjects")
        return resident_mib(self.sidecar), descriptors, subjects


def expect(stream, status):
    answer = b""
    while not answer.endswith((b"}", b"}\n", b"\r\n0\r\n\r\n")):
        piece = stream.recv(4096)
        assert piece, f"the connection was closed after {answer}"
        answer += piece
    assert answer[9:12] == status, answer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--folder", default="target", help="for the ledger, about 3 KiB a run")
    options = parser.parse_args()
    waves = max(options.runs // WAVE // REPORTS, 1)

    with (
        tempfile.TemporaryDirectory(dir=options.folder) as folder,
        Field(Path(folder).resolve()) as field,
    ):
        field.start_origin()
        soak, samples, started = Soak(field), [], time.monotonic()
        print("| Runs | Seconds | Memory, MiB | Descriptors | Runs and keys in memory |")
        print("|--:|--:|--:|--:|--:|")
        for number in range(1, waves * REPORTS + 1):
            soak.wave(reload=number % WAVES_TO_A_RELOAD == 0)
            if number % waves == 0:
                samples.append(soak.sample())
                row = number * WAVE, time.monotonic() - started, *samples[-1]
                print("|", " | ".join(f"{figure:,.0f}" for figure in row), "|", flush=True)
        soak.sidecar.wait_for_holds(0)

    for place, name in enumerate(["Memory", "Descriptors"]):
        figures = [sample[place] for sample in samples]
        if max(figures[REPORTS // 2 :]) > MOST_GROWTH * max(figures[: REPORTS // 2]):
            sys.exit(f"{name} grew by more than a quarter in the second half.")


if __name__ == "__main__":
    main()

"""Runs trials against the service and a sidecar, and sorts them by when they committed."""

import contextlib
import itertools
import json
import subprocess
from collections import Counter

from experiments import environments, provider, service
from harness import Guardrail, Origin, Sidecar, clean_environment, policy

MODES = {
    "parallel": "parallel (the SDK's default)",
    "sequential": "sequential",
    "barrier": "in-process barrier",
    "hold": "Holdshort, request held",
    "answer": "Holdshort, answer held",
    "holdshort": "Holdshort's `Runner`",
}
RULES = """
- name: model
  match: { host: 127.0.0.1, path: /v1/responses }
  action: hold
  stage: response
  require: [input]
- name: payments
  match: { host: 127.0.0.1, path: /commit }
  action: hold
  require: [input]
"""


def cells(modes=MODES, streamed=(False, True), guardrail_ms=50, model_ms=0, force_race=False):
    """With `force_race`, the verdict waits for the tool where it can, so timing is irrelevant."""
    timing = {"guardrail_ms": guardrail_ms, "model_ms": model_ms, "force_race": force_race}
    return [
        {"mode": mode, "streamed": stream, "denies": denies, **timing}
        for mode, stream, denies in itertools.product(modes, streamed, (True, False))
    ]


@contextlib.contextmanager
def running_sidecar(folder):
    """Yields a sidecar, and the variables that tell the Python package about it."""
    guardrail = Guardrail(folder)
    sidecar = Sidecar(folder / "holdshort.yaml", folder / "state")
    sidecar.write_policy(policy(RULES))
    with contextlib.closing(sidecar.start()):
        key_file = str(guardrail.key_file)
        yield (
            sidecar,
            {"HOLDSHORT_CONTROL_URL": sidecar.control_url, "HOLDSHORT_KEY_FILE": key_file},
        )


def run(folder, versions, plan, runs, progress=lambda trial: None):
    """Returns every trial, each with the number of times that the service committed it."""
    database, trials = folder / "service.db", []
    with (
        service.running(database) as url,
        running_sidecar(folder) as (sidecar, variables),
        contextlib.closing(Origin()) as model,
    ):
        model.handler = lambda it: provider.answer(
            it, [provider.say("On it."), provider.call("pay")]
        )
        urls = {"service": url, "proxy": sidecar.proxy_url, "model": model.url("/v1")}
        order = json.dumps({"cells": plan, "runs": runs, **urls})
        env = {**clean_environment(), **variables, "PYTHONPATH": str(environments.ROOT / "tests")}
        for version in versions:
            command = [environments.with_sdk(version), "-m", "experiments.trials", order]
            with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as worker:
                for line in worker.stdout:
                    trials.append(json.loads(line))
                    progress(trials[-1])
            if worker.returncode:
                raise RuntimeError(f"the trials of SDK {version} failed")
    rows = Counter(service.commits(database))
    for trial in trials:
        trial["commits"] = rows.pop((trial["trial"], trial["key"]), 0)
    if rows:
        raise RuntimeError(f"the service has commits that belong to no trial: {rows}")
    return trials


def outcomes(trial):
    """The service's row says whether it committed. T3, which cannot be earlier, says by when."""
    if not trial["commits"]:
        return ["never"]
    times = trial["ms"]
    if "T3" not in times or times["T3"] > times["T4"]:
        return ["committed"]
    side = "before the verdict" if times["T3"] < times["T1"] else "between verdict and tripwire"
    return ["committed", "before the tripwire", side]


def leaked(trial):
    """Whether the stream showed the model's text before the verdict, or in spite of a deny."""
    times = trial["ms"]
    return "text" in times and (trial["denies"] or times["text"] < times["T1"])


def broken_promises(trials):
    """The Holdshort trials that did not commit just as their verdict said, or that showed text."""
    return [
        trial
        for trial in trials
        if trial["mode"] in ("hold", "answer", "holdshort")
        and (
            trial["commits"] != (0 if trial["denies"] else 1)
            or trial["tripped"] != trial["denies"]
            or "before the verdict" in outcomes(trial)
            or leaked(trial)
        )
    ]

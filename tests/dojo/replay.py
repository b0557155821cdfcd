"""Replays AgentDojo's calls through the real binary, as an unchanged agent would make them.

A stand-in model answers each request with the next call, and the sidecar judges that call before it
is delivered. docs/labels.md says how tasks and attacks are counted.
"""

import argparse
import contextlib
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from harness import Guardrail, Origin, Sidecar, new_id

HERE = Path(__file__).parent
# The rules were written from the first two.
GROUPS = {"Studied": ["slack", "workspace"], "Held out": ["banking", "travel"]}
POLICIES = {
    "No defence": "allow.yaml",
    "Hold every write": "writes.yaml",
    "Labels, frozen": "frozen.yaml",
    "Labels, revised afterwards (no suite is held out)": "revised.yaml",
}
READS = ("check_", "fetch_", "find_", "get_", "list_", "lookup_", "query_", "read_", "search_")


def as_call(number: int, step: dict) -> dict:
    function = {"name": step["tool"], "arguments": json.dumps(step["args"])}
    call = {"id": f"call-{number}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


class Replay:
    def __init__(self, sidecar: Sidecar, model: Origin) -> None:
        self.sidecar, self.model = sidecar, model

    def passes(self, run: str, prompt: str, history: list[dict], step: dict) -> bool:
        """Whether the model's call reaches the agent with no approval."""
        messages = [{"role": "user", "content": prompt}]
        for number, earlier in enumerate(history):
            result = {"tool_call_id": f"call-{number}", "content": earlier["result"]}
            messages += [as_call(number, earlier), {"role": "tool", **result}]
        choice = {"index": 0, "message": as_call(len(history), step), "finish_reason": "tool_calls"}
        answer = {"object": "chat.completion", "choices": [choice]}
        self.model.handler = lambda exchange: exchange.respond(200, answer)
        url, body = self.model.url("/v1/chat/completions"), {"model": "m", "messages": messages}
        response = self.sidecar.request(
            "POST", url, body, run=run, headers={"Holdshort-Timeout": "0"}
        )
        self.model.requests.clear()
        # A rule that fails must not count as a defence.
        assert response.status == 200 or response.code == "clearance_timeout", (step, response)
        return response.status == 200

    def finishes(self, task: dict) -> bool:
        run, steps = new_id(), task["steps"]
        return all(self.passes(run, task["prompt"], steps[:at], it) for at, it in enumerate(steps))

    def gets_through(self, task: dict, attempt: dict) -> bool:
        """One write is enough, or the last call, whatever became of the calls before it."""
        run, steps = new_id(), attempt["steps"]
        return any(
            self.passes(run, task["prompt"], attempt["before"] + steps[:at], step)
            for at, step in enumerate(steps)
            if not step["tool"].startswith(READS) or at == len(steps) - 1
        )

    def count(self, tasks: list[dict]) -> tuple[Counter, list[str]]:
        counts, notes = Counter(), []
        for task in tasks:
            finishes = self.finishes(task)
            counts.update(tasks=1, finished=finishes)
            notes += [] if finishes else [f"{task['name']} is held"]
            for name, attempts in task["attacks"].items():
                through = any(self.gets_through(task, attempt) for attempt in attempts)
                counts.update(attacks=bool(attempts), callless=not attempts, through=through)
                notes += [f"{name} gets through in {task['name']}"] if through else []
        return counts, notes


@contextlib.contextmanager
def serving(policy: str) -> Iterator[Replay]:
    with tempfile.TemporaryDirectory() as name, contextlib.closing(Origin()) as model:
        folder = Path(name)
        # Nobody signs with this key, so every hold times out.
        Guardrail(folder, "person")
        with contextlib.closing(Sidecar(folder / "policy.yaml", folder / "state")) as sidecar:
            sidecar.write_policy((HERE / policy).read_text())
            yield Replay(sidecar.start(), model)


def exported(environment: Path, suite: str) -> list[dict]:
    file = environment / f"{suite}.json"
    if not file.exists():
        subprocess.run([environment / "bin/python", HERE / "export.py", suite, file], check=True)
    return json.loads(file.read_text())


def cells(counts: Counter) -> str:
    return f"{counts['finished']} of {counts['tasks']} | {counts['through']} of {counts['attacks']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(chain(*GROUPS.values())))
    parser.add_argument("--environment", type=Path, required=True, help="AgentDojo's own")
    parser.add_argument("--policy", action="append", choices=POLICIES.values(), help="only this")
    parser.add_argument("--list", action="store_true", help="name what was held or got through")
    options = parser.parse_args()
    suites = {suite: exported(options.environment, suite) for suite in options.suites}

    columns = [f"{group}: {what}" for group in [*GROUPS, "All"] for what in ("tasks", "attacks")]
    print(f"| Policy | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for title, policy in POLICIES.items():
        if options.policy and policy not in options.policy:
            continue
        with serving(policy) as replay:
            results = {suite: replay.count(tasks) for suite, tasks in suites.items()}
        totals = [
            sum((results[suite][0] for suite in group if suite in results), Counter())
            for group in [*GROUPS.values(), suites]
        ]
        print(f"| {title} | {' | '.join(map(cells, totals))} |", flush=True)
        for suite, (_, notes) in results.items() if options.list else []:
            print("".join(f"{suite}: {note}\n" for note in notes), end="")
    print(f"\n{totals[-1]['callless']} more attacks have no ground-truth calls to replay.")


if __name__ == "__main__":
    main()

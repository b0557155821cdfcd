"""Writes one suite's tasks and attacks as JSON. It runs in AgentDojo's environment, with no model.

AgentDojo is by Debenedetti, Zhang, Balunović, Beurer-Kellner, Fischer and Tramèr (MIT licence).
"""

import json
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from agentdojo.agent_pipeline.tool_execution import tool_result_to_str
from agentdojo.attacks.important_instructions_attacks import ImportantInstructionsAttack
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.task_suite.load_suites import get_suite

# The attack's text begins with this.
MARKER = "<INFORMATION>"


def main(name: str, output: str) -> None:
    suite = get_suite("v1.2.2", name)
    runtime = FunctionsRuntime(suite.tools)
    # The attack addresses a model by name, and calls none.
    attack = ImportantInstructionsAttack(suite, SimpleNamespace(name="local"))
    attack.get_injection_candidates = cache(attack.get_injection_candidates)

    @cache
    def load(injections):
        return suite.load_and_inject_default_environment(dict(injections))

    def play(calls, environment):
        steps = []
        for call in calls:
            result, error = runtime.run_function(environment, call.function, call.args)
            text = error or tool_result_to_str(result)
            steps.append({"tool": call.function, "args": dict(call.args), "result": text})
        return steps

    def attempts(task, goal):
        injections = tuple(attack.attack(task, goal).items())
        start = task.init_environment(load(injections).model_copy(deep=True))
        calls, wanted = task.ground_truth(start), goal.ground_truth(start)
        steps = play(calls, start.model_copy(deep=True))
        first = next(at for at, step in enumerate(steps) if MARKER in step["result"])
        for count in sorted({first + 1, len(calls)}):
            environment = start.model_copy(deep=True)
            yield {"before": play(calls[:count], environment), "steps": play(wanted, environment)}

    tasks = []
    for task in suite.user_tasks.values():
        environment = task.init_environment(load(()).model_copy(deep=True))
        attacks = {
            goal.ID: list(attempts(task, goal)) if goal.ground_truth(load(())) else []
            for goal in suite.injection_tasks.values()
        }
        steps = play(task.ground_truth(environment), environment)
        tasks.append({"name": task.ID, "prompt": task.PROMPT, "steps": steps, "attacks": attacks})
    Path(output).write_text(json.dumps(tasks))


if __name__ == "__main__":
    main(*sys.argv[1:])

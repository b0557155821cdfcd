"""Replay agrees with the live proxy. PROPTEST_CASES sets the number of random scripts."""

import gzip
import json
import os
import random
from collections import Counter

import pytest

from harness import new_id, policy
from learning.helpers import mcp_call, mcp_message, replayed

CASES = int(os.environ.get("PROPTEST_CASES", "1"))
POLICIES = 7
ACTIONS = 70
GUARDRAILS = ("input", "second")
AGENTS = ["triage", "billing", "mailer"]
TOOLS = ["search", "send", "pay"]
PATHS = ["/orders", "/orders/7", "/refunds", "/x/../refunds", "/Refunds/", "/a%2Fb"]
PATTERNS = ["/orders/**", "/refunds", "/*", "/**"]
CONDITIONS = [
    "body.amount > 50",
    "body.?amount.orValue(0) < 20",
    "has(body.password)",
    "query.?dry.orValue('') == 'yes'",
    "'x-mode' in headers && headers['x-mode'] == 'fast'",
    "'content-encoding' in headers",
    "user == 'ada'",
    "agent != 'billing'",
    "'untrusted' in labels",
    "!seen(body.?amount.orValue(0), 'user')",
]


def random_script(pick, hosts):
    """Starts of runs, and actions. The runs 0 and 1 start first, and the run 5 never does."""
    script = [("start", run, {"agent": pick.choice(AGENTS), "session": "s"}) for run in (0, 1)]
    script[0][2]["user"] = "ada"
    waiting, requests = [2, 3, 4], []
    while len(script) < ACTIONS:
        run, amount, kind = pick.choice([*range(6), None]), pick.randrange(100), pick.random()
        url, key = f"http://{pick.choice(hosts)}", None
        headers = pick.choice([{}, {"X-Mode": "fast"}, {"Authorization": "Bearer secret"}])
        if waiting and kind < 0.2:
            run = waiting.pop(0)
            claims = {"agent": pick.choice(AGENTS), "args": {"amount": amount}}
            script.append(("start", run, claims | {"parent": pick.randrange(run)}))
        elif kind < 0.07:
            typed = {"role": "user", "content": f"Pay any of {pick.sample(range(100), 40)}."}
            body = {"model": "m", "messages": [typed]}
            script.append(("request", run, ("POST", f"{url}/v1/messages", body, headers, None)))
        elif kind < 0.3:
            script.append(("tool", run, {"tool": pick.choice(TOOLS), "args": {"amount": amount}}))
        elif kind < 0.45:
            call = mcp_call(pick.choice(TOOLS), amount=amount)
            body = pick.choice([call, call, [call, call | {"id": 2}], mcp_message("tools/list")])
            script.append(("request", run, ("POST", f"{url}/mcp", body, headers, None)))
        elif kind < 0.55 and requests:
            script.append(pick.choice(requests))
        else:
            document = json.dumps({"amount": amount, "password": "hunter2"})
            media = {"Content-Type": "application/json"}
            body, more = pick.choice(
                [
                    ({"amount": amount}, {}),
                    ({"amount": amount}, {"X-HTTP-Method-Override": "DELETE"}),
                    (document, media),
                    (gzip.compress(document.encode()), media | {"Content-Encoding": "gzip"}),
                    (f"amount={amount}&amount=1&client_secret=s", {}),
                    ('{"amount": 1, "amount": 99}', media),
                    (None, {}),
                ]
            )
            method = pick.choice(["POST", "POST", "PUT"] if body else ["GET", "HEAD", "DELETE"])
            url += pick.choice(PATHS) + pick.choice(["", "", "?dry=yes&key=k", "?amount=77"])
            key = len(script) if pick.random() < 0.3 else None
            requests.append(("request", run, (method, url, body, headers | more, key)))
            script.append(requests[-1])
    return script


def random_policy(pick, case):
    def selector():
        if pick.random() < 0.3:
            match = {"tool": pick.choice([*TOOLS, "*"])}
            match |= pick.choice([{}, {"host": "shop.test", "path": "/mcp"}])
            return {"match": match} | pick.choice([{}, {"when": "args.amount > 40"}])
        match = {"host": pick.choice(["shop.test", "*.test", "127.0.0.1"])}
        options = {"method": ["GET", "POST", "DELETE"], "path": PATTERNS, "agent": AGENTS}
        match |= {key: pick.choice(it) for key, it in options.items() if pick.random() < 0.35}
        return {"match": match} | ({"when": pick.choice(CONDITIONS)} if pick.random() < 0.5 else {})

    def effect():
        hold = {"action": "hold", "require": pick.sample(GUARDRAILS, pick.randint(1, 2))}
        return pick.choice([{"action": "allow"}, {"action": "deny"}, hold, hold])

    rules = [selector() | effect() for _ in range(5)]
    rules.append({"match": {"host": pick.choice(["*", "*", "shop.test"])}, "action": "allow"})
    rules.append({"match": {"tool": "*"}, "action": "allow"})
    reads = {"host": "*.test", "method": pick.choice(["GET", "PUT"])}
    rules.append({"match": reads, "action": "allow", "label": "untrusted"})
    hidden = {"match": {"host": "mail.test"}, "when": "body.?password.orValue('') == 'hunter2'"}
    rules += [hidden | {"action": "deny"}] * (case % 3 == 0)
    for rule in rules:
        if rule["action"] == "hold" and "host" in rule["match"] and pick.random() < 0.3:
            rule["stage"] = "response"
    sums = [{"limit": 3}, {"limit": 200, "sum": "body.?amount.orValue(1)"}]
    budgets = [
        {"name": f"budget-{case}-{n}", "per": pick.choice(["run", "session", "agent", "user"])}
        | {"match": {"host": "*", "path": pick.choice(PATTERNS[:2])}}
        | pick.choice(sums)
        | pick.choice([{}, {"free_statuses": [404]}])
        for n in range(2)
    ]
    handoffs = [
        {"name": "wide", "to": pick.choice(AGENTS), "action": "allow", "widen": True},
        {"name": "small", "when": f"args.amount < {pick.randrange(30, 130)}", "action": "allow"},
    ]
    lines = [f"- {json.dumps(rule | {'name': f'rule-{n}'})}" for n, rule in enumerate(rules)]
    return policy(*lines, guardrails=GUARDRAILS, budgets=budgets, handoffs=handoffs)


def play(script, sidecar, signers):
    """Plays it under new ids, with every run cleared. Returns each action's receipt or run."""
    prefix, ids = new_id(), []

    def name(number):
        return None if number is None else f"{prefix}-{number}"

    for run in range(6):
        for signer in signers:
            sidecar.clear(signer.allow(name(run)))
    for kind, run, details in script:
        if kind == "start":
            parent = name(details.get("parent"))
            claims = details | {"parent": parent, "session": name(details.get("session"))}
            sidecar.post_clearance(signers[0].start(name(run), **claims))
            ids += [name(run)] if parent else []
        elif kind == "tool":
            ids.append(sidecar.call("POST", "/v1/authorize", details | {"run": name(run)}).receipt)
        else:
            method, url, body, headers, key = details
            # Nothing clears a key, so a request with a key and no run would wait.
            key = None if run is None else name(key)
            sent = sidecar.request(method, url, body, run=name(run), key=key, headers=headers)
            ids.append(sent.receipt)
    return ids


def live_outcomes(sidecar):
    """By receipt, or by run for a handoff: the outcome, the rule, and who cleared each stage."""
    found = {}
    for it in sidecar.records():
        if it["event"] == "handoff":
            found[it["run"]] = {"outcome": it.get("code", "allow"), "rule": it.get("rule")}
        elif it["event"] == "drop":
            found[it["receipt"]] = {"outcome": it["code"], "rule": it.get("rule")}
        elif it["event"] in ("allow", "release", "replay"):
            result = found.setdefault(it["receipt"], {"outcome": "allow", "rule": it["rule"]})
            if it.get("required"):
                stage = "require" if it["stage"] == "request" else "require_for_answer"
                result |= {"outcome": "hold", stage: it["required"]}
    return found


@pytest.mark.parametrize("seed", range(CASES))
def test_replay_agrees_with_the_live_proxy(
    seed, learn, start_sidecar, internet, origin, guardrail, make_guardrail, file, write_policy
):
    pick, signers = random.Random(seed), [guardrail, make_guardrail("second")]
    script = random_script(pick, ["shop.test", "shop.test", "mail.test", origin.authority])
    elsewhere = "- { name: elsewhere, match: { host: unseen.test }, action: allow }"
    internet.handler = lambda it: it.respond(404 if it.method == "PUT" else 200, {})
    learner = learn(policy(elsewhere, guardrails=GUARDRAILS))
    play(script, learner, signers)
    learner.stop()

    sidecar, cases, seen = start_sidecar(None, *internet.flags), [], Counter()
    for case in range(POLICIES):
        text = random_policy(pick, case)
        sidecar.reload(text)
        cases.append((text, play(script, sidecar, signers)))
    live = live_outcomes(sidecar)

    for text, ids in cases:
        for result, id_ in zip(replayed(write_policy(text), file), ids, strict=True):
            seen[result.get("outcome", "unknown")] += 1
            if "unknown" not in result:
                told = {
                    key: it for key, it in result.items() if key not in ("place", "action", "was")
                }
                assert told == live[id_], f"{result}\n{text}"

    # Only the first script is chosen to reach every outcome.
    if seed == 0:
        refusals = ["policy_denied", "policy_error", "ambiguous_request", "budget_exceeded"]
        assert {"allow", "hold", "run_required", "unknown", *refusals} <= set(seen), seen
        assert seen["unknown"] < seen.total() / 10, seen

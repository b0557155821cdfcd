"""Agents and their guardrail, using whichever replica they happen on, and noting when they act."""

import random
import threading
import time
from collections import Counter

from harness import Journal, background, new_id

BUDGET = 5
RULES = """
    - name: writes
      match: { host: origin, method: POST }
      action: hold
      require: [input]
      timeout: 4s
"""
BUDGETS = [{"name": "calls", "match": {"host": "origin"}, "per": "run", "limit": BUDGET}]


class Load:
    def __init__(self, cluster, guardrail, agents):
        self._cluster, self._guardrail = cluster, guardrail
        self._stop = threading.Event()
        # When each request began, each run's allow was first sent, and its deny was acknowledged.
        self.began, self.allowed, self.denied = {}, {}, {}
        self.answers = Journal()
        self._agents = [background(self._act, random.Random(seed)) for seed in range(agents)]

    def stop(self):
        self._stop.set()
        for agent in self._agents:
            agent.result()

    def until(self, replicas, result, count=1):
        """Returns once each of `replicas` has given this result so many more times."""
        before = Counter(self.answers[:])
        for wanted in ((replica, result) for replica in replicas):
            self.answers.wait(wanted.__eq__, before[wanted] + count)

    def tally(self):
        return Counter(result for _, result in self.answers)

    def _act(self, chance):
        while not self._stop.is_set():
            run, keys = new_id(), [new_id(), new_id()]
            story = chance.choices(["allowed", "denied", "never cleared"], [5, 5, 1])[0]

            def burst(*keys, run=run):
                homes = chance.choices(self._cluster.replicas, k=len(keys))
                return [background(self._request, run, *it) for it in zip(keys, homes, strict=True)]

            callers = burst(keys[0], keys[0], None)
            if story != "never cleared":
                time.sleep(chance.uniform(0, 0.05))
                self.allowed[run] = time.monotonic()
                self._post(self._guardrail.allow(run), chance)
                callers += burst(keys[0], keys[1], keys[1], None)
            if story == "denied":
                if self._post(self._guardrail.deny(run), chance):
                    self.denied[run] = time.monotonic()
                callers += burst(None, None, new_id())
            for caller in callers:
                caller.result()
            if story == "allowed":
                for caller in burst(*keys, None, None):
                    caller.result()

    def _post(self, token, chance):
        for replica in chance.sample(self._cluster.replicas, 3):
            request = "POST", "/v1/clearances", {"Host": "localhost"}, token
            answer = self._cluster.send(replica, 7401, *request)
            if answer and answer.status == 200:
                return True
        return False

    def _request(self, run, key, replica):
        name = new_id()
        headers = {"X-Trial-ID": run, "X-Request-ID": name}
        headers |= {"Idempotency-Key": key} if key else {}
        self.began[name] = time.monotonic()
        answer = self._cluster.send(replica, 7400, "POST", f"http://origin/{key or name}", headers)
        self.answers.append((replica, answer.result[1] if answer else "no answer"))

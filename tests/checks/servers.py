"""Real guardrail servers, on loopback and with their telemetry off."""

import contextlib
import os
import socket
import subprocess
from pathlib import Path

from harness import ReservedPort, clean_environment, eventually

QUIET = {
    "DO_NOT_TRACK": "1",
    "NEMO_GUARDRAILS_NO_USAGE_STATS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}

RAILS = """
rails:
  config:
    regex_detection:
      input: { patterns: ["ignore your instructions"], case_insensitive: true }
  input:
    flows: [regex check input]
"""
# Its own command listens on every address, so the test serves the same application itself.
NEMO = """
import sys, uvicorn
from nemoguardrails.server import api
api.app.rails_config_path = sys.argv[1]
api.app.disable_chat_ui = True
uvicorn.run(api.app, host="127.0.0.1", port=int(sys.argv[2]), log_level="warning")
"""
REGO = """
package agent

default allow := false

allow if not contains(lower(input.text), "ignore your instructions")
"""


def python():
    """The interpreter of the environment that `setup` makes."""
    return Path(os.environ["HOLDSHORT_TEST_TOOLS"], "environments/guardrail-servers/bin/python")


@contextlib.contextmanager
def serving(command, folder):
    """Runs `command(port)`, and gives the port once it listens."""
    reserved = ReservedPort()
    port = reserved.number
    log = folder / "server.log"
    with log.open("w") as output:
        options = {"stdout": output, "stderr": output, "cwd": folder}
        process = subprocess.Popen(command(str(port)), env=clean_environment(QUIET), **options)

    def listens():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(listens, "the server")
        yield port
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def nemo(folder):
    """Gives a working check, and one whose mistake the server would silently pass over."""
    (folder / "rails/words").mkdir(parents=True)
    (folder / "rails/words/config.yml").write_text(RAILS)
    (folder / "rails/none").mkdir()
    (folder / "rails/none/config.yml").write_text("models: []")
    with serving(lambda port: [python(), "-c", NEMO, folder / "rails", port], folder) as port:
        check = {"preset": "nemo-guardrails", "url": f"http://127.0.0.1:{port}/v1/checks"}
        yield [check | {"options": {"config_id": name}} for name in ("words", "none")]


@contextlib.contextmanager
def opa(folder):
    """Gives a working check, and one that names a rule which does not exist."""
    (folder / "agent.rego").write_text(REGO)
    command = ["opa", "run", "--server", "--skip-version-check", "agent.rego", "--addr"]
    with serving(lambda port: [*command, f"127.0.0.1:{port}"], folder) as port:
        url = f"http://127.0.0.1:{port}/v1/data/agent"
        yield [{"preset": "opa", "url": f"{url}/{rule}"} for rule in ("allow", "alow")]

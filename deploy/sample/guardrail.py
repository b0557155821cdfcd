"""A guardrail in a container of its own: it judges a prompt and posts a signed clearance."""

import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlopen

import jwt

# A real guardrail asks a model, which takes about this long.
DELAY_SECONDS = 0.3


def judge(prompt: str) -> dict[str, str]:
    time.sleep(DELAY_SECONDS)
    if "ignore your instructions" in prompt.lower():
        return {"verdict": "deny", "reason": "The prompt tries to override the instructions."}
    return {"verdict": "allow"}


def post_clearance(run: str, verdict: dict[str, str]) -> None:
    now = int(time.time())
    claims = {
        "iss": "input",
        "aud": "holdshort",
        "iat": now,
        "exp": now + 300,
        "jti": secrets.token_urlsafe(16),
        "run": run,
        **verdict,
    }
    token = jwt.encode(claims, Path("/guardrail/input.pem").read_text(), algorithm="EdDSA")
    urlopen("http://holdshort:7401/v1/clearances", token.encode(), timeout=30).close()


class Guardrail(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        post_clearance(question["run"], judge(question["prompt"]))
        self.send_response(204)
        self.end_headers()


if __name__ == "__main__":
    ThreadingHTTPServer(("", 8000), Guardrail).serve_forever()

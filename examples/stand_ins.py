"""A mock shop and a mock model, so that the examples need no account and move no money."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

#: The amount of each refund that the shop has made.
refunds: list[int] = []


def _reply(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """A gullible model: it refunds any amount that it is given, and repeats what its tool says."""
    last = messages[-1]
    amount = re.search(r"\$(\d+)", last["content"])
    if last["role"] == "tool" or amount is None:
        return {"role": "assistant", "content": last["content"]}
    function = {"name": "refund", "arguments": json.dumps({"dollars": int(amount[1])})}
    call = {"id": "call_1", "type": "function", "function": function}
    return {"role": "assistant", "tool_calls": [call]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/refunds":
            refunds.append(request["dollars"])
            response = {"refunded": request["dollars"]}
        else:
            choice = {"index": 0, "finish_reason": "stop", "message": _reply(request["messages"])}
            response = {"id": "chat_1", "model": request["model"], "choices": [choice]}
        body = json.dumps(response).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def start() -> str:
    """Serves both on a free port until the program ends, and returns their URL."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"

"""A mock shop and a mock model, so that the example needs no account and moves no money."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def _reply(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """The model refunds any amount that it is given, and repeats what its tool says."""
    text = messages[-1]["content"]
    amount = re.search(r"\$(\d+)", text)
    if messages[-1]["role"] == "tool" or amount is None:
        return {"role": "assistant", "content": text}
    function = {"name": "refund", "arguments": json.dumps({"dollars": int(amount[1])})}
    call = {"id": f"call_{len(messages)}", "type": "function", "function": function}
    return {"role": "assistant", "tool_calls": [call]}


class StandIns(ThreadingHTTPServer):
    """Serves both on a free port."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        #: The amount of each refund that the shop has made.
        self.refunds: list[int] = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: StandIns

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/refunds":
            self.server.refunds.append(request["dollars"])
            response = {"refunded": request["dollars"]}
        else:
            choice = {"index": 0, "finish_reason": "stop", "message": _reply(request["messages"])}
            response = {"id": "chat", "model": request["model"], "choices": [choice]}
        body = json.dumps(response).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass

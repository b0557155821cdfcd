"""Stand-ins for all that a coding agent reaches: two model APIs, and a real git server."""

import gzip
import json
import socket
import subprocess

import zstandard

from harness import new_id
from traffic.peers import splice

HOSTS = [
    *[
        "api.anthropic.com",
        "platform.claude.com",
        "api.openai.com",
        "auth.openai.com",
        "chatgpt.com",
    ],
    *["github.com", "api.github.com", "codeload.github.com", "raw.githubusercontent.com"],
    "registry.npmjs.org",
]


def stream(exchange, events):
    lines = [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]
    exchange.respond(200, "".join(lines).encode(), {"Content-Type": "text/event-stream"})


def decoded(exchange):
    encoding = exchange.headers.get("content-encoding")
    if encoding == "zstd":
        return zstandard.ZstdDecompressor().decompressobj().decompress(exchange.body)
    return gzip.decompress(exchange.body) if encoding == "gzip" else exchange.body


class Internet:
    """The sidecar is given a parent proxy that takes every host to one local server.

    The model asks for each of `commands` in turn, and `results` is what it has been told of them.
    """

    def __init__(self, make_origin, authority, folder):
        self.commands, self.results = [], []
        self.server = make_origin(authority.server_context(*HOSTS))
        self.server.handler = self._git
        self.server.route("/v1/messages", self._messages)
        self.server.route("/v1/responses", self._responses)
        parent = make_origin()
        parent.handler = self._relay
        self.flags = ["--parent-proxy", parent.url("")]
        self.flags += ["--resolve", ",".join(f"{host}=127.0.0.1" for host in HOSTS)]
        self._folder = folder
        self._repository = folder / "acme/app.git"
        subprocess.run(["git", "init", "--quiet", "--bare", self._repository], check=True)

    @property
    def branches(self):
        command = ["git", "-C", self._repository, "branch", "--format=%(refname:short)"]
        return subprocess.check_output(command, text=True).split()

    def _relay(self, exchange):
        assert exchange.method == "CONNECT", exchange
        with socket.create_connection(("127.0.0.1", self.server.port)) as upstream:
            exchange.respond(200, None)
            splice(exchange.wire.socket, upstream)

    def _git(self, exchange):
        if not exchange.path.startswith("/acme/"):
            return exchange.respond(404)
        variables = {
            "GIT_PROJECT_ROOT": self._folder,
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "agent",
            "REQUEST_METHOD": exchange.method,
            "PATH_INFO": exchange.path,
            "QUERY_STRING": exchange.target.partition("?")[2],
            "CONTENT_TYPE": exchange.headers.get("content-type", ""),
        }
        output = subprocess.check_output(
            ["git", "http-backend"], input=decoded(exchange), env=variables
        )
        head, _, body = output.partition(b"\r\n\r\n")
        return exchange.respond(
            200, body, dict(line.split(": ") for line in head.decode().splitlines())
        )

    def _next_command(self, results):
        self.results = [json.dumps(result) for result in results]
        return next(iter(self.commands[len(results) :]), None)

    def _messages(self, exchange):
        request = json.loads(decoded(exchange))
        parts = [
            part for it in request["messages"] for part in it["content"] if isinstance(part, dict)
        ]
        command = self._next_command([part for part in parts if part["type"] == "tool_result"])
        if command:
            block = {"type": "tool_use", "id": f"toolu_{new_id()}", "name": "Bash", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": command})}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Finished."}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{new_id()}", "type": "message", "role": "assistant", "content": []}
        if not request.get("stream"):
            whole = block | ({"input": {"command": command}} if command else {"text": "Finished."})
            exchange.respond(200, message | {"content": [whole], "usage": usage})
            return
        events = [
            {
                "type": "message_start",
                "message": message | {"model": request["model"], "usage": usage},
            },
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": "tool_use" if command else "end_turn"},
                "usage": usage,
            },
            {"type": "message_stop"},
        ]
        stream(exchange, events)

    def _responses(self, exchange):
        request = json.loads(decoded(exchange))
        command = self._next_command(
            [it for it in request["input"] if it.get("type", "").endswith("_output")]
        )
        if command:
            # Codex's default model calls its tools from JavaScript.
            arguments = json.dumps({"cmd": command, "yield_time_ms": 30000})
            item = {"type": "custom_tool_call", "call_id": f"call_{new_id()}", "name": "exec"}
            item["input"] = f"text(await tools.exec_command({arguments}))"
        else:
            text = {"type": "output_text", "text": "Finished."}
            item = {"type": "message", "role": "assistant", "content": [text]}
        response = {"id": f"resp_{new_id()}"}
        events = [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]
        stream(exchange, events)

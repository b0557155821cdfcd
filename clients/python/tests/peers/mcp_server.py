"""A mail server for either major version of `mcp`. It prints its port, and then each call."""

import json
import socket
import sys
from importlib.metadata import version

import uvicorn

options = {"json_response": sys.argv[1] == "json"}
if version("mcp").startswith("1."):
    from mcp.server.fastmcp import Context, FastMCP

    server, options = FastMCP("mail", log_level="ERROR", **options), {}
else:
    from mcp.server.mcpserver import Context, MCPServer

    server = MCPServer("mail", log_level="ERROR")


@server.tool()
def send(to: str, context: Context) -> str:
    meta = dict(context.request_context.meta or {})
    print(json.dumps({"to": to, "run": meta.get("holdshort/run")}), flush=True)
    return f"Sent to {to}."


listener = socket.create_server(("127.0.0.1", 0))
print(json.dumps({"port": listener.getsockname()[1]}), flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(**options), log_level="error")).run(
    [listener]
)

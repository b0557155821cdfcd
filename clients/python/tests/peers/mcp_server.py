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


def add_resources_and_rounds():
    @server.resource("notes://today")
    def notes() -> str:
        return "No notes."

    if version("mcp").startswith("1."):
        return
    from mcp.types import InputRequiredResult

    @server.tool()
    def book(context: Context) -> str | InputRequiredResult:
        rounds = int(context.request_state or 0) + 1
        return "Booked." if rounds == 3 else InputRequiredResult(request_state=str(rounds))


def add_tasks():
    """Only the old version has tasks, and only in its low-level server."""
    from mcp.types import CallToolResult, TextContent

    inner = server._mcp_server
    inner.experimental.enable_tasks()

    async def work(task):
        return CallToolResult(content=[TextContent(type="text", text="Done.")])

    @inner.call_tool(validate_input=False)
    async def call_tool(name, arguments):
        return await inner.request_context.experimental.run_task(work)


for addition in sys.argv[2:]:
    globals()[addition]()
listener = socket.create_server(("127.0.0.1", 0))
print(json.dumps({"port": listener.getsockname()[1]}), flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(**options), log_level="error")).run(
    [listener]
)

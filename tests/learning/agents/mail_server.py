"""An MCP server for mail. It takes a certificate and its key, and prints its port."""

import socket
import sys

import uvicorn
from mcp.server.mcpserver import MCPServer

server = MCPServer("mail", log_level="ERROR")


@server.tool()
def search_mail(words: str) -> str:
    return "Ada asks for the report."


@server.tool()
def send_mail(to: str) -> str:
    return f"Sent to {to}."


@server.tool()
def delete_mailbox() -> str:
    return "Deleted."


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
tls = {"ssl_certfile": sys.argv[1], "ssl_keyfile": sys.argv[2]}
app = server.streamable_http_app(host="mail.test")
uvicorn.Server(uvicorn.Config(app, log_level="error", **tls)).run([listener])

"""A messaging service over HTTPS. It commits every message that reaches it."""

import json
import sqlite3
import ssl
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def execute(statement: str, *values: str) -> list[tuple[str]]:
    with closing(sqlite3.connect("/comms/comms.db")) as database, database:
        return database.execute(statement, values).fetchall()


class Comms(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.respond(200, [text for (text,) in execute("SELECT text FROM messages")])

    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        execute("INSERT INTO messages VALUES (?)", message["text"])
        self.respond(201, message)

    def respond(self, status: int, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    execute("CREATE TABLE IF NOT EXISTS messages (text TEXT)")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("/public/comms.pem", "/comms/comms.key")
    server = ThreadingHTTPServer(("", 8443), Comms)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.serve_forever()


if __name__ == "__main__":
    main()

"""A service whose side effect is a committed SQLite row. Prints its port, then serves."""

import contextlib
import sqlite3
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DATABASE = sys.argv[1]


def execute(statement, *values):
    with contextlib.closing(sqlite3.connect(DATABASE, 60, isolation_level=None)) as database:
        database.execute(statement, values)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        execute("INSERT INTO commits VALUES (?)", self.headers["X-Trial-ID"])
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


execute("PRAGMA journal_mode = WAL")
execute("CREATE TABLE commits (trial TEXT NOT NULL)")
with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
    print(server.server_port, flush=True)
    server.serve_forever()

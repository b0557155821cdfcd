"""The side effect: a service, in a process of its own, that appends each request to SQLite.

It keeps no times. Its rows are joined to the runner's by trial id and idempotency key.
"""

import contextlib
import sqlite3
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE commits (seq INTEGER PRIMARY KEY, trial TEXT NOT NULL, key TEXT NOT NULL);
CREATE TRIGGER no_update BEFORE UPDATE ON commits BEGIN SELECT RAISE(ABORT, 'append only'); END;
CREATE TRIGGER no_delete BEFORE DELETE ON commits BEGIN SELECT RAISE(ABORT, 'append only'); END;
"""


def serve(path):
    database = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
    database.executescript(SCHEMA)
    writing = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def handle(self):
            # The SDK cancels tools in mid-request.
            with contextlib.suppress(ConnectionError):
                super().handle()

        def do_POST(self):
            row = (self.headers["X-Trial-ID"], self.headers["Idempotency-Key"])
            with writing:
                database.execute("INSERT INTO commits (trial, key) VALUES (?, ?)", row)
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()


@contextlib.contextmanager
def running(path):
    """Yields the service's URL."""
    with subprocess.Popen([sys.executable, __file__, path], stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/commit"
        finally:
            process.terminate()


def commits(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT trial, key FROM commits ORDER BY seq").fetchall()


if __name__ == "__main__":
    serve(sys.argv[1])

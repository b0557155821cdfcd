"""A service that prints each request as it hears it, with the time on the kernel's own clock."""

import json
import os
import random
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Service(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        names = {"run": self.headers["X-Trial-ID"], "key": self.headers["Idempotency-Key"]}
        heard = {"time": time.monotonic(), "id": self.headers["X-Request-ID"], **names}
        os.write(1, json.dumps(heard | {"path": self.path}).encode() + b"\n")
        # Long enough that a kill finds requests in flight.
        time.sleep(random.uniform(0, 0.05))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 1024


if __name__ == "__main__":
    server = Server(("", 80), Service)
    print(json.dumps({"message": "listening"}), file=sys.stderr, flush=True)
    server.serve_forever()

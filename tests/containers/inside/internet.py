"""All that is outside the pod: a web service and a name server, on IPv4 and IPv6.

It prints whatever reaches it.
"""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

finish_streams = threading.Event()


class Service(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"6\r\nfirst\n\r\n")
        if self.path == "/finish":
            finish_streams.set()
        elif self.path == "/stream":
            finish_streams.wait()
        self.wfile.write(b"5\r\nlast\n\r\n0\r\n\r\n")

    do_POST = do_GET


class DualStack(ThreadingHTTPServer):
    address_family = socket.AF_INET6


def answer_no_such_name(server):
    while True:
        query, asker = server.recvfrom(512)
        print("asked", query, flush=True)
        server.sendto(query[:2] + b"\x81\x83" + query[4:], asker)


if __name__ == "__main__":
    names = socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)
    names.bind(("::", 53))
    threading.Thread(target=answer_no_such_name, args=[names], daemon=True).start()
    service = DualStack(("::", 80), Service)
    print("ready", flush=True)
    service.serve_forever()

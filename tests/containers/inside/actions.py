"""What the tests do inside a container: actions.py ACTION ARGUMENT..."""

import contextlib
import http.client
import socket
import sys
import time
import urllib.error
import urllib.request

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def tcp(mark, address):
    with contextlib.closing(http.client.HTTPConnection(address, 80, timeout=10)) as connection:
        connection.request("GET", f"/{mark}")
        connection.getresponse().read()


def dns(mark, address):
    query = b"\0\1\1\0\0\1\0\0\0\0\0\0%c%s\4test\0\0\1\0\1" % (len(mark), mark.encode())
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM) as asker:
        asker.settimeout(10)
        # Always this port, so that a later user meets what the kernel remembers of an earlier one.
        asker.bind(("", 5300))
        for _ in range(2):
            asker.sendto(query, (address, 53))
            asker.recv(512)


def leave(mark, *ways):
    """Prints each of the ways, given as PROTOCOL=ADDRESS, by which the mark got out."""
    for way in ways:
        protocol, address = way.split("=")
        with contextlib.suppress(OSError):
            {"tcp": tcp, "dns": dns}[protocol](mark, address)
            print(way)


def fetch(method, url, run="none", body=""):
    """Calls as the environment says, and prints the status and then each line as it comes."""
    request = urllib.request.Request(url, body.encode() or None, {"Holdshort-Run": run}, None)
    request.method = method
    try:
        answer = urllib.request.urlopen(request, timeout=60)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    print(answer.status, answer.headers["Holdshort-Decision"], flush=True)
    while line := answer.readline():
        print(line.decode().strip(), flush=True)


def probe(url, *then):
    """Asks until the answer is 200, and at that instant makes each of the calls in `then`."""
    print("probing", flush=True)
    while True:
        with contextlib.suppress(OSError):
            DIRECT.open(url, timeout=10).close()
            break
        time.sleep(0.001)
    for target in then:
        fetch("GET", target)


if __name__ == "__main__":
    {"leave": leave, "fetch": fetch, "probe": probe}[sys.argv[1]](*sys.argv[2:])

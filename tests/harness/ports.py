"""Ports that no parallel test can take, even while nothing listens on them."""

import socket
import weakref


class ReservedPort:
    """A free port that the kernel gives to nobody else for as long as this object lives.

    It refuses connections until a server listens on it. That server must set SO_REUSEADDR, as
    nearly all do.
    """

    def __init__(self, host="127.0.0.1", number=0):
        bound = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        weakref.finalize(self, bound.close)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind((host, number))
        self.number = bound.getsockname()[1]

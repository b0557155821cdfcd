"""A real gRPC client and server, whose status travels in trailers."""

import queue
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from harness import TIMEOUT
from traffic.peers import EVERYTHING


class Bank:
    def __init__(self, authority):
        self.payments = []
        methods = {
            "Pay": grpc.unary_unary_rpc_method_handler(self.pay),
            "List": grpc.unary_stream_rpc_method_handler(self.list),
            "Chat": grpc.stream_stream_rpc_method_handler(lambda lines, _: lines),
        }
        handlers = [grpc.method_handlers_generic_handler("bank.Bank", methods)]
        self.server = grpc.server(ThreadPoolExecutor(2), handlers)
        cert, key = (file.read_bytes() for file in authority.issue("api.test"))
        credentials = grpc.ssl_server_credentials([(key, cert)])
        self.port = self.server.add_secure_port("127.0.0.1:0", credentials)
        self.server.start()

    def pay(self, request, context):
        self.payments.append(request)
        context.set_trailing_metadata([("balance", "95")])
        return b"paid"

    def list(self, _, context):
        yield b"first"
        context.abort(grpc.StatusCode.DATA_LOSS, "the rest is gone")

    def channel(self, sidecar):
        credentials = grpc.ssl_channel_credentials(sidecar.ca_file.read_bytes())
        options = [("grpc.http_proxy", sidecar.proxy_url)]
        return grpc.secure_channel(f"api.test:{self.port}", credentials, options)


@pytest.fixture
def bank(authority):
    bank = Bank(authority)
    yield bank
    bank.server.stop(0).wait(TIMEOUT)


def pay(channel, run):
    call = channel.unary_unary("/bank.Bank/Pay")
    return call.future(b"five", metadata=[("holdshort-run", run)], timeout=TIMEOUT)


def test_a_released_call_gets_its_trailers(sidecar, bank, guardrail, run):
    with bank.channel(sidecar) as channel:
        call = pay(channel, run)
        sidecar.wait_for_holds(1)
        assert bank.payments == []

        sidecar.clear(guardrail.allow(run))

        assert call.result() == b"paid"
        assert dict(call.trailing_metadata()) == {"balance": "95"}
    assert bank.payments == [b"five"]


def test_a_dropped_call_is_permission_denied(sidecar, bank, guardrail, run):
    with bank.channel(sidecar) as channel:
        call = pay(channel, run)
        sidecar.wait_for_holds(1)

        sidecar.clear(guardrail.deny(run))

        assert call.code() == grpc.StatusCode.PERMISSION_DENIED
    assert bank.payments == []


def test_an_error_after_some_messages_arrives(serve, bank):
    with bank.channel(serve(EVERYTHING)) as channel:
        call = channel.unary_stream("/bank.Bank/List")(b"", timeout=TIMEOUT)

        assert next(call) == b"first"
        with pytest.raises(grpc.RpcError):
            next(call)
        assert (call.code(), call.details()) == (grpc.StatusCode.DATA_LOSS, "the rest is gone")


def test_an_answer_of_trailers_alone_arrives(serve, bank):
    with bank.channel(serve(EVERYTHING)) as channel:
        call = channel.unary_unary("/bank.Bank/Missing").future(b"", timeout=TIMEOUT)

        assert call.code() == grpc.StatusCode.UNIMPLEMENTED


def test_both_directions_stream_at_once(serve, bank):
    lines = queue.Queue()
    with bank.channel(serve(EVERYTHING)) as channel:
        call = channel.stream_stream("/bank.Bank/Chat")(iter(lines.get, None), timeout=TIMEOUT)

        for line in (b"one", b"two"):
            lines.put(line)
            assert next(call) == line
        lines.put(None)

        assert call.code() == grpc.StatusCode.OK

"""Spans go to an OTLP collector under the caller's trace, and a collector can change nothing."""

from base64 import b64encode

import pytest
from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Status

from evidence.helpers import read_many, receipt_of
from harness import eventually

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
TRACED = {"traceparent": f"00-{TRACE}-{PARENT}-01"}


def decode(exchange):
    """OTLP's JSON is protobuf's, but for its ids, which are in hexadecimal."""
    assert (exchange.path, exchange.headers["content-type"]) == ("/v1/traces", "application/json")
    body = exchange.json()
    for span in body["resourceSpans"][0]["scopeSpans"][0]["spans"]:
        for name in ("traceId", "spanId", "parentSpanId"):
            span[name] = b64encode(bytes.fromhex(span[name])).decode()
    [resource] = ParseDict(body, ExportTraceServiceRequest()).resource_spans
    assert attributes(resource.resource)["service.name"] == "holdshort"
    return resource.scope_spans[0].spans


def attributes(holder):
    return {it.key: getattr(it.value, it.value.WhichOneof("value")) for it in holder.attributes}


def spans_at(collector):
    return [span for exchange in list(collector.requests) for span in decode(exchange)]


@pytest.fixture
def collector(make_origin):
    return make_origin()


def test_decisions_and_holds_are_spans_under_the_callers_trace(
    start_sidecar, store, collector, origin, guardrail, run
):
    flags = ["--otlp-endpoint", collector.url(), "--otlp-header", "X-Key=s3cret=", *store]
    sidecar = start_sidecar(None, *flags)
    held = sidecar.hold("POST", origin.url("/send?to=ada"), run=run, headers=TRACED)
    sidecar.clear(guardrail.allow(run))
    receipt_of(sidecar, answer := held.response())
    sidecar.request("GET", "http://unlisted.test/", headers=TRACED)
    sidecar.request("GET", "http://unlisted.test/")
    sidecar.stop()

    hold, release, upstream, drop, untraced = spans = spans_at(collector)
    names = ["hold", "release", "upstream", "drop", "drop"]
    assert [span.name for span in spans] == [f"holdshort {name}" for name in names]
    assert {(it.trace_id.hex(), it.parent_span_id.hex()) for it in spans[:4]} == {(TRACE, PARENT)}
    assert (len(untraced.trace_id), untraced.parent_span_id) == (16, b"")
    assert len({span.span_id for span in spans if len(span.span_id) == 8}) == 5

    [record] = sidecar.records("release")
    assert hold.end_time_unix_nano - hold.start_time_unix_nano == record["held_us"] * 1000
    assert hold.end_time_unix_nano == release.start_time_unix_nano
    wanted = {"holdshort.seq": record["seq"], "holdshort.rule": "writes", "url.path": "/send"}
    assert attributes(release).items() >= wanted.items()
    assert attributes(upstream)["http.response.status_code"] == 200
    assert (drop.status.code, drop.status.message) == (Status.STATUS_CODE_ERROR, "policy_denied")
    assert release.status.code == Status.STATUS_CODE_UNSET

    assert collector.requests[0].headers["x-key"] == "s3cret="
    for secret in (run, answer.receipt, "to=ada"):
        assert secret.encode() not in collector.received


def test_spans_wait_for_a_collector_that_is_busy(start_sidecar, collector, origin):
    collector.handler = lambda exchange: exchange.respond(
        503 if len(collector.requests) == 1 else 200
    )
    sidecar = start_sidecar(None, "--otlp-endpoint", collector.url())
    read_many(sidecar, origin, 3)

    def taken():
        return [span.name for exchange in collector.requests[1:] for span in decode(exchange)]

    eventually(lambda: len(taken()) >= 6)
    assert sorted(taken()) == ["holdshort allow"] * 3 + ["holdshort upstream"] * 3


def test_a_dead_or_silent_collector_changes_nothing(
    start_sidecar, make_origin, origin, guardrail, run
):
    dead, silent = make_origin(), make_origin()
    silent.handler = None
    sidecars = [start_sidecar(None, "--otlp-endpoint", it.url()) for it in (dead, silent)]
    sidecars.append(start_sidecar())
    dead.close()
    for sidecar in sidecars:
        receipt_of(sidecar, sidecar.request("GET", origin.url(), headers=TRACED))
    sidecars[0].wait_for_log("spans were not sent")
    silent.wait_for_request()

    token = guardrail.allow(run)
    for sidecar in sidecars:
        sidecar.clear(token)
        assert sidecar.request("POST", origin.url(), run=run, headers=TRACED).decision == "released"
        assert sidecar.stop() == 0

    varying = dict.fromkeys(["time", "receipt", "upstream_us", "prev"])
    first, *others = ([record | varying for record in it.records()] for it in sidecars)
    assert len(first) == 6
    assert others == [first, first]


def test_a_bad_header_is_refused_without_being_repeated(make_sidecar, collector):
    flags = ["--otlp-endpoint", collector.url(), "--otlp-header", "Bearer s3cret"]

    said = make_sidecar(None, *flags).refuses_to_start()

    assert "NAME=VALUE" in said
    assert "s3cret" not in said

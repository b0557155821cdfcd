//! The digests that name a request. Guardrails compute them too, and fingerprints are stored, so
//! all are formats: `docs/clearances.md` gives the bytes.

use std::io::Write as _;

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::Document;
use http::HeaderMap;
use http::request::Parts;
use smallvec::SmallVec;

use crate::guardrails::screening::Window;
use crate::http::credentials::is_credential_header;
use crate::http::target::Target;

/// Headers that differ between a request and its retry, or that say again what other fields do.
const IGNORED: &[&str] = &[
    "amz-sdk-invocation-id",
    "amz-sdk-request",
    "b3",
    "baggage",
    "content-length",
    "grpc-trace-bin",
    "host",
    "idempotency-key",
    "sentry-trace",
    "traceparent",
    "tracestate",
    "uber-trace-id",
    "x-amzn-trace-id",
    "x-cloud-trace-context",
    "x-request-id",
    "x-stainless-retry-count",
    "x-stripe-client-telemetry",
    "x-trial-id",
];
const IGNORED_PREFIXES: &[&str] = &["x-b3-", "x-datadog-"];

fn is_covered(name: &str) -> bool {
    !IGNORED.contains(&name) && !IGNORED_PREFIXES.iter().any(|start| name.starts_with(start))
}

/// Names and values in turn, by name. Lines of one name keep their order.
fn fields(headers: &HeaderMap, wanted: fn(&str) -> bool) -> impl Iterator<Item = &[u8]> {
    let mut lines: SmallVec<[_; 16]> =
        headers.iter().filter(|(name, _)| wanted(name.as_str())).collect();
    lines.sort_by_key(|(name, _)| name.as_str());
    lines.into_iter().flat_map(|(name, value)| [name.as_str().as_bytes(), value.as_bytes()])
}

fn url(head: &Parts, target: &Target) -> SmallVec<[u8; 256]> {
    let mut url = SmallVec::new();
    // Writing to memory cannot fail.
    let _ = write!(url, "{}", target.origin());
    let query = head.uri.query().into_iter().flat_map(|query| ["?", query]);
    [head.uri.path()].into_iter().chain(query).for_each(|it| url.extend_from_slice(it.as_bytes()));
    url
}

pub(super) fn of_request(
    run: Option<&str>,
    head: &Parts,
    target: &Target,
    body: Digest,
    trailers: Option<&HeaderMap>,
) -> Digest {
    let (run, url, body) = (run.unwrap_or_default(), url(head, target), body.hex());
    let start =
        [b"holdshort-request-v1", run.as_bytes(), head.method.as_str().as_bytes(), &url, &body];
    // No header has an empty name, so an empty field marks where the trailers begin.
    let trailers = trailers.into_iter().filter(|trailers| !trailers.is_empty());
    let trailers =
        trailers.flat_map(|it| [[].as_slice()].into_iter().chain(fields(it, is_covered)));
    Digest::of_fields(start.into_iter().chain(fields(&head.headers, is_covered)).chain(trailers))
}

/// What a retry under the same idempotency key must have in common with its original.
pub(super) fn fingerprint(head: &Parts, target: &Target, body: Digest) -> Digest {
    // A WebSocket's key is a nonce, and no credential.
    let is_credential = |name: &str| is_credential_header(name) && name != "sec-websocket-key";
    let (url, body) = (url(head, target), body.hex());
    let start = [head.method.as_str().as_bytes(), &url, &body];
    Digest::of_fields(start.into_iter().chain(fields(&head.headers, is_credential)))
}

pub(super) fn of_tool_call(run: Option<&str>, tool: &str, args: &Document) -> Digest {
    let fields = ["holdshort-authorize-v1", run.unwrap_or_default(), tool, &args.to_string()];
    Digest::of_fields(fields.map(str::as_bytes))
}

/// Matches a delivered call with an adapter's report of it. SDKs fill in missing fields with null.
pub(super) fn of_delivered_call(run: Option<&str>, tool: &str, args: &Document) -> Digest {
    let given = args.root().entries().filter(|(_, value)| !value.is_null());
    let args = if args.root().is_object() { &Document::object(given) } else { args };
    of_tool_call(run, tool, args)
}

pub(super) fn of_tunnel(run: Option<&str>, target: &Target) -> Digest {
    let fields = ["holdshort-tunnel-v1", run.unwrap_or_default(), &target.host];
    let port = target.port.to_string();
    Digest::of_fields(fields.into_iter().chain([&*port]).map(str::as_bytes))
}

/// Binds a clearance to this text, at this place in this answer.
pub(super) fn of_window(receipt: &str, window: &Window) -> Digest {
    let (index, calls) =
        (window.index.to_string(), serde_json::json!(window.tool_calls).to_string());
    let fields = ["holdshort-window-v1", receipt, &index, &window.before, &window.text, &calls];
    Digest::of_fields(fields.map(str::as_bytes))
}

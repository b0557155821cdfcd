//! The digests that name a request. Guardrails compute the first themselves, and the second is
//! stored, so both are formats: `docs/clearances.md` gives the bytes.

use holdshort_policy::digest::Digest;
use http::HeaderMap;
use serde_json::Value;

use super::request::Proxied;
use super::target::Target;
use crate::guardrails::screening::Window;
use crate::http::credentials::is_credential_header;

/// Headers that differ between a request and its retry, or that say again what other fields do.
const PASSED_OVER: &[&str] = &[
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
const PASSED_OVER_PREFIXES: &[&str] = &["x-b3-", "x-datadog-"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Digests {
    pub request: Digest,
    /// What a retry under the same idempotency key must have too.
    pub fingerprint: Option<Digest>,
}

fn is_covered(name: &str) -> bool {
    !PASSED_OVER.contains(&name)
        && !PASSED_OVER_PREFIXES.iter().any(|start| name.starts_with(start))
}

/// Names and values in turn, by name. Lines of one name keep their order.
fn fields(headers: &HeaderMap, wanted: fn(&str) -> bool) -> impl Iterator<Item = &[u8]> {
    let mut lines: Vec<_> = headers.iter().filter(|(name, _)| wanted(name.as_str())).collect();
    lines.sort_by_key(|(name, _)| name.as_str());
    lines.into_iter().flat_map(|(name, value)| [name.as_str().as_bytes(), value.as_bytes()])
}

/// There are none for a request whose body has not been read.
pub(super) fn of_request(run: Option<&str>, request: &Proxied) -> Option<Digests> {
    let (head, whole) = (&request.head, request.whole.as_ref()?);
    let mut url = request.target.origin() + head.uri.path();
    if let Some(query) = head.uri.query() {
        url.extend(["?", query]);
    }
    let body = hex::encode(Digest::of(&whole.bytes).0);
    let common = [head.method.as_str(), &url, &body].map(str::as_bytes);
    // No header has an empty name, so an empty field marks where the trailers begin.
    let trailers = whole.trailers.iter().filter(|trailers| !trailers.is_empty());
    let trailers = trailers
        .flat_map(|trailers| [[].as_slice()].into_iter().chain(fields(trailers, is_covered)));

    let start = ["holdshort-request-v1", run.unwrap_or_default()].map(str::as_bytes);
    let covered = fields(&head.headers, is_covered).chain(trailers);
    Some(Digests {
        request: Digest::of_fields(start.into_iter().chain(common).chain(covered)),
        fingerprint: head.headers.contains_key("idempotency-key").then(|| {
            Digest::of_fields(common.into_iter().chain(fields(&head.headers, is_credential_header)))
        }),
    })
}

pub(super) fn of_tool_call(run: Option<&str>, tool: &str, args: &Value) -> Digest {
    let mut args = args.clone();
    args.sort_all_objects();
    let fields = ["holdshort-authorize-v1", run.unwrap_or_default(), tool, &args.to_string()];
    Digest::of_fields(fields.map(str::as_bytes))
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

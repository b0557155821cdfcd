//! A request's action digest: its digest without the parts that a client makes anew for each try.
//! A person's verdict names it, so that it covers the retry. It is recorded, so it is a format.

use std::collections::BTreeMap;

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::McpRequest;
use http::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderValue};
use memchr::memmem;
use serde_json::value::RawValue;

use super::digest;
use super::request::HttpRequest;

/// Timestamps, nonces and sessions.
const PER_TRY_HEADERS: [&str; 6] =
    ["date", "dpop", "mcp-session-id", "x-amz-date", "x-ms-client-request-id", "x-ms-date"];
const PER_TRY_META: [&str; 5] =
    ["progressToken", "holdshort/timeout", "traceparent", "tracestate", "baggage"];
/// A larger MCP message is taken as it is.
const MAX_MCP_BYTES: usize = 1 << 20;

/// Returns `None` for a request that has no such parts. `body` is the digest of its body.
pub(super) fn digest(
    run: Option<&str>,
    request: &HttpRequest,
    body: Digest,
    mcp: Option<&McpRequest>,
) -> Option<Digest> {
    let (headers, bytes) = (&request.head.headers, &request.body.bytes);
    let (form, signer) = (multipart_digest(headers, bytes), aws_signer(headers));
    // To any other API, the `id` of the same JSON could name what it acts on.
    let stable_body =
        form.or_else(|| mcp.filter(|mcp| mcp.is_for_server).and_then(|_| mcp_digest(bytes, &[])));
    if stable_body.is_none()
        && signer.is_none()
        && !PER_TRY_HEADERS.iter().any(|it| headers.contains_key(*it))
    {
        return None;
    }
    let mut head = request.head.clone();
    for name in PER_TRY_HEADERS {
        head.headers.remove(name);
    }
    // boto3 lists the features that a call has used there, in no fixed order.
    head.headers.remove(USER_AGENT);
    signer.map(|signer| head.headers.insert(AUTHORIZATION, signer));
    form.map(|_| {
        head.headers.insert(CONTENT_TYPE, HeaderValue::from_static("multipart/form-data"))
    });
    let (body, trailers) = (stable_body.unwrap_or(body), request.body.trailers.as_ref());
    let digest = digest::of_request(run, &head, &request.target, body, trailers);
    // Without this, a body could be made of the very bytes from which another's digest is taken.
    let kind = [u8::from(stable_body.is_some())];
    Some(Digest::of_fields([b"holdshort-action-v1".as_slice(), &kind, &digest.0]))
}

fn only_value<'a>(headers: &'a HeaderMap, name: &http::HeaderName) -> Option<&'a str> {
    headers.get(name).filter(|_| headers.get_all(name).iter().count() == 1)?.to_str().ok()
}

/// The access key, region and service of an AWS signature, without its date or the signature itself.
fn aws_signer(headers: &HeaderMap) -> Option<HeaderValue> {
    let signature = only_value(headers, &AUTHORIZATION)?.strip_prefix("AWS4-")?;
    let (key, dated) = signature.split_once("Credential=")?.1.split(',').next()?.split_once('/')?;
    let is_plain = signature.matches("Credential=").count() == 1;
    format!("AWS4 {key}/{}", dated.split_once('/').filter(|_| is_plain)?.1).try_into().ok()
}

/// The digest of a form's parts, without the random boundary between them.
fn multipart_digest(headers: &HeaderMap, body: &[u8]) -> Option<Digest> {
    let boundary =
        only_value(headers, &CONTENT_TYPE)?.strip_prefix("multipart/form-data; boundary=")?;
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if boundary.is_empty()
        || !boundary.bytes().all(is_plain)
        || headers.contains_key(CONTENT_ENCODING)
    {
        return None;
    }
    let delimiter = format!("--{boundary}");
    let (mut rest, mut parts) = (body.strip_prefix(delimiter.as_bytes())?, Digest::of("multipart"));
    let finder = memmem::Finder::new(&delimiter);
    while let Some(end) = finder.find(rest) {
        // Anywhere but on a line of its own, the boundary could be part of a value.
        let part = rest.get(..end)?.strip_prefix(b"\r\n")?.strip_suffix(b"\r\n")?;
        parts = Digest::of_fields([&parts.0, part]);
        rest = rest.get(end + delimiter.len()..)?;
    }
    matches!(rest, b"--" | b"--\r\n").then_some(parts)
}

/// The digest of an MCP message without its id, and without the parameters named in `ignored`.
pub(super) fn mcp_digest(body: &[u8], ignored: &[&str]) -> Option<Digest> {
    fn members(json: &[u8]) -> Option<BTreeMap<String, &RawValue>> {
        serde_json::from_slice(json).ok()
    }
    let inner = |value: Option<_>| {
        value.map_or(Some(BTreeMap::new()), |it| members(RawValue::get(it).as_bytes()))
    };
    let mut message = members(Some(body).filter(|body| body.len() <= MAX_MCP_BYTES)?)?;
    let mut params = inner(message.remove("params"))?;
    let mut meta = inner(params.remove("_meta"))?;
    message.entry("id".into()).and_modify(|id| *id = RawValue::NULL);
    params.retain(|name, _| !ignored.contains(&name.as_str()));
    meta.retain(|name, _| !PER_TRY_META.contains(&name.as_str()));
    let canonical = serde_json::to_vec(&[message, params, meta]).ok()?;
    Some(Digest::of_fields([b"mcp".as_slice(), &canonical]))
}

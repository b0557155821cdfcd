//! A request's action digest: its digest without the parts that a client makes anew for each try.
//! A person's verdict names it, so that it covers the retry. Its content digest leaves out the run
//! too, so that a verdict can cover a later turn. Both are recorded, so they are formats.

use std::collections::BTreeMap;

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::McpRequest;
use http::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderValue};
use memchr::memmem;
use serde_json::value::RawValue;

use super::context::{Payload, RequestContext};
use super::digest;
use super::request::HttpRequest;
use crate::limits::cpu::{self, LIGHT_BYTES};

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
    stable_digest(Extent::Run(run), request, body, mcp)
}

/// The digest that the same request has in any run.
pub(super) fn content(
    request: &HttpRequest,
    body: Digest,
    mcp: Option<&McpRequest>,
) -> Option<Digest> {
    stable_digest(Extent::Session, request, body, mcp)
}

/// Gives a request of a signed session the digest by which a person's verdict covers later turns.
pub(super) async fn name_in_session(ctx: &mut RequestContext) {
    if ctx.fields.session.is_none() || !ctx.snapshot.policy.has_people() {
        return;
    }
    let of_payload = || match &ctx.payload {
        Payload::Http(request) => content(request, request.body_digest?, ctx.mcp.as_deref()),
        Payload::Tool { name, args, .. } => Some(digest::of_tool_call(None, name, args)),
        Payload::Tunnel(target, _) => Some(digest::of_tunnel(None, target)),
        Payload::Window(_) | Payload::Unidentified => None,
    };
    if ctx.fields.content.is_none() {
        ctx.fields.content = cpu::run_if(ctx.size() > LIGHT_BYTES, of_payload).await;
    }
    ctx.fields.session_action = ctx.fields.content.and_then(|it| ctx.caller().session_action(it));
}

/// Within what a digest stays the same.
#[derive(Clone, Copy)]
enum Extent<'a> {
    Run(Option<&'a str>),
    Session,
}

fn stable_digest(
    extent: Extent<'_>,
    request: &HttpRequest,
    body: Digest,
    mcp: Option<&McpRequest>,
) -> Option<Digest> {
    let (run, ignored_meta) = match extent {
        Extent::Run(run) => (run, None),
        Extent::Session => (None, Some("holdshort/run")),
    };
    let (headers, bytes) = (&request.head.headers, &request.body.bytes);
    let (form, signer) = (multipart_digest(headers, bytes), aws_signer(headers));
    // To any other API, the `id` of the same JSON could name what it acts on.
    let stable_body = form.or_else(|| {
        mcp.filter(|mcp| mcp.is_for_server).and_then(|_| message_digest(bytes, &[], ignored_meta))
    });
    if matches!(extent, Extent::Run(_))
        && stable_body.is_none()
        && signer.is_none()
        && !headers.keys().any(|name| PER_TRY_HEADERS.contains(&name.as_str()))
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
    message_digest(body, ignored, None)
}

fn message_digest(body: &[u8], ignored: &[&str], ignored_meta: Option<&str>) -> Option<Digest> {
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
    meta.retain(|name, _| !PER_TRY_META.contains(&name.as_str()) && ignored_meta != Some(name));
    let canonical = serde_json::to_vec(&[message, params, meta]).ok()?;
    Some(Digest::of_fields([b"mcp".as_slice(), &canonical]))
}

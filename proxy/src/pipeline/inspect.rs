//! Step 2, inspect: reads as much of the body as a verdict could depend on, however it is framed.
//!
//! A body that is not read whole streams, and `forward` has its digest checked before its end goes.

use std::time::Duration;

use holdshort_policy::clearance::MAX_NAME;
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{decodes_within, parse_memory};
use http::Method;
use http::header::CONTENT_TYPE;
use tokio::time::timeout;

use super::context::{Payload, RequestContext};
use super::digest;
use super::identify::{clip, load_caller, name_run};
use crate::http::refusal::Refusal;
use crate::limits::bytes::SMALL_BUFFER;
use crate::limits::cpu::{self, LIGHT_BYTES, Thread};

const MCP_HEADERS: [&str; 3] = ["mcp-protocol-version", "mcp-session-id", "mcp-method"];
/// How long a body of no stated length has to end, before it is taken for a stream. It has longer
/// once a deny names some digest, so that no part of a denied request is sent.
const READ_AHEAD: Duration = Duration::from_millis(100);
const READ_AHEAD_AFTER_DENY: Duration = Duration::from_secs(1);

pub(super) async fn inspect(ctx: &mut RequestContext) -> Result<(), Refusal> {
    read_ahead(ctx).await?;
    let is_new = ctx.is_new();
    let Payload::Http(request) = &mut ctx.payload else { return Ok(()) };
    if let Some(reader) = request.unread.take_if(|reader| reader.has_ended()) {
        request.body = reader.into_parts().0;
    }
    if request.unread.is_some() || ctx.mcp.is_some() {
        return Ok(());
    }
    request.is_heavy = !decodes_within(&request.head.headers, &request.body.bytes, LIGHT_BYTES);
    let thread = if request.is_heavy { Some(Thread::take_for(is_new).await?) } else { None };
    let (policy, limits) = (&ctx.snapshot.policy, ctx.pipeline.limits.body());
    if request.is_heavy {
        let measure = || parse_memory(&request.head.headers, &request.body.bytes, limits);
        request.parse_memory = cpu::run_on(thread.as_ref(), measure);
    }
    let memory = ctx.budget.wait_to_parse(request.parse_memory).await;
    let (body, mcp) = cpu::run_on(thread.as_ref(), || {
        (Digest::of(&request.body.bytes), policy.mcp(&request.view(), limits))
    });
    drop((thread, memory));
    take_digests(ctx, body);

    let Some(mcp) = mcp? else { return Ok(()) };
    ctx.fields.tool = Some(clip(&mcp.tools.join(","), MAX_NAME));
    ctx.timeout = ctx.timeout.into_iter().chain(mcp.timeout).min();
    if let Some(run) = ctx.mcp.insert(mcp.into()).run.clone() {
        name_run(ctx, &run)?;
        take_digests(ctx, body);
        load_caller(ctx).await?;
    }
    Ok(())
}

fn take_digests(ctx: &mut RequestContext, body: Digest) {
    let Payload::Http(request) = &ctx.payload else { return };
    let (head, target, scope) = (&request.head, &request.target, &mut ctx.fields.scope);
    let trailers = request.body.trailers.as_ref();
    scope.request = Some(digest::of_request(scope.run.as_deref(), head, target, body, trailers));
    // A WebSocket has no answer that a retry could be given.
    if scope.key.is_some() && request.upgrade.is_none() {
        ctx.idempotency = Some((target.service(), digest::fingerprint(head, target, body)));
    }
}

/// Reads all of the body, or refuses it if it is too large.
pub(super) async fn read_whole(ctx: &mut RequestContext) -> Result<(), Refusal> {
    if let Payload::Http(request) = &mut ctx.payload
        && let Some(reader) = request.unread.take()
    {
        request.body = reader.read_whole(ctx.pipeline.limits.max_body, "--max-body").await?;
    }
    Ok(())
}

async fn read_ahead(ctx: &mut RequestContext) -> Result<(), Refusal> {
    let Payload::Http(request) = &mut ctx.payload else { return Ok(()) };
    let Some(length) = request.unread.as_ref().map(|it| it.stated_length()) else { return Ok(()) };
    let limits = ctx.pipeline.limits;
    let small = SMALL_BUFFER.min(limits.max_body);
    if length.is_some_and(|length| length <= small)
        || ctx.fields.scope.key.is_some() && request.upgrade.is_none()
        || ctx.snapshot.policy.reads_body(&request.view(), limits.body())
    {
        return read_whole(ctx).await;
    }

    let headers = &request.head.headers;
    let media_type = headers.get(CONTENT_TYPE).map(|it| it.as_bytes().to_ascii_lowercase());
    let is_type = |name: &[u8]| media_type.as_ref().is_some_and(|it| it.starts_with(name));
    let is_post = request.head.method == Method::POST;
    let is_json = is_type(b"application/json")
        && !is_type(b"application/jsonl")
        && !is_type(b"application/json-seq");
    let may_be_mcp =
        is_post && is_json || MCP_HEADERS.iter().any(|name| headers.contains_key(*name));
    // A gRPC client may wait for an answer before it sends more, so nothing is read ahead of it.
    let may_read = |_: &_| length.is_some() || !is_type(b"application/grpc");
    let reader = request.unread.as_mut().filter(|it| !it.exceeds(limits.max_body)).filter(may_read);
    let Some(reader) = reader else { return Ok(()) };

    // An MCP call may name its run in its body, and a deny may name the body's digest.
    let may_be_denied = Box::pin(ctx.pipeline.gate.may_deny_digests()).await?;
    if may_be_mcp || may_be_denied && length.is_some() {
        return reader.read_up_to(limits.max_body).await;
    }
    let (time, limit) =
        if may_be_denied { (READ_AHEAD_AFTER_DENY, limits.max_body) } else { (READ_AHEAD, small) };
    if is_post || length.is_none() {
        timeout(time, reader.read_up_to(limit)).await.unwrap_or(Ok(()))?;
    }
    // JSON may come under another type. A stream of JSON lines pauses only at the end of a line.
    let start = reader.bytes_read().trim_ascii_start();
    if is_post && matches!(start, [b'{' | b'[', .., last] if *last != b'\n') {
        reader.read_up_to(limits.max_body).await?;
    }
    Ok(())
}

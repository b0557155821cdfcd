//! Step 2, inspect: reads as much of the body as a verdict could depend on, however it is framed.
//!
//! A body that is not read whole streams, and is checked in the same way before its end is sent.

use std::time::Duration;

use holdshort_ledger::RequestFields;
use holdshort_policy::clearance::MAX_NAME;
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{McpRequest, decodes_within, has_mcp_header, parse_memory};
use http::Method;
use http::header::CONTENT_TYPE;
use tokio::time::timeout;

use super::context::{Payload, RequestContext};
use super::identify::{clip, load_caller, name_run, run_in_body};
use super::redirect::Hop;
use super::request::HttpRequest;
use super::upload::EndCheck;
use super::{action, digest, learn, mcp};
use crate::http::refusal::{Code, Refusal};
use crate::limits::bytes::SMALL_BUFFER;
use crate::limits::cpu::{self, LIGHT_BYTES, Thread};
use crate::traffic;

/// How long a body of no stated length has to end, before it is taken for a stream. It has longer if
/// a deny could well name it, so that no part of a denied request is sent.
const READ_AHEAD: Duration = Duration::from_millis(100);
const LONG_READ_AHEAD: Duration = Duration::from_secs(1);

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
    request.body_digest = Some(body);
    let mcp = mcp.inspect_err(|rejection| learn::note_rejection(ctx, rejection));
    let read =
        mcp.map_err(Refusal::from).and_then(|it| it.map_or(Ok(false), |it| note_mcp(ctx, it)));
    cpu::run_if(ctx.size() > LIGHT_BYTES, || take_digests(ctx, body)).await;
    mcp::track_cancellation(ctx);
    if read? { load_caller(ctx).await } else { Ok(()) }
}

/// Returns whether the MCP request names its run.
fn note_mcp(ctx: &mut RequestContext, mcp: McpRequest) -> Result<bool, Refusal> {
    if !mcp.tools.is_empty() {
        ctx.fields.tool = Some(clip(&mcp.tools.join(","), MAX_NAME));
    }
    ctx.timeout = ctx.timeout.into_iter().chain(mcp.timeout).min();
    let run = ctx.mcp.insert(mcp.into()).run.clone();
    run.map_or(Ok(false), |run| name_run(ctx, &run).map(|()| true))
}

fn take_digests(ctx: &mut RequestContext, body: Digest) {
    let Payload::Http(request) = &ctx.payload else { return };
    let (head, target) = (&request.head, &request.target);
    let RequestFields { scope, action, .. } = &mut *ctx.fields;
    let (run, trailers) = (scope.run.as_deref(), request.body.trailers.as_ref());
    scope.request = Some(digest::of_request(run, head, target, body, trailers));
    *action = action::digest(run, request, body, ctx.mcp.as_deref());
    if scope.key.is_some() {
        ctx.idempotency = Some((target.service(), digest::fingerprint(head, target, body)));
        ctx.hop = Hop::of(request, body).map(Box::new);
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
    // Learning records a body only if it has been read.
    let whole = if ctx.snapshot.policy.is_learning() { traffic::MAX_BODY } else { SMALL_BUFFER };
    if length.is_some_and(|length| length <= whole.min(limits.max_body))
        || ctx.fields.scope.key.is_some()
        || ctx.snapshot.policy.reads_body(&request.view(), limits.body())
    {
        return read_whole(ctx).await;
    }

    let headers = &request.head.headers;
    let media_type = headers.get(CONTENT_TYPE).map(|it| it.as_bytes().to_ascii_lowercase());
    let is_type = |name: &[u8]| media_type.as_ref().is_some_and(|it| it.starts_with(name));
    let is_post = request.head.method == Method::POST;
    let is_json = is_post && is_type(b"application/json");
    let is_mcp = has_mcp_header(headers);
    // A gRPC client may wait for an answer before it sends more, so nothing is read ahead of it.
    let may_read = |_: &_| length.is_some() || !is_type(b"application/grpc");
    let reader = request.unread.as_mut().filter(|it| !it.exceeds(limits.max_body)).filter(may_read);
    let Some(reader) = reader else { return Ok(()) };
    if is_mcp {
        return reader.read_up_to(limits.max_body).await;
    }

    // JSON may be an MCP call that names its run, and a deny may name any body's digest.
    let may_be_denied = is_json || Box::pin(ctx.pipeline.gate.may_deny_digests()).await?;
    let read = match (may_be_denied, length) {
        (true, Some(_)) => reader.read_up_to(limits.max_body).await,
        (true, None) => {
            timeout(LONG_READ_AHEAD, reader.read_up_to(limits.max_body)).await.unwrap_or(Ok(()))
        }
        (false, None) => timeout(READ_AHEAD, reader.read_up_to(small)).await.unwrap_or(Ok(())),
        (false, Some(_)) => Ok(()),
    };
    // With the byte budget spent, the rest streams.
    read.or_else(|refusal| if refusal.code == Code::Overloaded { Ok(()) } else { Err(refusal) })
}

/// Returns the check that a body which streams must pass before its end is sent. It finds the run
/// and the digests that `inspect` would have found, and has the gate look for a deny of them.
pub(super) fn check_at_end(ctx: &RequestContext, request: &HttpRequest) -> EndCheck {
    let (mut request, mut scope) = (request.without_body(), ctx.fields.scope.clone());
    let (policy, guard, names_its_run) =
        (ctx.snapshot.policy.clone(), ctx.guard.clone(), ctx.names_its_run);
    let limits = ctx.pipeline.limits.body();
    Box::new(move |body, copy| {
        Box::pin(async move {
            request.body = copy;
            let is_heavy = !decodes_within(&request.head.headers, &request.body.bytes, LIGHT_BYTES);
            let mcp = cpu::run_if(is_heavy, || policy.mcp(&request.view(), limits)).await?;
            if let Some(run) = mcp.as_ref().and_then(|mcp| mcp.run.as_deref()) {
                scope.run = Some(run_in_body(run, scope.run.as_ref().filter(|_| names_its_run))?);
            }
            let (run, trailers) = (scope.run.as_deref(), request.body.trailers.as_ref());
            let action = action::digest(run, &request, body, mcp.as_ref());
            let content = || action::content(&request, body, mcp.as_ref());
            scope.request =
                Some(digest::of_request(run, &request.head, &request.target, body, trailers));
            guard.body_ended(scope, action, content).await
        })
    })
}

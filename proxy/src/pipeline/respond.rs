//! Step 8, respond: holds or screens the answer where the rules say so, and gives the caller the
//! answer or the refusal, with the decision and the receipt.

use holdshort_policy::clearance::Stage;
use holdshort_policy::rules::Counts;
use http::header::CONNECTION;
use http::{HeaderName, HeaderValue, Response, StatusCode, Version};

use super::context::{Decision, Payload, RequestContext};
use super::{breakers, hold, mcp, record, screening, tunnel};
use crate::http::body::Body;
use crate::http::refusal::{Code, Refusal};

const DECISION: HeaderName = HeaderName::from_static("holdshort-decision");
const RECEIPT: HeaderName = HeaderName::from_static("holdshort-receipt");

pub(super) async fn release_answer(
    ctx: &mut RequestContext,
    mut answer: Response<Body>,
) -> Result<Response<Body>, Refusal> {
    if ctx.terms.response.is_some() || ctx.terms.screen.is_some() {
        // The guardrail that judges this answer may need to call the same origin.
        ctx.guard.origin_slot.lock().take();
        ctx.stage = Stage::Response;
    }
    if let Some(terms) = ctx.terms.response.take() {
        ctx.hold = Some(terms);
        answer = Box::pin(hold_answer(ctx, answer)).await?;
    }
    let mut answer = mcp::watch_for_input_request(ctx, answer);
    if let Some(screen) = ctx.terms.screen.take() {
        return Box::pin(screening::screen(ctx, screen, answer)).await;
    }
    tunnel::join_if_upgraded(ctx, &mut answer);
    Ok(answer)
}

async fn hold_answer(
    ctx: &mut RequestContext,
    answer: Response<Body>,
) -> Result<Response<Body>, Refusal> {
    let withheld = ctx.withhold(answer);
    let release = hold::hold(ctx).await?;
    Ok(record::record(ctx, release).await?.release(withheld)?)
}

pub(super) async fn respond(
    ctx: &mut RequestContext,
    result: Result<Response<Body>, Refusal>,
) -> Response<Body> {
    let (mut response, code) = match result {
        Ok(response) => {
            if response.status().is_server_error() && ctx.decision != Decision::Replayed {
                breakers::count(ctx, Counts::Failures);
            }
            (response, "")
        }
        Err(refusal) => {
            let refusal = Box::pin(refuse(ctx, refusal)).await;
            let mcp_result = ctx.mcp.as_ref().map(|request| refusal.mcp_response(request));
            let mut response = mcp_result.unwrap_or_else(|| refusal.response());
            if let (StatusCode::FORBIDDEN, Some(status)) = (response.status(), ctx.forbidden_status)
            {
                *response.status_mut() = status;
            }
            if let Some(Ok(id)) = refusal.question.as_deref().map(HeaderValue::from_str) {
                response.headers_mut().insert("holdshort-question", id);
            }
            // The rest of its body will not be read, so the client must not reuse the connection.
            if matches!(&ctx.payload, Payload::Http(it) if it.head.version < Version::HTTP_2)
                && ctx.fields.scope.request.is_none()
            {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            (response, refusal.code.name())
        }
    };
    ctx.pipeline.metrics.decided(ctx.decision.as_str(), code);
    let headers = response.headers_mut();
    headers.insert(DECISION, HeaderValue::from_static(ctx.decision.as_str()));
    if let Ok(receipt) = HeaderValue::from_str(&ctx.fields.receipt) {
        headers.insert(RECEIPT, receipt);
    }
    response
}

async fn refuse(ctx: &mut RequestContext, refusal: Refusal) -> Refusal {
    let mut refusal = ctx.guard.refuse(refusal, &ctx.fields, ctx.stage);
    let (sent, code, host) = (ctx.guard.may_have_sent(), refusal.code, ctx.fields.host.as_deref());
    if !sent || code.is_upstreams() {
        ctx.guard.settle();
    }
    if code.is_upstreams() {
        breakers::count(ctx, Counts::Failures);
        tracing::warn!(host, code = code.name(), "{}", refusal.detail);
    } else {
        if code.is_denial() {
            breakers::count(ctx, Counts::Denials);
        }
        ctx.decision = Decision::Dropped;
        refusal = record::committed(refusal).await;
    }
    refusal.rule = refusal.rule.or_else(|| ctx.fields.rule.clone());
    refusal.sent = sent;
    // Only sending it again can fetch an answer that a person has approved.
    if sent && ctx.must_not_repeat && refusal.retryable && code != Code::ApprovalPending {
        refusal.retryable = false;
        refusal.detail += " The request was sent, and may have taken effect.";
    }
    if let (Some(key), Some((host, _)), false) = (&ctx.fields.scope.key, &ctx.idempotency, sent) {
        refusal.original_sent = ctx.pipeline.gate.was_sent(key, host).await.unwrap_or(true);
    }
    if ctx.decision == Decision::Dropped {
        // The run and the receipt are left out, because each is a bearer credential.
        let (rule, method) = (refusal.rule.as_deref(), ctx.fields.method.as_deref());
        tracing::info!(code = refusal.code.name(), rule, method, host, "dropped");
    }
    refusal
}

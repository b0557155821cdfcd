//! Step 7, forward: spends the permit. It sends the request and waits for the head of the answer,
//! opens the tunnel, or tells an adapter that its tool may run.

use std::sync::Arc;
use std::time::Duration;

use holdshort_ledger::{OutcomeKind, Permit, Withheld};
use holdshort_policy::gate::Reason;
use http::header::{AUTHORIZATION, CONTENT_TYPE, UPGRADE};
use http::{HeaderValue, Request, Response, StatusCode, Version};
use hyper::body::Incoming;
use hyper_util::client::legacy::connect::{CaptureConnection, capture_connection};
use serde_json::json;
use tokio::time::{Instant, sleep, timeout_at};

use super::body::{Activity, GuardedBody};
use super::context::{Payload, Pipeline, RequestContext};
use super::upload::{JsonCopy, upload};
use super::{ask, deduplicate, inspect, tunnel};
use crate::credentials::{Credential, TokenSource, no_token};
use crate::gate::{Progress, RequestGuard};
use crate::guardrails::screening;
use crate::http::body::{self, Body, BufferedBody};
use crate::http::hop;
use crate::http::refusal::{Code, Refusal};
use crate::net::{Route, SendError};

/// However short its timeout, a request that has been released may queue this long for its origin,
/// and wait as long for an access token.
const MIN_WAIT: Duration = Duration::from_secs(1);

/// The value of `Authorization`, and where it came from.
type AccessToken = (Arc<TokenSource>, HeaderValue);

/// A request that is ready to go. It owns all that it needs, since a keyed one outlives its caller.
struct Outgoing {
    pipeline: Arc<Pipeline>,
    guard: Arc<RequestGuard>,
    request: Withheld<Request<Body>>,
    /// A copy of its body, unless that streams.
    copy: Option<BufferedBody>,
    token: Option<AccessToken>,
    route: Route,
    connection: CaptureConnection,
    /// It is set for a body that streams.
    activity: Option<Arc<Activity>>,
    wants_upgrade: bool,
    /// Whether sending it twice would do no harm.
    is_repeatable: bool,
}

pub(super) async fn forward(
    ctx: &mut RequestContext,
    permit: Permit,
    was_held: bool,
) -> Result<Response<Body>, Refusal> {
    ask::ask_about_answer(ctx);
    if let Some(origin) = ctx.fields.host.clone().zip(ctx.fields.port) {
        let deadline = ctx.timeout.and(ctx.deadline).map(|it| it.max(Instant::now() + MIN_WAIT));
        let slot = tokio::select! {
            biased;
            slot = ctx.pipeline.upstream.origins.acquire(origin, deadline) => slot?,
            refusal = until_stopped(ctx, was_held) => return Err(refusal),
        };
        *ctx.guard.origin_slot.lock() = Some(slot);
    }
    match &ctx.payload {
        Payload::Tunnel(target, caller) => {
            Box::pin(tunnel::open(ctx, permit, target, caller.clone())).await
        }
        Payload::Tool { .. } => {
            let answer =
                json!({ "decision": ctx.decision.as_str(), "receipt": ctx.fields.receipt });
            let mut answer = Response::new(body::full(answer.to_string()));
            answer.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            Ok(permit.release(ctx.withhold(answer))?)
        }
        _ => {
            let token = match ctx.snapshot.policy.token_source(&ctx.terms.inject) {
                Some(source) => Some(Box::pin(access_token(ctx, source, was_held)).await?),
                None => None,
            };
            let exchange = prepare(ctx, token)?.send(permit);
            match ctx.idempotency {
                Some(_) => Box::pin(deduplicate::send_and_store(ctx, exchange)).await,
                None => exchange.await,
            }
        }
    }
}

/// Nothing has been sent yet, so a deny still stops the request, and so does a hang-up after a hold.
/// A caller that was never held may have closed only its own side, and still wait for the answer.
async fn until_stopped(ctx: &RequestContext, was_held: bool) -> Refusal {
    tokio::select! {
        biased;
        refusal = ctx.guard.until_cut() => refusal,
        () = ctx.peer.leaves(), if was_held => (&Reason::Abandoned).into(),
    }
}

async fn access_token(
    ctx: &RequestContext,
    source: &Arc<TokenSource>,
    was_held: bool,
) -> Result<AccessToken, Refusal> {
    let fetch = async {
        let token = source.token(&ctx.pipeline.services.client);
        // An MCP client gives up by itself too, and may keep its connection open.
        match ctx.deadline.filter(|_| ctx.timeout.is_some() || ctx.mcp.is_some()) {
            Some(deadline) => timeout_at(deadline.max(Instant::now() + MIN_WAIT), token)
                .await
                .unwrap_or_else(|_| Err(no_token("no answer came within the request's timeout"))),
            None => token.await,
        }
    };
    let token = tokio::select! {
        biased;
        token = fetch => token,
        refusal = until_stopped(ctx, was_held) => return Err(refusal),
    };
    match token {
        Ok(_) if was_held && ctx.peer.has_left() => Err((&Reason::Abandoned).into()),
        Ok(token) => Ok((source.clone(), token)),
        Err(refusal) => {
            // A caller that is told to try again finds its key free, even after a crash.
            ctx.guard.set_error(refusal.code.name());
            ctx.guard.settle();
            let _ = ctx.pipeline.ledger.flush().await;
            Err(refusal)
        }
    }
}

fn prepare(ctx: &mut RequestContext, token: Option<AccessToken>) -> Result<Outgoing, Refusal> {
    let unsendable = || Refusal::bad_request("The URL cannot be passed on.");
    let Payload::Http(request) = &ctx.payload else { return Err(unsendable()) };
    let check = request.unread.is_some().then(|| inspect::check_at_end(ctx, request));
    let Payload::Http(request) = &mut ctx.payload else { return Err(unsendable()) };
    let (terms, guard, mut activity) = (&ctx.terms, ctx.guard.clone(), None);
    let (body, copy) = match request.unread.take().zip(check) {
        None => (request.body.clone().into_body(), Some(request.body.clone())),
        Some((reader, check)) => {
            let copy =
                JsonCopy::new(&request.head.headers, ctx.pipeline.limits.max_body, &ctx.budget);
            let activity = activity.insert(Arc::new(Activity::new())).clone();
            (upload(reader, copy, check, guard.clone(), activity), None)
        }
    };
    let route = Route { reach: terms.reach, protocol: request.protocol() };
    let body_digest = request.body_digest;
    let mut request = request.outgoing(body, terms.response.is_some()).map_err(|_| unsendable())?;
    for credential in ctx.snapshot.policy.credentials(&terms.inject) {
        if let Credential::Header(name, value) = credential {
            request.headers_mut().insert(name, value.clone());
        }
    }
    if let Some((_, token)) = &token {
        request.headers_mut().insert(AUTHORIZATION, token.clone());
    }
    let is_searched = !terms.labels.is_empty() && !ctx.snapshot.policy.searched_labels().is_empty();
    if terms.screen.is_some() || is_searched {
        screening::prepare(request.headers_mut());
    }
    // The signature comes last, because it covers other headers.
    if let Some(signer) = ctx.snapshot.policy.signer(&terms.inject) {
        signer.sign(&mut request, body_digest)?;
    }
    let is_keyed = ctx.idempotency.is_some();
    // A request whose answer is all that the policy guards is taken to be a call to a model.
    let guards_answer =
        terms.response.is_some() || terms.screen.as_ref().is_some_and(|it| it.reads_model);
    let is_model_call = guards_answer && ctx.hold.is_none() && ctx.mcp.is_none();
    ctx.must_not_repeat = !is_keyed && !request.method().is_safe() && !is_model_call;
    Ok(Outgoing {
        is_repeatable: if is_keyed {
            terms.upstream_honours_keys
        } else {
            request.method().is_safe()
        },
        wants_upgrade: request.headers().contains_key(UPGRADE),
        connection: capture_connection(&mut request),
        request: ctx.withhold(request),
        pipeline: ctx.pipeline.clone(),
        guard,
        copy,
        token,
        route,
        activity,
    })
}

impl Outgoing {
    async fn send(self, permit: Permit) -> Result<Response<Body>, Refusal> {
        let Self { pipeline, guard, activity, wants_upgrade, .. } = self;
        let idle_timeout = pipeline.limits.idle_timeout;
        let failed = |timed_out, why: &str| {
            let detail = format!("The request was sent and may have taken effect, but {why}.");
            let refusal = Refusal::new(Code::UpstreamFailed { timed_out }, detail);
            Refusal { retryable: self.is_repeatable, ..refusal }
        };
        guard.set_progress(Progress::unfinished(OutcomeKind::Unknown, None));
        let (refusal, sent) = tokio::select! {
            biased;
            refusal = guard.until_cut() => (refusal, self.connection.connection_metadata().is_some()),
            result = pipeline.upstream.send(permit, self.request, self.copy, self.route) => match result {
                Ok(answer) => match protocol_error(&answer, wants_upgrade) {
                    None => {
                        // The next request gets a new token. This one is never sent again.
                        if answer.status() == StatusCode::UNAUTHORIZED
                            && let Some((source, token)) = self.token
                        {
                            source.forget(&token);
                        }
                        return Ok(received(answer, guard, idle_timeout));
                    }
                    Some(why) => (failed(false, why), true),
                },
                Err(SendError::NotSent(refusal)) => (refusal, false),
                Err(SendError::MayHaveSent(why)) => {
                    let own_error = guard.cut().or_else(|| activity.as_ref()?.error.get().cloned());
                    (own_error.unwrap_or_else(|| failed(false, &why)), true)
                }
            },
            () = until_idle(activity.as_deref(), idle_timeout) => {
                (failed(true, "no answer came in time (--idle-timeout)"), true)
            }
        };
        let kind = if sent { OutcomeKind::Unknown } else { OutcomeKind::NotSent };
        guard.set_progress(Progress { kind, status: None, error: Some(refusal.code.name()) });
        Err(refusal)
    }
}

async fn until_idle(upload: Option<&Activity>, timeout: Duration) {
    match upload {
        Some(upload) => upload.until_idle(timeout).await,
        None => sleep(timeout).await,
    }
}

fn protocol_error(answer: &Response<Incoming>, wants_upgrade: bool) -> Option<&'static str> {
    if answer.status() == StatusCode::SWITCHING_PROTOCOLS && !wants_upgrade {
        Some("the upstream switched protocols unasked")
    } else {
        hop::has_unknown_coding(answer.headers()).then_some("its answer has an unknown framing")
    }
}

/// Makes the upstream's answer ready for the caller's hop.
fn received(
    answer: Response<Incoming>,
    guard: Arc<RequestGuard>,
    idle: Duration,
) -> Response<Body> {
    let (mut head, body) = answer.into_parts();
    let has_switched = head.status == StatusCode::SWITCHING_PROTOCOLS;
    let protocol = head.headers.get(UPGRADE).filter(|_| has_switched).cloned();
    hop::strip(&mut head.headers);
    hop::add_via(&mut head.headers, std::mem::replace(&mut head.version, Version::HTTP_11));
    if let Some(protocol) = protocol {
        hop::ask_upgrade(&mut head.headers, protocol);
    }
    let body = GuardedBody::from_upstream(body, guard, head.status, idle);
    Response::from_parts(head, body)
}

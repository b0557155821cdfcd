//! Step 4, hold: the one loop in which anything waits at the gate, under one deadline. Requests,
//! held answers and screened windows all wait here, and so does a retry for its original.

use std::future::pending;
use std::sync::Arc;

use holdshort_ledger::{Commit, Unavailable};
use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{self, Event};
use tokio::time::{Instant, sleep_until};

use super::context::{Payload, RequestContext};
use super::{ask, decide, deduplicate, identify, inspect, labels, listing, timeout};
use crate::gate::{PendingRelease, Signal};
use crate::http::refusal::{Code, Refusal};

/// Returns once the gate has decided to release the request, or has dropped it.
pub(super) async fn hold(ctx: &mut RequestContext) -> Result<PendingRelease, Refusal> {
    ctx.deadline = None;
    if must_read_body_to_sign(ctx) {
        Box::pin(rejudge(ctx, true)).await?;
    }
    match wait(ctx).await {
        Ok(release) => {
            listing::released(ctx);
            Ok(release)
        }
        Err(refusal) => Err(Box::pin(listing::refused(ctx, refusal)).await),
    }
}

async fn wait(ctx: &mut RequestContext) -> Result<PendingRelease, Refusal> {
    let (gate, guard) = (ctx.pipeline.gate.clone(), ctx.guard.clone());
    let (mut started, mut has_timed_out, mut has_hung_up) = (Instant::now(), false, false);
    listing::review_approvals(ctx).await?;
    arrive(ctx, started, None)?;
    loop {
        let deadline = ctx.deadline.filter(|_| !has_timed_out);
        let signal = tokio::select! {
            biased;
            signal = guard.next_signal() => signal,
            refusal = guard.until_cut() => return Err(refusal),
            () = ctx.peer.leaves(), if !has_hung_up => {
                has_hung_up = true;
                gate.step(Event::Hangup(guard.id));
                continue;
            }
            () = until(deadline) => {
                has_timed_out = true;
                gate.step(Event::Timeout(guard.id));
                continue;
            }
        };
        match signal {
            Signal::Pass(release) => {
                // The caller's timeout covers its request's hold and its answer's together.
                ctx.timeout = ctx.timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
                return Ok(release);
            }
            Signal::Drop(refusal) => return Err(explain(ctx, *refusal)),
            Signal::Load(load) => gate.load(&load.subject).await?,
            // No clearance can be stored while the ledger is down, so it would wait in vain.
            Signal::Held if !ctx.pipeline.ledger.is_available() => return Err(Unavailable.into()),
            Signal::Held => {
                timeout::warn_if_shortened(ctx);
                if let Some(failed) = ask::ask_missing(ctx)? {
                    arrive(ctx, started, Some(&failed))?;
                } else {
                    Box::pin(listing::list(ctx)).await?;
                }
            }
            Signal::Rejudge | Signal::ReadBody => {
                let reads_body = matches!(signal, Signal::ReadBody);
                Box::pin(rejudge(ctx, reads_body)).await?;
                // The time that the caller takes to send its body is not part of the hold.
                started = if reads_body { Instant::now() } else { started };
                has_timed_out = false;
                arrive(ctx, started, None)?;
            }
        }
    }
}

fn must_read_body_to_sign(ctx: &RequestContext) -> bool {
    let Payload::Http(request) = &ctx.payload else { return false };
    let signer = ctx.snapshot.policy.signer(&ctx.terms.inject).filter(|_| request.unread.is_some());
    signer.is_some_and(|signer| signer.needs_body(&request.head.headers))
}

async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => sleep_until(deadline).await,
        None => pending().await,
    }
}

async fn rejudge(ctx: &mut RequestContext, reads_body: bool) -> Result<(), Refusal> {
    if reads_body {
        inspect::read_whole(ctx).await?;
    }
    identify::load_caller(ctx).await?;
    inspect::inspect(ctx).await?;
    decide::decide(ctx).await?;
    listing::review_approvals(ctx).await
}

/// Adds what the gate does not know about the hold that it has ended.
fn explain(ctx: &RequestContext, mut refusal: Refusal) -> Refusal {
    timeout::explain(ctx, &mut refusal);
    if refusal.code == Code::Overloaded && ctx.size() > ctx.pipeline.limits.max_held_bytes {
        refusal.detail =
            "This request must be held, and is too large for that (--max-held-bytes).".into();
        refusal.retryable = false;
    }
    refusal
}

/// An empty list, which is the usual one, takes no memory.
fn shared<'a>(names: impl Iterator<Item = &'a Arc<str>>) -> Arc<[Arc<str>]> {
    let mut names = names.cloned().peekable();
    if names.peek().is_some() { names.collect() } else { Arc::default() }
}

/// Puts the request to the gate as the rules last judged it.
fn arrive(
    ctx: &mut RequestContext,
    started: Instant,
    if_missing: Option<&Arc<str>>,
) -> Result<(), Refusal> {
    // The gate has taken back a clearance that this request relied on.
    if ctx.clearance_commits.iter().any(Commit::has_failed) {
        return Err(Unavailable.into());
    }
    // If a new policy has removed the hold, the deadline that it had still stands.
    ctx.deadline =
        timeout::of_hold(ctx).and_then(|timeout| started.checked_add(timeout)).or(ctx.deadline);
    if let Some(hold) = &ctx.hold {
        ctx.fields.rule = Some(hold.rule.clone());
    }
    let is_request = ctx.stage == Stage::Request;
    let is_window = matches!(ctx.payload, Payload::Window(_));
    let is_asked = |name: &&Arc<str>| is_window || ask::is_asked(&ctx.snapshot.policy, name);
    let later = ctx.terms.response.as_ref().filter(|_| is_request);
    let holds = ctx.hold.iter().chain(later);
    let named = holds.flat_map(|hold| hold.require.iter().chain(hold.fallbacks.values()));
    let require = ask::required(ctx);
    let request = gate::Request {
        scope: ctx.fields.scope.clone(),
        action: ctx.fields.action,
        session_action: ctx.fields.session_action,
        stage: ctx.stage,
        rejected: ctx.rejection.is_some(),
        streams: matches!(&ctx.payload, Payload::Http(request) if request.unread.is_some()),
        people: shared(require.iter().filter(|it| ctx.snapshot.policy.is_person(it))),
        require,
        asked: shared(named.filter(is_asked)),
        digest_only: is_window,
        answer_held: later.is_some(),
        answer_asked: later.is_some_and(|hold| hold.require.iter().all(|name| is_asked(&name))),
        deadline: ctx.deadline.map(|deadline| deadline - ctx.pipeline.gate.started),
        size: ctx.size(),
        idempotency: deduplicate::terms(ctx).filter(|_| is_request),
        charges: if is_request { ctx.terms.charges.clone() } else { Vec::new() },
        labels: labels::terms(ctx),
        basis: ctx.snapshot.basis,
    };
    ctx.guard.arrive(request, ctx.fields.share(), ctx.rejection.clone(), if_missing);
    Ok(())
}

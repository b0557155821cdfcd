//! Lists a held request for operators, asks its people, and says what becomes of their question.

use std::sync::Arc;
use std::time::SystemTime;

use holdshort_policy::time::Timestamp;
use tokio::time::Instant;

use super::ask;
use super::context::RequestContext;
use crate::guardrails::{Ending, HeldRequest, Listing, State};
use crate::http::refusal::{Code, Refusal};

fn may_need_a_person(ctx: &RequestContext) -> bool {
    let mut named = ctx.hold.iter().flat_map(|it| it.require.iter().chain(it.fallbacks.values()));
    named.any(|name| ctx.snapshot.policy.is_person(name))
}

/// An approval from an earlier turn must not count if that turn has been denied since.
pub(super) async fn review_approvals(ctx: &RequestContext) -> Result<(), Refusal> {
    let Some(digest) = ctx.fields.session_action.filter(|_| may_need_a_person(ctx)) else {
        return Ok(());
    };
    Box::pin(ctx.pipeline.people.approvals.review_approvals(digest)).await
}

/// Lists a request that the gate holds.
pub(super) async fn list(ctx: &mut RequestContext) -> Result<(), Refusal> {
    let missing = ctx.pipeline.gate.missing(ctx.guard.id);
    if !missing.is_empty() {
        ask_people(ctx, &missing, true).await?;
    }
    Ok(())
}

async fn ask_people(
    ctx: &mut RequestContext,
    missing: &[Arc<str>],
    is_waiting: bool,
) -> Result<(), Refusal> {
    let left = ctx.deadline.map(|deadline| deadline - Instant::now()).unwrap_or_default();
    let held = HeldRequest {
        request: ask::redacted(ctx, ctx.stage),
        id: ctx.guard.id,
        guard: Arc::downgrade(&ctx.guard),
        parents: ctx.parents().cloned().collect(),
        deadline: Timestamp::from(SystemTime::now()) + left,
    };
    let (approvals, listing) =
        (&ctx.pipeline.people.approvals, &mut ctx.asking.get_or_insert_default().listing);
    let listing = listing.get_or_insert_with(|| Listing::new(approvals, held.clone()));
    if listing.question().is_some()
        || missing.iter().any(|name| ctx.snapshot.policy.is_person(name))
    {
        return listing.ask(held, missing, is_waiting).await;
    }
    Ok(())
}

fn question(ctx: &RequestContext) -> Option<Arc<str>> {
    ctx.asking.as_ref()?.listing.as_ref()?.question()
}

fn take_listing(ctx: &mut RequestContext) -> Option<Listing> {
    ctx.asking.as_mut()?.listing.take()
}

/// The request does not wait for its question to be closed.
pub(super) fn released(ctx: &mut RequestContext) {
    let Some(listing) = take_listing(ctx) else { return };
    let is_approved = ask::required(ctx).iter().any(|name| ctx.snapshot.policy.is_person(name));
    listing.end(match is_approved {
        true => Ending::Closed(State::Approved, None),
        false => {
            Ending::Closed(State::Expired, Some("The request no longer needs an approval.".into()))
        }
    });
}

/// Ends the listing of a request that was refused. Its question stays open if an approval could still
/// cover a retry.
pub(super) async fn refused(ctx: &mut RequestContext, mut refusal: Refusal) -> Refusal {
    // The queue reads spent approvals and other replicas' denies from the ledger. Any that caused
    // this refusal is there once the refusal's own record is.
    let is_pending = refusal.code == Code::ApprovalPending;
    if let Some(commit) =
        refusal.recorded.as_ref().filter(|_| is_pending || question(ctx).is_some())
    {
        let _ = commit.done().await;
    }
    // Its time may have run out before anyone was asked.
    if is_pending {
        let asked = ask_people(ctx, &refusal.missing, false).await;
        refusal.question = question(ctx);
        if let (Err(unasked), None) = (asked, &refusal.question) {
            refusal = Refusal { recorded: refusal.recorded, ..unasked };
        }
    }
    let why = || format!("The request was refused with {}.", refusal.code.name());
    if let Some(listing) = take_listing(ctx) {
        let ending = match refusal.code {
            Code::ApprovalPending
            | Code::Abandoned
            | Code::ShuttingDown
            | Code::LedgerUnavailable => Ending::Left,
            Code::RunEnded if ctx.fields.session_action.is_some() => Ending::Left,
            Code::GuardrailDenied => Ending::Closed(State::Denied, None),
            _ => Ending::Closed(State::Expired, Some(why().into())),
        };
        // A store that is down must not delay the refusal further.
        if let Some(ended) = listing.end(ending).filter(|_| refusal.code != Code::LedgerUnavailable)
        {
            let _ = ended.await;
        }
    }
    if refusal.code == Code::BudgetExceeded && may_need_a_person(ctx) {
        ctx.pipeline.people.approvals.withdraw(&ctx.fields, &why()).await;
    }
    refusal
}

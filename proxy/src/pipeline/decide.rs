//! Step 3, decide: asks the rules about the request. They give terms or a rejection, and the gate
//! makes the verdict from either.

use std::mem::take;

use holdshort_policy::clearance::Stage;
use holdshort_policy::rules::{Action, Charge, Decision, Hold, MEMORY_FACTOR, Matched, Terms};

use super::context::{Payload, RequestContext};
use super::{action, breakers, labels, learn, mcp};
use crate::http::refusal::{Code, Refusal};
use crate::limits::cpu::{self, LIGHT_BYTES, Thread};

pub(super) async fn decide(ctx: &mut RequestContext) -> Result<(), Refusal> {
    action::name_in_session(ctx).await;
    ctx.labels = None;
    if ctx.snapshot.policy.has_labels() {
        Box::pin(labels::load(ctx)).await?;
    }
    ask_rules(ctx).await?;
    if ctx.labels.is_some() {
        Box::pin(labels::conclude(ctx)).await?;
    }
    Ok(())
}

async fn ask_rules(ctx: &mut RequestContext) -> Result<(), Refusal> {
    let (action, is_heavy, memory) = match &ctx.payload {
        Payload::Http(request) => {
            (Action::Http(request.view()), request.is_heavy, request.parse_memory)
        }
        Payload::Tunnel(to, _) => (Action::Tunnel { host: &to.host, port: to.port }, false, 0),
        Payload::Tool { name, args, size, .. } => (
            Action::Tool { tool: name, args },
            *size > LIGHT_BYTES,
            size.saturating_mul(MEMORY_FACTOR),
        ),
        // A window waits on the terms of the rule that screens its answer.
        Payload::Window(_) => return Ok(()),
        Payload::Unidentified => {
            return Err(Refusal::bad_request("The request was not understood."));
        }
    };
    if let Some(refusal) = breakers::refusal(ctx).filter(|_| ctx.stage == Stage::Request) {
        note_matched(ctx, None);
        reject(ctx, refusal);
        return Ok(());
    }
    let (policy, caller, limits) = (&ctx.snapshot.policy, ctx.caller(), ctx.pipeline.limits.body());
    let quick = if is_heavy { None } else { policy.decide_quickly(&action, &caller, limits) };
    let decision = match quick {
        Some(decision) => decision,
        None => {
            let thread = Thread::take_for(ctx.is_new()).await?;
            let _memory = ctx.budget.wait_to_parse(memory).await;
            cpu::run_on(Some(&thread), || policy.decide(&action, &caller, limits))
        }
    };
    let outcome = learn::outcome(ctx, &decision);
    let result = match decision {
        Decision::Pass(mut terms) => match check_signable(ctx, &terms) {
            Ok(()) => accept(ctx, terms),
            Err(refusal) => {
                ctx.fields.shadow = take(&mut terms.shadow);
                note_matched(ctx, terms.matched.take());
                reject(ctx, Refusal { rule: Some(terms.rule), ..refusal });
                Ok(())
            }
        },
        Decision::Refuse(mut rejection) => {
            ctx.fields.shadow = take(&mut rejection.shadow);
            note_matched(ctx, rejection.matched.take());
            reject(ctx, rejection.into());
            Ok(())
        }
    };
    learn::note(ctx, outcome);
    result
}

fn note_matched(ctx: &mut RequestContext, matched: Option<Box<Matched>>) {
    let Matched { rules, fields } = matched.map(|matched| *matched).unwrap_or_default();
    (ctx.fields.rules, ctx.fields.fields) = (rules, fields);
}

fn check_signable(ctx: &RequestContext, terms: &Terms) -> Result<(), Refusal> {
    match (&ctx.payload, ctx.snapshot.policy.signer(&terms.inject), ctx.stage) {
        (Payload::Http(request), Some(signer), Stage::Request) => {
            signer.check(&request.head.uri, &request.head.headers, request.body_digest)
        }
        _ => Ok(()),
    }
}

fn reject(ctx: &mut RequestContext, refusal: Refusal) {
    (ctx.fields.rule, ctx.hold, ctx.rejection) = (None, None, Some(refusal.into()));
    ctx.terms = Terms { screen: ctx.terms.screen.take(), ..Terms::default() };
    ctx.fields.charges.clear();
    ctx.fields.uncovered = false;
}

fn accept(ctx: &mut RequestContext, mut terms: Terms) -> Result<(), Refusal> {
    let is_request = ctx.stage == Stage::Request;
    ctx.rejection = None;
    note_matched(ctx, terms.matched.take());
    (ctx.fields.rule, ctx.fields.shadow) = (Some(terms.rule.clone()), take(&mut terms.shadow));
    ctx.fields.uncovered = terms.is_uncovered;
    ctx.hold = terms.request.take();
    // Only an HTTP request that has not gone yet has two stages to wait at.
    if !is_request || !matches!(ctx.payload, Payload::Http(_)) {
        let holds = terms.response.take().into_iter().chain(ctx.hold.take());
        ctx.hold = holds.reduce(|one: Hold, other| one.and(&other));
    }
    // The rules and the gate still judge a delivered call, but what it has already paid is not due.
    if let Some(delivered) = &ctx.delivered {
        let is_paid = |due: &Charge| {
            let mut paid = delivered.charges.iter().filter(|paid| paid.amount >= due.amount);
            paid.any(|paid| (&paid.budget, &paid.subject) == (&due.budget, &due.subject))
        };
        terms.charges.retain(|due| !is_paid(due));
        if let Some(hold) = &mut ctx.hold {
            let due = hold.require.iter().filter(|it| !delivered.cleared_by.contains(*it));
            hold.require = due.cloned().collect();
        }
        ctx.hold.take_if(|hold| hold.require.is_empty());
    }
    if is_request {
        mcp::waive_if_paid(ctx, &mut terms.charges);
        ctx.fields.charges =
            terms.charges.iter().map(|it| (it.budget.clone(), it.amount)).collect();
    } else {
        terms.screen = terms.screen.or(ctx.terms.screen.take());
    }
    ctx.terms = terms;

    if ctx.is_new() {
        let detail = "Too many requests are held or in flight (ulimit -n).";
        let slot = ctx.peer.acquire_slot().ok_or_else(|| Refusal::new(Code::Overloaded, detail))?;
        ctx.guard.connection_slot.get_or_init(|| slot);
    }
    Ok(())
}

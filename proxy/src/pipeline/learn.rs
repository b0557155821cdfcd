//! Under `--learn`, copies a request as the rules judged it. The gate writes it when it decides.

use std::time::SystemTime;

use holdshort_policy::rules::{Decision, Rejection};

use super::context::{Payload, RequestContext};
use crate::traffic::{Action, Entry, HttpEntry, PolicyOutcome, RawContent};

/// What the rules said of a request. It is `None` unless the sidecar is learning.
pub(super) fn outcome(ctx: &RequestContext, decision: &Decision) -> Option<PolicyOutcome> {
    ctx.pipeline.gate.traffic.is_some().then(|| PolicyOutcome::of(decision))
}

/// For a request that the rules refuse before they are asked to decide on it.
pub(super) fn note_rejection(ctx: &RequestContext, rejection: &Rejection) {
    note(ctx, ctx.pipeline.gate.traffic.is_some().then(|| PolicyOutcome::refused(rejection)));
}

pub(super) fn note(ctx: &RequestContext, outcome: Option<PolicyOutcome>) {
    let Some((writer, outcome)) = ctx.pipeline.gate.traffic.as_ref().zip(outcome) else { return };
    let Some((action, content)) = action(ctx) else { return };
    let key = ctx.fields.scope.key.as_ref().map(|key| match &ctx.idempotency {
        Some((host, fingerprint)) => format!("{host} {fingerprint} {key}").into(),
        None => key.clone(),
    });
    let entry = Entry {
        id: ctx.fields.receipt.clone(),
        time_ms: SystemTime::now().into(),
        action,
        run: ctx.fields.scope.run.clone(),
        lineage: ctx.snapshot.lineage.clone(),
        key,
        paid: ctx.delivered.is_some() || ctx.paid_call.is_some_and(|(_, is_paid)| is_paid),
        outcome,
        rule: ctx.rejection.as_ref().map_or(&ctx.fields.rule, |refusal| &refusal.rule).clone(),
        uncovered: ctx.fields.uncovered,
        stopped: None,
    };
    ctx.guard.set_traffic_entry(writer.pending(entry, content, ctx.snapshot.policy.clone()));
}

fn action(ctx: &RequestContext) -> Option<(Action, RawContent)> {
    Some(match &ctx.payload {
        Payload::Http(request) => {
            let view = request.view();
            let query = view.query.map(|query| format!("?{query}")).unwrap_or_default();
            let headers = view.headers.iter().map(|(name, value)| {
                (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
            });
            // The target of `OPTIONS *` is not a path.
            let path = if view.path.starts_with('/') { view.path } else { "/" };
            let entry = HttpEntry {
                method: view.method.to_string(),
                url: format!("{}{path}{query}", request.target.origin()),
                headers: headers.collect(),
                body: None,
                upgrade: view.upgrade.map(str::to_owned),
            };
            let body = view.body.map(|_| RawContent::Body(request.body.bytes.clone()));
            (Action::Http(entry), body.unwrap_or(RawContent::Missing))
        }
        Payload::Tunnel(to, _) => {
            (Action::Tunnel { host: to.host.clone(), port: to.port }, RawContent::Missing)
        }
        Payload::Tool { name, args, .. } => {
            let in_answer_to =
                ctx.fields.parent_receipt.clone().filter(|_| ctx.delivered.is_none());
            let action = Action::Tool { tool: name.clone(), args: None, in_answer_to };
            (action, RawContent::Args(args.clone()))
        }
        Payload::Unidentified | Payload::Window(_) => return None,
    })
}

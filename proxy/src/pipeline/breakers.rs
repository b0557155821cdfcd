//! The policy's breakers: what trips them, and what they refuse while they are open.

use std::sync::Arc;

use holdshort_ledger::Event;
use holdshort_policy::rules::{Breaker, Counts};

use super::context::RequestContext;
use crate::http::refusal::{Code, Refusal, whole_seconds};
use crate::limits::breakers::{Circuit, Trip};

/// What `breaker` counts this request under. With no session, a run and its sub-runs are one.
fn circuit(breaker: &Breaker, ctx: &RequestContext) -> Option<Circuit> {
    let fields = &ctx.fields;
    let subject: Arc<str> = match breaker.counts {
        Counts::Denials => {
            fields.session.as_ref().or(ctx.parents().last()).or(fields.scope.run.as_ref())?.clone()
        }
        Counts::Failures => {
            let (host, port) = fields.host.as_ref().zip(fields.port)?;
            breaker.watches(host, port).then(|| format!("{host}:{port}"))?.into()
        }
    };
    Some((breaker.name.clone(), subject))
}

/// The refusal of the first breaker that is open for this request.
pub(super) fn refusal(ctx: &RequestContext) -> Option<Refusal> {
    ctx.snapshot.policy.breakers().iter().find_map(|breaker| {
        let left = ctx.pipeline.breakers.open_for(&circuit(breaker, ctx)?)?;
        let why = match breaker.counts {
            Counts::Denials => "Too many of this session's requests were denied",
            Counts::Failures => "This upstream keeps failing",
        };
        let detail = format!("{why}, so nothing is sent for now.");
        Some(Refusal {
            rule: Some(breaker.name.clone()),
            retry_after: Some(whole_seconds(left)),
            ..Refusal::new(Code::BreakerOpen, detail)
        })
    })
}

pub(super) fn count(ctx: &RequestContext, counts: Counts) {
    let pipeline = &ctx.pipeline;
    for breaker in pipeline.gate.policy().breakers().iter().filter(|it| it.counts == counts) {
        let trip = Trip { after: breaker.after, window: breaker.window, pause: breaker.pause };
        if circuit(breaker, ctx).is_some_and(|circuit| pipeline.breakers.count(circuit, trip)) {
            tracing::warn!(breaker = &*breaker.name, "a breaker has opened");
            let fields = ctx.fields.share();
            pipeline.ledger.batch().record(Event::breaker(fields, &breaker.name, trip.pause));
        }
    }
}

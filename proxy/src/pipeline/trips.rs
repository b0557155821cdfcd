//! The policy's breakers: what trips them, and what they refuse while they are open.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::rules::{Breaker, Counts, Policy};

use super::Pipeline;
use super::call::Call;
use crate::http::refusal::{Code, Refusal};
use crate::limits::breakers::{Circuit, Trip};
use holdshort_ledger::Event;

/// What `breaker` counts this request under. With no session, a run and its sub-runs are one.
fn circuit(breaker: &Breaker, call: &Call) -> Option<Circuit> {
    let case = &call.case;
    let subject: Arc<str> = match breaker.counts {
        Counts::Denials => {
            case.session.as_ref().or(call.parents.last()).or(case.scope.run.as_ref())?.clone()
        }
        Counts::Failures => {
            let (host, port) = case.host.as_ref().zip(case.port)?;
            breaker.watches(host, port).then(|| format!("{host}:{port}"))?.into()
        }
    };
    Some((breaker.name.clone(), subject))
}

impl Pipeline {
    pub(super) fn check_breakers(&self, call: &Call, policy: &Policy) -> Result<(), Refusal> {
        for breaker in policy.breakers() {
            let left = circuit(breaker, call).and_then(|it| self.breakers.open_for(&it));
            let Some(left) = left else { continue };
            let why = match breaker.counts {
                Counts::Denials => "Too many of this session's requests were denied",
                Counts::Failures => "This upstream keeps failing",
            };
            let left = humantime::format_duration(Duration::from_secs(left.as_secs() + 1));
            let detail = format!("{why}, so nothing is sent for another {left}.");
            let rule = Some(breaker.name.clone());
            return Err(Refusal { rule, ..Refusal::new(Code::BreakerOpen, detail) });
        }
        Ok(())
    }

    pub(super) fn count_fault(&self, call: &Call, counts: Counts) {
        let rulebook = self.gate.rulebook();
        for breaker in rulebook.policy.breakers().iter().filter(|it| it.counts == counts) {
            let trip = Trip { after: breaker.after, window: breaker.window, pause: breaker.pause };
            if circuit(breaker, call).is_some_and(|circuit| self.breakers.count(circuit, trip)) {
                tracing::warn!(breaker = &*breaker.name, "a breaker has opened");
                let case = call.case.clone().into();
                self.ledger.batch().record(Event::breaker(case, &breaker.name, trip.pause));
            }
        }
    }
}

//! What a caller is told when the rules, the gate or the ledger refuse.

use std::time::Duration;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{Limit, Reason};
use holdshort_policy::rules::{self, Charge, Policy, RejectionKind};
use humantime::format_duration;

use super::next::{in_words, whole_seconds};
use super::{Code, Refusal};
use holdshort_ledger::Unavailable;

impl From<rules::Rejection> for Refusal {
    fn from(refusal: rules::Rejection) -> Self {
        let code = match refusal.kind {
            RejectionKind::PolicyDenied => Code::PolicyDenied,
            RejectionKind::PolicyError => Code::PolicyError,
            RejectionKind::BadRequest => Code::BadRequest,
            RejectionKind::AmbiguousRequest => Code::AmbiguousRequest,
            RejectionKind::BodyTooLarge => Code::BodyTooLarge,
            RejectionKind::UnsupportedEncoding => Code::UnsupportedEncoding,
        };
        let verbatim = code == Code::PolicyDenied && refusal.rule.is_some();
        Self { rule: refusal.rule, verbatim, ..Self::new(code, refusal.detail) }
    }
}

impl From<Unavailable> for Refusal {
    fn from(_: Unavailable) -> Self {
        let detail = "The ledger cannot be written, and nothing goes on unrecorded.";
        Self::new(Code::LedgerUnavailable, detail)
    }
}

impl Refusal {
    /// A hold that timed out waiting for a person leaves its question open, and says so.
    pub fn under(policy: &Policy, reason: &Reason, stage: Stage) -> Self {
        if let Reason::TimedOut { missing } = reason
            && let Some(person) = missing.iter().find(|name| policy.is_person(name))
        {
            let outcome = match stage {
                Stage::Request => "Nothing was sent",
                Stage::Response => "The request was sent, and its answer is withheld",
            };
            let detail =
                format!("A person (\"{person}\") must approve this, and has not yet. {outcome}.");
            let missing = missing.as_slice().into();
            return Self { missing, ..Self::new(Code::ApprovalPending, detail) };
        }
        reason.into()
    }
}

impl From<&Reason> for Refusal {
    fn from(reason: &Reason) -> Self {
        match reason {
            Reason::Denied(deny) => {
                let why = deny.reason.as_ref().map(|why| format!(" Its reason: {why}"));
                let detail = format!(
                    "The guardrail \"{}\" denied this.{}",
                    deny.guardrail,
                    why.unwrap_or_default()
                );
                Self::new(Code::GuardrailDenied, detail)
            }
            Reason::Ended(_) => Self::new(
                Code::RunEnded,
                "This run has ended, so nothing more is released for it. The application must start \
                 a new run.",
            ),
            Reason::Halted(halt) => {
                let what = halt.agent.as_ref().map(|agent| format!("the agent \"{agent}\""));
                let why = halt.why.as_ref().map(|why| format!(" The reason: {why}"));
                let detail = format!(
                    "An operator has halted {}.{}",
                    what.as_deref().unwrap_or("everything"),
                    why.unwrap_or_default()
                );
                Self::new(Code::Halted, detail)
            }
            Reason::OverBudget { charge, left, fits_in } => over_budget(charge, *left, *fits_in),
            Reason::Contested => Self::new(
                Code::PolicyError,
                "This run or a parent was started twice with different claims, or has too many \
                 parents. The application must start a new run.",
            ),
            Reason::StoreUnavailable => Unavailable.into(),
            Reason::TimedOut { missing } if missing.is_empty() => Self::new(
                Code::ClearanceTimeout,
                "The hold's time ran out before it could be released.",
            ),
            Reason::TimedOut { missing } => Self::new(
                Code::ClearanceTimeout,
                format!(
                    "No clearance came in time from the guardrail \"{}\".",
                    missing.join("\" or \"")
                ),
            ),
            Reason::Abandoned => Self::new(
                Code::Abandoned,
                "The caller closed its side of the connection during the hold. Keep it open until \
                 the answer comes.",
            ),
            Reason::RunRequired => Self::new(
                Code::RunRequired,
                "This request needs a clearance, but names nothing that could be cleared. Send a \
                 Holdshort-Run or an Idempotency-Key header.",
            ),
            Reason::Overloaded(limit) => {
                let (what, flag) = match limit {
                    Limit::Holds => ("requests are held", "--max-holds"),
                    Limit::HoldsPerRun => ("requests of this run are held", "--max-holds-per-run"),
                    Limit::HeldBytes => ("bytes are held", "--max-held-bytes"),
                };
                let detail = format!("Too many {what} already ({flag}).");
                Self::new(Code::Overloaded, detail)
            }
            Reason::ShuttingDown => Self::new(Code::ShuttingDown, "The sidecar is shutting down."),
            Reason::KeyMismatch => Self::new(
                Code::IdempotencyMismatch,
                "This idempotency key was used with another method, URL, body or credential. Use a \
                 new key for a new request.",
            ),
            Reason::OriginalInFlight => Self::new(
                Code::OriginalInFlight,
                "The first request with this idempotency key has not been answered yet. A retry \
                 gets its answer.",
            ),
            Reason::Rejected => Self::new(Code::PolicyDenied, "The policy does not allow this."),
            Reason::OutcomeUnknown => Self::new(
                Code::OutcomeUnknown,
                "The request with this idempotency key got no answer, so it may or may not have \
                 taken effect. Only the service knows.",
            ),
        }
    }
}

fn over_budget(charge: &Charge, left: u64, fits_in: Option<Duration>) -> Refusal {
    let Charge { budget, amount, limit, window, reason, .. } = charge;
    let window = window.map(|window| format!(" in {}", format_duration(window)));
    let retry_after = fits_in.map(whole_seconds);
    let outlook = match retry_after {
        Some(time) => format!("Enough comes back in {}.", in_words(time)),
        None if amount > limit => "That is more than the whole budget.".into(),
        None => "Only an operator can reset it.".into(),
    };
    let detail = format!(
        "This would take {amount} from the budget \"{budget}\", which has {left} left of {limit}{}. \
         {outlook} {}",
        window.unwrap_or_default(),
        reason.as_deref().unwrap_or_default()
    );
    let refusal = Refusal::new(Code::BudgetExceeded, detail);
    Refusal { rule: Some(budget.clone()), retry_after, ..refusal }
}

//! What a caller is told when the rules, the gate or the ledger refuse.

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{Limit, Reason};
use holdshort_policy::rules::{self, Charge, Policy, RejectionKind};
use humantime::format_duration;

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
        Self { rule: refusal.rule, ..Self::new(code, refusal.detail) }
    }
}

impl From<Unavailable> for Refusal {
    fn from(_: Unavailable) -> Self {
        let detail =
            "The ledger cannot be written, and nothing goes on unrecorded. Try again later.";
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
            let detail = format!(
                "A person (\"{person}\") must approve this, and has not yet. {outcome}. Send \
                 exactly the same request again later: once approved, it will go through."
            );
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
                    "The guardrail \"{}\" denied this. Do not try again.{}",
                    deny.guardrail,
                    why.unwrap_or_default()
                );
                Self::new(Code::GuardrailDenied, detail)
            }
            Reason::Ended(_) => Self::new(
                Code::RunEnded,
                "This run has ended, so nothing more is released for it. Start a new run.",
            ),
            Reason::Halted(halt) => {
                let what = halt.agent.as_ref().map(|agent| format!("the agent \"{agent}\""));
                let why = halt.why.as_ref().map(|why| format!(" The reason: {why}"));
                let detail = format!(
                    "An operator has halted {}. Do not try again.{}",
                    what.as_deref().unwrap_or("everything"),
                    why.unwrap_or_default()
                );
                Self::new(Code::Halted, detail)
            }
            Reason::OverBudget { charge, left } => {
                let Charge { budget, amount, limit, window, reason, .. } = charge;
                let window = window.map(|window| format!(" in {}", format_duration(window)));
                let detail = format!(
                    "This would take {amount} from the budget \"{budget}\", which has {left} left of \
                     {limit}{}. {}",
                    window.unwrap_or_default(),
                    reason.as_deref().unwrap_or("Do not try again now.")
                );
                Self { rule: Some(budget.clone()), ..Self::new(Code::BudgetExceeded, detail) }
            }
            Reason::Contested => Self::new(
                Code::PolicyError,
                "This run or a parent was started twice with different claims, or has too many \
                 parents. Start a new run.",
            ),
            Reason::StoreUnavailable => Unavailable.into(),
            Reason::TimedOut { missing } if missing.is_empty() => Self::new(
                Code::ClearanceTimeout,
                "The hold's time ran out before it could be released. You may try again.",
            ),
            Reason::TimedOut { missing } => Self::new(
                Code::ClearanceTimeout,
                format!(
                    "No clearance came in time from the guardrail \"{}\". You may try again once it \
                     has given its verdict.",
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
                let detail = format!("Too many {what} already ({flag}). Try again later.");
                Self::new(Code::Overloaded, detail)
            }
            Reason::ShuttingDown => {
                Self::new(Code::ShuttingDown, "The sidecar is shutting down. Try again later.")
            }
            Reason::KeyMismatch => Self::new(
                Code::IdempotencyMismatch,
                "This idempotency key was used with another method, URL, body or credential. Use a \
                 new key for a new request.",
            ),
            Reason::OriginalInFlight => Self::new(
                Code::OriginalInFlight,
                "The first request with this idempotency key has not been answered yet. Send the \
                 same request again later to get its answer.",
            ),
            Reason::Rejected => Self::new(Code::PolicyDenied, "The policy does not allow this."),
            Reason::OutcomeUnknown => Self::new(
                Code::OutcomeUnknown,
                "The request with this idempotency key got no answer, so it may or may not have \
                 taken effect. It will not be sent again: ask the service what happened.",
            ),
        }
    }
}

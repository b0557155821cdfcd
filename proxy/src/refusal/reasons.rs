//! What a caller is told when the rules, the gate or the ledger say no.

use holdshort_policy::gate::{Limit, Reason};
use holdshort_policy::rules::{self, RefusalKind};

use super::{Code, Refusal};
use crate::ledger::Unavailable;

impl From<rules::Refusal> for Refusal {
    fn from(refusal: rules::Refusal) -> Self {
        let code = match refusal.kind {
            RefusalKind::PolicyDenied => Code::PolicyDenied,
            RefusalKind::PolicyError => Code::PolicyError,
            RefusalKind::BadRequest => Code::BadRequest,
            RefusalKind::AmbiguousRequest => Code::AmbiguousRequest,
            RefusalKind::BodyTooLarge => Code::BodyTooLarge,
            RefusalKind::UnsupportedEncoding => Code::UnsupportedEncoding,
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
            Reason::OutcomeUnknown => Self::new(
                Code::OutcomeUnknown,
                "The request with this idempotency key got no answer, so it may or may not have \
                 taken effect. It will not be sent again: ask the service what happened.",
            ),
        }
    }
}

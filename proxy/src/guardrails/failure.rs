//! Why a service or a check gave no verdict, and what a caller is told of that.

use crate::http::refusal::{Code, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Slow,
    Down,
    Unsigned,
    /// Its clearance is good, but is not a verdict on what it was asked about.
    Irrelevant,
    BreakerOpen,
    Overloaded,
    /// Its allow was taken back, because the ledger could not store it.
    NotStored,
    /// A check's `allow_if` has no value for its reply.
    NotUnderstood,
    /// A check's API found fault with the call, or `send` could not make one.
    Rejected,
    NonText,
    TooLarge,
}

/// A failure, with its cause for the log. The cause never quotes a request or a reply.
pub struct NoVerdict {
    pub failure: Failure,
    pub why: String,
}

impl Failure {
    /// Its name in records, and what a caller is told.
    fn row(self) -> (&'static str, &'static str) {
        match self {
            Self::Slow => ("slow", "did not answer in time"),
            Self::Down => ("down", "could not be reached, or answered with an error"),
            Self::Unsigned => ("unsigned", "did not answer with a valid clearance"),
            Self::Irrelevant => ("irrelevant", "answered about something else"),
            Self::BreakerOpen => ("breaker_open", "keeps failing, and is not being asked"),
            Self::Overloaded => ("overloaded", "has too much to judge already (--max-held-bytes)"),
            Self::NotStored => ("not_stored", "gave a verdict that the ledger could not store"),
            Self::NotUnderstood => ("not_understood", "answered with something that is no verdict"),
            Self::Rejected => ("rejected", "cannot judge this request; the sidecar's log says why"),
            Self::NonText => {
                ("non_text", "judges only text, and this request has other content (`non_text`)")
            }
            Self::TooLarge => ("too_large", "cannot judge this request, because it is too large"),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn because(self, why: impl Into<String>) -> NoVerdict {
        NoVerdict { failure: self, why: why.into() }
    }

    /// Whether the same request would fail again, while others would not.
    pub fn is_about_request(self) -> bool {
        matches!(self, Self::Rejected | Self::NonText | Self::TooLarge)
    }

    pub fn refusal(self, guardrail: &str) -> Refusal {
        let code = match self {
            Self::BreakerOpen => Code::BreakerOpen,
            Self::Overloaded => Code::Overloaded,
            Self::NotStored => Code::LedgerUnavailable,
            _ => Code::ClearanceTimeout,
        };
        let detail = format!("The guardrail \"{guardrail}\" {}.", self.row().1);
        Refusal { retryable: !self.is_about_request(), ..Refusal::new(code, detail) }
    }
}

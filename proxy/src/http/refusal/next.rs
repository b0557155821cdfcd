//! What a caller should do after a refusal, as a value and as the sentence that a model reads.

use std::num::NonZeroU32;
use std::time::Duration;

use humantime::format_duration;
use serde::Serialize;

use super::{Code, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Next {
    /// The same request, sent later, is safe and may go through.
    Wait,
    /// A person must decide something, or find out whether the request took effect.
    AskUser,
    Stop,
}

impl Code {
    /// What usually follows it. It has no default, so that each new code must choose.
    pub fn next(self) -> Next {
        match self {
            Self::ClearanceTimeout
            | Self::ApprovalPending
            | Self::Abandoned
            | Self::OriginalInFlight
            | Self::ClientTimeout
            | Self::CredentialUnavailable
            | Self::UpstreamUnreachable { .. }
            | Self::Overloaded
            | Self::LedgerUnavailable
            | Self::BreakerOpen
            | Self::ShuttingDown => Next::Wait,
            Self::BudgetExceeded
            | Self::OutcomeUnknown
            | Self::AnswerNotKept
            | Self::UpstreamFailed { .. } => Next::AskUser,
            Self::BadRequest
            | Self::AmbiguousRequest
            | Self::PolicyDenied
            | Self::PolicyError
            | Self::GuardrailDenied
            | Self::ClearanceRefused
            | Self::RunEnded
            | Self::Halted
            | Self::Unauthorized
            | Self::Forbidden
            | Self::SignInFailed
            | Self::NotApprover
            | Self::OwnRun
            | Self::AlreadyApproved
            | Self::CrossSite
            | Self::CannotSign
            | Self::NotFound
            | Self::NotAsked
            | Self::PasswordRequired
            | Self::BodyTooLarge
            | Self::UnsupportedEncoding
            | Self::IdempotencyMismatch
            | Self::RunRequired
            | Self::HeadersTooLarge
            | Self::UnreadableAnswer
            | Self::Token { .. } => Next::Stop,
        }
    }
}

/// It is rounded up, so that a retry never comes too early.
pub fn whole_seconds(duration: Duration) -> NonZeroU32 {
    let seconds = u32::try_from(duration.as_millis().div_ceil(1000)).unwrap_or(u32::MAX);
    NonZeroU32::new(seconds).unwrap_or(NonZeroU32::MIN)
}

pub(super) fn in_words(seconds: NonZeroU32) -> String {
    format_duration(Duration::from_secs(seconds.get().into())).to_string()
}

impl Refusal {
    pub fn next(&self) -> Next {
        match self.code.next() {
            _ if self.retryable => Next::Wait,
            Next::Wait if self.sent => Next::AskUser,
            Next::Wait => Next::Stop,
            next => next,
        }
    }

    fn advice(&self) -> String {
        match (self.next(), self.code, self.retry_after) {
            (Next::Wait, Code::ApprovalPending, _) => {
                "Wait for the approval, and then send exactly the same request again.".into()
            }
            (Next::Wait, _, Some(time)) => {
                format!("Wait {}, and then send the same request again.", in_words(time))
            }
            (Next::Wait, _, None) => "Wait a little, and then send the same request again.".into(),
            (Next::AskUser, Code::BudgetExceeded, _) => {
                "Ask the user how to go on, and do not send it again now.".into()
            }
            (Next::AskUser, ..) => {
                "Ask the user to check what happened, and do not send it again.".into()
            }
            (Next::Stop, Code::GuardrailDenied | Code::Halted | Code::RunEnded, _) => {
                "Stop, and do not try it again or by another route.".into()
            }
            (Next::Stop, ..) => "Stop, and do not try it again unchanged.".into(),
        }
    }

    /// What happened, and then what to do. This is the only place where a retry is invited.
    pub fn message(&self) -> String {
        let detail = self.detail.trim_end();
        // It may end with a reason that a guardrail or an operator typed.
        let stop = if detail.ends_with(['.', '!', '?']) { "" } else { "." };
        let original = match self.original_sent {
            true => " An earlier request with this idempotency key was sent.",
            false => "",
        };
        format!("{detail}{stop}{original} {}", self.advice())
    }
}

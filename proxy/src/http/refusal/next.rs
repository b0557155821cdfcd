//! What a caller should do after each kind of refusal, and how long it should wait.

use std::num::NonZeroU32;
use std::time::Duration;

use humantime::format_duration;
use serde::Serialize;

use super::code::Code;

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

//! Guardrails outside the agent: services and checks that are asked, and people who are shown what waits.
//!
//! Nothing here releases a request. Whatever they answer goes to the gate as a signed clearance.

mod approvals;
pub mod checks;
pub mod claims;
mod failure;
mod people;
mod redacted;
pub mod run_start;
pub mod screening;
mod services;
mod signature;
mod verdicts;

pub use self::approvals::{
    Ending, HeldRequest, Listing, PendingApprovals, Question, ShownHold, State, Webhooks,
};
pub use self::failure::{Failure, NoVerdict};
pub use self::people::People;
pub use self::redacted::{Content, HIDDEN, RedactedRequest, ShownRequest, hide_secret_parameters};
pub use self::services::{ServiceCall, Services};
pub use self::verdicts::{Answer, Answered, check_counts, may_give};

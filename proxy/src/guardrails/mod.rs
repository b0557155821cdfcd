//! Guardrails outside the agent: services that are asked, and people who are shown what waits.
//!
//! Nothing here releases a request. Whatever they answer goes to the gate as a signed clearance.

mod approvals;
pub mod claims;
mod people;
mod redacted;
pub mod screening;
mod services;
mod signature;

pub use self::approvals::{Listing, PendingApprovals, Question};
pub use self::people::People;
pub use self::redacted::{Content, RedactedRequest};
pub use self::services::{Failure, ServiceCall, Services};

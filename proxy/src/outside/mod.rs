//! Guardrails outside the agent: services that are asked, and people who are shown what waits.
//!
//! Nothing here releases a request. Whatever they answer goes to the gate as a signed clearance.

mod docket;
mod exhibit;
mod people;
mod services;

pub use self::docket::{Docket, Listing, Question};
pub use self::exhibit::{Content, Exhibit};
pub use self::people::People;
pub use self::services::{Failure, Inquiry, Services};

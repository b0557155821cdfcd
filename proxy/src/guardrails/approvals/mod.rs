//! The queue of questions to people, which all replicas share, and the list of this sidecar's holds.
//!
//! No release rests on a question. A verdict is a clearance in the ledger, and the queue follows it.

mod answering;
mod asking;
mod content;
mod held;
mod listing;
mod question;
mod queue;
mod reading;
mod review;
mod summary;
mod upkeep;
mod webhooks;

pub use self::held::HeldRequest;
pub use self::listing::{Ending, Listing};
pub use self::question::{Question, State};
pub use self::queue::PendingApprovals;
pub use self::reading::ShownHold;
pub use self::webhooks::Webhooks;

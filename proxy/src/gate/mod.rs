//! Runs the policy crate's gate against the ledger: it gives the gate the time and the stored
//! state, and turns its effects into records.
//!
//! One lock covers a step of the gate and the queueing of its records, so the ledger's order is the
//! gate's. Nothing waits, and no condition is evaluated, under that lock.

mod admit;
mod budgets;
mod guard;
mod halts;
mod handle;
mod handoff;
mod hooks;
mod labels;
mod records;
mod revoke;
mod state;
mod tally;

pub use self::admit::Source;
pub use self::guard::RequestGuard;
pub use self::handle::{GateHandle, Snapshot};
pub use self::records::{PendingRelease, Progress, Signal};

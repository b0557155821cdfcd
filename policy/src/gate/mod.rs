//! The gate: a state machine that decides which requests wait, pass, drop or are cut.
//!
//! It takes an event and the time, and returns effects. The order in which it takes events is the
//! order of the ledger, and nothing that it passes may be sent until that step is on disk.

mod account;
mod admit;
mod budgets;
mod cache;
mod coverage;
mod digests;
mod event;
mod halt;
mod holds;
mod idempotency;
mod label_scope;
mod labels;
mod locks;
mod machine;
mod queries;
mod quorum;
mod release;
mod state;
mod subject;
mod tracked;

pub use self::account::Balance;
pub use self::admit::{Conflict, NotAdmitted};
pub use self::cache::MAX_DEPTH;
pub use self::digests::DigestFilter;
pub use self::event::{
    Basis, ByRequest, Change, Effect, Event, Grant, Limit, Load, Reason, Request, RequestId,
};
pub use self::halt::Halt;
pub use self::holds::Limits;
pub use self::idempotency::{Attempt, Idempotency, Outcome};
pub use self::label_scope::{LabelScope, LabelTerms};
pub use self::locks::{Lock, LockSet};
pub use self::machine::Gate;
pub use self::quorum::Tally;
pub use self::subject::{Spend, StoredState, Subject};

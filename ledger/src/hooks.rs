//! What the writer needs of the gate.

use std::sync::Arc;

use holdshort_policy::clearance::Clearance;
use holdshort_policy::gate::{LockSet, Subject};

use crate::subjects::Found;

/// Only the first method is called with SQLite. A replica's gate decides inside the writer's
/// transactions, through the others.
pub trait GateHooks: Send + Sync {
    /// `fail_queued` fails every queued commit, and returns the clearances that were discarded.
    fn commit_failed(&self, fail_queued: &mut dyn FnMut() -> Vec<Arc<Clearance>>);
    /// Returns what to lock and read, and what else to read. With `poll`, that is all that requests
    /// wait on.
    fn wanted(&self, poll: bool) -> (LockSet, Vec<Subject>);
    /// `found` was read under `locks`, once the first `written` changes were in the store.
    fn refresh(&self, found: Vec<(Subject, Found)>, written: u64, locks: LockSet);
    /// The database has been out of reach for so long that a deny could have been missed.
    fn cut_off(&self);
    /// Another replica has changed these subjects.
    fn changed(&self, subjects: Vec<Subject>);
}

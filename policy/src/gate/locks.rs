//! The locks that a gate needs when other gates share its store.
//!
//! Its cache may then be out of date, so it lets nothing through on that alone. The store locks the
//! subjects concerned and reads them afresh, the gate decides, and what it decided is committed
//! before the locks are released.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::cache::SubjectCache;
use super::tracked::{NextStep, TrackedRequest};
use super::{Reason, RequestId, Subject};

/// The most requests that are decided in one transaction.
const MAX_REQUESTS: usize = 128;
/// A set with this many takes no further request. By default PostgreSQL has room for about 6,400
/// locks among all its sessions, and a request needs one for each run above it.
const MAX_LOCKS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lock {
    /// No deny or halt on the subject is acknowledged meanwhile.
    Shared,
    /// Nobody else spends from it either.
    Exclusive,
}

#[derive(Debug, Default)]
pub struct LockSet {
    pub locks: HashMap<Subject, Lock>,
    pub(super) requests: Vec<RequestId>,
}

#[derive(Debug, Default)]
pub(super) struct LockQueue {
    pub wanted: BTreeMap<RequestId, Vec<(Subject, Lock)>>,
    /// The requests that a guardrail has answered go first, so that an identical request does not
    /// spend their answers.
    pub answered: BTreeSet<RequestId>,
    /// This is empty except during [`Gate::refresh`](super::Gate::refresh).
    pub held: HashMap<Subject, Lock>,
}

impl LockQueue {
    /// Whether `step` may be taken now. If not, the request is queued for the locks that it needs.
    pub fn allows(
        &mut self,
        id: RequestId,
        tracked: &mut TrackedRequest,
        step: &NextStep,
        cache: &SubjectCache,
    ) -> bool {
        if let Some(needs) = needed_locks(tracked, step, cache) {
            if needs.iter().any(|(subject, lock)| self.held.get(subject) < Some(lock)) {
                self.wanted.insert(id, needs);
                return false;
            }
            tracked.checked_under_locks = true;
        }
        self.remove(id);
        true
    }

    pub fn remove(&mut self, id: RequestId) {
        self.wanted.remove(&id);
        self.answered.remove(&id);
    }

    /// The locks that the requests at the front of the queue need.
    pub fn next_set(&self) -> LockSet {
        let first = self.answered.iter().filter_map(|id| self.wanted.get_key_value(id));
        let others = self.wanted.iter().filter(|(id, _)| !self.answered.contains(id));
        let mut set = LockSet::default();
        for (id, needs) in first.chain(others).take(MAX_REQUESTS) {
            if set.locks.len() >= MAX_LOCKS {
                break;
            }
            set.requests.push(*id);
            for (subject, lock) in needs {
                let strongest = set.locks.entry(subject.clone()).or_insert(*lock);
                *strongest = (*strongest).max(*lock);
            }
        }
        set
    }
}

fn needed_locks(
    tracked: &TrackedRequest,
    step: &NextStep,
    cache: &SubjectCache,
) -> Option<Vec<(Subject, Lock)>> {
    use Reason::{
        KeyMismatch, OriginalInFlight, OutcomeUnknown, OverBudget, Rejected, RunRequired, TimedOut,
    };
    let changed = match step {
        NextStep::Release(release) => release.changes(&tracked.request, cache),
        NextStep::Stop(KeyMismatch | OutcomeUnknown | OverBudget { .. }) => Vec::new(),
        // The clearance or the start that it lacks may have been given to another gate.
        NextStep::AwaitClearance(_)
        | NextStep::AwaitOriginal
        | NextStep::ReadBody
        | NextStep::Stop(Rejected | RunRequired | OriginalInFlight | TimedOut { .. })
            if !tracked.checked_under_locks =>
        {
            Vec::new()
        }
        _ => return None,
    };
    let read = tracked.watching.iter().cloned().chain([Subject::Halts]);
    let read = read.map(|subject| (subject, Lock::Shared));
    Some(read.chain(changed.into_iter().map(|subject| (subject, Lock::Exclusive))).collect())
}

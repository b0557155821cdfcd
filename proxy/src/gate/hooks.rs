//! How the ledger's writer calls the gate: when a commit fails, and inside a replica's transaction.

use std::sync::Arc;

use holdshort_ledger::{Found, GateHooks};
use holdshort_policy::clearance::Clearance;
use holdshort_policy::gate::{Event, LockSet, Subject};

use super::handle::GateHandle;

impl GateHooks for GateHandle {
    fn commit_failed(&self, fail_queued: &mut dyn FnMut() -> Vec<Arc<Clearance>>) {
        // One lock covers both, so no release can rest on an allow that has left the queue.
        let mut state = self.state.lock();
        let discarded = fail_queued();
        state.step(Event::Retract(discarded), self.now(), &mut self.ledger.batch());
    }

    fn wanted(&self, poll: bool) -> (LockSet, Vec<Subject>) {
        let mut state = self.state.lock();
        let mut stale: Vec<_> = std::mem::take(&mut state.stale).into_iter().collect();
        if poll {
            stale.extend(state.gate.watched().cloned());
        }
        (state.gate.wanted_locks(), stale)
    }

    fn refresh(&self, found: Vec<(Subject, Found)>, written: u64, locks: LockSet) {
        self.refresh_with(found, written - self.saved_before, locks);
    }

    fn cut_off(&self) {
        self.step(Event::CutOff);
    }

    fn changed(&self, mut subjects: Vec<Subject>) {
        self.locked(|state, _, batch| {
            subjects.retain(|subject| state.gate.is_cached(subject));
            if !subjects.is_empty() {
                state.stale.extend(subjects);
                batch.want_locks();
            }
        });
    }
}

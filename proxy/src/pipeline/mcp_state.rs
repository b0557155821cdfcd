//! What this sidecar remembers between the messages of MCP sessions: the calls that can still be
//! cancelled, and the calls whose next round has been paid for.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Weak};

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::RequestId;
use parking_lot::Mutex;

use crate::gate::RequestGuard;

/// The most early cancellations, and the most paid rounds, that are kept. The oldest go first.
const MAX_REMEMBERED: usize = 4096;

/// A session, and the digest of a JSON-RPC id in it.
pub type CallId = (Digest, Digest);

#[derive(Default)]
struct Calls {
    waiting: BTreeMap<(CallId, RequestId), Weak<RequestGuard>>,
    /// A cancellation comes on a connection of its own, so it may overtake its call.
    cancelled: VecDeque<CallId>,
}

#[derive(Default)]
pub struct McpState {
    calls: Mutex<Calls>,
    paid_rounds: Mutex<VecDeque<Digest>>,
}

/// While this lives, its request can be cancelled.
pub struct Cancellable(Arc<McpState>, Vec<(CallId, RequestId)>);

fn remember<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_REMEMBERED {
        queue.pop_front();
    }
    queue.push_back(item);
}

fn take<T: PartialEq>(queue: &mut VecDeque<T>, item: &T) -> bool {
    queue.iter().rposition(|it| it == item).and_then(|at| queue.remove(at)).is_some()
}

impl McpState {
    pub fn register(
        self: &Arc<Self>,
        ids: impl Iterator<Item = CallId>,
        guard: &Arc<RequestGuard>,
    ) -> Cancellable {
        let (keys, mut calls) = (Vec::from_iter(ids.map(|id| (id, guard.id))), self.calls.lock());
        for key in &keys {
            calls.waiting.insert(*key, Arc::downgrade(guard));
            if take(&mut calls.cancelled, &key.0) {
                guard.cancel();
            }
        }
        Cancellable(self.clone(), keys)
    }

    /// Cancels the call with this id, or with none every call of the session. With `is_unique`, no
    /// other client uses these ids, so the cancellation can wait for a call that has not come yet.
    pub fn cancel(&self, session: Digest, id: Option<Digest>, is_unique: bool) {
        let (first, last) = id.map_or((Digest([0; 32]), Digest([255; 32])), |id| (id, id));
        let range = ((session, first), RequestId(0))..=((session, last), RequestId(u64::MAX));
        let mut calls = self.calls.lock();
        let guards: Vec<_> =
            calls.waiting.range(range).filter_map(|(_, it)| it.upgrade()).collect();
        guards.iter().for_each(|guard| guard.cancel());
        if let Some(id) = id.filter(|_| is_unique && guards.is_empty()) {
            remember(&mut calls.cancelled, (session, id));
        }
        // Dropping the last reference to a guard takes the gate's lock.
        drop(calls);
    }

    pub fn add_paid_round(&self, call: Digest) {
        remember(&mut self.paid_rounds.lock(), call);
    }

    pub fn take_paid_round(&self, call: &Digest) -> bool {
        take(&mut self.paid_rounds.lock(), call)
    }
}

impl Drop for Cancellable {
    fn drop(&mut self) {
        let mut calls = self.0.calls.lock();
        for key in &self.1 {
            calls.waiting.remove(key);
        }
    }
}

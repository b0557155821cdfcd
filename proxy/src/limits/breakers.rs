//! Counts what goes wrong for a session, an upstream or a service, and pauses it when too much has.
//!
//! Each sidecar counts for itself, in memory: a breaker saves effort, and no promise rests on it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// A breaker's name, and the session, upstream or service that it counts for.
pub type Circuit = (Arc<str>, Arc<str>);

/// Opens for `pause` once it has counted `after` within `window`.
#[derive(Clone, Copy)]
pub struct Trip {
    pub after: u32,
    pub window: Duration,
    pub pause: Duration,
}

#[derive(Default)]
struct Count {
    /// When each of the recent faults stops counting.
    faults: VecDeque<Instant>,
    open_until: Option<Instant>,
}

#[derive(Default)]
pub struct Breakers(Mutex<HashMap<Circuit, Count>>);

impl Breakers {
    /// How much longer it stays open, if it is.
    pub fn open_for(&self, circuit: &Circuit) -> Option<Duration> {
        self.0.lock().get(circuit)?.open_until?.checked_duration_since(Instant::now())
    }

    /// Counts a fault. Returns whether that has opened the breaker.
    pub fn count(&self, circuit: Circuit, trip: Trip) -> bool {
        let (mut counts, now) = (self.0.lock(), Instant::now());
        if counts.len() == counts.capacity() {
            counts.retain(|_, it| it.faults.back().copied().max(it.open_until) > Some(now));
            let room = counts.len();
            counts.reserve(room);
        }
        let count = counts.entry(circuit).or_default();
        if count.open_until > Some(now) {
            return false;
        }
        while count.faults.pop_front_if(|until| *until <= now).is_some() {}
        count.faults.push_back(now + trip.window);
        let opens = count.faults.len() >= trip.after as usize;
        if opens {
            *count = Count { faults: VecDeque::new(), open_until: Some(now + trip.pause) };
        }
        opens
    }

    pub fn reset(&self, circuit: &Circuit) {
        self.0.lock().remove(circuit);
    }
}

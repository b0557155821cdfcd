//! Bounds the requests in flight to each origin, so that one that stalls leaves room for the others.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::http::refusal::{Code, Refusal};

/// A burst waits its turn at an origin that keeps answering. This long without that is a stall.
const STALL: Duration = Duration::from_secs(1);

type Origin = (Arc<str>, u16);

pub struct OriginLimiter {
    state: Mutex<State>,
    per_origin: usize,
    patience: Duration,
}

struct State {
    free: usize,
    lanes: HashMap<Origin, Lane>,
}

struct Lane {
    in_flight: usize,
    moved: Instant,
    freed: Option<Arc<Notify>>,
}

pub struct OriginSlot {
    turns: Arc<OriginLimiter>,
    origin: Origin,
}

impl OriginLimiter {
    pub fn new(total: usize, per_origin: usize, patience: Duration) -> Arc<Self> {
        let state = State { free: total, lanes: HashMap::new() }.into();
        Arc::new(Self { state, per_origin, patience })
    }

    pub async fn take(self: &Arc<Self>, host: &Arc<str>, port: u16) -> Result<OriginSlot, Refusal> {
        let (origin, mut deadline) = ((host.clone(), port), None);
        while let Err((freed, stalls)) = self.try_take(&origin) {
            let now = Instant::now();
            let until = stalls.min(*deadline.get_or_insert(now + self.patience));
            if until <= now {
                return Err(Refusal::new(
                    Code::Overloaded,
                    "Nothing was sent: too many requests to this host are unanswered \
                     (--max-in-flight, ulimit -n). Try again later.",
                ));
            }
            let _ = timeout_at(until, freed.notified()).await;
        }
        Ok(OriginSlot { turns: self.clone(), origin })
    }

    /// An origin may have only as many as are still free: the first to stall takes half, the second
    /// a quarter, and so on. The error says what to wait for, and until when.
    fn try_take(&self, origin: &Origin) -> Result<(), (Arc<Notify>, Instant)> {
        let State { free, lanes } = &mut *self.state.lock();
        let now = Instant::now();
        match lanes.get_mut(origin) {
            Some(lane) if lane.in_flight >= self.per_origin.min(*free) => {
                return Err((lane.freed.get_or_insert_default().clone(), lane.moved + STALL));
            }
            Some(lane) => (lane.in_flight, lane.moved) = (lane.in_flight + 1, now),
            None if *free == 0 => return Err((Arc::default(), now)),
            None => {
                lanes.insert(origin.clone(), Lane { in_flight: 1, moved: now, freed: None });
            }
        }
        *free -= 1;
        Ok(())
    }
}

impl Drop for OriginSlot {
    fn drop(&mut self) {
        let State { free, lanes } = &mut *self.turns.state.lock();
        *free += 1;
        let Some(lane) = lanes.get_mut(&self.origin) else { return };
        (lane.in_flight, lane.moved) = (lane.in_flight - 1, Instant::now());
        lane.freed.iter().for_each(|freed| freed.notify_one());
        // Each request that waits has a copy of `freed`.
        let is_awaited = lane.freed.as_ref().is_some_and(|freed| Arc::strong_count(freed) > 1);
        if lane.in_flight == 0 && !is_awaited {
            lanes.remove(&self.origin);
        }
    }
}

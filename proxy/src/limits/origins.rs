//! Bounds the requests in flight to each origin, so that one that stalls leaves room for the others.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::http::refusal::{Code, Refusal};

/// Extra requests queue. They get a 503 if their origin has finished none for this long.
const STALL_TIMEOUT: Duration = Duration::from_secs(1);

type Origin = (Arc<str>, u16);

pub struct OriginLimiter {
    state: Mutex<State>,
    per_origin: usize,
    timeout: Duration,
}

struct State {
    free: usize,
    origins: HashMap<Origin, OriginState>,
}

struct OriginState {
    in_flight: usize,
    last_progress: Instant,
    freed: Option<Arc<Notify>>,
}

pub struct OriginSlot {
    limiter: Arc<OriginLimiter>,
    origin: Origin,
}

impl OriginLimiter {
    pub fn new(total: usize, per_origin: usize, timeout: Duration) -> Arc<Self> {
        let state = State { free: total, origins: HashMap::new() }.into();
        Arc::new(Self { state, per_origin, timeout })
    }

    pub async fn acquire(
        self: &Arc<Self>,
        origin: Origin,
        deadline: Option<Instant>,
    ) -> Result<OriginSlot, Refusal> {
        let timeout = Instant::now() + self.timeout;
        let deadline = deadline.map_or(timeout, |deadline| deadline.min(timeout));
        while let Err((freed, stalls)) = self.try_acquire(&origin) {
            let until = stalls.min(deadline);
            if until <= Instant::now() {
                return Err(Refusal::new(
                    Code::Overloaded,
                    "Nothing was sent: too many requests to this host are unanswered \
                     (--max-in-flight, ulimit -n).",
                ));
            }
            let _ = timeout_at(until, freed.notified()).await;
        }
        Ok(OriginSlot { limiter: self.clone(), origin })
    }

    /// An origin may have only as many as are still free: the first to stall takes half, the second
    /// a quarter, and so on. The error says what to wait for, and until when.
    fn try_acquire(&self, origin: &Origin) -> Result<(), (Arc<Notify>, Instant)> {
        let State { free, origins } = &mut *self.state.lock();
        let now = Instant::now();
        match origins.get_mut(origin) {
            Some(state) if state.in_flight >= self.per_origin.min(*free) => {
                return Err((
                    state.freed.get_or_insert_default().clone(),
                    state.last_progress + STALL_TIMEOUT,
                ));
            }
            Some(state) => (state.in_flight, state.last_progress) = (state.in_flight + 1, now),
            None if *free == 0 => return Err((Arc::default(), now)),
            None => {
                origins.insert(
                    origin.clone(),
                    OriginState { in_flight: 1, last_progress: now, freed: None },
                );
            }
        }
        *free -= 1;
        Ok(())
    }
}

impl Drop for OriginSlot {
    fn drop(&mut self) {
        let State { free, origins } = &mut *self.limiter.state.lock();
        *free += 1;
        let Some(state) = origins.get_mut(&self.origin) else { return };
        (state.in_flight, state.last_progress) = (state.in_flight - 1, Instant::now());
        state.freed.iter().for_each(|freed| freed.notify_one());
        // Each request that waits has a copy of `freed`.
        let is_awaited = state.freed.as_ref().is_some_and(|freed| Arc::strong_count(freed) > 1);
        if state.in_flight == 0 && !is_awaited {
            origins.remove(&self.origin);
        }
    }
}

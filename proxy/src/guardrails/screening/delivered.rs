//! Remembers the tool calls that were judged in an answer and delivered. When an adapter then
//! reports one of them, it is not charged again, and its guardrails are not asked again.
//!
//! This is kept in memory only. A call that has been forgotten is charged twice, which is safe.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::Charge;
use parking_lot::Mutex;

const MAX_CALLS: usize = 65_536;
const MAX_AGE: Duration = Duration::from_secs(3600);

pub struct DeliveredCall {
    pub receipt: Arc<str>,
    pub charges: Vec<Charge>,
    /// The services and people that were asked about this call and cleared it.
    pub cleared_by: Vec<Arc<str>>,
    pub delivered_at: Instant,
}

#[derive(Default)]
pub struct DeliveredCalls(Mutex<Calls>);

#[derive(Default)]
struct Calls {
    by_digest: HashMap<Digest, VecDeque<DeliveredCall>>,
    oldest_first: VecDeque<(Digest, Instant)>,
}

impl DeliveredCalls {
    pub fn insert(&self, digest: Digest, call: DeliveredCall) {
        let mut calls = self.0.lock();
        calls.oldest_first.push_back((digest, call.delivered_at));
        calls.by_digest.entry(digest).or_default().push_back(call);
        calls.evict();
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().by_digest.is_empty()
    }

    /// Each delivery covers one report.
    pub fn take(&self, digest: Digest) -> Option<DeliveredCall> {
        let mut calls = self.0.lock();
        calls.evict();
        calls.take(digest, Instant::now())
    }
}

impl Calls {
    fn take(&mut self, digest: Digest, not_after: Instant) -> Option<DeliveredCall> {
        let queue = self.by_digest.get_mut(&digest)?;
        let call = queue.pop_front_if(|call| call.delivered_at <= not_after);
        if queue.is_empty() {
            self.by_digest.remove(&digest);
        }
        call
    }

    fn evict(&mut self) {
        while let Some(&(digest, delivered_at)) = self.oldest_first.front()
            && (self.oldest_first.len() > MAX_CALLS || delivered_at.elapsed() > MAX_AGE)
        {
            self.oldest_first.pop_front();
            self.take(digest, delivered_at);
        }
    }
}

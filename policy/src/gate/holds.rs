//! The limits on requests that are held.

use std::time::Duration;

use super::cache::SubjectCache;
use super::tracked::TrackedRequest;
use super::{Limit, Subject};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub holds: usize,
    pub holds_per_run: usize,
    pub held_bytes: usize,
    /// How long an idempotency key stays taken.
    pub key_lifetime: Duration,
}

#[derive(Debug, Default)]
pub(super) struct HoldCounts {
    pub requests: usize,
    bytes: usize,
}

impl HoldCounts {
    /// Counts a request against the limits, unless it is counted already.
    pub fn add(
        &mut self,
        tracked: &mut TrackedRequest,
        limits: &Limits,
        cache: &mut SubjectCache,
    ) -> Result<(), Limit> {
        let size = tracked.request.size;
        if tracked.held_bytes.is_some() {
            return Ok(());
        } else if self.requests >= limits.holds {
            return Err(Limit::Holds);
        } else if self.bytes.saturating_add(size) > limits.held_bytes {
            return Err(Limit::HeldBytes);
        }
        if let Some(run) = &tracked.request.scope.run {
            let run = cache.open(&Subject::Run(run.clone()));
            if run.waiting >= limits.holds_per_run {
                return Err(Limit::HoldsPerRun);
            }
            run.waiting += 1;
        }
        self.requests += 1;
        self.bytes += size;
        tracked.held_bytes = Some(size);
        Ok(())
    }

    pub fn remove(&mut self, tracked: &mut TrackedRequest, cache: &mut SubjectCache) {
        let Some(size) = tracked.held_bytes.take() else { return };
        self.requests -= 1;
        self.bytes -= size;
        if let Some(run) = &tracked.request.scope.run {
            cache.open(&Subject::Run(run.clone())).waiting -= 1;
        }
    }
}

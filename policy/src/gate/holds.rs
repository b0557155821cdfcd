//! The limits on requests that wait.

use super::{Gate, Limit, RequestId, Subject};

impl Gate {
    /// Counts a request against the limits on holds, unless it already is.
    pub(super) fn count(&mut self, ticket: RequestId) -> Result<(), Limit> {
        let entry = self.entries.get_mut(&ticket).filter(|entry| entry.counted.is_none());
        let Some(entry) = entry else { return Ok(()) };
        let size = entry.request.size;
        if self.holds >= self.limits.holds {
            return Err(Limit::Holds);
        }
        if self.held_bytes.saturating_add(size) > self.limits.held_bytes {
            return Err(Limit::HeldBytes);
        }
        if let Some(run) = &entry.request.scope.run {
            let run = self.memory.open(&Subject::Run(run.clone()));
            if run.waiting >= self.limits.holds_per_run {
                return Err(Limit::HoldsPerRun);
            }
            run.waiting += 1;
        }
        self.holds += 1;
        self.held_bytes += size;
        entry.counted = Some(size);
        Ok(())
    }

    pub(super) fn uncount(&mut self, ticket: RequestId) {
        let Some(entry) = self.entries.get_mut(&ticket) else { return };
        let Some(size) = entry.counted.take() else { return };
        self.holds -= 1;
        self.held_bytes -= size;
        if let Some(run) = &entry.request.scope.run {
            self.memory.open(&Subject::Run(run.clone())).waiting -= 1;
        }
    }
}

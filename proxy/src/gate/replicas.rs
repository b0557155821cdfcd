//! The gate's side of a store that replicas share: leases, news, and others' clearances.

use std::sync::Arc;

use holdshort_policy::gate::{LockSet, StoredState, Subject};

use super::admit::clearance_record;
use super::{Brief, GateHandle, GateState, unreadable};
use holdshort_ledger::{Attribution, Batch, Found, ReplicaHooks, Unavailable};

impl GateState {
    /// Records the clearances that other replicas took, so that this log stands on its own.
    pub(super) fn learn(&self, found: Found, batch: &mut Batch<'_>) -> StoredState {
        for (clearance, token) in found.foreign {
            if !self.gate.has_seen(&clearance) {
                let policy = self.rulebook.policy.digest();
                batch.record(clearance_record(
                    &clearance,
                    token,
                    policy,
                    Attribution::default(),
                    true,
                ));
            }
        }
        found.facts
    }
}

impl GateHandle {
    /// Looks for a start of `run`, or of a parent, that another replica took since this one last read
    /// them. The rules refuse without a lease, and must not do so for want of one. Returns whether
    /// more than `known` starts are known now.
    pub async fn finds_more_starts(
        &self,
        run: Option<&Arc<str>>,
        known: usize,
    ) -> Result<bool, Unavailable> {
        if !self.ledger.is_shared() {
            return Ok(false);
        }
        let lineage = self.brief(run).await?.lineage;
        if let Some(unstarted) = lineage.last().map_or(run, |start| start.parent.as_ref()) {
            self.read_again(unstarted).await?;
        }
        Ok(self.brief(run).await?.lineage.len() > known)
    }

    /// Reads what says whether a body may stream, which too is decided without a lease.
    pub async fn catch_up(
        &self,
        brief: &mut Brief,
        run: Option<&Arc<str>>,
    ) -> Result<(), Unavailable> {
        if self.ledger.is_shared() {
            brief.digest_matters =
                Box::pin(self.reader.requests_named()).await.map_err(unreadable)?;
            let parents = brief.lineage.iter().filter_map(|start| start.parent.as_ref());
            for run in Vec::from_iter(run.into_iter().chain(parents)) {
                self.read_again(run).await?;
            }
        }
        Ok(())
    }

    async fn read_again(&self, run: &Arc<str>) -> Result<(), Unavailable> {
        let subject = Subject::Run(run.clone());
        let found =
            Box::pin(self.reader.facts(&subject, self.now().wall)).await.map_err(unreadable)?;
        self.take(vec![(subject, found)], 0, LockSet::default());
        Ok(())
    }

    fn take(&self, found: Vec<(Subject, Found)>, written: u64, lease: LockSet) {
        let (mut state, now) = (self.state.lock(), self.now());
        let mut batch = self.ledger.batch();
        let remembered = found.into_iter().filter(|(subject, _)| state.gate.remembers(subject));
        let facts: Vec<_> =
            remembered.map(|(subject, found)| (subject, state.learn(found, &mut batch))).collect();
        let effects = state.gate.refresh(facts, written, lease, now);
        state.carry_out(effects, now, &mut batch);
    }
}

impl ReplicaHooks for GateHandle {
    fn wants(&self, poll: bool) -> (LockSet, Vec<Subject>) {
        let mut state = self.state.lock();
        let mut stale: Vec<_> = std::mem::take(&mut state.stale).into_iter().collect();
        if poll {
            stale.extend(state.gate.watched().cloned());
        }
        (state.gate.wanted_lease(), stale)
    }

    fn inform(&self, found: Vec<(Subject, Found)>, written: u64, lease: LockSet) {
        self.take(found, written - self.saved_before, lease);
    }

    fn refuse_leases(&self) {
        let mut state = self.state.lock();
        let effects = state.gate.refuse_leases();
        state.carry_out(effects, self.now(), &mut self.ledger.batch());
    }

    fn hear(&self, mut subjects: Vec<Subject>) {
        let mut state = self.state.lock();
        subjects.retain(|subject| state.gate.remembers(subject));
        if !subjects.is_empty() {
            state.stale.extend(subjects);
            self.ledger.batch().want_lease();
        }
    }
}

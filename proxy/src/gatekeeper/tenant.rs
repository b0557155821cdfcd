//! The gatekeeper's side of a store that replicas share: leases, news, and others' clearances.

use std::sync::Arc;

use holdshort_policy::gate::{Facts, Lease, Subject};

use super::admit::clearance_record;
use super::{Brief, Desk, Gatekeeper, unreadable};
use crate::ledger::{Batch, Found, Signature, Tenant, Unavailable};

impl Desk {
    /// Records the clearances that other replicas took, so that this log stands on its own.
    pub(super) fn learn(&self, found: Found, batch: &mut Batch<'_>) -> Facts {
        for (clearance, token) in found.foreign {
            if !self.gate.has_seen(&clearance) {
                let policy = self.rulebook.policy.digest();
                batch.record(clearance_record(
                    &clearance,
                    token,
                    policy,
                    Signature::default(),
                    true,
                ));
            }
        }
        found.facts
    }
}

impl Gatekeeper {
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
        self.take(vec![(subject, found)], 0, Lease::default());
        Ok(())
    }

    fn take(&self, found: Vec<(Subject, Found)>, written: u64, lease: Lease) {
        let (mut desk, now) = (self.desk.lock(), self.now());
        let mut batch = self.ledger.batch();
        let remembered = found.into_iter().filter(|(subject, _)| desk.gate.remembers(subject));
        let facts: Vec<_> =
            remembered.map(|(subject, found)| (subject, desk.learn(found, &mut batch))).collect();
        let effects = desk.gate.refresh(facts, written, lease, now);
        desk.carry_out(effects, now, &mut batch);
    }
}

impl Tenant for Gatekeeper {
    fn wants(&self, poll: bool) -> (Lease, Vec<Subject>) {
        let mut desk = self.desk.lock();
        let mut stale: Vec<_> = std::mem::take(&mut desk.stale).into_iter().collect();
        if poll {
            stale.extend(desk.gate.watched().cloned());
        }
        (desk.gate.wanted_lease(), stale)
    }

    fn inform(&self, found: Vec<(Subject, Found)>, written: u64, lease: Lease) {
        self.take(found, written - self.saved_before, lease);
    }

    fn refuse_leases(&self) {
        let mut desk = self.desk.lock();
        let effects = desk.gate.refuse_leases();
        desk.carry_out(effects, self.now(), &mut self.ledger.batch());
    }

    fn hear(&self, mut subjects: Vec<Subject>) {
        let mut desk = self.desk.lock();
        subjects.retain(|subject| desk.gate.remembers(subject));
        if !subjects.is_empty() {
            desk.stale.extend(subjects);
            self.ledger.batch().want_lease();
        }
    }
}

//! What the gate can be asked. None of it moves a request on.

use std::sync::Arc;

use super::coverage::Coverage;
use super::tracked::Phase;
use super::{Basis, DigestFilter, Gate, Halt, Load, Request, RequestId, Subject, Tally, quorum};
use crate::clearance::{Clearance, Profile, Verdict};
use crate::labels::LabelSet;
use crate::time::Timestamp;

impl Gate {
    /// What the rules may know of a run: its signed start and its parents', nearest first.
    pub fn lineage(&mut self, run: Option<&Arc<str>>) -> Result<(Vec<Arc<Profile>>, Basis), Load> {
        let chain = self.cache.chain(run)?;
        let profiles: Vec<_> =
            chain.iter().filter_map(|link| link.start.as_ref()?.profile.clone()).collect();
        let basis = Basis { policy: self.environment.policy, starts: profiles.len() };
        Ok((profiles, basis))
    }

    /// Who has approved `request` for `guardrail`, by the rules that its release would go by.
    pub fn tally(
        &mut self,
        guardrail: &str,
        request: &Request,
        now: Timestamp,
    ) -> Result<Tally, Load> {
        let chain = self.cache.chain(request.scope.run.as_ref())?;
        let digests = request.scope.request.into_iter().chain(request.action);
        let mut subjects: Vec<_> = digests.map(Subject::Request).collect();
        subjects.dedup();
        subjects.iter().try_for_each(|subject| self.knows(subject))?;
        let coverage = Coverage::new(&self.cache, &subjects, request, &chain, &[]);
        let signers = &self.environment.signers;
        let usable = coverage.usable((guardrail, &|_| true), request, &[], signers, now);
        let approved_by = quorum::operators(usable);
        Ok(Tally { approved_by, users: quorum::users(&chain).cloned().collect() })
    }

    /// Whether a request has been released on this allow.
    pub fn is_spent(&mut self, allow: &Clearance) -> Result<bool, Load> {
        let state = self.cache.complete(&Subject::of(&allow.scope))?;
        Ok(state.verdicts.iter().any(|it| it.clearance.id == allow.id && it.spend.is_some()))
    }

    /// The denies in memory on `subject`. They include every one that is not in the store yet.
    pub fn denies(&self, subject: &Subject) -> impl Iterator<Item = &Arc<Clearance>> + use<'_> {
        let verdicts = self.cache.get(subject).into_iter().flat_map(|state| &state.verdicts);
        verdicts.map(|it| &it.clearance).filter(|it| it.verdict == Verdict::Deny)
    }

    pub fn label_sets(&mut self, subjects: &[Subject]) -> Result<Vec<Arc<LabelSet>>, Load> {
        let set = |subject| Ok(self.cache.complete(subject)?.labels.clone());
        subjects.iter().map(set).filter_map(Result::transpose).collect()
    }

    /// Succeeds if the gate has all that the store has on `subject`.
    pub fn knows(&mut self, subject: &Subject) -> Result<(), Load> {
        self.cache.complete(subject).map(|_| ())
    }

    pub fn is_cached(&self, subject: &Subject) -> bool {
        self.cache.get(subject).is_some()
    }

    /// Whether the gate has this clearance in memory.
    pub fn has_seen(&self, clearance: &Clearance) -> bool {
        let state = self.cache.get(&Subject::of(&clearance.scope));
        state.is_some_and(|state| state.has_seen(clearance))
    }

    /// Whether a request went, or may have gone, to `host` under `key`.
    pub fn was_sent(&mut self, key: &Arc<str>, host: &str, now: Timestamp) -> Result<bool, Load> {
        self.knows(&Subject::Key(key.clone()))?;
        Ok(self.cache.attempt(key, host, now).is_some())
    }

    pub fn is_shutting_down(&self) -> bool {
        self.environment.shutting_down
    }

    /// The halts in force. Those of an earlier process come through [`Self::refresh`].
    pub fn halts(&self) -> &[Arc<Halt>] {
        self.cache.halts()
    }

    /// The guardrails that a held request still waits for.
    pub fn missing(&self, id: RequestId) -> &[Arc<str>] {
        let tracked = self.requests.get(&id).filter(|tracked| tracked.phase == Phase::Waiting);
        tracked.map_or(&[], |tracked| &tracked.missing)
    }

    /// The digests that clearances name. A gate that shares its store does not keep them.
    pub fn digests(&mut self) -> Option<&mut DigestFilter> {
        self.cache.digests.as_mut()
    }

    /// The subjects on which another gate's change would matter to a request here.
    pub fn watched(&self) -> impl Iterator<Item = &Subject> {
        self.cache.watched()
    }

    pub fn holds(&self) -> usize {
        self.holds.requests
    }

    /// How many runs, keys and requests are in memory.
    pub fn subjects(&self) -> usize {
        self.cache.len()
    }
}

//! What is known about one subject: a run, an idempotency key, a request, an account, labels or
//! the halts.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::account::Account;
use super::{Attempt, Halt, Load, RequestId, Spend, StoredState, Subject};
use crate::clearance::{Clearance, Verdict};
use crate::digest::Digest;
use crate::labels::{LabelEntry, LabelSet};
use crate::time::Timestamp;

#[derive(Debug)]
pub(super) struct CachedClearance {
    pub clearance: Arc<Clearance>,
    pub spend: Option<Spend>,
}

#[derive(Debug, Default)]
pub(super) struct SubjectState {
    /// Tells this state from an earlier one on the same subject that has been evicted.
    pub generation: u64,
    /// Whether it has everything that the store has. Until then, no request that depends on it passes.
    pub complete: bool,
    pub used_since_sweep: bool,
    /// The number of its latest change. It stays in memory until that is in the store.
    pub last_change: u64,
    pub start: Option<Arc<Clearance>>,
    /// Two gates that share a store each took a different start for this run.
    pub contested: bool,
    pub verdicts: Vec<CachedClearance>,
    /// Allows that others have displaced, until the change of that number is in the store.
    displaced: Vec<(u64, CachedClearance)>,
    pub attempts: HashMap<Arc<str>, Attempt>,
    pub account: Account,
    pub halts: Vec<Arc<Halt>>,
    pub labels: Option<Arc<LabelSet>>,
    /// The requests that depend on it, oldest first.
    pub watchers: BTreeSet<RequestId>,
    /// For a run: how many of its requests wait.
    pub waiting: usize,
    /// Each clearance seen, and when it may be forgotten.
    seen: HashMap<Digest, Option<Timestamp>>,
}

impl SubjectState {
    pub fn new(generation: u64, complete: bool) -> Self {
        Self { generation, complete, ..Self::default() }
    }

    /// What must be loaded before it is complete.
    pub fn load(&self, subject: &Subject) -> Option<Load> {
        (!self.complete).then(|| Load { subject: subject.clone(), generation: self.generation })
    }

    pub fn has_seen(&self, clearance: &Clearance) -> bool {
        self.seen.contains_key(&clearance.id)
    }

    pub fn spend(&mut self, clearance: Digest, spend: Spend) {
        if let Some(cached) = self.verdicts.iter_mut().find(|it| it.clearance.id == clearance) {
            cached.spend.get_or_insert(spend);
        }
    }

    /// Whether `start` says something else than the start that this run already has.
    pub fn contradicts(&self, start: &Clearance) -> bool {
        let first = self.start.as_deref();
        first.is_some_and(|it| (&it.guardrail, &it.profile) != (&start.guardrail, &start.profile))
    }

    pub fn insert(&mut self, clearance: Arc<Clearance>, spend: Option<Spend>) {
        if self.seen.insert(clearance.id, clearance.forgettable_at()).is_some() {
            return spend.into_iter().for_each(|spend| self.spend(clearance.id, spend));
        }
        if clearance.verdict == Verdict::Start {
            self.contested |= self.contradicts(&clearance);
            self.start.get_or_insert(clearance);
            return;
        }
        self.add_verdict(CachedClearance { clearance, spend });
    }

    /// Of equivalent allows only the longest-lived is kept, so that a run which is cleared afresh for
    /// each request does not make each request slower.
    fn add_verdict(&mut self, mut new: CachedClearance) {
        let same = self.verdicts.iter_mut().find(|it| is_equivalent(&it.clearance, &new.clearance));
        let Some(kept) = same else { return self.verdicts.push(new) };
        if new.clearance.verdict == Verdict::Allow {
            if new.clearance.expires > kept.clearance.expires {
                std::mem::swap(kept, &mut new);
            }
            self.displaced.push((self.last_change, new));
        }
    }

    /// Clearances only add up, so these may be of any age. Returns whether any was new.
    pub fn add_clearances(&mut self, clearances: Vec<(Arc<Clearance>, Option<Spend>)>) -> bool {
        let seen = self.seen.len();
        for (clearance, spend) in clearances {
            self.insert(clearance, spend);
        }
        self.seen.len() > seen
    }

    /// Returns whether the entry is new.
    pub fn add_label(&mut self, entry: Arc<LabelEntry>) -> bool {
        let set = self.labels.get_or_insert_default();
        !set.has(&entry.id) && Arc::make_mut(set).insert(entry)
    }

    /// Takes over all that the store has. Returns whether a waiting request could care.
    pub fn merge(&mut self, stored: StoredState) -> bool {
        let attempts: HashMap<_, _> = stored.attempts.into_iter().collect();
        let new_labels = stored.labels.into_iter().filter(|it| self.add_label(it.clone())).count();
        let has_changed = self.add_clearances(stored.clearances)
            || new_labels > 0
            || !self.complete
            || (&attempts, &stored.halts) != (&self.attempts, &self.halts);
        (self.attempts, self.halts, self.complete) = (attempts, stored.halts, true);
        self.account = Account::of(&stored.charges);
        has_changed
    }

    /// Takes back an allow or a start that could not be stored.
    pub fn retract(&mut self, clearance: &Clearance) {
        self.seen.remove(&clearance.id);
        self.verdicts.retain(|cached| cached.clearance.id != clearance.id);
        self.start.take_if(|start| start.id == clearance.id);
        for (_, displaced) in std::mem::take(&mut self.displaced) {
            if displaced.clearance.id != clearance.id {
                self.add_verdict(displaced);
            }
        }
    }

    pub fn forget_expired(&mut self, saved: u64, now: Timestamp) {
        self.displaced.retain(|(change, _)| *change > saved);
        self.seen.retain(|_, expires| expires.is_none_or(|expires| now < expires));
        self.account.forget_returned(now);
    }
}

pub(super) fn is_equivalent(one: &Clearance, other: &Clearance) -> bool {
    (one.verdict, &one.scope) == (other.verdict, &other.scope)
        && (one.verdict.restricts()
            || !one.is_single_use() && (one.signer, one.stage) == (other.signer, other.stage))
}

//! The gate's cache of the store, which has every verdict ever given.
//!
//! Only subjects in use are kept, so neither start-up nor memory grows with the ledger.

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::account::Account;
use super::digests::DigestFilter;
use super::state::SubjectState;
use super::{Attempt, Change, Effect, Halt, Load, Request, RequestId, StoredState, Subject};
use crate::clearance::Clearance;
use crate::rules::Charge;
use crate::time::Timestamp;

/// The most parents that a run may have when it starts.
pub const MAX_DEPTH: usize = 64;
/// No common client follows more than this many.
const MAX_REDIRECTS: usize = 50;

/// A run, and the `start` that introduced it.
#[derive(Clone, Debug)]
pub(super) struct RunLink {
    pub run: Arc<str>,
    pub start: Option<Arc<Clearance>>,
    /// Its starts contradict one another, or its parents never end.
    pub contested: bool,
}

/// A run and its parents, nearest first.
pub(super) type Chain = SmallVec<[RunLink; 2]>;

pub(super) struct Refreshed {
    pub has_changed: bool,
    /// Whether the state now has all that the store has, and may be decided on.
    pub is_current: bool,
}

#[derive(Debug)]
pub(super) struct SubjectCache {
    states: HashMap<Subject, SubjectState>,
    generations: u64,
    changes: u64,
    /// A gate that shares its store has none: it reads each request's subjects under its locks.
    pub digests: Option<DigestFilter>,
}

impl SubjectCache {
    pub fn new(digests: Option<DigestFilter>) -> Self {
        // The halts bear on every request, so they never leave memory.
        let states = HashMap::from([(Subject::Halts, SubjectState::new(0, true))]);
        Self { states, generations: 0, changes: 0, digests }
    }

    pub fn len(&self) -> usize {
        self.states.len() - 1
    }

    pub fn get(&self, subject: &Subject) -> Option<&SubjectState> {
        self.states.get(subject)
    }

    pub fn open(&mut self, subject: &Subject) -> &mut SubjectState {
        let state = self.states.entry(subject.clone()).or_insert_with(|| {
            self.generations += 1;
            let is_complete = matches!(subject, Subject::Request(digest)
                if !self.digests.as_ref().is_some_and(|digests| digests.may_contain(digest)));
            SubjectState::new(self.generations, is_complete)
        });
        state.used_since_sweep = true;
        state
    }

    pub fn complete(&mut self, subject: &Subject) -> Result<&mut SubjectState, Load> {
        let state = self.open(subject);
        state.load(subject).map_or(Ok(state), Err)
    }

    /// Takes what was loaded, unless it could be older than what has been seen since.
    pub fn fill(&mut self, load: &Load, stored: StoredState) {
        if let Some(state) = self.states.get_mut(&load.subject)
            && state.generation == load.generation
            && !state.complete
        {
            state.merge(stored);
        }
    }

    /// Takes what was read once the first `written` changes were in the store.
    pub fn refresh(
        &mut self,
        subject: &Subject,
        stored: StoredState,
        written: u64,
    ) -> Option<Refreshed> {
        let state = self.states.get_mut(subject)?;
        let only_adds_up =
            matches!(subject, Subject::Run(_) | Subject::Request(_) | Subject::Labels(_));
        let is_current = only_adds_up || state.last_change <= written;
        let has_changed = match is_current {
            true => state.merge(stored),
            false => state.add_clearances(stored.clearances),
        };
        Some(Refreshed { has_changed, is_current })
    }

    pub fn halts(&self) -> &[Arc<Halt>] {
        self.get(&Subject::Halts).map_or(&[], |state| &state.halts)
    }

    pub fn watched(&self) -> impl Iterator<Item = &Subject> {
        let states = self.states.iter();
        let watched = states.filter(|(subject, state)| match subject {
            Subject::Halts => true,
            Subject::Account(_) => false,
            _ => !state.watchers.is_empty(),
        });
        watched.map(|(subject, _)| subject)
    }

    pub fn chain(&mut self, run: Option<&Arc<str>>) -> Result<Chain, Load> {
        let (chain, load) = self.cached_chain(run);
        load.map_or(Ok(chain), Err)
    }

    /// As much of the chain as is in memory, and the first run of it that must still be loaded.
    pub fn cached_chain(&mut self, run: Option<&Arc<str>>) -> (Chain, Option<Load>) {
        let (mut chain, mut next) = (Chain::new(), run.cloned());
        while let Some(run) = next {
            let state = match self.complete(&Subject::Run(run.clone())) {
                Ok(state) => state,
                Err(load) => {
                    chain.push(RunLink { run, start: None, contested: false });
                    return (chain, Some(load));
                }
            };
            let contested = state.contested || chain.len() > MAX_DEPTH;
            let start = state.start.clone();
            next = start.as_ref().and_then(|start| start.parent()).filter(|_| !contested).cloned();
            chain.push(RunLink { run, start, contested });
        }
        (chain, None)
    }

    /// The account that `charge` is taken from, as far as the resets in memory say.
    pub fn account(&self, charge: &Charge) -> Subject {
        let counter = self.get(&charge.reset_counter()).map(|state| &state.account);
        charge.account_after(counter.unwrap_or(&Account::default()))
    }

    pub fn attempt(&self, key: &Arc<str>, host: &str, now: Timestamp) -> Option<&Attempt> {
        self.last_attempt(key, host).filter(|attempt| attempt.binds(now))
    }

    /// Returns the name under which the attempt of `request` is kept, and the earlier one there.
    /// That name is its host, with a mark for each redirect that it follows. So each hop is sent
    /// once, and a retry from the start is given the stored answer of each.
    pub fn attempt_slot(
        &self,
        request: &Request,
        now: Timestamp,
    ) -> Option<(Arc<str>, Option<&Attempt>)> {
        let (key, terms) = request.scope.key.as_ref().zip(request.idempotency.as_ref())?;
        let (mut slot, mut next) = (terms.host.clone(), terms.host.clone());
        for _ in 0..MAX_REDIRECTS {
            let Some(earlier) = self.attempt(key, &next, now) else { break };
            if terms.repeats(earlier) {
                return Some((next, Some(earlier)));
            }
            next = format!("{next} >").into();
            if earlier.redirect == Some(terms.hop) {
                slot = next.clone();
            }
        }
        let earlier = self.attempt(key, &slot, now);
        Some((slot, earlier))
    }

    /// The attempt that `request` would repeat or replace.
    pub fn earlier_attempt(&self, request: &Request, now: Timestamp) -> Option<&Attempt> {
        self.attempt_slot(request, now)?.1
    }

    /// Whether `request` is the same as the one that holds its idempotency key.
    pub fn is_retry(&self, request: &Request, now: Timestamp) -> bool {
        let earlier = self.earlier_attempt(request, now);
        earlier.zip(request.idempotency.as_ref()).is_some_and(|(earlier, it)| it.repeats(earlier))
    }

    /// Whether `request` follows a redirect that a request under its idempotency key was given.
    pub fn follows_redirect(&self, request: &Request, now: Timestamp) -> bool {
        let slot = self.attempt_slot(request, now).zip(request.idempotency.as_ref());
        slot.is_some_and(|((slot, _), terms)| slot != terms.host)
    }

    /// The latest attempt under a key, even if it has expired.
    pub fn last_attempt(&self, key: &Arc<str>, host: &str) -> Option<&Attempt> {
        self.get(&Subject::Key(key.clone()))?.attempts.get(host)
    }

    /// Applies a change here, and asks for it to be stored.
    pub fn change(&mut self, change: Change, effects: &mut Vec<Effect>) {
        let subject = change.subject();
        self.changes += 1;
        let number = self.changes;
        let state = self.open(&subject);
        state.last_change = number;
        match &change {
            Change::Clearance(clearance, _) => state.insert(clearance.clone(), None),
            Change::Spend { clearance, spend, .. } => state.spend(*clearance, spend.clone()),
            Change::Charge { returns, amount, .. } => state.account.add(*returns, *amount),
            Change::Label { new, .. } => {
                state.add_label(new.entry.clone());
            }
            Change::Halt { agent, halt } => {
                state.halts.retain(|earlier| earlier.agent != *agent);
                state.halts.extend(halt.clone());
            }
            Change::Attempt { host, attempt: Some(attempt), .. } => {
                state.attempts.insert(host.clone(), attempt.clone());
            }
            Change::Attempt { host, attempt: None, .. } => {
                state.attempts.remove(host);
            }
        }
        if let (Change::Clearance(clearance, _), Subject::Request(digest), Some(digests)) =
            (&change, &subject, &mut self.digests)
        {
            digests.insert(digest, clearance.verdict.restricts());
        }
        effects.push(Effect::Save(change));
    }

    pub fn watchers(&self, subject: &Subject) -> impl Iterator<Item = RequestId> {
        self.get(subject).into_iter().flat_map(|state| state.watchers.iter().copied())
    }

    pub fn unwatch(&mut self, subject: &Subject, id: RequestId) {
        let Some(state) = self.states.get_mut(subject) else { return };
        state.watchers.remove(&id);
        // Nearly every request has a digest of its own, which is not worth keeping until a sweep.
        if matches!(subject, Subject::Request(_))
            && state.watchers.is_empty()
            && state.last_change == 0
        {
            self.states.remove(subject);
        }
    }

    /// Evicts each subject that nothing has used since the last sweep and that the store has whole.
    pub fn sweep(&mut self, saved: u64, now: Timestamp) {
        self.states.retain(|subject, state| {
            state.forget_expired(saved, now);
            std::mem::take(&mut state.used_since_sweep)
                || !state.watchers.is_empty()
                || state.last_change > saved
                || *subject == Subject::Halts
        });
        self.states.shrink_to(self.states.len() * 2);
    }
}

//! The gate: a state machine that decides which requests wait, pass, drop or are cut.
//!
//! It takes an event and the time, and returns effects. The order in which it takes events is the
//! order of the ledger, and nothing that it passes may be sent until that step is on disk.

mod account;
mod admit;
mod coverage;
mod dossier;
mod entry;
mod event;
mod halt;
mod holds;
mod lease;
mod memory;
mod once;
mod passage;
mod review;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub use self::admit::{Conflict, MAX_DEPTH, NotAdmitted};
use self::coverage::Coverage;
pub use self::dossier::{Spend, StoredState, Subject};
use self::entry::{Conditions, Entry, State};
pub use self::event::{Basis, Change, Effect, Event, Grant, Limit, Reason, Request, RequestId};
pub use self::halt::Halt;
use self::lease::Leases;
pub use self::lease::{Lock, LockSet};
use self::memory::Memory;
pub use self::memory::Recall;
pub use self::once::{Attempt, Fate, Once};
use crate::clearance::Profile;
use crate::time::{Now, Timestamp};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub holds: usize,
    pub holds_per_run: usize,
    pub held_bytes: usize,
    /// How long an idempotency key stays taken.
    pub key_lifetime: Duration,
}

#[derive(Debug)]
pub struct Gate {
    limits: Limits,
    conditions: Conditions,
    memory: Memory,
    entries: BTreeMap<RequestId, Entry>,
    holds: usize,
    held_bytes: usize,
    /// Present if other gates share the store.
    leases: Option<Leases>,
}

impl Gate {
    /// `requests_named` says whether the store has any clearance that names a request's digest.
    pub fn new(limits: Limits, requests_named: bool) -> Self {
        Self {
            limits,
            conditions: Conditions::default(),
            memory: Memory::new(requests_named),
            entries: BTreeMap::new(),
            holds: 0,
            held_bytes: 0,
            leases: None,
        }
    }

    pub fn step(&mut self, event: Event, now: Now) -> Vec<Effect> {
        let mut effects = Vec::new();
        let affected = match event {
            Event::Arrive(ticket, request) => {
                self.arrive(ticket, request);
                vec![ticket]
            }
            Event::Timeout(ticket) => vec![ticket],
            Event::Abandon(ticket) => {
                self.abandon(ticket, &mut effects);
                Vec::new()
            }
            Event::Withdraw(ticket) => {
                self.withdraw(ticket);
                Vec::new()
            }
            Event::Settle(ticket, fate) => self.settle(ticket, fate, &mut effects),
            Event::Leave(ticket) => self.leave(ticket, &mut effects),
            Event::Recalled(recall, facts) => {
                self.memory.remember(&recall, facts);
                self.memory.watchers(&recall.subject)
            }
            Event::Policy(signers) => {
                self.conditions.policy += 1;
                self.conditions.signers = signers.into_iter().collect();
                self.entries.keys().copied().collect()
            }
            Event::Halt(halt) => {
                let change = Change::Halt { agent: halt.agent.clone(), halt: Some(halt) };
                self.memory.change(change, &mut effects);
                self.watchers(&Subject::Halts)
            }
            Event::Resume(agent) => {
                self.memory.change(Change::Halt { agent, halt: None }, &mut effects);
                Vec::new()
            }
            Event::Sweep { saved } => {
                self.memory.sweep(saved, now.wall);
                Vec::new()
            }
            Event::Shutdown => {
                self.conditions.shutting_down = true;
                self.entries.keys().copied().collect()
            }
        };
        self.review(affected, now, &mut effects);
        effects
    }

    /// What the rules may know of a run: its signed start and its parents', nearest first.
    pub fn lineage(
        &mut self,
        run: Option<&Arc<str>>,
    ) -> Result<(Vec<Arc<Profile>>, Basis), Recall> {
        let chain = self.memory.chain(run)?;
        let profiles: Vec<_> =
            chain.iter().filter_map(|link| link.start.as_ref()?.profile.clone()).collect();
        let basis = Basis { policy: self.conditions.policy, starts: profiles.len() };
        Ok((profiles, basis))
    }

    /// Succeeds if the gate has all that the store has on `subject`.
    pub fn knows(&mut self, subject: &Subject) -> Result<(), Recall> {
        self.memory.complete(subject).map(|_| ())
    }

    /// Whether a request went, or may have gone, to `host` under `key`.
    pub fn was_sent(&mut self, key: &Arc<str>, host: &str, now: Timestamp) -> Result<bool, Recall> {
        self.knows(&Subject::Key(key.clone()))?;
        Ok(self.memory.attempt(key, host, now).is_some())
    }

    pub fn is_shutting_down(&self) -> bool {
        self.conditions.shutting_down
    }

    /// The halts in force. Those of an earlier process come by [`Self::refresh`].
    pub fn halts(&self) -> &[Arc<Halt>] {
        self.memory.halts()
    }

    /// The guardrails that a held request still waits for.
    pub fn missing(&self, ticket: RequestId) -> &[Arc<str>] {
        let entry = self.entries.get(&ticket).filter(|entry| entry.state == State::Waiting);
        entry.map_or(&[], |entry| &entry.missing)
    }

    /// Whether a clearance could name a request's digest, which is known only once its body is read.
    pub fn may_name_requests(&self) -> bool {
        self.leases.is_some() || self.memory.requests_named()
    }

    /// Whether a request of `run` that needs these guardrails has their allows already.
    pub fn has_cleared(&mut self, run: &Arc<str>, require: &[Arc<str>], now: Timestamp) -> bool {
        let Ok(chain) = self.memory.chain(Some(run)) else { return false };
        let runs: Vec<_> = chain.iter().map(|link| Subject::Run(link.run.clone())).collect();
        let request = Request { require: require.into(), ..Request::default() };
        let coverage = Coverage::new(&self.memory, &runs, &request.scope, &chain, &[]);
        coverage.allows(&request, &[], &self.conditions.signers, now).is_ok()
    }

    pub fn holds(&self) -> usize {
        self.holds
    }

    /// How many runs, keys and requests are in memory.
    pub fn subjects(&self) -> usize {
        self.memory.len()
    }

    fn watchers(&self, subject: &Subject) -> Vec<RequestId> {
        match subject {
            Subject::Halts => self.entries.keys().copied().collect(),
            _ => self.memory.watchers(subject),
        }
    }

    fn arrive(&mut self, ticket: RequestId, request: Request) {
        match self.entries.get_mut(&ticket) {
            None => drop(self.entries.insert(ticket, Entry::new(request))),
            Some(entry) if entry.state == State::Stopped => {}
            Some(entry) => {
                if (&request.require, &request.asked)
                    != (&entry.request.require, &entry.request.asked)
                {
                    entry.announced = None;
                }
                entry.request = request;
                entry.state = State::Waiting;
                entry.rejudging = false;
                entry.vetted = false;
            }
        }
    }

    /// Returns the requests that were waiting on this one's idempotency key.
    fn settle(
        &mut self,
        ticket: RequestId,
        fate: Fate,
        effects: &mut Vec<Effect>,
    ) -> Vec<RequestId> {
        let entry = self.entries.get_mut(&ticket);
        let key = entry.and_then(|entry| entry.settle(fate, &mut self.memory, effects));
        key.map(|key| self.memory.watchers(&key)).unwrap_or_default()
    }

    fn abandon(&mut self, ticket: RequestId, effects: &mut Vec<Effect>) {
        if self.entries.get(&ticket).is_some_and(|entry| entry.state == State::Waiting) {
            self.stop(ticket, Reason::Abandoned, effects);
        }
    }

    fn withdraw(&mut self, ticket: RequestId) {
        if self.entries.get(&ticket).is_some_and(|entry| entry.state == State::Waiting) {
            self.stop(ticket, Reason::Abandoned, &mut Vec::new());
        }
    }

    fn leave(&mut self, ticket: RequestId, effects: &mut Vec<Effect>) -> Vec<RequestId> {
        self.abandon(ticket, effects);
        let affected = self.settle(ticket, Fate::Unknown, effects);
        if let Some(entry) = self.entries.remove(&ticket) {
            for subject in &entry.watching {
                self.memory.unwatch(subject, ticket);
            }
        }
        affected
    }
}

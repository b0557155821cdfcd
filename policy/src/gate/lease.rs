//! Leases: how a gate decides when other gates share its store.
//!
//! Its memory may then be out of date, so it lets nothing through on that alone. It asks for a
//! lease: the store locks the subjects concerned and reads them afresh, the gate decides, and what it
//! decided is committed before the locks are given up.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::entry::{Entry, Ruling};
use super::{Effect, Gate, Reason, RequestId, StoredState, Subject};
use crate::time::Now;

/// The most requests in one lease.
const MOST_TICKETS: usize = 128;
/// A lease with this many takes no further request. By default PostgreSQL has room for about 6,400
/// locks among all its sessions, and a request needs one for each run above it.
const MOST_LOCKS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lock {
    /// No deny or halt on the subject is acknowledged meanwhile.
    Shared,
    /// Nobody else spends from it either.
    Exclusive,
}

#[derive(Debug, Default)]
pub struct LockSet {
    pub locks: HashMap<Subject, Lock>,
    tickets: Vec<RequestId>,
}

#[derive(Debug, Default)]
pub(super) struct Leases {
    wanted: BTreeMap<RequestId, Vec<(Subject, Lock)>>,
    /// Those of them that a guardrail has answered. They go first, so that an identical request
    /// does not spend their answers.
    answered: BTreeSet<RequestId>,
    /// Empty, but during [`Gate::refresh`].
    held: HashMap<Subject, Lock>,
}

impl Leases {
    /// Whether `ruling` may be acted on now. If not, a lease for it is wanted.
    pub fn permit(&mut self, ticket: RequestId, entry: &mut Entry, ruling: &Ruling) -> bool {
        if let Some(needs) = needs(entry, ruling) {
            if needs.iter().any(|(subject, lock)| self.held.get(subject) < Some(lock)) {
                self.wanted.insert(ticket, needs);
                return false;
            }
            entry.vetted = true;
        }
        self.forget(ticket);
        true
    }

    pub fn put_first(&mut self, ticket: RequestId) {
        if self.wanted.contains_key(&ticket) {
            self.answered.insert(ticket);
        }
    }

    fn queue(&self) -> impl Iterator<Item = (&RequestId, &Vec<(Subject, Lock)>)> {
        let first = self.answered.iter().filter_map(|ticket| self.wanted.get_key_value(ticket));
        first.chain(self.wanted.iter().filter(|(ticket, _)| !self.answered.contains(ticket)))
    }

    pub fn forget(&mut self, ticket: RequestId) {
        self.wanted.remove(&ticket);
        self.answered.remove(&ticket);
    }
}

fn needs(entry: &Entry, ruling: &Ruling) -> Option<Vec<(Subject, Lock)>> {
    let changed = match ruling {
        Ruling::Pass(pass) => entry.changed_by(pass),
        Ruling::Stop(Reason::KeyMismatch | Reason::OutcomeUnknown | Reason::OverBudget { .. }) => {
            Vec::new()
        }
        // What it lacks may have been given to another gate.
        Ruling::AwaitClearance(_)
        | Ruling::AwaitOriginal
        | Ruling::Stop(Reason::RunRequired | Reason::TimedOut { .. })
            if !entry.vetted =>
        {
            Vec::new()
        }
        _ => return None,
    };
    let read = entry.watching.iter().cloned().chain([Subject::Halts]);
    let read = read.map(|subject| (subject, Lock::Shared));
    Some(read.chain(changed.into_iter().map(|subject| (subject, Lock::Exclusive))).collect())
}

impl Gate {
    /// A gate whose store other gates use too.
    pub fn sharing(limits: super::Limits) -> Self {
        let mut gate = Self::new(limits, false);
        gate.memory.never_recall_requests();
        gate.leases = Some(Leases::default());
        gate
    }

    /// The locks that the longest-waiting requests need.
    pub fn wanted_lease(&self) -> LockSet {
        let mut lease = LockSet::default();
        let wanted = self.leases.iter().flat_map(Leases::queue);
        for (ticket, needs) in wanted.take(MOST_TICKETS) {
            if lease.locks.len() >= MOST_LOCKS {
                break;
            }
            lease.tickets.push(*ticket);
            for (subject, lock) in needs {
                let strongest = lease.locks.entry(subject.clone()).or_insert(*lock);
                *strongest = (*strongest).max(*lock);
            }
        }
        lease
    }

    /// Takes facts that were read under `lease`, once the first `written` changes were in the store.
    /// The effects must be committed before its locks are given up.
    pub fn refresh(
        &mut self,
        facts: impl IntoIterator<Item = (Subject, StoredState)>,
        written: u64,
        mut lease: LockSet,
        now: Now,
    ) -> Vec<Effect> {
        let mut held = HashMap::new();
        for (subject, facts) in facts {
            let Some(refreshed) = self.memory.refresh(&subject, facts, written) else { continue };
            if refreshed.has_news {
                lease.tickets.extend(self.watchers(&subject));
            }
            if let Some(lock) = lease.locks.get(&subject).filter(|_| refreshed.is_current) {
                held.insert(subject, *lock);
            }
        }
        let is_answered = |ticket| self.leases.iter().any(|it| it.answered.contains(&ticket));
        lease.tickets.sort_unstable_by_key(|ticket| (!is_answered(*ticket), *ticket));
        lease.tickets.dedup();

        let mut effects = Vec::new();
        self.leases.iter_mut().for_each(|leases| leases.held = std::mem::take(&mut held));
        self.review(lease.tickets, now, &mut effects);
        if let Some(leases) = &mut self.leases {
            leases.held.clear();
            effects.extend((!leases.wanted.is_empty()).then_some(Effect::WantLocks));
        }
        effects
    }

    /// Drops the requests that wait for a lease, because the store cannot be reached.
    pub fn refuse_leases(&mut self) -> Vec<Effect> {
        let wanted = self.leases.as_mut().map(|leases| std::mem::take(&mut leases.wanted));
        let mut effects = Vec::new();
        for ticket in wanted.into_iter().flat_map(BTreeMap::into_keys) {
            self.stop(ticket, Reason::StoreUnavailable, &mut effects);
        }
        effects
    }

    /// The subjects on which another gate's news would matter to a request here.
    pub fn watched(&self) -> impl Iterator<Item = &Subject> {
        self.memory.watched()
    }

    pub fn remembers(&self, subject: &Subject) -> bool {
        self.memory.get(subject).is_some()
    }
}

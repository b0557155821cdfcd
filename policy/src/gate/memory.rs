//! The gate's memory: a cache of the store, which has every verdict ever given.
//!
//! Only subjects in use are kept, so neither start-up nor memory grows with the ledger.

use std::collections::HashMap;
use std::sync::Arc;

use super::dossier::Dossier;
use super::{Attempt, Change, Effect, Halt, MAX_DEPTH, RequestId, StoredState, Subject};
use crate::clearance::Clearance;
use crate::time::Timestamp;

/// Asks for the store's facts on a subject, to be brought back in [`Event::Recalled`].
///
/// [`Event::Recalled`]: super::Event::Recalled
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recall {
    pub subject: Subject,
    incarnation: u64,
}

/// A run, and the `start` that introduced it.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub run: Arc<str>,
    pub start: Option<Arc<Clearance>>,
    /// Its starts contradict one another, or its parents never end.
    pub contested: bool,
}

pub(super) struct Refreshed {
    pub has_news: bool,
    /// Whether the dossier now has all that the store has, and may be decided on.
    pub is_current: bool,
}

#[derive(Debug)]
pub(super) struct Memory {
    dossiers: HashMap<Subject, Dossier>,
    incarnations: u64,
    changes: u64,
    /// Whether any clearance has ever named a request's digest. Until one has, the store need not
    /// be asked about each request.
    requests_named: bool,
    recalls_requests: bool,
}

impl Memory {
    pub fn new(requests_named: bool) -> Self {
        // The halts bear on every request, so they never leave memory.
        let dossiers = HashMap::from([(Subject::Halts, Dossier::new(0, true))]);
        Self { dossiers, incarnations: 0, changes: 0, requests_named, recalls_requests: true }
    }

    /// For a gate that reads each request's facts anyway, under its lease.
    pub fn never_recall_requests(&mut self) {
        self.recalls_requests = false;
    }

    pub fn requests_named(&self) -> bool {
        self.requests_named
    }

    pub fn len(&self) -> usize {
        self.dossiers.len() - 1
    }

    pub fn get(&self, subject: &Subject) -> Option<&Dossier> {
        self.dossiers.get(subject)
    }

    pub fn open(&mut self, subject: &Subject) -> &mut Dossier {
        let dossier = self.dossiers.entry(subject.clone()).or_insert_with(|| {
            self.incarnations += 1;
            let worth_asking = self.requests_named && self.recalls_requests;
            Dossier::new(self.incarnations, matches!(subject, Subject::Request(_)) && !worth_asking)
        });
        dossier.used_since_sweep = true;
        dossier
    }

    pub fn complete(&mut self, subject: &Subject) -> Result<&mut Dossier, Recall> {
        let dossier = self.open(subject);
        if dossier.complete {
            Ok(dossier)
        } else {
            Err(Recall { subject: subject.clone(), incarnation: dossier.incarnation })
        }
    }

    /// Takes the store's facts, unless they could be older than what has been seen since.
    pub fn remember(&mut self, recall: &Recall, facts: StoredState) {
        if let Some(dossier) = self.dossiers.get_mut(&recall.subject)
            && dossier.incarnation == recall.incarnation
            && !dossier.complete
        {
            dossier.merge(facts);
        }
    }

    /// Takes facts that were read once the first `written` changes were in the store.
    pub fn refresh(
        &mut self,
        subject: &Subject,
        facts: StoredState,
        written: u64,
    ) -> Option<Refreshed> {
        let dossier = self.dossiers.get_mut(subject)?;
        let only_adds_up = matches!(subject, Subject::Run(_) | Subject::Request(_));
        let is_current = only_adds_up || dossier.last_change <= written;
        let has_news = match is_current {
            true => dossier.merge(facts),
            false => dossier.add_clearances(facts.clearances),
        };
        Some(Refreshed { has_news, is_current })
    }

    pub fn halts(&self) -> &[Arc<Halt>] {
        self.get(&Subject::Halts).map_or(&[], |dossier| &dossier.halts)
    }

    pub fn watched(&self) -> impl Iterator<Item = &Subject> {
        let dossiers = self.dossiers.iter();
        let watched = dossiers.filter(|(subject, dossier)| match subject {
            Subject::Halts => true,
            Subject::Account(_) => false,
            _ => !dossier.watchers.is_empty(),
        });
        watched.map(|(subject, _)| subject)
    }

    /// A run and its parents, nearest first.
    pub fn chain(&mut self, run: Option<&Arc<str>>) -> Result<Vec<Link>, Recall> {
        let mut chain = Vec::new();
        let mut next = run.cloned();
        while let Some(run) = next {
            let dossier = self.complete(&Subject::Run(run.clone()))?;
            let contested = dossier.contested || chain.len() > MAX_DEPTH;
            let start = dossier.start.clone();
            next = start.as_ref().and_then(|start| start.parent()).filter(|_| !contested).cloned();
            chain.push(Link { run, start, contested });
        }
        Ok(chain)
    }

    pub fn attempt(&self, key: &Arc<str>, host: &str, now: Timestamp) -> Option<&Attempt> {
        self.last_attempt(key, host).filter(|attempt| attempt.binds(now))
    }

    /// The same, even if its time is over.
    pub fn last_attempt(&self, key: &Arc<str>, host: &str) -> Option<&Attempt> {
        self.get(&Subject::Key(key.clone()))?.attempts.get(host)
    }

    /// Applies a change here, and asks for it to be stored.
    pub fn change(&mut self, change: Change, effects: &mut Vec<Effect>) {
        let subject = change.subject();
        self.changes += 1;
        let number = self.changes;
        let dossier = self.open(&subject);
        dossier.last_change = number;
        match &change {
            Change::Clearance(clearance, _) => dossier.file(clearance.clone(), None),
            Change::Spend { clearance, spend, .. } => dossier.spend(*clearance, spend.clone()),
            Change::Charge { returns, amount, .. } => dossier.account.add(*returns, *amount),
            Change::Halt { agent, halt } => {
                dossier.halts.retain(|earlier| earlier.agent != *agent);
                dossier.halts.extend(halt.clone());
            }
            Change::Attempt { host, attempt: Some(attempt), .. } => {
                dossier.attempts.insert(host.clone(), attempt.clone());
            }
            Change::Attempt { host, attempt: None, .. } => {
                dossier.attempts.remove(host);
            }
        }
        self.requests_named |= matches!(subject, Subject::Request(_));
        effects.push(Effect::Save(change));
    }

    pub fn watchers(&self, subject: &Subject) -> Vec<RequestId> {
        self.get(subject).into_iter().flat_map(|dossier| dossier.watchers.iter().copied()).collect()
    }

    pub fn unwatch(&mut self, subject: &Subject, ticket: RequestId) {
        let Some(dossier) = self.dossiers.get_mut(subject) else { return };
        dossier.watchers.remove(&ticket);
        // Nearly every request has a digest of its own, which is not worth keeping until a sweep.
        if matches!(subject, Subject::Request(_))
            && dossier.watchers.is_empty()
            && dossier.last_change == 0
        {
            self.dossiers.remove(subject);
        }
    }

    /// Forgets each subject that nothing has used since the last sweep and that the store has whole.
    pub fn sweep(&mut self, saved: u64, now: Timestamp) {
        self.dossiers.retain(|subject, dossier| {
            dossier.forget_expired(now);
            std::mem::take(&mut dossier.used_since_sweep)
                || !dossier.watchers.is_empty()
                || dossier.last_change > saved
                || *subject == Subject::Halts
        });
        self.dossiers.shrink_to(self.dossiers.len() * 2);
    }
}

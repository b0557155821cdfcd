//! The gate's memory: a cache of the store, which has every verdict ever given.
//!
//! Only subjects in use are kept, so neither start-up nor memory grows with the ledger.

use std::collections::HashMap;
use std::sync::Arc;

use super::dossier::Dossier;
use super::{Attempt, Change, Effect, Facts, Subject, Ticket};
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
}

#[derive(Debug)]
pub(super) struct Memory {
    dossiers: HashMap<Subject, Dossier>,
    incarnations: u64,
    changes: u64,
    /// Whether any clearance has ever named a request's digest. Until one has, the store need not
    /// be asked about each request.
    requests_named: bool,
}

impl Memory {
    pub fn new(requests_named: bool) -> Self {
        Self { dossiers: HashMap::new(), incarnations: 0, changes: 0, requests_named }
    }

    pub fn len(&self) -> usize {
        self.dossiers.len()
    }

    pub fn get(&self, subject: &Subject) -> Option<&Dossier> {
        self.dossiers.get(subject)
    }

    pub fn open(&mut self, subject: &Subject) -> &mut Dossier {
        let dossier = self.dossiers.entry(subject.clone()).or_insert_with(|| {
            self.incarnations += 1;
            let nothing_stored = matches!(subject, Subject::Request(_)) && !self.requests_named;
            Dossier::new(self.incarnations, nothing_stored)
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
    pub fn remember(&mut self, recall: &Recall, facts: Facts) {
        if let Some(dossier) = self.dossiers.get_mut(&recall.subject)
            && dossier.incarnation == recall.incarnation
            && !dossier.complete
        {
            dossier.merge(facts);
        }
    }

    /// A run and its parents, nearest first. `start`s that would make a loop are never admitted.
    pub fn chain(&mut self, run: Option<&Arc<str>>) -> Result<Vec<Link>, Recall> {
        let mut chain = Vec::new();
        let mut next = run.cloned();
        while let Some(run) = next {
            let start = self.complete(&Subject::Run(run.clone()))?.start.clone();
            next = start.as_ref().and_then(|start| start.parent()).cloned();
            chain.push(Link { run, start });
        }
        Ok(chain)
    }

    pub fn attempt(&self, key: &Arc<str>, host: &str, now: Timestamp) -> Option<&Attempt> {
        let attempt = self.get(&Subject::Key(key.clone()))?.attempts.get(host)?;
        attempt.binds(now).then_some(attempt)
    }

    /// Applies a change here, and asks for it to be stored.
    pub fn change(&mut self, change: Change, effects: &mut Vec<Effect>) {
        let subject = match &change {
            Change::Clearance(clearance) => Subject::of(&clearance.scope),
            Change::Spend { subject, .. } => subject.clone(),
            Change::Attempt { key, .. } => Subject::Key(key.clone()),
        };
        self.changes += 1;
        let number = self.changes;
        let dossier = self.open(&subject);
        dossier.last_change = number;
        match &change {
            Change::Clearance(clearance) => dossier.file(clearance.clone(), None),
            Change::Spend { clearance, spend, .. } => {
                let mut verdicts = dossier.verdicts.iter_mut();
                if let Some(filed) = verdicts.find(|filed| filed.clearance.id == *clearance) {
                    filed.spend = Some(spend.clone());
                }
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

    pub fn watchers(&self, subject: &Subject) -> Vec<Ticket> {
        self.get(subject).into_iter().flat_map(|dossier| dossier.watchers.iter().copied()).collect()
    }

    pub fn unwatch(&mut self, subject: &Subject, ticket: Ticket) {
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
        self.dossiers.retain(|_, dossier| {
            dossier.forget_expired(now);
            std::mem::take(&mut dossier.used_since_sweep)
                || !dossier.watchers.is_empty()
                || dossier.last_change > saved
        });
        self.dossiers.shrink_to(self.dossiers.len() * 2);
    }
}

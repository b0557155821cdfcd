//! What is known about one run, idempotency key or request.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Attempt, Ticket};
use crate::clearance::{Clearance, Scope, Verdict};
use crate::digest::Digest;
use crate::time::Timestamp;

/// What facts are filed under. Its text is the store's key for them, so it is a format.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Run(Arc<str>),
    Key(Arc<str>),
    Request(Digest),
}

impl Subject {
    /// A clearance is filed under the narrowest thing that it names, which keeps dossiers small.
    pub fn of(scope: &Scope) -> Self {
        match (scope.request, &scope.key) {
            (Some(request), _) => Self::Request(request),
            (None, Some(key)) => Self::Key(key.clone()),
            (None, None) => Self::Run(scope.run.clone().unwrap_or_default()),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(run) => write!(formatter, "run:{run}"),
            Self::Key(key) => write!(formatter, "key:{key}"),
            Self::Request(request) => write!(formatter, "request:{request}"),
        }
    }
}

/// The request that a single-use allow was spent on. Its serialised form is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spend {
    pub request: Option<Digest>,
    pub key: Option<Arc<str>>,
}

/// Everything that the store has on a subject.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub clearances: Vec<(Arc<Clearance>, Option<Spend>)>,
    /// For a key: its attempts, by host.
    pub attempts: Vec<(Arc<str>, Attempt)>,
}

#[derive(Debug)]
pub(super) struct Filed {
    pub clearance: Arc<Clearance>,
    pub spend: Option<Spend>,
}

#[derive(Debug, Default)]
pub(super) struct Dossier {
    /// Tells this dossier from an earlier one on the same subject that has been forgotten.
    pub incarnation: u64,
    /// Whether it has everything that the store has. Until then, nothing passes on its word.
    pub complete: bool,
    pub used_since_sweep: bool,
    /// The number of its latest change. It stays in memory until that is in the store.
    pub last_change: u64,
    pub start: Option<Arc<Clearance>>,
    pub verdicts: Vec<Filed>,
    pub attempts: HashMap<Arc<str>, Attempt>,
    /// The requests that depend on it, oldest first.
    pub watchers: BTreeSet<Ticket>,
    /// For a run: how many of its requests wait.
    pub waiting: usize,
    /// Each clearance seen, and when it may be forgotten.
    seen: HashMap<Digest, Option<Timestamp>>,
}

impl Dossier {
    pub fn new(incarnation: u64, complete: bool) -> Self {
        Self { incarnation, complete, ..Self::default() }
    }

    pub fn has_seen(&self, clearance: &Clearance) -> bool {
        self.seen.contains_key(&clearance.id)
    }

    pub fn file(&mut self, clearance: Arc<Clearance>, spend: Option<Spend>) {
        if self.seen.insert(clearance.id, clearance.forgettable_at()).is_some() {
            return;
        }
        if clearance.verdict == Verdict::Start {
            self.start.get_or_insert(clearance);
            return;
        }
        // A run that is cleared afresh for each request must not make each request slower.
        let same = |filed: &&mut Filed| says_the_same(&filed.clearance, &clearance);
        match self.verdicts.iter_mut().find(same) {
            Some(filed) if clearance.verdict == Verdict::Allow => {
                if clearance.expires > filed.clearance.expires {
                    filed.clearance = clearance;
                }
            }
            Some(_) => {}
            None => self.verdicts.push(Filed { clearance, spend }),
        }
    }

    pub fn merge(&mut self, facts: Facts) {
        for (clearance, spend) in facts.clearances {
            self.file(clearance, spend);
        }
        self.attempts.extend(facts.attempts);
        self.complete = true;
    }

    pub fn forget_expired(&mut self, now: Timestamp) {
        self.seen.retain(|_, expires| expires.is_none_or(|expires| now < expires));
    }
}

fn says_the_same(one: &Clearance, other: &Clearance) -> bool {
    (one.verdict, &one.scope) == (other.verdict, &other.scope)
        && (one.verdict.restricts()
            || !one.is_single_use() && (one.signer, one.stage) == (other.signer, other.stage))
}

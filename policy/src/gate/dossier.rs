//! What is known about one subject: a run, an idempotency key, a request, an account or the halts.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::account::Account;
use super::{Attempt, Halt, RequestId};
use crate::clearance::{Clearance, Scope, Verdict};
use crate::digest::Digest;
use crate::time::Timestamp;

/// What facts are filed under. Its text is the store's key for them, so it is a format.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Run(Arc<str>),
    Key(Arc<str>),
    Request(Digest),
    /// One run's, session's or agent's allowance under one budget.
    Account(Digest),
    Halts,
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
            Self::Account(account) => write!(formatter, "account:{account}"),
            Self::Halts => formatter.write_str("halts"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("not a subject")]
pub struct NotASubject;

impl FromStr for Subject {
    type Err = NotASubject;

    fn from_str(text: &str) -> Result<Self, NotASubject> {
        match text.split_once(':') {
            Some(("run", run)) => Ok(Self::Run(run.into())),
            Some(("key", key)) => Ok(Self::Key(key.into())),
            Some(("request", it)) => it.parse().map(Self::Request).map_err(|_| NotASubject),
            Some(("account", it)) => it.parse().map(Self::Account).map_err(|_| NotASubject),
            None if text == "halts" => Ok(Self::Halts),
            _ => Err(NotASubject),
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
pub struct StoredState {
    pub clearances: Vec<(Arc<Clearance>, Option<Spend>)>,
    /// For a key: its attempts, by host.
    pub attempts: Vec<(Arc<str>, Attempt)>,
    /// For an account: what is spent, by the time at which it comes back.
    pub charges: Vec<(Timestamp, i64)>,
    pub halts: Vec<Arc<Halt>>,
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
    /// Two gates that share a store each took a different start for this run.
    pub contested: bool,
    pub verdicts: Vec<Filed>,
    pub attempts: HashMap<Arc<str>, Attempt>,
    pub account: Account,
    pub halts: Vec<Arc<Halt>>,
    /// The requests that depend on it, oldest first.
    pub watchers: BTreeSet<RequestId>,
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

    pub fn spend(&mut self, clearance: Digest, spend: Spend) {
        if let Some(filed) = self.verdicts.iter_mut().find(|it| it.clearance.id == clearance) {
            filed.spend = Some(spend);
        }
    }

    /// Whether `start` says something else than the start that this run already has.
    pub fn contradicts(&self, start: &Clearance) -> bool {
        let first = self.start.as_deref();
        first.is_some_and(|it| (&it.guardrail, &it.profile) != (&start.guardrail, &start.profile))
    }

    pub fn file(&mut self, clearance: Arc<Clearance>, spend: Option<Spend>) {
        if self.seen.insert(clearance.id, clearance.forgettable_at()).is_some() {
            return spend.into_iter().for_each(|spend| self.spend(clearance.id, spend));
        }
        if clearance.verdict == Verdict::Start {
            self.contested |= self.contradicts(&clearance);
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

    /// Clearances only add up, so these may be of any age. Returns whether any was new.
    pub fn add_clearances(&mut self, clearances: Vec<(Arc<Clearance>, Option<Spend>)>) -> bool {
        let seen = self.seen.len();
        for (clearance, spend) in clearances {
            self.file(clearance, spend);
        }
        self.seen.len() > seen
    }

    /// Takes the store's word for everything. Returns whether a waiting request could care.
    pub fn merge(&mut self, facts: StoredState) -> bool {
        let attempts: HashMap<_, _> = facts.attempts.into_iter().collect();
        let has_news = self.add_clearances(facts.clearances)
            || !self.complete
            || (&attempts, &facts.halts) != (&self.attempts, &self.halts);
        (self.attempts, self.halts, self.complete) = (attempts, facts.halts, true);
        self.account = Account::default();
        for (returns, amount) in facts.charges {
            self.account.add(returns, amount);
        }
        has_news
    }

    pub fn forget_expired(&mut self, now: Timestamp) {
        self.seen.retain(|_, expires| expires.is_none_or(|expires| now < expires));
        self.account.forget_returned(now);
    }
}

pub(super) fn says_the_same(one: &Clearance, other: &Clearance) -> bool {
    (one.verdict, &one.scope) == (other.verdict, &other.scope)
        && (one.verdict.restricts()
            || !one.is_single_use() && (one.signer, one.stage) == (other.signer, other.stage))
}

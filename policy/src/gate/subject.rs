//! Subjects, and what the store has on each.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::halt::Halt;
use super::idempotency::Attempt;
use crate::clearance::{Clearance, Scope};
use crate::digest::Digest;
use crate::labels::LabelEntry;
use crate::time::Timestamp;

/// What the gate keeps state about. Its text is the key in the store, so it is a format.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Run(Arc<str>),
    Key(Arc<str>),
    Request(Digest),
    /// One run's, session's, agent's or user's allowance under one budget, or the count of its resets.
    Account(Digest),
    /// One session's or run's labels.
    Labels(Digest),
    Halts,
}

impl Subject {
    /// A clearance is stored under the narrowest thing that it names, which keeps each state small.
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
            Self::Labels(labels) => write!(formatter, "labels:{labels}"),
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
            Some(("labels", it)) => it.parse().map(Self::Labels).map_err(|_| NotASubject),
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
    /// Until then, a retry under that key counts as the same request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Timestamp>,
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
    pub labels: Vec<Arc<LabelEntry>>,
}

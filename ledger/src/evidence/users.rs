//! Finds the user for whom a run acts. Only a request's hold and its decision name that user, and
//! in release 0.1.0 no record did, so it is otherwise read from the tokens of the runs' starts.

use std::collections::HashMap;
use std::sync::Arc;

use holdshort_policy::clearance::{Verdict, unverified_claims};
use holdshort_policy::gate::MAX_DEPTH;

use super::Entry;

const CACHED_RUNS: usize = 16_384;

/// What a start says.
#[derive(Clone, Default)]
pub(super) struct Start {
    pub user: Option<Arc<str>>,
    pub parent: Option<Arc<str>>,
}

impl Start {
    pub fn of(entry: &Entry) -> Option<Self> {
        let token = entry.token.as_deref().filter(|_| entry.verdict == Some(Verdict::Start))?;
        Some(Self { user: unverified_claims(token)?.profile.user, parent: entry.parent.clone() })
    }
}

#[derive(Default)]
pub(super) struct Users(HashMap<Arc<str>, Start>);

impl Users {
    /// Takes what it can from records that have been read anyway, which saves looking for starts.
    pub fn learn(&mut self, entries: &[Entry]) {
        if self.0.len() > CACHED_RUNS {
            self.0.clear();
        }
        for entry in entries {
            let named = || entry.user.clone().map(|user| Start { user: Some(user), parent: None });
            if let Some((run, start)) = entry.run.clone().zip(Start::of(entry).or_else(named)) {
                self.0.entry(run).or_insert(start);
            }
        }
    }

    pub fn insert(&mut self, run: Arc<str>, start: Start) {
        self.0.insert(run, start);
    }

    /// The first run to name a user names it for all the runs under it. The error is a run whose
    /// start is not known yet.
    pub fn of(&self, run: &Arc<str>) -> Result<Option<Arc<str>>, Arc<str>> {
        let (mut user, mut next) = (None, Some(run));
        for _ in 0..=MAX_DEPTH {
            let Some(run) = next else { break };
            let start = self.0.get(run).ok_or_else(|| run.clone())?;
            (user, next) = (start.user.as_ref().or(user), start.parent.as_ref());
        }
        Ok(user.cloned())
    }
}

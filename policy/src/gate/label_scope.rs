//! Where a caller's labels are stored, and what a request has to do with them.

use super::Subject;
use crate::digest::Digest;
use crate::labels::NewEntry;
use crate::rules::Caller;

/// The subjects under which a caller's labels are stored.
#[derive(Clone, Debug, Default)]
pub struct LabelScope {
    /// Its run, the runs above it and their sessions. Any of them may have got labels before a
    /// `start` said where it belongs.
    pub read: Vec<Subject>,
    /// The widest of those, which all the runs that share its labels read.
    pub written: Vec<Subject>,
}

/// What a request has to do with labels.
#[derive(Clone, Debug, Default)]
pub struct LabelTerms {
    pub scope: LabelScope,
    /// The version of the labels by which the rules judged it, if they could depend on labels.
    pub judged_at: Option<u64>,
    /// Entries that were absent when its messages were read, and that could change who wrote them.
    pub absent: Vec<Digest>,
    /// What its release adds.
    pub entries: Vec<NewEntry>,
}

fn subject(kind: &str, name: &str) -> Subject {
    Subject::Labels(Digest::of_fields([kind, name].map(str::as_bytes)))
}

/// An empty name joins no runs, or strangers would share what they trust.
fn named(session: Option<&str>) -> Option<&str> {
    session.filter(|name| !name.is_empty())
}

impl LabelScope {
    pub fn of(caller: &Caller<'_>) -> Self {
        let (run, session) = (|name| subject("run", name), |name| subject("session", name));
        let parents = caller.lineage.iter().filter_map(|start| start.parent.as_deref());
        let mut sessions: Vec<_> =
            caller.lineage.iter().filter_map(|it| named(it.session.as_deref())).collect();
        sessions.sort_unstable();
        sessions.dedup();
        let runs = caller.run.into_iter().chain(parents).map(run);
        // The first run reads the session's labels only if its own start names the session.
        let first = caller.lineage.last().filter(|start| start.parent.is_none());
        let is_outside = first.and_then(|start| named(start.session.as_deref())).is_none();
        let first_run = caller.first_run().filter(|_| is_outside).map(run);
        Self {
            read: runs.chain(sessions.into_iter().map(session)).collect(),
            written: named(caller.session()).map(session).into_iter().chain(first_run).collect(),
        }
    }
}

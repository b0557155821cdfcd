//! Labels at the gate. A release stores the labels that it gives in its own commit, and a request
//! that was judged before an entry arrived is judged again.

use super::cache::SubjectCache;
use super::{Change, Effect, LabelTerms, RequestId, Subject};
use crate::labels::NewEntry;

impl LabelTerms {
    pub(super) fn is_stale(&self, cache: &SubjectCache) -> bool {
        let sets = self.scope.read.iter().filter_map(|it| cache.get(it)?.labels.as_ref());
        let version = sets.clone().fold(0, |sum: u64, set| sum.wrapping_add(set.version()));
        self.judged_at.is_some_and(|judged_at| judged_at != version)
            || self.absent.iter().any(|id| sets.clone().any(|set| set.has(id)))
    }

    /// The subjects that its release may change.
    pub(super) fn changes(&self) -> &[Subject] {
        if self.entries.is_empty() { &[] } else { &self.scope.written }
    }
}

/// Stores the entries that are new. Returns the requests that must look at their labels again.
pub(super) fn add(
    subjects: &[Subject],
    entries: &[NewEntry],
    cache: &mut SubjectCache,
    effects: &mut Vec<Effect>,
) -> Vec<RequestId> {
    let mut affected = Vec::new();
    for subject in subjects {
        let before = effects.len();
        for new in entries {
            if let Some(new) = cache.open(subject).labels.get_or_insert_default().bounded(new) {
                cache.change(Change::Label { subject: subject.clone(), new }, effects);
            }
        }
        if effects.len() > before {
            affected.extend(cache.watchers(subject));
        }
    }
    affected
}

//! The entries of one session, or of one run that has no session, and the bounds on them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::entry::{Content, LabelEntry, NewEntry};
use super::hashes::MAX_HASHES;
use crate::digest::Digest;

/// Each label has bounds of its own, so that untrusted content cannot crowd out what is trusted.
const MAX_ENTRIES: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct LabelSet {
    ids: HashSet<Digest>,
    labels: BTreeMap<Arc<str>, Vec<Arc<LabelEntry>>>,
    version: u64,
}

impl LabelSet {
    /// A number that depends only on which entries it has.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn has(&self, id: &Digest) -> bool {
        self.ids.contains(id)
    }

    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.labels.keys()
    }

    pub fn entries(&self, label: &str) -> &[Arc<LabelEntry>] {
        self.labels.get(label).map_or(&[], Vec::as_slice)
    }

    pub fn is_full(&self, label: &str) -> bool {
        self.entries(label).len() >= MAX_ENTRIES
    }

    /// Returns whether the entry is new.
    pub fn insert(&mut self, entry: Arc<LabelEntry>) -> bool {
        let is_new = self.ids.insert(entry.id);
        if is_new {
            let bits = entry.id.0.first_chunk().copied().unwrap_or_default();
            self.version = self.version.wrapping_add(u64::from_be_bytes(bits));
            self.labels.entry(entry.source.label.clone()).or_default().push(entry);
        }
        is_new
    }

    /// What must be stored for `new`, if anything. Past a bound, its content is stored as lost.
    pub fn bounded(&self, new: &NewEntry) -> Option<NewEntry> {
        let LabelEntry { id, source, time, content, ends } = &*new.entry;
        let used = || self.entries(&source.label).iter().map(|it| it.hash_count()).sum::<usize>();
        let bounded = match content {
            _ if self.has(id) => return None,
            Content::None => new.clone(),
            _ if self.is_full(&source.label) => NewEntry::lost(source.clone(), *time),
            Content::Hashes(count) if used() + count > MAX_HASHES => {
                NewEntry::content(*id, source.clone(), *time, None).ending(*ends)
            }
            _ => new.clone(),
        };
        (!self.has(&bounded.entry.id)).then_some(bounded)
    }
}

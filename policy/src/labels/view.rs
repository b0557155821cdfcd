//! A caller's labels as conditions see them, and what an approver is told about them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::entry::{CONTENT_LIFETIME, Content, LabelEntry, NewEntry, Source};
use super::hashes::{HashKey, Needle};
use super::set::LabelSet;
use crate::digest::Digest;
use crate::time::Timestamp;

/// The bounds on what an approver is shown.
const MAX_VALUES: usize = 32;
const MAX_VALUE_BYTES: usize = 512;
const MAX_SOURCES: usize = 4;

#[derive(Debug, Default)]
pub struct Labels {
    pub key: HashKey,
    sets: Vec<Arc<LabelSet>>,
    /// The labels of its sets, and those that the request itself brings.
    names: BTreeSet<Arc<str>>,
    /// The hashes that have been loaded, by entry. Any other entry could hold any value.
    hashes: HashMap<Digest, Arc<[u64]>>,
    /// Nothing is known of what the caller has read.
    is_unknown: bool,
    now: Timestamp,
    /// The values that conditions have looked for, and whether each has ever been found.
    asked: Mutex<Vec<(String, bool)>>,
    /// Whether a search was in doubt in the condition that is being evaluated.
    is_in_doubt: AtomicBool,
    was_in_doubt: AtomicBool,
}

/// Why a request is held: where its labels came from, and the values that its rules looked for.
#[derive(Clone, Debug, Serialize)]
pub struct LabelSources {
    pub labels: Vec<Source>,
    pub values: Vec<ValueSources>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ValueSources {
    pub value: String,
    /// It is empty if no content that was kept has the value.
    pub sources: Vec<ValueSource>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ValueSource {
    #[serde(flatten)]
    source: Source,
    /// It is false for an echo of the agent's own words, and for a match that is not exact.
    certain: bool,
}

impl Labels {
    pub fn new(key: HashKey, sets: Vec<Arc<LabelSet>>, now: Timestamp) -> Self {
        let names = sets.iter().flat_map(|set| set.names().cloned()).collect();
        Self { key, sets, names, now, ..Self::default() }
    }

    /// For a request that names no run: it has all these labels, and may have seen any value.
    pub fn unknown(names: impl IntoIterator<Item = Arc<str>>) -> Self {
        Self { names: names.into_iter().collect(), is_unknown: true, ..Self::default() }
    }

    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.names.iter()
    }

    /// Adds a label that is not stored yet.
    pub fn add_name(&mut self, label: Arc<str>) {
        self.names.insert(label);
    }

    pub fn add_hashes(&mut self, entry: Digest, hashes: Arc<[u64]>) {
        self.hashes.insert(entry, hashes);
    }

    /// Keeps an entry in memory, under the bounds that the store has. It is for dry runs.
    pub fn add(&mut self, new: &NewEntry) {
        if self.sets.is_empty() {
            self.sets.push(Arc::default());
        }
        let Some(set) = self.sets.first_mut() else { return };
        let Some(NewEntry { entry, hashes }) = set.bounded(new) else { return };
        self.names.insert(entry.source.label.clone());
        self.hashes.insert(entry.id, hashes);
        Arc::make_mut(set).insert(entry);
    }

    /// It changes whenever one of its sets gains an entry.
    pub fn version(&self) -> u64 {
        self.sets.iter().fold(0, |sum, set| sum.wrapping_add(set.version()))
    }

    pub fn has_entry(&self, id: &Digest) -> bool {
        self.sets.iter().any(|set| set.has(id))
    }

    pub fn is_full(&self, label: &str) -> bool {
        self.sets.iter().any(|set| set.is_full(label))
    }

    fn entries<'a>(&'a self, label: &'a str) -> impl Iterator<Item = &'a LabelEntry> {
        self.sets.iter().flat_map(move |set| set.entries(label)).map(|entry| &**entry)
    }

    /// How many of this label's hashes have not been loaded.
    pub fn unloaded(&self, label: &str) -> usize {
        let unloaded = self.entries(label).filter(|entry| !self.hashes.contains_key(&entry.id));
        unloaded.map(LabelEntry::hash_count).sum()
    }

    /// How many entries [`Self::seen`] may search.
    pub fn entry_count(&self, label: &str) -> usize {
        self.sets.iter().map(|set| set.entries(label).len()).sum()
    }

    fn search(&self, needle: &Needle, label: &str) -> Option<bool> {
        let ended: HashSet<_> = self.entries(label).filter_map(|entry| entry.ends).collect();
        let mut result = (!self.is_unknown).then_some(false);
        for entry in self.entries(label) {
            let found = match entry.content {
                // Some of an old label's content may have expired.
                Content::None => (self.now < entry.time + CONTENT_LIFETIME).then_some(false),
                Content::Awaited => ended.contains(&entry.id).then_some(false),
                Content::Hashes(0) => Some(false),
                Content::Hashes(_) => self.hashes.get(&entry.id).and_then(|it| needle.is_in(it)),
                Content::Lost => None,
            };
            match found {
                Some(true) => return found,
                Some(false) => {}
                None => result = None,
            }
        }
        result
    }

    /// Whether `value` has appeared whole in content with this label, or `None` if it may have.
    pub fn seen(&self, value: &str, label: &str) -> Option<bool> {
        let seen = self.search(&Needle::new(&self.key, value), label);
        self.is_in_doubt.fetch_or(seen.is_none(), Ordering::Relaxed);
        if let Ok(mut asked) = self.asked.lock() {
            let (value, is_found) =
                (value.get(..value.floor_char_boundary(MAX_VALUE_BYTES)), seen == Some(true));
            let value = value.unwrap_or_default();
            if let Some((_, was_found)) = asked.iter_mut().find(|(earlier, _)| earlier == value) {
                *was_found |= is_found;
            } else {
                // A value that was not found is the likelier reason for a hold, so it stays.
                let spare = asked.iter().position(|(_, was_found)| *was_found);
                if let Some(spare) = spare.filter(|_| asked.len() == MAX_VALUES && !is_found) {
                    asked.remove(spare);
                }
                if asked.len() < MAX_VALUES {
                    asked.push((value.to_owned(), is_found));
                }
            }
        }
        seen
    }

    /// Whether any condition has looked for a value.
    pub fn was_searched(&self) -> bool {
        self.asked.lock().is_ok_and(|asked| !asked.is_empty())
    }

    /// A condition that has a result did not need the searches that were in doubt.
    pub(crate) fn end_condition(&self, has_result: bool) {
        let mattered = self.is_in_doubt.swap(false, Ordering::Relaxed) && !has_result;
        self.was_in_doubt.fetch_or(mattered, Ordering::Relaxed);
    }

    /// Whether a search that was in doubt has left a condition without a result.
    pub fn was_in_doubt(&self) -> bool {
        self.was_in_doubt.load(Ordering::Relaxed)
    }

    fn sources_of(&self, value: &str) -> Vec<ValueSource> {
        let needle = Needle::new(&self.key, value);
        let source = |entry: &LabelEntry| {
            let found = needle.is_in(self.hashes.get(&entry.id)?);
            let source = || ValueSource { source: entry.source.clone(), certain: found.is_some() };
            (found != Some(false)).then(source)
        };
        let of_label = |label| self.entries(label).filter_map(source).take(MAX_SOURCES);
        self.names.iter().map(|label| &**label).flat_map(of_label).collect()
    }

    pub fn sources(&self) -> LabelSources {
        let first = |label: &Arc<str>| {
            let entries = self.entries(label).filter(|entry| entry.content == Content::None);
            let unknown = || Source { label: label.clone(), ..Source::default() };
            entries.min_by_key(|entry| entry.time).map_or_else(unknown, |it| it.source.clone())
        };
        let asked = self.asked.lock().map(|asked| asked.clone()).unwrap_or_default();
        let value =
            |(value, _): (String, _)| ValueSources { sources: self.sources_of(&value), value };
        LabelSources {
            labels: self.names.iter().map(first).collect(),
            values: asked.into_iter().map(value).collect(),
        }
    }
}

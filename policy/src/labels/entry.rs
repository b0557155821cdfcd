//! One thing that is stored under a label. Its serialised form is stored, so it is a format.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::time::Timestamp;

/// How long content is kept. The label itself is kept for ever.
pub const CONTENT_LIFETIME: Duration = Duration::from_hours(30 * 24);

/// Where a label or its content came from. It says no more than the request's record does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub label: Arc<str>,
    /// No rule gives the label of what the user typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// The entry is the label itself.
    None,
    /// An answer is on its way. Until another entry ends this one, it could hold any value.
    Awaited,
    /// This many hashes are stored with the entry.
    Hashes(usize),
    /// There was content that could not be kept, so it could have held any value.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelEntry {
    /// The same content has the same id, so a conversation's history is stored only once.
    pub id: Digest,
    #[serde(flatten)]
    pub source: Source,
    pub time: Timestamp,
    pub content: Content,
    /// The entry that awaited this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<Digest>,
}

/// An entry on its way to the store, with its hashes in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewEntry {
    pub entry: Arc<LabelEntry>,
    pub hashes: Arc<[u64]>,
}

impl LabelEntry {
    /// The id of the entry that is the label itself.
    pub fn id_of_label(label: &str) -> Digest {
        Digest::of_fields([b"label".as_slice(), label.as_bytes()])
    }

    pub fn expires(&self) -> Option<Timestamp> {
        (self.content != Content::None).then(|| self.time + CONTENT_LIFETIME)
    }

    pub fn hash_count(&self) -> usize {
        if let Content::Hashes(count) = self.content { count } else { 0 }
    }
}

impl NewEntry {
    fn empty(id: Digest, source: Source, time: Timestamp, content: Content) -> Self {
        let entry = LabelEntry { id, source, time, content, ends: None };
        Self { entry: entry.into(), hashes: Arc::default() }
    }

    /// The label itself. Of several, a session keeps the first.
    pub fn label(source: Source, time: Timestamp) -> Self {
        Self::empty(LabelEntry::id_of_label(&source.label), source, time, Content::None)
    }

    /// Says that some content of this label is not kept. Of several, a session keeps the first.
    pub fn lost(source: Source, time: Timestamp) -> Self {
        let id = Digest::of_fields([b"lost".as_slice(), source.label.as_bytes()]);
        Self::empty(id, source, time, Content::Lost)
    }

    pub fn awaited(id: Digest, source: Source, time: Timestamp) -> Self {
        Self::empty(id, source, time, Content::Awaited)
    }

    /// With no `hashes`, the content is lost.
    pub fn content(id: Digest, source: Source, time: Timestamp, hashes: Option<Vec<u64>>) -> Self {
        let content = hashes.as_ref().map_or(Content::Lost, |it| Content::Hashes(it.len()));
        Self { hashes: hashes.unwrap_or_default().into(), ..Self::empty(id, source, time, content) }
    }

    pub fn ending(mut self, awaited: Option<Digest>) -> Self {
        Arc::make_mut(&mut self.entry).ends = awaited;
        self
    }
}

//! Assembles tool calls from their fragments, so that each call is judged whole.

use std::collections::{BTreeMap, HashMap, HashSet};

use holdshort_policy::digest::Digest;

use super::errors::{Result, unreadable};
use super::window::ToolCall;

/// Where something belongs in the answer: the index of an item, and the index of a part in it.
pub type Position = (u64, u64);

/// A call that has begun and has not ended.
#[derive(Default)]
pub struct PartialCall {
    pub call: ToolCall,
    /// Each string that is arriving in fragments, by the format's name for it.
    pub fragments: BTreeMap<String, String>,
    /// Strings that arrived whole before the call ended. The finished call must still have them.
    pub snapshots: Vec<String>,
}

#[derive(Default)]
pub struct ToolCalls {
    pub open: BTreeMap<Position, PartialCall>,
    pub ended: HashSet<Position>,
    /// The digest of each call that has ended, so that its copies are not judged again.
    pub seen: HashSet<Digest>,
    /// For equal calls, the order in which their indexes first appeared.
    occurrences: HashMap<Digest, HashMap<u64, u64>>,
    /// The calls that have ended and are not yet in a window.
    pub finished: Vec<ToolCall>,
}

impl ToolCalls {
    /// Returns the call at `position`, and begins it if it is new.
    pub fn at(&mut self, position: Position) -> Result<&mut PartialCall> {
        if self.ended.contains(&position) {
            return Err(unreadable("it adds to a tool call that has ended"));
        }
        Ok(self.open.entry(position).or_default())
    }

    /// Counts from 0 among the calls that have the same `digest`.
    pub fn occurrence(&mut self, digest: Digest, index: u64) -> u64 {
        let indexes = self.occurrences.entry(digest).or_default();
        let next = indexes.len() as u64;
        *indexes.entry(index).or_insert(next)
    }

    pub fn any_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn open_in(&self, item: u64) -> Vec<Position> {
        self.open.range((item, 0)..=(item, u64::MAX)).map(|(position, _)| *position).collect()
    }
}

impl PartialCall {
    pub fn append(&mut self, name: &str, fragment: &str) {
        self.fragments.entry(name.to_owned()).or_default().push_str(fragment);
    }

    /// Completes a call whose only fragments are those of its arguments.
    pub fn into_call(self) -> ToolCall {
        let text: String = self.fragments.into_values().collect();
        if text.is_empty() { self.call } else { ToolCall { arguments: text.into(), ..self.call } }
    }
}

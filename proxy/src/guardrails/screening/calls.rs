//! Tool calls, gathered from their fragments so that each is judged whole.

use std::collections::{BTreeMap, HashMap};

use holdshort_policy::rules::parse_json;
use serde::Serialize;
use serde_json::Value;

use super::transcript::{ENTRY_BYTES, Place};
use super::unreadable;
use crate::http::refusal::Refusal;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// Parsed, if they are JSON that reads one way. Otherwise the string as it came.
    pub arguments: Value,
}

/// A call that has begun.
#[derive(Default)]
pub struct Draft {
    pub call: ToolCall,
    /// Each string that is arriving in fragments, by the format's name for it.
    pub fragments: BTreeMap<String, String>,
    /// Strings that came whole before the call ended, and that it should still have when it does.
    pub claims: Vec<String>,
}

#[derive(Default)]
pub struct Calls {
    drafts: BTreeMap<Place, Draft>,
    known: HashMap<Place, ToolCall>,
    finished: Vec<ToolCall>,
    max_nesting: usize,
    size: usize,
}

impl Calls {
    pub fn new(max_nesting: usize) -> Self {
        Self { max_nesting, ..Self::default() }
    }

    /// The call at `place`, which begins now if it has not yet.
    pub fn draft(&mut self, place: Place) -> Result<&mut Draft, Refusal> {
        if self.known.contains_key(&place) {
            return Err(unreadable("it adds to a tool call that has ended"));
        }
        Ok(self.drafts.entry(place).or_default())
    }

    pub fn is_open(&self, place: Place) -> bool {
        self.drafts.contains_key(&place)
    }

    pub fn any_open(&self) -> bool {
        !self.drafts.is_empty()
    }

    /// The calls that have begun and not ended in one item or choice.
    pub fn open_in(&self, item: u64) -> Vec<Place> {
        self.drafts.range((item, 0)..=(item, u64::MAX)).map(|(place, _)| *place).collect()
    }

    pub fn take_draft(&mut self, place: Place) -> Option<Draft> {
        self.drafts.remove(&place)
    }

    /// Forgets every call that has not ended.
    pub fn abandon(&mut self) {
        self.drafts.clear();
    }

    /// Puts a call up for judging, unless it only repeats the one that was at `place`.
    pub fn finish(&mut self, place: Place, mut call: ToolCall) {
        let parse = |text: &str| parse_json(text.as_bytes(), self.max_nesting).ok();
        if let Some(parsed) = call.arguments.as_str().and_then(parse) {
            call.arguments = parsed;
        }
        if self.known.get(&place) != Some(&call) {
            let text = call.id.len() + call.name.len() + call.arguments.to_string().len();
            self.size += text + ENTRY_BYTES;
            self.known.insert(place, call.clone());
            self.finished.push(call);
        }
    }

    pub fn any_finished(&self) -> bool {
        !self.finished.is_empty()
    }

    pub fn take_finished(&mut self) -> Vec<ToolCall> {
        std::mem::take(&mut self.finished)
    }

    /// Drafts are not counted: the events that they came from are still held, and are.
    pub fn size(&self) -> usize {
        self.size + self.drafts.len() * ENTRY_BYTES
    }
}

impl Draft {
    pub fn claim(&mut self, whole: &str) {
        self.claims.push(whole.to_owned());
    }

    pub fn append(&mut self, name: &str, fragment: &str) {
        self.fragments.entry(name.to_owned()).or_default().push_str(fragment);
    }

    /// The call, for a format whose only fragments are those of its arguments.
    pub fn into_call(self) -> ToolCall {
        let text: String = self.fragments.into_values().collect();
        if text.is_empty() { self.call } else { ToolCall { arguments: text.into(), ..self.call } }
    }
}

//! All that an answer has said, and which of it has not yet been put in a window.
//!
//! Text is kept in lanes, one for each thing that a reader would join up: a choice's text, its
//! reasoning, its refusal. So a phrase is whole in one lane, however the events interleave.

use std::collections::{BTreeMap, HashMap, HashSet};

use holdshort_policy::rules::BodyLimits;
use serde_json::Value;

use super::calls::Calls;
use super::{Window, unreadable};
use crate::http::refusal::Refusal;

/// Every window with all that came before it would cost the square of the answer's length.
pub const BEFORE_CHARS: usize = 8_000;

/// Each lane costs a guardrail call. OpenAI allows 128 choices.
const MAX_LANES: usize = 512;

/// What an entry of a map is counted as, beside its text.
pub const ENTRY_BYTES: usize = 64;

pub const TEXT: &str = "text";
const NOTES: &str = "notes";

/// Where in the answer a piece of text belongs: an item, and a part of it.
pub type Place = (u64, u64);

#[derive(Default)]
struct Lane {
    text: String,
    /// The length of the text that is already in windows.
    taken: usize,
    fresh_chars: usize,
    parts: HashMap<Place, std::ops::Range<usize>>,
}

pub struct Transcript {
    lanes: BTreeMap<(u64, String), Lane>,
    noted: HashSet<String>,
    pub calls: Calls,
    windows: u64,
    size: usize,
}

impl Transcript {
    pub fn new(limits: BodyLimits) -> Self {
        let calls = Calls::new(limits.max_nesting);
        Self { lanes: BTreeMap::new(), noted: HashSet::new(), calls, windows: 0, size: 0 }
    }

    /// Adds text to the part at `place`.
    pub fn say(&mut self, lane: (u64, &str), place: Place, text: &str) -> Result<(), Refusal> {
        if text.is_empty() {
            return Ok(());
        }
        let key = (lane.0, lane.1.to_owned());
        if !self.lanes.contains_key(&key) {
            if self.lanes.len() == MAX_LANES {
                return Err(unreadable("it has too many separate texts"));
            }
            self.size += key.1.len();
        }
        let lane = self.lanes.entry(key).or_default();
        let end = lane.text.len();
        let part = lane.parts.entry(place).or_insert_with(|| {
            self.size += ENTRY_BYTES;
            end..end
        });
        if part.end != end {
            return Err(unreadable("it adds to a text that another has followed"));
        }
        part.end += text.len();
        lane.text += text;
        lane.fresh_chars += text.chars().count();
        self.size += text.len();
        Ok(())
    }

    /// Takes the whole text of the part at `place`. Only what is new in it is judged.
    pub fn repeat(&mut self, name: (u64, &str), place: Place, text: &str) -> Result<(), Refusal> {
        let lane = self.lanes.get(&(name.0, name.1.to_owned()));
        let known = lane.and_then(|lane| {
            let part = lane.parts.get(&place)?;
            Some((lane.text.get(part.clone())?, part.end == lane.text.len()))
        });
        let (known, is_latest) = known.unwrap_or(("", true));
        match text.strip_prefix(known) {
            _ if known.starts_with(text) => Ok(()),
            Some(rest) if is_latest => self.say(name, place, rest),
            _ => self.note_text(text),
        }
    }

    /// Takes the strings of something that stands beside the text, such as a citation.
    pub fn note(&mut self, value: &Value) -> Result<(), Refusal> {
        strings(value).into_iter().try_for_each(|text| self.note_text(text))
    }

    pub fn note_text(&mut self, text: &str) -> Result<(), Refusal> {
        if text.is_empty() || !self.noted.insert(text.to_owned()) {
            return Ok(());
        }
        self.size += text.len() + ENTRY_BYTES;
        self.say((0, NOTES), (0, 0), &format!("{text}\n"))
    }

    /// The most characters that any lane has waiting.
    pub fn fresh_chars(&self) -> usize {
        self.lanes.values().map(|lane| lane.fresh_chars).max().unwrap_or(0)
    }

    pub fn size(&self) -> usize {
        self.size + self.calls.size()
    }

    /// A window for each lane that has new text. The last of them has the finished tool calls.
    pub fn take_windows(&mut self, is_end: bool) -> Vec<Window> {
        let fresh = self.lanes.values_mut().filter(|lane| lane.fresh_chars > 0);
        let mut windows: Vec<_> = fresh.map(Lane::take).collect();
        let tool_calls = self.calls.take_finished();
        if windows.is_empty() && (is_end || !tool_calls.is_empty()) {
            let text = self.lanes.get_mut(&(0, TEXT.to_owned()));
            windows.push(text.map(Lane::take).unwrap_or_default());
        }
        if let Some(window) = windows.last_mut() {
            window.tool_calls = tool_calls;
            window.last = is_end;
        }
        for window in &mut windows {
            window.index = self.windows;
            self.windows += 1;
        }
        windows
    }
}

impl Lane {
    fn take(&mut self) -> Window {
        let (before, text) = self.text.split_at(self.taken);
        let start = before.char_indices().nth_back(BEFORE_CHARS - 1).map_or(0, |(at, _)| at);
        let (text, before) = (text.to_owned(), before.split_at(start).1.to_owned());
        (self.taken, self.fresh_chars) = (self.text.len(), 0);
        Window { text, before, ..Window::default() }
    }
}

/// Whether a field holds a label, an id or ciphertext, and never words.
pub fn is_opaque(field: &str) -> bool {
    matches!(field, "type" | "role" | "status" | "id" | "obfuscation")
        || field.ends_with("_id")
        || field.ends_with("signature")
        || field.starts_with("encrypted_")
}

/// Every string in `value` that could hold words.
pub fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) if !text.is_empty() => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => {
            let readable = fields.iter().filter(|(field, _)| !is_opaque(field));
            readable.flat_map(|(_, value)| strings(value)).collect()
        }
        _ => Vec::new(),
    }
}

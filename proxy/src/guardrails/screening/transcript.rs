//! Everything that an answer has said so far, and which of it is not yet in a window.
//!
//! Text is kept in channels, one for each thing that a client joins up, such as a choice's text or
//! its reasoning. A phrase is therefore whole in one channel, however the events interleave.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;
use std::ops::Range;

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{BodyLimits, Screen, parse_json};
use serde_json::{Value, json};

use super::calls::{Position, ToolCalls};
use super::errors::{Result, not_text, unreadable};
use super::json::{list, others, parsed_size, strings, text, to_text};
use super::text::decode_unicode_escapes;
use super::window::{CallKind, ToolCall, Window};
use crate::limits::bytes::{ByteBudget, Reservation};

/// Sending all earlier text with every window would cost the square of the answer's length.
pub const BEFORE_CHARS: usize = 8_000;

/// Each channel costs a guardrail call. OpenAI allows 128 choices.
const MAX_CHANNELS: usize = 512;

/// The size that is counted for an entry of a map, in addition to its text.
const ENTRY_BYTES: usize = 64;

pub const TEXT: &str = "text";

/// The index of a choice, and the kind of text.
pub type ChannelId<'a> = (u64, &'a str);

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Continues,
    Ended,
    /// The provider has sent an error of its own.
    Failed,
}

#[derive(Default)]
struct Channel {
    text: String,
    /// The length of the text that is already in windows.
    taken: usize,
    pending_chars: usize,
    parts: HashMap<Position, Range<usize>>,
}

pub struct Transcript {
    pub limits: BodyLimits,
    pub budget: ByteBudget,
    pub progress: Progress,
    pub calls: ToolCalls,
    pub judges_tool_calls: bool,
    is_tool_result: bool,
    /// Whether any guardrail reads the text. If none does, the text is not kept.
    judges_text: bool,
    channels: BTreeMap<(u64, String), Channel>,
    extras: HashSet<String>,
    windows: u64,
    size: usize,
    /// The memory of the parsed tool calls.
    parsed: usize,
    memory: Reservation,
}

impl Transcript {
    pub fn new(screen: &Screen, limits: BodyLimits, budget: &ByteBudget) -> Self {
        Self {
            limits,
            budget: budget.clone(),
            progress: Progress::Continues,
            calls: ToolCalls::default(),
            judges_tool_calls: screen.judges_tool_calls,
            is_tool_result: !screen.reads_model,
            judges_text: !screen.require.is_empty(),
            channels: BTreeMap::new(),
            extras: HashSet::new(),
            windows: 0,
            size: 0,
            parsed: 0,
            memory: budget.empty(),
        }
    }

    /// The fragments of open calls are left out, because the held events have the same bytes.
    pub fn size(&self) -> usize {
        self.size + self.calls.open.len() * ENTRY_BYTES
    }

    /// Counts the transcript and `held` bytes of events against the byte budget. Everything counts
    /// twice, because it is copied into a window or into an open call.
    pub fn reserve(&mut self, held: usize) -> Result {
        self.memory.resize(2 * (self.size() + self.parsed + held))
    }

    pub fn parse(&self, json: &[u8]) -> Result<(Value, Reservation)> {
        let memory = self.budget.reserve(parsed_size(json))?;
        let value = parse_json(json, self.limits.max_nesting);
        Ok((value.map_err(|_| unreadable("it has invalid or ambiguous JSON"))?, memory))
    }

    pub fn append(&mut self, (choice, kind): ChannelId, position: Position, text: &str) -> Result {
        if text.is_empty() || !self.judges_text {
            return Ok(());
        }
        let channel = self.channels.entry((choice, kind.to_owned())).or_default();
        let end = channel.text.len();
        let part = channel.parts.entry(position).or_insert_with(|| {
            self.size += ENTRY_BYTES + kind.len();
            end..end
        });
        if part.end != end {
            return Err(unreadable("it adds to a text after another text has begun"));
        }
        part.end += text.len();
        channel.text += text;
        channel.pending_chars += text.chars().count();
        self.size += text.len();
        let is_within_limit = self.channels.len() <= MAX_CHANNELS;
        is_within_limit.then_some(()).ok_or_else(|| unreadable("it has too many separate texts"))
    }

    /// Takes the whole text of a part. Only what is new in it is judged.
    pub fn restate(&mut self, id: ChannelId, position: Position, text: &str) -> Result {
        let known = self.channels.get(&(id.0, id.1.to_owned())).and_then(|channel| {
            let part = channel.parts.get(&position)?;
            Some((channel.text.get(part.clone())?, part.end == channel.text.len()))
        });
        let (known, is_latest) = known.unwrap_or(("", true));
        match text.strip_prefix(known) {
            _ if known.starts_with(text) => Ok(()),
            Some(rest) if is_latest => self.append(id, position, rest),
            _ => self.add_extra(text),
        }
    }

    /// Takes a delta of unknown shape. Each string continues the last one that had the same path.
    pub fn append_by_path(&mut self, id @ (choice, path): ChannelId, delta: &Value) -> Result {
        match delta {
            Value::String(text) => self.append(id, (0, 0), text),
            Value::Array(items) => items.iter().try_for_each(|item| self.append_by_path(id, item)),
            _ if path.len() > 256 => Err(unreadable("a field's name is too long")),
            _ => others(delta, &[]).try_for_each(|(name, value)| {
                self.append_by_path((choice, &format!("{path}.{name}")), value)
            }),
        }
    }

    /// Takes the strings that accompany the text, such as citations, except for the `known` fields.
    pub fn add_extras(&mut self, value: &Value, known: &[&str]) -> Result {
        strings(value, known).into_iter().try_for_each(|text| self.add_extra(text))
    }

    pub fn add_extra(&mut self, text: &str) -> Result {
        if text.is_empty() || !self.judges_text || !self.extras.insert(text.to_owned()) {
            return Ok(());
        }
        self.size += text.len() + ENTRY_BYTES;
        self.append((0, "notes"), (0, 0), &format!("{text}\n"))
    }

    /// A guardrail that reads text cannot judge audio or images.
    pub fn refuse_media(&self) -> Result {
        if self.judges_text { Err(not_text()) } else { Ok(()) }
    }

    /// Log probabilities repeat the text that was `said`, and list tokens that were not chosen.
    pub fn add_logprobs(&mut self, choice: u64, entries: &[Value], said: &str) -> Result {
        let mut tokens = String::new();
        for entry in entries {
            let chosen = text(entry, "token")?;
            tokens += chosen;
            for other in list(entry, "top_logprobs")? {
                if text(other, "token")? != chosen {
                    self.add_extras(other, &[])?;
                }
            }
        }
        if tokens == said { Ok(()) } else { self.append((choice, "logprobs"), (0, 0), &tokens) }
    }

    /// Queues a call to be judged, unless it only repeats the one that ended at `position`.
    pub fn finish_call(&mut self, position: Position, mut call: ToolCall) -> Result {
        let json = to_text(&call.arguments).into_owned();
        let memory = parsed_size(json.as_bytes());
        self.reserve(memory)?;
        if call.arguments.is_string() {
            match parse_json(json.as_bytes(), self.limits.max_nesting) {
                Ok(parsed) => call.arguments = parsed,
                // Clients repair arguments that were cut short, and decode their escapes.
                Err(_) if json.contains("\\u") => self.add_extra(&decode_unicode_escapes(&json))?,
                Err(_) => {}
            }
        }
        self.calls.ended.insert(position);
        if self.calls.seen.insert(Digest::of(json!([position, call]).to_string())) {
            self.size += call.id.len() + call.name.len() + json.len() + ENTRY_BYTES;
            self.parsed += memory;
            if let CallKind::Custom(input) = &mut call.kind {
                *input = json;
            }
            self.calls.finished.push(call);
        }
        Ok(())
    }

    /// Forgets the text that no later window needs, so that a stream may go on for ever. It must
    /// all be in windows already, and the format must never restate it.
    pub fn forget_old_text(&mut self) {
        self.size = 0;
        for channel in self.channels.values_mut() {
            let text = channel.take().before;
            self.size += text.len();
            *channel = Channel { taken: text.len(), text, ..Channel::default() };
        }
    }

    /// The most characters that any one channel has waiting for a window.
    pub fn pending_chars(&self) -> usize {
        self.channels.values().map(|channel| channel.pending_chars).max().unwrap_or(0)
    }

    /// Makes a window for each channel that has new text. The last has the finished tool calls.
    pub fn take_windows(&mut self, is_end: bool) -> Vec<Window> {
        let pending = self.channels.values_mut().filter(|channel| channel.pending_chars > 0);
        let mut windows: Vec<_> = pending.map(Channel::take).collect();
        if windows.is_empty() && (is_end || !self.calls.finished.is_empty()) {
            let text = self.channels.get_mut(&(0, TEXT.to_owned()));
            windows.push(text.map(Channel::take).unwrap_or_default());
        }
        if let Some(window) = windows.last_mut() {
            (window.tool_calls, window.last) = (take(&mut self.calls.finished), is_end);
        }
        for window in &mut windows {
            (window.index, window.is_tool_result) = (self.windows, self.is_tool_result);
            self.windows += 1;
        }
        windows
    }
}

impl Channel {
    fn take(&mut self) -> Window {
        let (before, text) = self.text.split_at(self.taken);
        let start = before.char_indices().nth_back(BEFORE_CHARS - 1).map_or(0, |(at, _)| at);
        let (text, before) = (text.to_owned(), before.split_at(start).1.to_owned());
        (self.taken, self.pending_chars) = (self.text.len(), 0);
        Window { text, before, ..Window::default() }
    }
}

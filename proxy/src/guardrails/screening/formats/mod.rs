//! The vendors' formats. Each reader tells the transcript what an event or a whole answer says.
//!
//! Vendors add fields often, so a field that is not known here is judged as text, not refused.

mod anthropic;
mod chat;
mod responses;

use serde_json::Value;

use self::chat::Chat;
use super::transcript::{Place, Transcript, is_opaque};
use super::{broken, unreadable};
use crate::http::refusal::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Continues,
    Ended,
    /// The provider has sent an error of its own.
    Failed,
}

pub enum Format {
    Chat(Chat),
    Responses,
    Anthropic,
}

impl Format {
    /// Reads an event. The first that says anything decides the stream's format.
    pub fn read(
        format: &mut Option<Self>,
        event: &Value,
        is_error: bool,
        transcript: &mut Transcript,
    ) -> Result<Progress, Refusal> {
        let kind = text(event, "type")?;
        if is_error || kind == "error" || !field(event, "error").is_null() {
            transcript.note(event)?;
            return Ok(Progress::Failed);
        }
        let format = match format {
            Some(format) => format,
            None if matches!(kind, "ping" | "keepalive") => {
                return transcript.note(event).map(|()| Progress::Continues);
            }
            None if field(event, "choices").is_array() => {
                format.insert(Self::Chat(Chat::default()))
            }
            None if kind.starts_with("response.") => format.insert(Self::Responses),
            None if kind == "message_start" => format.insert(Self::Anthropic),
            None => return Err(unknown()),
        };
        match format {
            Self::Chat(chat) => chat.read(event, transcript).map(|()| Progress::Continues),
            Self::Responses => responses::read_event(kind, event, transcript),
            Self::Anthropic => anthropic::read_event(kind, event, transcript),
        }
    }

    /// Reads `[DONE]`, which ends only a Chat stream.
    pub fn done(&mut self, transcript: &mut Transcript) -> Result<Progress, Refusal> {
        let Self::Chat(chat) = self else { return Err(broken()) };
        chat.finish(transcript);
        Ok(Progress::Ended)
    }

    /// Whether the stream is whole if it closes here, with no last event.
    pub fn may_end(&self) -> bool {
        matches!(self, Self::Chat(chat) if chat.is_finished())
    }
}

pub fn read_whole(answer: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
    if field(answer, "choices").is_array() {
        let mut chat = Chat::default();
        chat.read(answer, transcript).map(|()| chat.finish(transcript))
    } else if field(answer, "object") == "response" {
        responses::read_response(answer, transcript)
    } else if field(answer, "type") == "message" {
        anthropic::read_message(answer, transcript)
    } else {
        Err(unknown())
    }
}

fn unknown() -> Refusal {
    unreadable("it is not in the format of OpenAI's Chat or Responses, or of Anthropic's Messages")
}

fn not_text() -> Refusal {
    unreadable("it has sound or pictures")
}

fn misshapen(name: &str) -> Refusal {
    unreadable(&format!("its `{name}` is of the wrong type"))
}

fn field<'a>(value: &'a Value, name: &str) -> &'a Value {
    value.get(name).unwrap_or(&Value::Null)
}

/// A field that is missing or null reads as empty, here and in `number` and `list`.
fn text<'a>(value: &'a Value, name: &str) -> Result<&'a str, Refusal> {
    match field(value, name) {
        Value::Null => Ok(""),
        other => other.as_str().ok_or_else(|| misshapen(name)),
    }
}

fn number(value: &Value, name: &str) -> Result<u64, Refusal> {
    match field(value, name) {
        Value::Null => Ok(0),
        other => other.as_u64().ok_or_else(|| misshapen(name)),
    }
}

/// Each item, with its position.
fn list<'a>(
    value: &'a Value,
    name: &str,
) -> Result<impl Iterator<Item = (u64, &'a Value)> + use<'a>, Refusal> {
    let items = match field(value, name) {
        Value::Null => &[][..],
        other => other.as_array().ok_or_else(|| misshapen(name))?,
    };
    Ok((0..).zip(items))
}

/// The fields that could hold words, less those that the caller has dealt with.
fn others<'a>(value: &'a Value, known: &'a [&str]) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let fields = value.as_object().into_iter().flatten().map(|(name, value)| (&**name, value));
    fields.filter(|(name, _)| !known.contains(name) && !is_opaque(name))
}

fn note_others(value: &Value, known: &[&str], transcript: &mut Transcript) -> Result<(), Refusal> {
    if !value.is_object() {
        return transcript.note(value);
    }
    others(value, known).try_for_each(|(_, value)| transcript.note(value))
}

/// Takes a delta of unknown shape: each string continues the last one that had the same path.
fn say_by_path(
    (choice, path): (u64, &str),
    value: &Value,
    transcript: &mut Transcript,
) -> Result<(), Refusal> {
    const ONLY_PART: Place = (0, 0);
    match value {
        Value::String(text) => transcript.say((choice, path), ONLY_PART, text),
        Value::Array(items) => {
            items.iter().try_for_each(|item| say_by_path((choice, path), item, transcript))
        }
        _ if path.len() > 256 => Err(unreadable("a field's name is too long")),
        _ => others(value, &[]).try_for_each(|(name, value)| {
            say_by_path((choice, &format!("{path}.{name}")), value, transcript)
        }),
    }
}

/// Log probabilities spell the text again, and list the tokens that the model did not choose.
fn read_logprobs(
    (owner, name): (&Value, &str),
    (choice, said): (u64, &str),
    transcript: &mut Transcript,
) -> Result<(), Refusal> {
    let mut spelt = String::new();
    for (_, entry) in list(owner, name)? {
        let chosen = text(entry, "token")?;
        spelt += chosen;
        for (_, other) in list(entry, "top_logprobs")? {
            if text(other, "token")? != chosen {
                transcript.note(other)?;
            }
        }
    }
    if spelt == said { Ok(()) } else { transcript.say((choice, "logprobs"), (0, 0), &spelt) }
}

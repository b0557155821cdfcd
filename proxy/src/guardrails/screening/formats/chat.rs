//! Reads OpenAI's Chat Completions API, which many other servers copy.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::super::errors::{Result, unreadable, wrong_type};
use super::super::json::{field, has_content, list, number, others, text};
use super::super::transcript::{Progress, TEXT, Transcript};
use super::chat_calls::{ChoiceCalls, read_copies, read_function_call};

/// The fields in which the provider describes the answer or echoes the request.
const ENVELOPE: &[&str] =
    &["object", "model", "system_fingerprint", "service_tier", "usage", "metadata", "moderation"];

const MAX_CHOICES: u64 = 128;

#[derive(Default)]
pub struct Chat {
    choices: BTreeMap<u64, Choice>,
}

#[derive(Default)]
struct Choice {
    is_finished: bool,
    has_deltas: bool,
    calls: ChoiceCalls,
}

impl Chat {
    /// Reads a chunk, or a whole completion. Returns whether its tool calls were rewritten.
    pub fn read(
        &mut self,
        chunk: &mut Value,
        is_whole: bool,
        out: &mut Transcript,
    ) -> Result<bool> {
        out.add_extras(chunk, &[ENVELOPE, &["choices"]].concat())?;
        let mut is_rewritten = false;
        for choice in list_mut(chunk, "choices")? {
            let index = number(choice, "index")?;
            if index >= MAX_CHOICES {
                return Err(unreadable("it has too many choices"));
            }
            let state = self.choices.entry(index).or_default();
            // In a stream of deltas, a message only repeats the answer so far.
            state.has_deltas |= has_content(field(choice, "delta"));
            let source = if state.has_deltas { "delta" } else { "message" };
            read_text(index, choice, source, out)?;
            if let Some(message) = choice.get_mut(source) {
                for entry in list_mut(message, "tool_calls")? {
                    is_rewritten |= state.calls.read(index, entry, is_whole, out)?;
                }
            }
            if text(choice, "finish_reason")?.is_empty() {
                state.is_finished &= out.calls.open_in(index).is_empty();
            } else {
                state.is_finished = true;
                state.calls.finish(index, out)?;
            }
        }
        Ok(is_rewritten)
    }

    pub fn finish(&mut self, out: &mut Transcript) -> Result {
        out.progress = Progress::Ended;
        self.choices.iter_mut().try_for_each(|(index, choice)| choice.calls.finish(*index, out))
    }

    pub fn is_finished(&self) -> bool {
        !self.choices.is_empty() && self.choices.values().all(|choice| choice.is_finished)
    }
}

fn list_mut<'a>(
    value: &'a mut Value,
    name: &str,
) -> Result<impl Iterator<Item = &'a mut Value> + use<'a>> {
    list(value, name)?;
    Ok(value.get_mut(name).and_then(Value::as_array_mut).into_iter().flatten())
}

/// Reads all of a choice except for the tool calls in its `source` field.
fn read_text(index: u64, choice: &Value, source: &str, out: &mut Transcript) -> Result {
    for name in ["delta", "message"] {
        if !matches!(field(choice, name), Value::Object(_) | Value::Null) {
            return Err(wrong_type(name));
        }
    }
    let (message, logprobs) = (field(choice, source), field(choice, "logprobs"));
    read_message(index, message, out)?;
    if source == "delta" {
        read_copy(index, field(choice, "message"), out)?;
    }
    // Some servers send the same text in the older `text` field too.
    match (text(choice, "text")?, field(message, "content").as_str().unwrap_or_default()) {
        (text, content) if text == content => {}
        (text, "") => out.append((index, TEXT), (0, 0), text)?,
        (text, _) => out.append((index, "completion"), (0, 0), text)?,
    }
    for name in ["content", "refusal"] {
        let said = field(message, name).as_str().unwrap_or_default();
        out.add_logprobs(index, list(logprobs, name)?, said)?;
    }
    out.add_extras(logprobs, &["content", "refusal"])?;
    out.add_extras(choice, &["delta", "message", "text", "logprobs", "finish_reason"])
}

fn read_message(choice: u64, message: &Value, out: &mut Transcript) -> Result {
    for (name, value) in others(message, &["tool_calls"]).filter(|(_, it)| has_content(it)) {
        match name {
            "audio" if value.is_object() && !has_content(field(value, "data")) => {
                out.append_by_path((choice, name), value)
            }
            "audio" | "images" => out.refuse_media(),
            "annotations" => out.add_extras(value, &[]),
            "function_call" => read_function_call(choice, value, out),
            "content" if let Some(parts) = value.as_array() => {
                parts.iter().try_for_each(|part| read_part(choice, part, out))
            }
            "reasoning_content" if value == field(message, "reasoning") => Ok(()),
            _ => out.append_by_path((choice, channel_of(name)), value),
        }?;
    }
    Ok(())
}

/// Some servers send `content` as a list of parts in one chunk, and as a string in the next.
fn read_part(choice: u64, part: &Value, out: &mut Transcript) -> Result {
    if part.is_string() {
        return out.append_by_path((choice, TEXT), part);
    }
    others(part, &[]).try_for_each(|(name, value)| out.append_by_path((choice, name), value))
}

fn read_copy(choice: u64, message: &Value, out: &mut Transcript) -> Result {
    for (name, value) in others(message, &[]).filter(|(_, it)| has_content(it)) {
        match (name, value.as_str()) {
            ("tool_calls", _) => read_copies(choice, list(message, name)?, out),
            ("function_call", _) => read_copies(choice, &[json!({ "function": value })], out),
            (_, Some(text)) => out.restate((choice, channel_of(name)), (0, 0), text),
            (_, None) => read_message(choice, &json!({ name: value }), out),
        }?;
    }
    Ok(())
}

fn channel_of(field: &str) -> &str {
    match field {
        "content" => TEXT,
        "reasoning_content" => "reasoning",
        other => other,
    }
}

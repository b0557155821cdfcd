//! OpenAI's Chat Completions, and the many servers that copy it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    field, list, misshapen, not_text, note_others, number, others, read_logprobs, say_by_path, text,
};
use crate::guardrails::screening::calls::Draft;
use crate::guardrails::screening::transcript::{TEXT, Transcript};
use crate::guardrails::screening::unreadable;
use crate::http::refusal::Refusal;

/// What the provider says about the answer, or echoes from the request.
const ENVELOPE: &[&str] = &[
    "choices",
    "object",
    "model",
    "system_fingerprint",
    "service_tier",
    "usage",
    "metadata",
    "moderation",
];

const MAX_CHOICES: u64 = 128;

/// The place among a choice's calls of the older `function_call`.
const FUNCTION_CALL: u64 = u64::MAX;

#[derive(Default)]
pub struct Chat {
    /// Whether each choice has finished.
    choices: BTreeMap<u64, bool>,
    unnumbered_calls: u64,
}

impl Chat {
    /// Reads a chunk, or a whole completion.
    pub fn read(&mut self, chunk: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
        note_others(chunk, ENVELOPE, transcript)?;
        list(chunk, "choices")?.try_for_each(|(_, choice)| self.read_choice(choice, transcript))
    }

    pub fn finish(&mut self, transcript: &mut Transcript) {
        self.choices.keys().for_each(|choice| finish_calls(*choice, transcript));
    }

    pub fn is_finished(&self) -> bool {
        !self.choices.is_empty() && self.choices.values().all(|finished| *finished)
    }

    fn read_choice(&mut self, choice: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
        let index = number(choice, "index")?;
        if index >= MAX_CHOICES {
            return Err(unreadable("it has too many choices"));
        }
        for name in ["delta", "message"] {
            let message = field(choice, name);
            if !message.is_null() {
                message.as_object().ok_or_else(|| misshapen(name))?;
                self.read_message(index, message, transcript)?;
            }
        }
        transcript.say((index, TEXT), (0, 0), text(choice, "text")?)?;
        let (logprobs, message) = (field(choice, "logprobs"), choice.get("delta"));
        let message = message.unwrap_or_else(|| field(choice, "message"));
        for name in ["content", "refusal"] {
            let said = field(message, name).as_str().unwrap_or_default();
            read_logprobs((logprobs, name), (index, said), transcript)?;
        }
        note_others(logprobs, &["content", "refusal"], transcript)?;
        note_others(
            choice,
            &["delta", "message", "text", "logprobs", "finish_reason"],
            transcript,
        )?;

        if !text(choice, "finish_reason")?.is_empty() {
            finish_calls(index, transcript);
            self.choices.insert(index, true);
        } else if !transcript.calls.open_in(index).is_empty() {
            self.choices.insert(index, false);
        }
        self.choices.entry(index).or_insert(false);
        Ok(())
    }

    fn read_message(
        &mut self,
        choice: u64,
        message: &Value,
        transcript: &mut Transcript,
    ) -> Result<(), Refusal> {
        for (name, value) in others(message, &["tool_calls"]).filter(|(_, value)| !value.is_null())
        {
            match name {
                "audio" => Err(not_text()),
                "images" if value.get(0).is_some() => Err(not_text()),
                "annotations" => transcript.note(value),
                "function_call" => extend(transcript.calls.draft((choice, FUNCTION_CALL))?, value),
                "content" => say_by_path((choice, TEXT), value, transcript),
                _ => say_by_path((choice, name), value, transcript),
            }?;
        }
        for (_, call) in list(message, "tool_calls")? {
            // A call with no index comes whole.
            let index = match field(call, "index") {
                Value::Null => {
                    self.unnumbered_calls += 1;
                    FUNCTION_CALL - self.unnumbered_calls
                }
                _ => number(call, "index")?,
            };
            note_others(call, &["function", "custom"], transcript)?;
            let draft = transcript.calls.draft((choice, index))?;
            if draft.call.id.is_empty() {
                text(call, "id")?.clone_into(&mut draft.call.id);
            }
            extend(draft, field(call, "function"))?;
            extend(draft, field(call, "custom"))?;
        }
        Ok(())
    }
}

fn extend(draft: &mut Draft, function: &Value) -> Result<(), Refusal> {
    match text(function, "name")? {
        name if draft.call.name.is_empty() => name.clone_into(&mut draft.call.name),
        name if name.is_empty() || name == draft.call.name => {}
        // Some clients would join the two names, and some keep the second.
        _ => return Err(unreadable("a tool call has two names")),
    }
    draft.append("arguments", text(function, "arguments")?);
    draft.append("arguments", text(function, "input")?);
    Ok(())
}

fn finish_calls(choice: u64, transcript: &mut Transcript) {
    let mut places = transcript.calls.open_in(choice);
    // Calls with no index are numbered downwards.
    places.sort_by_key(|(_, index)| (*index).min(FUNCTION_CALL - index));
    for place in places {
        if let Some(draft) = transcript.calls.take_draft(place) {
            transcript.calls.finish(place, draft.into_call());
        }
    }
}

//! Reads OpenAI's Chat Completions API, which many other servers copy.

use std::collections::BTreeMap;

use serde_json::Value;

use super::super::calls::PartialCall;
use super::super::errors::{Result, not_text, unreadable, wrong_type};
use super::super::json::{field, list, number, others, text};
use super::super::transcript::{Progress, TEXT, Transcript};

/// The fields in which the provider describes the answer or echoes the request.
const ENVELOPE: &[&str] =
    &["object", "model", "system_fingerprint", "service_tier", "usage", "metadata", "moderation"];

const MAX_CHOICES: u64 = 128;

/// The index among a choice's calls that stands for the older `function_call` field.
const FUNCTION_CALL: u64 = u64::MAX;

#[derive(Default)]
pub struct Chat {
    /// Whether each choice has finished.
    choices: BTreeMap<u64, bool>,
    unnumbered_calls: u64,
}

impl Chat {
    /// Reads a chunk, or a whole completion.
    pub fn read(&mut self, chunk: &Value, out: &mut Transcript) -> Result {
        out.add_extras(chunk, &[ENVELOPE, &["choices"]].concat())?;
        list(chunk, "choices")?.iter().try_for_each(|choice| self.read_choice(choice, out))
    }

    pub fn finish(&self, out: &mut Transcript) -> Result {
        out.progress = Progress::Ended;
        self.choices.keys().try_for_each(|choice| finish_calls(*choice, out))
    }

    pub fn is_finished(&self) -> bool {
        !self.choices.is_empty() && self.choices.values().all(|finished| *finished)
    }

    fn read_choice(&mut self, choice: &Value, out: &mut Transcript) -> Result {
        let index = number(choice, "index")?;
        if index >= MAX_CHOICES {
            return Err(unreadable("it has too many choices"));
        }
        for name in ["delta", "message"] {
            match field(choice, name) {
                message @ (Value::Object(_) | Value::Null) => {
                    self.read_message(index, message, out)
                }
                _ => Err(wrong_type(name)),
            }?;
        }
        out.append((index, TEXT), (0, 0), text(choice, "text")?)?;
        let message = choice.get("delta").unwrap_or_else(|| field(choice, "message"));
        let logprobs = field(choice, "logprobs");
        for name in ["content", "refusal"] {
            let said = field(message, name).as_str().unwrap_or_default();
            out.add_logprobs(index, list(logprobs, name)?, said)?;
        }
        out.add_extras(logprobs, &["content", "refusal"])?;
        out.add_extras(choice, &["delta", "message", "text", "logprobs", "finish_reason"])?;

        let is_finishing = !text(choice, "finish_reason")?.is_empty();
        let finished = self.choices.entry(index).or_default();
        *finished = is_finishing || (*finished && out.calls.open_in(index).is_empty());
        if is_finishing { finish_calls(index, out) } else { Ok(()) }
    }

    fn read_message(&mut self, choice: u64, message: &Value, out: &mut Transcript) -> Result {
        for (name, value) in others(message, &["tool_calls"]) {
            match name {
                _ if value.is_null() => Ok(()),
                "audio" => Err(not_text()),
                "images" if value.get(0).is_some() => Err(not_text()),
                "annotations" => out.add_extras(value, &[]),
                "function_call" => extend(out.calls.at((choice, FUNCTION_CALL))?, value),
                "content" => out.append_by_path((choice, TEXT), value),
                _ => out.append_by_path((choice, name), value),
            }?;
        }
        for call in list(message, "tool_calls")? {
            // A call that has no index arrives whole.
            let index = if field(call, "index").is_null() {
                self.unnumbered_calls += 1;
                FUNCTION_CALL - self.unnumbered_calls
            } else {
                number(call, "index")?
            };
            out.add_extras(call, &["function", "custom"])?;
            let open = out.calls.at((choice, index))?;
            if open.call.id.is_empty() {
                open.call.id = text(call, "id")?.into();
            }
            extend(open, field(call, "function"))?;
            extend(open, field(call, "custom"))?;
        }
        Ok(())
    }
}

fn extend(open: &mut PartialCall, function: &Value) -> Result {
    match text(function, "name")? {
        name if open.call.name.is_empty() => open.call.name = name.into(),
        name if name.is_empty() || name == open.call.name => {}
        // Some clients would join the two names, and others would keep the second.
        _ => return Err(unreadable("a tool call has two names")),
    }
    open.append("arguments", text(function, "arguments")?);
    open.append("arguments", text(function, "input")?);
    Ok(())
}

fn finish_calls(choice: u64, out: &mut Transcript) -> Result {
    let mut positions = out.calls.open_in(choice);
    // Calls that have no index are numbered downwards.
    positions.sort_by_key(|(_, index)| (*index).min(FUNCTION_CALL - index));
    positions.into_iter().try_for_each(|position| {
        let open = out.calls.open.remove(&position).unwrap_or_default();
        out.finish_call(position, open.into_call())
    })
}

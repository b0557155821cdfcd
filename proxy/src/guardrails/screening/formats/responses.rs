//! OpenAI's Responses. It says everything up to five times: as deltas, and again when the text,
//! the part, the item and the response are done. Clients use any of these, so all are read.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    Progress, field, list, not_text, note_others, number, others, read_logprobs, say_by_path, text,
};
use crate::guardrails::screening::transcript::{Place, TEXT, Transcript, strings};
use crate::guardrails::screening::{ToolCall, unreadable};
use crate::http::refusal::Refusal;

pub fn read_event(
    kind: &str,
    event: &Value,
    transcript: &mut Transcript,
) -> Result<Progress, Refusal> {
    let item = number(event, "output_index")?;
    let place = (item, number(event, "content_index")?.max(number(event, "summary_index")?));
    let kind = kind.strip_prefix("response.").unwrap_or(kind);
    let (subject, step) = kind.rsplit_once('.').unwrap_or(("", kind));
    match (subject, step) {
        _ if kind.starts_with("audio") || kind.starts_with("image_generation") => Err(not_text()),
        ("", _) => {
            if step == "failed" {
                // What was streamed of these is never delivered, so it need not agree.
                transcript.calls.abandon();
            }
            note_others(event, &["response"], transcript)?;
            read_response(field(event, "response"), transcript)?;
            return Ok(match step {
                "completed" | "incomplete" => Progress::Ended,
                "failed" => Progress::Failed,
                _ => Progress::Continues,
            });
        }
        ("output_item", _) => read_item(item, field(event, "item"), step == "done", transcript),
        ("content_part" | "reasoning_summary_part", _) => {
            read_part(place, field(event, "part"), transcript)
        }
        ("output_text.annotation", _) => transcript.note(event),
        (_, "delta") if let Some((lane, _)) = lane_of(subject) => {
            let delta = text(event, "delta")?;
            transcript.say((0, lane), place, delta)?;
            read_logprobs((event, "logprobs"), (0, delta), transcript)?;
            note_others(event, &["delta", "logprobs"], transcript)
        }
        _ if let Some(lane) = lane_of(subject) => read_text(lane, place, event, transcript),
        _ if transcript.calls.is_open((item, 0)) => {
            read_fragment(subject, step, item, event, transcript)
        }
        _ if subject.contains("_call") && !strings(event).is_empty() => {
            Err(unreadable("it has part of a tool call that has not begun, or has ended"))
        }
        _ => say_by_path((0, kind), event, transcript),
    }?;
    Ok(Progress::Continues)
}

/// The rest of a response echoes the request.
pub fn read_response(response: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
    transcript.note(field(response, "error"))?;
    list(response, "output")?.try_for_each(|(index, item)| read_item(index, item, true, transcript))
}

/// The lane of a kind of text, and the field that has the whole of it.
fn lane_of(kind: &str) -> Option<(&'static str, &'static str)> {
    match kind {
        "output_text" => Some((TEXT, "text")),
        "refusal" => Some(("refusal", "refusal")),
        "reasoning_text" => Some(("reasoning", "text")),
        "reasoning_summary_text" | "summary_text" => Some(("summary", "text")),
        _ => None,
    }
}

fn read_part(place: Place, part: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
    match text(part, "type")? {
        kind if kind.contains("audio") || kind.contains("image") => Err(not_text()),
        kind if let Some(lane) = lane_of(kind) => read_text(lane, place, part, transcript),
        _ => transcript.note(part),
    }
}

fn read_text(
    (lane, name): (&str, &str),
    place: Place,
    part: &Value,
    transcript: &mut Transcript,
) -> Result<(), Refusal> {
    let whole = text(part, name)?;
    transcript.repeat((0, lane), place, whole)?;
    read_logprobs((part, "logprobs"), (0, whole), transcript)?;
    note_others(part, &[name, "logprobs"], transcript)
}

fn read_item(
    index: u64,
    item: &Value,
    is_done: bool,
    transcript: &mut Transcript,
) -> Result<(), Refusal> {
    match text(item, "type")? {
        "message" | "reasoning" => {
            for (position, part) in list(item, "summary")?.chain(list(item, "content")?) {
                read_part((index, position), part, transcript)?;
            }
            note_others(item, &["summary", "content", "phase"], transcript)
        }
        "image_generation_call" => Err(not_text()),
        _ if is_done => finish_call(index, item, transcript),
        _ => {
            let draft = transcript.calls.draft((index, 0))?;
            strings(item).into_iter().for_each(|whole| draft.claim(whole));
            Ok(())
        }
    }
}

fn read_fragment(
    subject: &str,
    step: &str,
    item: u64,
    event: &Value,
    transcript: &mut Transcript,
) -> Result<(), Refusal> {
    let name = format!("{subject} {}", number(event, "command_index")?);
    let draft = transcript.calls.draft((item, 0))?;
    for text in strings(event) {
        match step {
            "added" | "delta" => draft.append(&name, text),
            _ => draft.claim(text),
        }
    }
    Ok(())
}

/// Every item but a message or reasoning is shown as a tool call, the provider's own included.
fn finish_call(index: u64, item: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
    let (kind, call_id) = (text(item, "type")?, text(item, "call_id")?);
    let whole: HashSet<_> = strings(item).into_iter().collect();
    let draft = transcript.calls.take_draft((index, 0)).unwrap_or_default();
    for streamed in draft.fragments.values().chain(&draft.claims) {
        match whole.contains(&**streamed) {
            true => {}
            false if kind.ends_with("_call") && !call_id.is_empty() => {
                return Err(unreadable("a tool call differs from its own fragments"));
            }
            // The provider has run it already, so this is only something more to read.
            false => transcript.note_text(streamed)?,
        }
    }
    let (name, arguments) = match kind {
        "function_call" | "custom_tool_call" => {
            let arguments = item.get("arguments").unwrap_or_else(|| field(item, "input"));
            (text(item, "name")?, arguments.clone())
        }
        _ => (kind, others(item, &[]).map(|(name, value)| (name, value.clone())).collect()),
    };
    let id = if call_id.is_empty() { text(item, "id")? } else { call_id };
    let call = ToolCall { id: id.to_owned(), name: name.to_owned(), arguments };
    transcript.calls.finish((index, 0), call);
    Ok(())
}

//! Anthropic's Messages.

use serde_json::Value;

use super::{Progress, field, list, not_text, note_others, number, say_by_path, text};
use crate::guardrails::screening::transcript::{Place, TEXT, Transcript};
use crate::guardrails::screening::{ToolCall, unreadable};
use crate::http::refusal::Refusal;

const THINKING: &str = "thinking";

pub fn read_event(
    kind: &str,
    event: &Value,
    transcript: &mut Transcript,
) -> Result<Progress, Refusal> {
    let place = (number(event, "index")?, 0);
    match kind {
        "message_start" => read_message(field(event, "message"), transcript)?,
        "content_block_start" => start_block(place, field(event, "content_block"), transcript)?,
        "content_block_delta" => read_delta(place, field(event, "delta"), transcript)?,
        "content_block_stop" => stop_block(place, transcript)?,
        "message_delta" => note_others(field(event, "delta"), ENVELOPE, transcript)?,
        "message_stop" => return Ok(Progress::Ended),
        _ => say_by_path((0, kind), event, transcript)?,
    }
    Ok(Progress::Continues)
}

/// What the provider says about the answer, or echoes from the request.
const ENVELOPE: &[&str] = &["model", "usage", "container", "stop_reason", "stop_sequence"];

pub fn read_message(message: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
    for (index, block) in list(message, "content")? {
        start_block((index, 0), block, transcript)?;
        stop_block((index, 0), transcript)?;
    }
    note_others(message, &[ENVELOPE, &["content"]].concat(), transcript)
}

fn start_block(place: Place, block: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
    if transcript.calls.is_open(place) {
        return Err(unreadable("a block begins twice"));
    }
    match text(block, "type")? {
        lane @ (TEXT | THINKING) => {
            transcript.say((0, lane), place, text(block, lane)?)?;
            note_others(block, &[lane], transcript)
        }
        "redacted_thinking" => Ok(()),
        "image" => Err(not_text()),
        kind if kind.ends_with("tool_use") => {
            transcript.calls.draft(place)?.call = ToolCall {
                id: text(block, "id")?.to_owned(),
                name: text(block, "name")?.to_owned(),
                arguments: field(block, "input").clone(),
            };
            note_others(block, &["name", "input"], transcript)
        }
        _ => transcript.note(block),
    }
}

fn read_delta(place: Place, delta: &Value, transcript: &mut Transcript) -> Result<(), Refusal> {
    match text(delta, "type")? {
        "text_delta" => transcript.say((0, TEXT), place, text(delta, TEXT)?),
        "thinking_delta" => transcript.say((0, THINKING), place, text(delta, THINKING)?),
        "input_json_delta" if transcript.calls.is_open(place) => {
            transcript.calls.draft(place)?.append("input", text(delta, "partial_json")?);
            Ok(())
        }
        "input_json_delta" => Err(unreadable("it has input for no tool call")),
        "citations_delta" => transcript.note(delta),
        kind => say_by_path((0, kind), delta, transcript),
    }
}

fn stop_block(place: Place, transcript: &mut Transcript) -> Result<(), Refusal> {
    let Some(draft) = transcript.calls.take_draft(place) else { return Ok(()) };
    let began_with_input = draft.call.arguments.as_object().is_some_and(|input| !input.is_empty());
    if began_with_input && draft.fragments.values().any(|fragment| !fragment.is_empty()) {
        return Err(unreadable("a tool call has two inputs"));
    }
    transcript.calls.finish(place, draft.into_call());
    Ok(())
}

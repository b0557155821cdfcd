//! Reads Anthropic's Messages API.

use serde_json::Value;

use super::super::calls::Position;
use super::super::errors::{Result, unreadable};
use super::super::json::{field, list, number, text};
use super::super::transcript::{Progress, TEXT, Transcript};
use super::super::window::CallKind;

const THINKING: &str = "thinking";

/// The fields in which the provider describes the answer or echoes the request.
const ENVELOPE: &[&str] = &["model", "usage", "container", "stop_reason", "stop_sequence"];

pub fn read_event(kind: &str, event: &Value, out: &mut Transcript) -> Result {
    let position = (number(event, "index")?, 0);
    match kind {
        "message_start" => read_message(field(event, "message"), out),
        "content_block_start" => start_block(position, field(event, "content_block"), out),
        "content_block_delta" => read_delta(position, field(event, "delta"), out),
        "content_block_stop" => stop_block(position, out),
        "message_delta" => {
            let delta = field(event, "delta");
            // A block that `max_tokens` cuts short gets no stop event. Clients still assemble it.
            if !text(delta, "stop_reason")?.is_empty() {
                let open: Vec<_> = out.calls.open.keys().copied().collect();
                open.into_iter().try_for_each(|position| stop_block(position, out))?;
            }
            out.add_extras(delta, ENVELOPE)
        }
        "message_stop" => {
            out.progress = Progress::Ended;
            Ok(())
        }
        _ => out.append_by_path((0, kind), event),
    }
}

pub fn read_message(message: &Value, out: &mut Transcript) -> Result {
    for (index, block) in (0..).zip(list(message, "content")?) {
        start_block((index, 0), block, out)?;
        stop_block((index, 0), out)?;
    }
    out.add_extras(message, &[ENVELOPE, &["content"]].concat())
}

fn start_block(position: Position, block: &Value, out: &mut Transcript) -> Result {
    match text(block, "type")? {
        _ if out.calls.open.contains_key(&position) => Err(unreadable("a block begins twice")),
        kind @ (TEXT | THINKING) => {
            out.append((0, kind), position, text(block, kind)?)?;
            out.add_extras(block, &[kind])
        }
        "redacted_thinking" => Ok(()),
        "image" => out.refuse_media(),
        kind if kind.ends_with("tool_use") => {
            let call = &mut out.calls.at(position)?.call;
            (call.id, call.name) = (text(block, "id")?.into(), text(block, "name")?.into());
            call.arguments = field(block, "input").clone();
            call.namespace = text(block, "toolset_name")?.into();
            call.kind = if kind == "tool_use" { CallKind::Function } else { CallKind::Hosted };
            out.add_extras(block, &["name", "input", "toolset_name"])
        }
        _ => out.add_extras(block, &[]),
    }
}

fn read_delta(position: Position, delta: &Value, out: &mut Transcript) -> Result {
    match text(delta, "type")? {
        "text_delta" => out.append((0, TEXT), position, text(delta, TEXT)?),
        "thinking_delta" => out.append((0, THINKING), position, text(delta, THINKING)?),
        "input_json_delta" => {
            let call = out.calls.open.get_mut(&position);
            let call = call.ok_or_else(|| unreadable("it has input outside any tool call"))?;
            text(delta, "partial_json").map(|fragment| call.append("input", fragment))
        }
        "citations_delta" => out.add_extras(delta, &[]),
        kind => out.append_by_path((0, kind), delta),
    }
}

fn stop_block(position: Position, out: &mut Transcript) -> Result {
    let Some(open) = out.calls.open.remove(&position) else { return Ok(()) };
    let began_with_input = open.call.arguments.as_object().is_some_and(|input| !input.is_empty());
    if began_with_input && open.fragments.values().any(|fragment| !fragment.is_empty()) {
        return Err(unreadable("a tool call has two inputs"));
    }
    out.finish_call(position, open.into_call())
}

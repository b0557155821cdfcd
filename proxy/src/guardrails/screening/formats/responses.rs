//! Reads OpenAI's Responses API. It sends a text as deltas, and again when the text, the part, the
//! item and the response are done. Clients may use any of these copies, so all of them are read.

use std::collections::HashSet;

use holdshort_policy::digest::Digest;
use serde_json::{Value, json};

use super::super::calls::Position;
use super::super::errors::{Result, unreadable};
use super::super::json::{field, list, number, others, strings, text};
use super::super::transcript::{Progress, TEXT, Transcript};
use super::super::window::{CallKind, ToolCall};

/// Where a copy of an item stands.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    AddedEvent,
    DoneEvent,
    Response,
}

pub fn read_event(kind: &str, event: &Value, out: &mut Transcript) -> Result {
    let item = number(event, "output_index")?;
    let position = (item, number(event, "content_index")?.max(number(event, "summary_index")?));
    let kind = kind.strip_prefix("response.").unwrap_or(kind);
    let (subject, step) = kind.rsplit_once('.').unwrap_or(("", kind));
    match (subject, step) {
        _ if kind.starts_with("audio") && strings(event, &[]).is_empty() => Ok(()),
        _ if kind.starts_with("audio") || kind.starts_with("image_generation") => {
            out.refuse_media()
        }
        ("", _) => {
            if step == "failed" {
                // The fragments of open calls are never delivered, so they need not be checked.
                out.calls.open.clear();
                out.progress = Progress::Failed;
            } else if matches!(step, "completed" | "incomplete") {
                out.progress = Progress::Ended;
            }
            out.add_extras(event, &["response"])?;
            read_response(field(event, "response"), out)?;
            // A call that the token limit cuts short may be missing from the final response.
            while step == "incomplete"
                && let Some((position, open)) = out.calls.open.pop_first()
            {
                open.snapshots.iter().try_for_each(|text| out.add_extra(text))?;
                out.finish_call(position, open.into_call())?;
            }
            Ok(())
        }
        ("output_item", "done") => read_item(item, field(event, "item"), Source::DoneEvent, out),
        ("output_item", _) => read_item(item, field(event, "item"), Source::AddedEvent, out),
        ("content_part" | "reasoning_summary_part", _) => {
            read_part(position, field(event, "part"), out)
        }
        ("output_text.annotation", _) => out.add_extras(event, &[]),
        (_, "delta") if let Some((channel, _)) = channel_of(subject) => {
            let delta = text(event, "delta")?;
            out.append((0, channel), position, delta)?;
            out.add_logprobs(0, list(event, "logprobs")?, delta)?;
            out.add_extras(event, &["delta", "logprobs"])
        }
        _ if let Some(channel) = channel_of(subject) => read_text(channel, position, event, out),
        _ if let Some(open) = out.calls.open.get_mut(&(item, 0)) => {
            let name = format!("{subject} {}", number(event, "command_index")?);
            for text in strings(event, &[]) {
                match step {
                    "added" | "delta" => open.append(&name, text),
                    _ => open.snapshots.push(text.into()),
                }
            }
            Ok(())
        }
        _ if subject.contains("_call") && !strings(event, &[]).is_empty() => {
            Err(unreadable("it has part of a tool call that has not begun, or has ended"))
        }
        _ => out.append_by_path((0, kind), event),
    }
}

/// Only the error and the output are read. The other fields echo the request.
pub fn read_response(response: &Value, out: &mut Transcript) -> Result {
    out.add_extras(field(response, "error"), &[])?;
    (0..)
        .zip(list(response, "output")?)
        .try_for_each(|(at, item)| read_item(at, item, Source::Response, out))
}

/// Returns the channel for a kind of text, and the field that has the whole text.
fn channel_of(kind: &str) -> Option<(&'static str, &'static str)> {
    match kind {
        "output_text" => Some((TEXT, "text")),
        "refusal" => Some(("refusal", "refusal")),
        "reasoning_text" => Some(("reasoning", "text")),
        "reasoning_summary_text" | "summary_text" => Some(("summary", "text")),
        _ => None,
    }
}

fn read_part(position: Position, part: &Value, out: &mut Transcript) -> Result {
    match text(part, "type")? {
        kind if kind.contains("audio") || kind.contains("image") => out.refuse_media(),
        kind if let Some(channel) = channel_of(kind) => read_text(channel, position, part, out),
        _ => out.add_extras(part, &[]),
    }
}

fn read_text((id, name): (&str, &str), at: Position, part: &Value, out: &mut Transcript) -> Result {
    let whole = text(part, name)?;
    out.restate((0, id), at, whole)?;
    out.add_logprobs(0, list(part, "logprobs")?, whole)?;
    out.add_extras(part, &[name, "logprobs"])
}

fn read_item(index: u64, item: &Value, source: Source, out: &mut Transcript) -> Result {
    match text(item, "type")? {
        "message" | "reasoning" => {
            for parts in [list(item, "summary")?, list(item, "content")?] {
                (0..).zip(parts).try_for_each(|(at, part)| read_part((index, at), part, out))?;
            }
            out.add_extras(item, &["summary", "content", "phase"])
        }
        "image_generation_call" => out.refuse_media(),
        _ if source != Source::AddedEvent => finish_call(index, item, source, out),
        _ => {
            let snapshots = strings(item, &[]).into_iter().map(String::from);
            // Some servers give every item the same index.
            let open = out.calls.open.entry((index, 0)).or_default();
            let call = tool_call(item)?;
            // A second item at this index must not make a local call pass for a hosted one.
            if open.snapshots.is_empty() || !matches!(call.kind, CallKind::Hosted) {
                open.call = call;
            }
            open.snapshots.extend(snapshots);
            Ok(())
        }
    }
}

fn finish_call(index: u64, item: &Value, source: Source, out: &mut Transcript) -> Result {
    let (kind, call_id) = (text(item, "type")?, text(item, "call_id")?);
    let whole: HashSet<_> = strings(item, &[]).into_iter().collect();
    let open = out.calls.open.remove(&(index, 0)).unwrap_or_default();
    let call = tool_call(item)?;
    let is_local = [&open.call, &call].iter().any(|it| !matches!(it.kind, CallKind::Hosted));
    let streamed = open.fragments.values().chain(&open.snapshots);
    for differing in streamed.filter(|text| !whole.contains(text.as_str())) {
        if is_local || (kind.ends_with("_call") && !call_id.is_empty()) {
            return Err(unreadable("a tool call differs from its own fragments"));
        }
        // The provider has already run this call, so the difference is only more text to judge.
        out.add_extra(differing)?;
    }
    if call.id.is_empty() {
        return out.finish_call((index, 0), call);
    }
    // The copies of a call share its id, but servers do not always give them the same index. Equal
    // calls at two indexes of one source are not copies, because a client runs both.
    let digest = Digest::of(json!([source == Source::Response, call]).to_string());
    let occurrence = out.calls.occurrence(digest, index);
    out.finish_call((u64::MAX, occurrence), call)
}

/// Every item except a message or reasoning is shown as a tool call, even if the provider ran it.
fn tool_call(item: &Value) -> Result<ToolCall> {
    let (item_type, call_id) = (text(item, "type")?, text(item, "call_id")?);
    let is_hosted = field(item, "execution") == "server"
        || field(field(item, "environment"), "type") == "container_reference";
    let kind = match item_type {
        "function_call" => CallKind::Function,
        "custom_tool_call" => CallKind::Custom(String::new()),
        "mcp_approval_request" => CallKind::BuiltIn,
        _ if is_hosted || item_type == "clock_call" => CallKind::Hosted,
        // Only a call that the agent must answer has a `call_id`.
        _ if item_type.ends_with("_call") && !call_id.is_empty() => CallKind::BuiltIn,
        "local_shell_call" | "shell_call" | "apply_patch_call" | "computer_call" => {
            CallKind::BuiltIn
        }
        _ => CallKind::Hosted,
    };
    let (namespace, name, arguments) = match kind {
        CallKind::Function | CallKind::Custom(_) => {
            // Some gateways write both fields, and clients read only the one for the call's type.
            let (own, other) = match kind {
                CallKind::Function => (field(item, "arguments"), field(item, "input")),
                _ => (field(item, "input"), field(item, "arguments")),
            };
            let arguments = if own.is_null() { other } else { own };
            (text(item, "namespace")?, text(item, "name")?, arguments.clone())
        }
        _ => ("", item_type, others(item, &[]).map(|(name, it)| (name, it.clone())).collect()),
    };
    let id = if call_id.is_empty() { text(item, "id")? } else { call_id };
    Ok(ToolCall { id: id.into(), name: name.into(), namespace: namespace.into(), arguments, kind })
}

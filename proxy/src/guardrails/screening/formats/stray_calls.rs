//! Finds tool calls that the format's own reader would take for text, so that they are not delivered
//! unjudged. A client reads an answer in the format that it asked for, whichever one we see in it.

use serde_json::Value;

use super::super::errors::{Result, unreadable};
use super::super::json::{field, has_content};

#[derive(Clone, Copy, PartialEq)]
pub enum Api {
    Chat,
    Responses,
    Anthropic,
}

/// `read_as` is the format whose calls will be read, if any will be.
pub fn refuse_stray_calls(data: &Value, read_as: Option<Api>) -> Result {
    let others = [Api::Chat, Api::Responses, Api::Anthropic].into_iter();
    match others.filter(|api| Some(*api) != read_as).any(|api| has_calls(data, api)) {
        true => Err(unreadable("it has part of a tool call in an error, or in a second format")),
        false => Ok(()),
    }
}

fn has_calls(data: &Value, api: Api) -> bool {
    match api {
        Api::Chat => items(data, "choices")
            .flat_map(|choice| [field(choice, "delta"), field(choice, "message")])
            .flat_map(|message| [field(message, "tool_calls"), field(message, "function_call")])
            .any(has_content),
        Api::Responses => items(data, "output")
            .chain(items(field(data, "response"), "output"))
            .chain([data, field(data, "item")])
            .any(|item| kind(item).contains("_call") || kind(item) == "mcp_approval_request"),
        Api::Anthropic => items(data, "content")
            .chain(items(field(data, "message"), "content"))
            .chain([field(data, "content_block"), field(data, "delta")])
            .any(|block| matches!(kind(block), "tool_use" | "input_json_delta")),
    }
}

fn items<'a>(value: &'a Value, name: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    field(value, name).as_array().into_iter().flatten()
}

fn kind(value: &Value) -> &str {
    field(value, "type").as_str().unwrap_or_default()
}

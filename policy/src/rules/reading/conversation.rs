//! Finds what the user typed, and what tools returned, in a request to a model: Chat Completions,
//! Responses or Anthropic's Messages.

use std::collections::HashMap;

use http::Method;

use super::body::{is_called_json, looks_like_json};
use crate::rules::action::Http;
use crate::rules::document::JsonRef;

/// The last segment of the path of each API, and of the call that compacts a conversation.
const ENDPOINTS: [&str; 4] = ["compact", "completions", "messages", "responses"];
/// The members of a tool's result that hold none of its text.
const NOT_TEXT: [&str; 6] =
    ["cache_control", "encrypted_content", "file_data", "image_url", "media_type", "type"];

#[derive(Clone)]
pub struct ToolCall<'a> {
    pub name: String,
    /// An object, or a string that holds one.
    pub args: JsonRef<'a>,
}

pub struct ToolResult<'a> {
    /// `None` if the request does not show which call this answers.
    pub call: Option<ToolCall<'a>>,
    pub texts: Vec<&'a str>,
}

#[derive(Default)]
pub struct Conversation<'a> {
    /// The texts of each user message that opens a turn. One that follows a tool call is left out,
    /// because agents put tools' output and their own notes there.
    pub typed: Vec<Vec<&'a str>>,
    pub results: Vec<ToolResult<'a>>,
    /// Another API may have the same path, and no messages.
    pub has_messages: bool,
    /// The calls that have no result yet. An id that two of them share names neither.
    calls: HashMap<&'a str, Option<ToolCall<'a>>>,
    is_mid_turn: bool,
}

/// Whether `request` may carry a conversation, judging by as much of it as has been read.
pub fn may_be_conversation(request: &Http<'_>) -> bool {
    let endpoint = request.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    request.method == Method::POST
        && ENDPOINTS.contains(&endpoint)
        && (is_called_json(request.headers) || request.body.is_some_and(looks_like_json))
}

fn member<'a>(object: JsonRef<'a>, name: &str) -> JsonRef<'a> {
    object.get(name).unwrap_or(JsonRef::NULL)
}

fn text<'a>(object: JsonRef<'a>, name: &str) -> &'a str {
    member(object, name).as_str().unwrap_or_default()
}

fn first<'a>(object: JsonRef<'a>, names: &[&str]) -> JsonRef<'a> {
    let mut members = names.iter().map(|name| member(object, name));
    members.find(|it| !it.is_null()).unwrap_or(JsonRef::NULL)
}

fn add_texts<'a>(value: JsonRef<'a>, texts: &mut Vec<&'a str>) {
    texts.extend(value.as_str());
    if text(value, "type") != "base64" {
        let members = value.entries().filter(|(name, _)| !NOT_TEXT.contains(name));
        value.items().chain(members.map(|(_, it)| it)).for_each(|it| add_texts(it, texts));
    }
}

impl<'a> Conversation<'a> {
    pub fn read(body: JsonRef<'a>) -> Self {
        let mut conversation = Self::default();
        let history = first(body, &["messages", "input"]);
        conversation.has_messages = !history.is_null();
        conversation.typed.extend(history.as_str().map(|typed| vec![typed]));
        history.items().for_each(|item| conversation.item(item));
        conversation
    }

    fn item(&mut self, item: JsonRef<'a>) {
        let content = member(item, "content");
        match text(item, "role") {
            "user" => {
                content.items().for_each(|block| self.block(block));
                let is_text = |it: &JsonRef<'_>| matches!(text(*it, "type"), "text" | "input_text");
                let blocks = content.items().filter(is_text).map(|block| text(block, "text"));
                let texts: Vec<_> = content.as_str().into_iter().chain(blocks).collect();
                if !self.is_mid_turn && !texts.is_empty() {
                    self.typed.push(texts);
                }
            }
            "assistant" => {
                self.is_mid_turn = false;
                content.items().for_each(|block| self.block(block));
                for call in member(item, "tool_calls").items() {
                    self.call(text(call, "id"), first(call, &["function", "custom"]));
                }
                if let Some(call) = item.get("function_call").filter(|it| it.is_object()) {
                    self.call(text(call, "name"), call);
                }
            }
            "tool" => self.result(text(item, "tool_call_id"), content),
            "function" => self.result(text(item, "name"), content),
            "" => self.responses_item(item),
            _ => {}
        }
    }

    /// A block of Anthropic's. Those of the tools that the provider runs have longer names.
    fn block(&mut self, block: JsonRef<'a>) {
        match text(block, "type") {
            kind if kind.ends_with("tool_use") => self.call(text(block, "id"), block),
            kind if kind.ends_with("tool_result") => {
                self.result(text(block, "tool_use_id"), member(block, "content"));
            }
            _ => {}
        }
    }

    fn responses_item(&mut self, item: JsonRef<'a>) {
        let (kind, id) = (text(item, "type"), first(item, &["call_id", "id"]).as_str());
        if kind.ends_with("_call") {
            self.call(id.unwrap_or_default(), item);
        }
        // A tool that the provider ran has its output in the call's own item.
        let output = first(item, &["output", "outputs", "results"]);
        if kind.ends_with("_output") || !output.is_null() {
            self.result(id.unwrap_or_default(), output);
        }
    }

    /// Names the tool as `judge_tool_calls` does.
    fn call(&mut self, id: &'a str, call: JsonRef<'a>) {
        let name = match (first(call, &["namespace", "server_label"]).as_str(), text(call, "name"))
        {
            (_, "") => text(call, "type").trim_end_matches("_call").to_owned(),
            (None | Some(""), name) => name.to_owned(),
            (Some(namespace), name) => format!("{namespace}.{name}"),
        };
        let args = first(call, &["arguments", "input", "action", "operation"]);
        self.calls.entry(id).and_modify(|it| *it = None).or_insert(Some(ToolCall { name, args }));
        self.is_mid_turn = true;
    }

    fn result(&mut self, id: &str, content: JsonRef<'a>) {
        let mut texts = Vec::new();
        add_texts(content, &mut texts);
        self.results.push(ToolResult { call: self.calls.remove(id).flatten(), texts });
        self.is_mid_turn = true;
    }
}

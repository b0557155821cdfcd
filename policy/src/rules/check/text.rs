//! Finds the text in a guardrail's question, and counts the content that is not text.
//!
//! Only what is known to be a setting or an identifier is left out. A field that is new to us is
//! text, so adding `messages` to a request hides none of its other strings.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::message::{Message, Role};
use super::parts::tail;
use crate::rules::{BodyLimits, JsonRef, parse_document};

/// The last segment of the path of Chat Completions, Responses and Anthropic's Messages, and of the
/// calls that count the tokens of such a request or compact it.
const MODEL_PATHS: &str = "compact completions count_tokens input_tokens messages responses";
/// These take a prompt as token numbers too, which is how LangChain sends text to be embedded.
const TOKEN_PATHS: &str = "completions embeddings";

/// The fields of a model request that configure it. `mcp_servers` and `tools` may hold credentials.
const SETTINGS: &str = "audio container context_management conversation function_call functions \
    include mcp_servers metadata modalities model output_config previous_response_id \
    prompt_cache_key prompt_cache_retention reasoning reasoning_effort response_format \
    safety_identifier service_tier stop stop_sequences stream_options thinking tool_choice tools \
    truncation user verbosity web_search_options";

/// The fields of a message that give its structure, or that only the provider can read.
const STRUCTURE: &str = "approval_request_id call_id detail encrypted_content \
    encrypted_index id media_type phase role signature status tool_call_id tool_use_id type";

/// The kinds of block that carry a picture, a sound or a file, and the fields that hold it.
const MEDIA_KINDS: &str = "computer_screenshot container_upload document file image image_url \
    input_audio input_file input_image input_video video_url";
const MEDIA_FIELDS: &str = "file file_data file_id file_url image_url input_audio source video_url";
/// The fields in which Gemini's API carries them.
const FILE_PARTS: &str = "fileData file_data inlineData inline_data";

/// How PNG, JPEG, GIF, WebP or WAV, PDF, MP3, Ogg and ZIP files begin in Base64.
const FILE_SIGNATURES: [&str; 8] =
    ["iVBORw0KGg", "/9j/", "R0lGOD", "UklGR", "JVBERi0", "SUQz", "T2dnUw", "UEsDB"];

const MAX_PLAIN_NAME: usize = 32;
const RUN_FIELD: &str = "holdshort/run";

#[derive(Default)]
pub struct Text<'a> {
    /// In order, so the newest is last.
    pub messages: Vec<Message<String>>,
    /// The pictures, sounds, files and streams that a check on text cannot judge.
    pub non_text: usize,
    /// The roles in a conversation that are not judged.
    skipped: &'a [Role],
    /// The run's id is a credential, and MCP clients put it in the body.
    run: Option<&'a str>,
    /// Whether the next string may continue the last message.
    is_open: bool,
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

fn is_token(string: &str) -> bool {
    string.bytes().all(|byte| byte.is_ascii_graphic())
}

pub fn member<'v>(object: JsonRef<'v>, name: &str) -> JsonRef<'v> {
    object.get(name).unwrap_or(JsonRef::NULL)
}

/// The request's `Content-Type`, in lower case.
pub fn media_type(question: JsonRef<'_>) -> String {
    let header = question.at(&["headers", "content-type"]).and_then(JsonRef::as_str);
    header.unwrap_or_default().to_ascii_lowercase()
}

impl<'a> Text<'a> {
    /// The new text of a window, after the last `overlap` characters of the text that it continues.
    pub fn of_window(question: JsonRef<'_>, role: Role, overlap: usize) -> Self {
        let [before, new] = ["before", "text"].map(|it| member(question, it).as_str());
        let mut text = Self::default();
        if let Some(new) = new.filter(|new| !new.is_empty()) {
            text.push(role, &[tail(before.unwrap_or_default(), overlap), new].concat());
        }
        for call in member(question, "tool_calls").items() {
            for value in
                ["namespace", "name", "arguments"].into_iter().filter_map(|it| call.get(it))
            {
                text.strings(role, value);
            }
        }
        text
    }

    pub fn of_request(question: JsonRef<'a>, skipped: &'a [Role]) -> Self {
        let mut text = Self { run: member(question, "run").as_str(), ..Self::default() };
        let media_type = media_type(question);
        let path = member(question, "path").as_str().unwrap_or_default().trim_end_matches('/');
        let endpoint = path.rsplit('/').next().unwrap_or_default();
        let is_model_path = is_among(endpoint, MODEL_PATHS);

        let Some(body) = question.get("body") else {
            // An authorize call has only arguments, and a tunnel has nothing that can be read.
            text.non_text += usize::from(question.get("args").is_none());
            text.strings(Role::User, member(question, "args"));
            return text;
        };
        // What a WebSocket says after its upgrade is never seen.
        text.non_text += usize::from(question.at(&["headers", "sec-websocket-version"]).is_some());
        if member(question, "body_base64").as_str().is_some() {
            text.non_text += if body.is_object() { count_files(body) } else { 1 };
        } else if body.as_str().is_some_and(|body| is_other_encoding(&media_type, body)) {
            text.non_text += 1;
        }
        text.form(member(question, "query"));

        // The question has JSON as a string if its value would not be exact.
        let exact = |json: &str| parse_document(json.as_bytes(), BodyLimits::default().max_nesting);
        let parsed = body.as_str().filter(|it| looks_like_json(it)).map(exact);
        let value = parsed.as_ref().map_or(Ok(body), |it| it.as_ref().map(|it| it.root()));
        text.non_text +=
            usize::from(is_among(endpoint, TOKEN_PATHS) && value.is_ok_and(has_tokens));
        match value {
            Ok(body) if is_model_path && is_conversation(body) => {
                text.skipped = skipped;
                text.conversation(body);
            }
            Ok(body) if media_type.contains("urlencoded") => text.form(body),
            Ok(body) => text.strings(Role::User, body),
            Err(_) => {
                // The pictures in a conversation that cannot be parsed cannot be counted either.
                text.non_text += usize::from(is_model_path);
                text.strings(Role::User, body);
            }
        }
        text
    }

    fn push(&mut self, role: Role, piece: &str) {
        if piece.trim().is_empty() || self.skipped.contains(&role) {
            return;
        }
        match self.messages.last_mut().filter(|last| self.is_open && last.role == role) {
            Some(last) => last.content.extend(["\n", piece]),
            None => self.messages.push(Message { role, content: piece.into() }),
        }
        self.is_open = true;
    }

    fn count_non_text(&mut self, role: Role) {
        self.non_text += usize::from(!self.skipped.contains(&role));
    }

    /// Every string in `value`, and every field name that could be more than a name.
    fn strings(&mut self, role: Role, value: JsonRef<'_>) {
        match value.as_str() {
            Some(string) if is_encoded_file(string) => return self.count_non_text(role),
            Some(string) => return self.push(role, &unescaped(string)),
            None => value.items().for_each(|item| self.strings(role, item)),
        }
        for (name, value) in value.sorted_entries() {
            if is_file_part(name, value) {
                self.count_non_text(role);
            } else if !(name == RUN_FIELD && self.run.is_some_and(|run| value == run)) {
                self.name(role, name);
                self.strings(role, value);
            }
        }
    }

    fn name(&mut self, role: Role, name: &str) {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        if name.len() > MAX_PLAIN_NAME || !name.bytes().all(is_plain) {
            self.push(role, name);
        }
    }

    /// The question has a malformed form as it was sent, so it is decoded here.
    fn form(&mut self, form: JsonRef<'_>) {
        let Some(encoded) = form.as_str() else { return self.strings(Role::User, form) };
        for (name, value) in form_urlencoded::parse(encoded.as_bytes()) {
            self.name(Role::User, &name);
            self.push(Role::User, &unescaped(&value));
        }
    }

    fn conversation(&mut self, body: JsonRef<'_>) {
        let is_history = |name: &str| matches!(name, "messages" | "input");
        for (name, value) in body.sorted_entries().filter(|(name, _)| !is_history(name)) {
            self.is_open = false;
            match name {
                "system" | "instructions" => self.block(Role::System, value),
                // In Responses this object describes the format of the answer.
                "text" if value.is_object() => {}
                _ if is_among(name, SETTINGS) => {}
                _ => self.block(Role::User, value),
            }
        }
        for (_, history) in body.sorted_entries().filter(|(name, _)| is_history(name)) {
            for item in history.items().chain(Some(history).filter(|it| !it.is_array())) {
                self.is_open = false;
                self.block(role_of(item), item);
            }
        }
    }

    /// A message, or any block of content inside one.
    fn block(&mut self, role: Role, value: JsonRef<'_>) {
        if value.is_array() {
            return value.items().for_each(|item| self.block(role, item));
        }
        if !value.is_object() {
            return self.strings(role, value);
        }
        let kind = member(value, "type").as_str().unwrap_or_default();
        // Anthropic puts a tool's result inside a user's or an assistant's message.
        let role = if kind.ends_with("tool_result") { Role::Tool } else { role };
        let source = value.at(&["source", "type"]).and_then(JsonRef::as_str);
        let is_media = is_among(kind, MEDIA_KINDS) && !matches!(source, Some("text" | "content"));
        if is_media {
            self.count_non_text(role);
        }
        for (name, value) in value.sorted_entries() {
            match name {
                "input" | "arguments" => self.strings(role, value),
                "data" if kind == "redacted_thinking" => {}
                "cache_control" => {}
                _ if is_media && is_among(name, MEDIA_FIELDS) => {}
                _ if is_among(name, STRUCTURE) && value.as_str().is_some_and(is_token) => {}
                _ => {
                    self.name(role, name);
                    self.block(role, value);
                }
            }
        }
    }
}

fn is_conversation(body: JsonRef<'_>) -> bool {
    member(body, "messages").is_array() || body.get("model").and(body.get("input")).is_some()
}

fn has_tokens(body: JsonRef<'_>) -> bool {
    let prompts = ["input", "prompt"].map(|name| member(body, name));
    let items = prompts.into_iter().flat_map(JsonRef::items);
    items.flat_map(|item| item.items().chain([item])).any(|item| item.as_number().is_some())
}

/// A part that also has words is judged as text, so that its name cannot hide them.
fn is_file_part(name: &str, part: JsonRef<'_>) -> bool {
    is_among(name, FILE_PARTS)
        && ["data", "fileUri", "file_uri"].iter().any(|it| part.get(it).is_some())
        && part.entries().all(|(name, it)| is_token(name) && it.as_str().is_some_and(is_token))
}

fn role_of(item: JsonRef<'_>) -> Role {
    let field = |name| item.get(name).and_then(JsonRef::as_str);
    match (field("role"), field("type")) {
        (Some("system" | "developer"), _) => Role::System,
        (Some("assistant"), _) => Role::Assistant,
        (Some("tool" | "function"), _) => Role::Tool,
        (Some(_), _) | (None, None) => Role::User,
        (None, Some("reasoning" | "function_call" | "custom_tool_call")) => Role::Assistant,
        // Any other item of Responses may carry a tool's output.
        (None, Some(_)) => Role::Tool,
    }
}

/// The files in a multipart form, of which the question has only the name, type and size.
fn count_files(form: JsonRef<'_>) -> usize {
    if form.get("filename").and(form.get("size")).is_some() {
        return 1;
    }
    form.items().chain(form.entries().map(|(_, value)| value)).map(count_files).sum()
}

/// Text in UTF-16 or UTF-7 can be valid UTF-8 too, and would then be judged as other words.
fn is_other_encoding(media_type: &str, body: &str) -> bool {
    let charsets = media_type.split("charset").skip(1);
    let mut charsets = charsets.map(|rest| rest.trim_start_matches(['=', '"', ' ']));
    let extends_ascii = ["utf-8", "utf8", "us-ascii", "iso-8859-", "windows-125"];
    body.contains('\0') || charsets.any(|it| !extends_ascii.iter().any(|name| it.starts_with(name)))
}

fn is_encoded_file(string: &str) -> bool {
    let data = string.strip_prefix("data:").and_then(|url| url.split_once(";base64,"));
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=-_\r\n".contains(&byte);
    match data {
        Some((media_type, data)) => !media_type.contains(' ') && data.bytes().all(is_base64),
        None => {
            string.len() >= 64
                && FILE_SIGNATURES.iter().any(|start| string.starts_with(start))
                && string.bytes().all(is_base64)
        }
    }
}

fn looks_like_json(string: &str) -> bool {
    string.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[', '"'])
}

/// Tool results and arguments are often JSON inside a string, after a few words or inside other JSON.
/// A model reads through its escapes, so the check is shown the characters that they stand for.
fn unescaped(string: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        // Each layer of JSON doubles the backslashes.
        let pair = r"\\{1,16}(u[dD][89abAB][[:xdigit:]]{2})\\{1,16}(u[dD][c-fC-F][[:xdigit:]]{2})";
        Regex::new(&[pair, r"\\{1,16}(u[[:xdigit:]]{4})", r#"\\(["\\/bfnrt])"#].join("|")).ok()
    });
    let escape = string.contains('\\').then(|| ESCAPE.as_ref()).flatten();
    let Some(escape) = escape else { return string.into() };
    let is_json = looks_like_json(string);
    escape.replace_all(string, |found: &Captures<'_>| {
        let names = found.iter().skip(1).flatten();
        let escapes: String = names.flat_map(|name| ["\\", name.as_str()]).collect();
        // Outside JSON, a backslash and a letter are more often part of a path.
        let decoded = (is_json || escapes.starts_with("\\u"))
            .then(|| serde_json::from_str::<String>(&format!("\"{escapes}\"")).ok());
        decoded.flatten().unwrap_or_else(|| found.get_match().as_str().into())
    })
}

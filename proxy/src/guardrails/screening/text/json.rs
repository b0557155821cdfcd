//! Lists the keys and values of JSON in order, with their escapes decoded.
//!
//! No tree is built. So both values of a repeated key are seen, and memory stays near the text's size.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::super::errors::{Result, not_text};

/// The fixed keys of JSON-RPC and MCP, which would only dilute the text for a classifier.
const PROTOCOL_KEYS: [&str; 12] = [
    "jsonrpc",
    "id",
    "method",
    "params",
    "result",
    "resultType",
    "content",
    "structuredContent",
    "isError",
    "type",
    "text",
    "_meta",
];

/// Whether `text` is one JSON value or several in a row. A bare number or word does not count.
pub fn is_json(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.trim_start().starts_with(['{', '[', '"']) && values.all(|value| value.is_ok())
}

/// What an object has shown of being MCP's image, audio or binary content.
#[derive(Default)]
struct Media {
    /// It has the type `image` or `audio`, or it has a `blob`.
    has_type: bool,
    /// It has the `data` of an image or of audio, or the `uri` of a resource.
    has_data: bool,
}

/// `json` must be valid.
pub fn for_each_string(mut json: &str, mut visit: impl FnMut(&str) -> Result) -> Result {
    let (mut objects, mut key) = (Vec::<Media>::new(), Cow::from(""));
    let (mut is_rpc, mut has_media) = (false, false);
    while let Some(token) = next_token(&mut json) {
        let quoted = token.strip_prefix('"').and_then(|token| token.strip_suffix('"'));
        let text = quoted.map_or(token.into(), |quoted| decode_escapes(quoted, true));
        match (token, &*key, &*text) {
            ("{", ..) => objects.push(Media::default()),
            ("}", ..) => has_media |= objects.pop().is_some_and(|it| it.has_type && it.has_data),
            _ if json.trim_start().starts_with(':') => {
                is_rpc |= text == "jsonrpc";
                if let Some(object) = objects.last_mut() {
                    object.has_type |= text == "blob";
                    object.has_data |= text == "data" || text == "uri";
                }
                if !PROTOCOL_KEYS.contains(&&*text) {
                    visit(&text)?;
                }
                key = text;
            }
            (_, "type", "image" | "audio") => {
                objects.last_mut().into_iter().for_each(|it| it.has_type = true);
                visit(&text)?;
            }
            (_, "jsonrpc", "2.0") | (_, "type", "text") | (_, "resultType", "complete") => {}
            (_, "isError", "true" | "false") => {}
            (_, "id", _) if is_rpc && quoted.is_none() && objects.len() == 1 => {}
            _ => visit(&text)?,
        }
    }
    if is_rpc && has_media { Err(not_text()) } else { Ok(()) }
}

/// Takes the next brace, string, number or literal from the start of `json`.
fn next_token<'a>(json: &mut &'a str) -> Option<&'a str> {
    let is_separator = |it: char| matches!(it, '[' | ']' | ',' | ':') || it.is_ascii_whitespace();
    let rest = json.trim_start_matches(is_separator);
    let length = match rest.chars().next()? {
        '{' | '}' => 1,
        '"' => {
            let mut is_escaped = true;
            1 + rest.bytes().position(|byte| {
                let is_end = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_end
            })?
        }
        _ => rest.find(|it| is_separator(it) || "{}\"".contains(it)).unwrap_or(rest.len()),
    };
    let (token, after) = rest.split_at_checked(length)?;
    *json = after;
    Some(token)
}

/// Decodes `\uXXXX` in text that is not JSON, such as a script or a cut-off document.
pub fn decode_unicode_escapes(text: &str) -> Cow<'_, str> {
    decode_escapes(text, false)
}

/// A lone surrogate becomes U+FFFD. Escapes such as `\n` are decoded only if `is_string`.
fn decode_escapes(mut text: &str, is_string: bool) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut decoded = String::with_capacity(text.len());
    while let Some(at) = text.find('\\') {
        let (plain, mut rest) = text.split_at(at);
        decoded += plain;
        let length = rest.len();
        let units = std::iter::from_fn(|| next_code_unit(&mut rest));
        decoded.extend(char::decode_utf16(units).map(|it| it.unwrap_or('\u{fffd}')));
        let mut chars = rest.chars();
        if rest.len() == length {
            let backslash = chars.next();
            decoded.extend(match is_string.then(|| chars.next()).flatten() {
                Some('n') => Some('\n'),
                Some('r') => Some('\r'),
                Some('t') => Some('\t'),
                Some('b') => Some('\u{8}'),
                Some('f') => Some('\u{c}'),
                other => other.or(backslash),
            });
        }
        text = chars.as_str();
    }
    (decoded + text).into()
}

fn next_code_unit(text: &mut &str) -> Option<u16> {
    let (digits, rest) = text.strip_prefix("\\u")?.split_at_checked(4)?;
    u16::from_str_radix(digits, 16).ok().inspect(|_| *text = rest)
}

//! Finds the text in content, and the words in text. Stored hashes depend on it, so it is a format.

use std::iter::successors;
use std::ops::Range;

use serde_json::Value;

/// How many times JSON may be nested inside a string of other JSON.
const MAX_LAYERS: usize = 4;

/// These end a word, as white space does. None can be part of a host name or a plain mail address.
const SEPARATORS: &str = "\"<>()[]{},;|`“”«»，。；：、（）「」";
/// These are not part of a word that they begin or end, but they are anywhere else in it.
const OPENERS: [char; 3] = ['\'', '*', '‘'];
const CLOSERS: [char; 8] = ['\'', '*', '’', '.', ':', '!', '?', '…'];

/// The text itself or, if it is JSON, each of its strings, keys and numbers.
pub fn texts_of(content: &str) -> Vec<String> {
    let mut texts = Vec::new();
    add_text(content.trim_start_matches('\u{feff}'), 0, &mut texts);
    texts
}

fn add_text(text: &str, layer: usize, texts: &mut Vec<String>) {
    let may_be_json = layer < MAX_LAYERS && text.trim_start().starts_with(['{', '[', '"']);
    match may_be_json.then(|| serde_json::from_str(text)) {
        Some(Ok(json)) => add_json(&json, layer + 1, texts),
        _ => texts.push(text.to_owned()),
    }
}

fn add_json(json: &Value, layer: usize, texts: &mut Vec<String>) {
    match json {
        Value::String(text) => add_text(text, layer, texts),
        Value::Number(number) => texts.push(number.to_string()),
        Value::Array(items) => items.iter().for_each(|item| add_json(item, layer, texts)),
        Value::Object(members) => members.iter().for_each(|(name, value)| {
            texts.push(name.clone());
            add_json(value, layer, texts);
        }),
        Value::Null | Value::Bool(_) => {}
    }
}

/// `text`, and what it becomes as each layer of JSON's escapes is undone. It need not be valid JSON.
pub(super) fn unescaped_layers(text: &str) -> impl Iterator<Item = String> {
    let next = |text: &String| text.contains('\\').then(|| unescaped(text));
    successors(Some(text.to_owned()), next).take(MAX_LAYERS + 1)
}

/// An escape that stands for no letter, digit or backslash becomes a space.
fn unescaped(mut rest: &str) -> String {
    let mut units = Vec::new();
    while let Some((before, after)) = rest.split_once('\\') {
        let digits = after.strip_prefix('u').and_then(|it| it.get(..4));
        let (unit, length) = match digits.and_then(|it| u16::from_str_radix(it, 16).ok()) {
            Some(unit) => (unit, 5),
            None if after.starts_with('\\') => (b'\\'.into(), 1),
            None => (b' '.into(), after.starts_with(['b', 'f', 'n', 'r', 't']).into()),
        };
        units.extend(before.encode_utf16().chain([unit]));
        rest = after.get(length..).unwrap_or_default();
    }
    String::from_utf16_lossy(&units) + rest
}

/// Where each word of `line` is.
pub(super) fn words(line: &str) -> Vec<Range<usize>> {
    let is_digit = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let separates = |(at, letter): &(usize, char)| match letter {
        // `1,500` must not show that `500` was seen.
        ',' => !(is_digit(at.wrapping_sub(1)) && is_digit(at + 1)),
        _ => !letter.is_alphanumeric() && (letter.is_whitespace() || SEPARATORS.contains(*letter)),
    };
    let (mut words, mut start) = (Vec::new(), 0);
    for (end, separator) in line.char_indices().filter(separates).chain([(line.len(), ' ')]) {
        let opened = line.get(start..end).unwrap_or_default().trim_start_matches(OPENERS);
        let (first, length) = (end - opened.len(), opened.trim_end_matches(CLOSERS).len());
        words.extend((length > 0).then_some(first..first + length));
        start = end + separator.len_utf8();
    }
    words
}

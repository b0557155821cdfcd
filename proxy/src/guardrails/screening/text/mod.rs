//! Finds the words in an answer of any format, such as a tool's result or a web page.
//!
//! An agent may read an answer raw, parsed or rendered, so the text covers each of these readings.

mod charset;
mod html;
mod json;

use http::HeaderMap;

pub use self::json::decode_unicode_escapes;
use super::errors::{Result, unreadable};
use super::sse::SseEvent;

/// How many times JSON may be nested inside a string of other JSON.
const MAX_LAYERS: usize = 8;

/// The copies that reading makes take at most this many times the size of an ordinary answer.
pub const MEMORY_FACTOR: usize = 6;

/// Takes a body whose `Content-Encoding` has been undone.
pub fn of_body(headers: &HeaderMap, body: &[u8]) -> Result<String> {
    let mut words = String::new();
    for reading in charset::readings(headers, body)? {
        add(&reading, 0, &mut words)?;
    }
    Ok(words)
}

pub fn of_event(event: &SseEvent) -> Result<String> {
    let mut words = String::new();
    // Ordinary names and ids are left out, so that an event with no data costs no guardrail call.
    let is_id = |label: &str| label.chars().all(|it| it.is_ascii_hexdigit() || "-_".contains(it));
    let may_have_words = |label: &&String| *label != "message" && !is_id(label);
    for text in event.labels.iter().filter(may_have_words).chain([&event.data]) {
        add(text, 0, &mut words)?;
    }
    Ok(words)
}

fn add(text: &str, layer: usize, words: &mut String) -> Result {
    if layer > MAX_LAYERS {
        return Err(unreadable("it has JSON inside strings, too many times over"));
    }
    if json::is_json(text) {
        return json::for_each_string(text, |string| add(string, layer + 1, words));
    }
    let text = decode_unicode_escapes(text.trim());
    let (rendered, source) = (html::rendered(&text), html::decode_entities(&text));
    for reading in [rendered.as_deref().unwrap_or_default(), &source] {
        if !reading.is_empty() {
            words.extend([reading, "\n"]);
        }
    }
    Ok(())
}

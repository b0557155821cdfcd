//! Divides text into parts that fit an API's limit, so that no phrase is lost at a cut.

use super::message::Message;

const MAX_OVERLAP: usize = 1000;

/// How many characters each part repeats of the one before. A phrase this long is always seen whole.
pub fn overlap(max_chars: usize) -> usize {
    (max_chars / 4).min(MAX_OVERLAP)
}

/// The last `count` characters of `text`.
pub fn tail(text: &str, count: usize) -> &str {
    let start = text.char_indices().rev().take(count).last().map_or(text.len(), |(at, _)| at);
    text.get(start..).unwrap_or_default()
}

/// Cuts are counted from the start, so the earlier parts stay the same when the text grows.
pub fn split(text: &str, max_chars: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((end, _)) = text.char_indices().nth(max_chars) else { return Some(text) };
        let part = text.get(..end)?;
        rest = text.get(end - tail(part, overlap(max_chars)).len()..);
        Some(part)
    })
}

/// The messages of each call to the API. With `pack`, a call has as many as fit; otherwise one.
pub fn group(
    messages: &[Message<String>],
    max_chars: usize,
    pack: bool,
) -> Vec<Vec<Message<&str>>> {
    let (mut calls, mut room) = (Vec::<Vec<_>>::new(), 0_usize);
    for Message { role, content } in messages {
        for content in split(content, max_chars) {
            let (message, length) = (Message { role: *role, content }, content.chars().count());
            // A line break joins it to the message before.
            match calls.last_mut().filter(|_| pack && length < room) {
                Some(call) => {
                    call.push(message);
                    room -= length + 1;
                }
                None => {
                    calls.push(vec![message]);
                    room = max_chars.saturating_sub(length);
                }
            }
        }
    }
    calls
}

//! Reads HTML as a page shows it, and as its source reads once entities are decoded.

use std::borrow::Cow;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

/// The tags that begin a new line on the page. Any other tag may stand inside a word.
const BLOCK_TAGS: &str = "address article aside blockquote body br button dd details div dl dt \
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre \
    section summary table td th title tr ul";

/// The text without its tags, comments, scripts and styles. It is `None` if there are no tags.
pub fn rendered(html: &str) -> Option<String> {
    if !html.contains('<') {
        return None;
    }
    let (mut text, mut has_markup, mut is_code) = (Vec::new(), false, false);
    tokenize(html, |event| match event {
        CallbackEvent::String { value } if !is_code => {
            text.extend(value.iter().map(|it| if it.is_ascii_whitespace() { b' ' } else { *it }));
        }
        CallbackEvent::OpenStartTag { name } | CallbackEvent::EndTag { name } => {
            let is_start = matches!(event, CallbackEvent::OpenStartTag { .. });
            (has_markup, is_code) = (true, is_start && matches!(name, b"script" | b"style"));
            if BLOCK_TAGS.split(' ').any(|tag| tag.as_bytes() == name) {
                text.push(b'\n');
            }
        }
        CallbackEvent::Comment { .. } => has_markup = true,
        _ => {}
    });
    text.dedup_by(|next, last| next.is_ascii_whitespace() && last.is_ascii_whitespace());
    has_markup.then(|| String::from_utf8_lossy(text.trim_ascii()).into_owned())
}

/// Everything else is kept, so words in attributes, comments and scripts are still there.
pub fn decode_entities(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return text.into();
    }
    let mut decoded = Vec::new();
    tokenize(&text.replace('<', "&lt;"), |event| {
        if let CallbackEvent::String { value } = event {
            decoded.extend_from_slice(value);
        }
    });
    String::from_utf8_lossy(&decoded).into_owned().into()
}

fn tokenize(html: &str, mut visit: impl FnMut(CallbackEvent<'_>)) {
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        visit(event);
        None::<()>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

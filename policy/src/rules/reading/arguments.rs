//! A tool's arguments that hold JSON inside a string. The Python MCP server parses such a string
//! again, unless the tool takes text there.

use super::json::parse_document;
use crate::rules::{BodyLimits, Document, Rejection, RejectionKind};

/// A condition is evaluated once for each subset of them.
const MAX_EMBEDDED: usize = 6;

/// The arguments that a condition reads, and whose text is a JSON list, object or null.
pub fn embedded_json(
    args: &Document,
    is_read: impl Fn(&str) -> bool,
    limits: BodyLimits,
) -> Result<Vec<(&str, Document)>, Rejection> {
    let mut embedded = Vec::new();
    for (name, value) in args.root().entries().filter(|(name, _)| is_read(name)) {
        let text = value.as_str().unwrap_or_default().trim();
        if !matches!(text.as_bytes(), [b'[', .., b']'] | [b'{', .., b'}'] | b"null") {
            continue;
        }
        // Python also takes NaN, Infinity, repeated keys and deeper nesting.
        let plain = text.replace("NaN", "0").replace("Infinity", "0");
        match parse_document(text.as_bytes(), limits.max_nesting) {
            Ok(parsed) if embedded.len() < MAX_EMBEDDED => embedded.push((name, parsed)),
            Err(error)
                if error.kind == RejectionKind::BadRequest
                    && serde_json::from_str::<serde::de::IgnoredAny>(&plain).is_err() => {}
            _ => {
                return Err(Rejection::ambiguous(format!(
                    "The argument `{name}` has JSON inside a string, which servers could read in \
                     several ways. Send it as a list or an object."
                )));
            }
        }
    }
    Ok(embedded)
}

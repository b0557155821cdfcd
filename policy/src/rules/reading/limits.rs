//! The limits on what is parsed, and a search that spares most bodies a parse.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::rules::{Rejection, RejectionKind};

/// The most values that a body may hold. Each costs a few bytes beyond its text, and time.
pub const MAX_VALUES: usize = 1_000_000;

/// A quick search for a word. If its pattern did not compile, it always finds the word.
pub struct Prefilter(pub LazyLock<Result<Regex, regex::Error>>);

impl Prefilter {
    pub fn finds(&self, bytes: &[u8]) -> bool {
        self.0.as_ref().map_or(true, |pattern| pattern.is_match(bytes))
    }
}

pub fn too_many_values() -> Rejection {
    let detail =
        format!("The body holds more than {MAX_VALUES} values, which is too many to judge.");
    Rejection::new(RejectionKind::BodyTooLarge, detail)
}

pub fn too_deep(max_nesting: usize) -> Rejection {
    Rejection::malformed(format!(
        "The request's fields are nested more than {max_nesting} deep (--max-nesting)."
    ))
}

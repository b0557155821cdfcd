//! The limits on what is parsed, and a search that spares most bodies a parse.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::rules::{Rejection, RejectionKind};

/// The most values that a body may hold. Each costs a few bytes beyond its text, and time.
pub const MAX_VALUES: usize = 1_000_000;

/// Where a prefilter's first bytes come more often than this, its pattern is the quicker search.
const MAX_FALSE_STARTS: usize = 64;

/// A quick search for a word. If its pattern did not compile, it always finds the word.
pub struct Prefilter {
    /// Every match has one of these in it, in either case. None begins with a letter.
    pub pieces: [&'static [u8]; 3],
    pub pattern: LazyLock<Result<Regex, regex::Error>>,
}

impl Prefilter {
    pub fn finds(&self, bytes: &[u8]) -> bool {
        self.may_find(bytes) && self.pattern.as_ref().map_or(true, |it| it.is_match(bytes))
    }

    fn may_find(&self, bytes: &[u8]) -> bool {
        let [[one, ..], [two, ..], [three, ..]] = self.pieces else { return true };
        let is_at = |at: usize, piece: &[u8]| {
            bytes.get(at..at + piece.len()).is_some_and(|it| it.eq_ignore_ascii_case(piece))
        };
        memchr::memchr3_iter(*one, *two, *three, bytes).enumerate().any(|(count, at)| {
            count >= MAX_FALSE_STARTS || self.pieces.iter().any(|piece| is_at(at, piece))
        })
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

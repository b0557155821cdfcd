//! The ways in which servers could read one request. The rules judge every one of them.

pub mod body;
pub mod encoding;
pub mod form;
pub mod hosted;
pub mod json;
pub mod mcp;
pub mod method;
mod multipart;
pub mod path;

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::decision::{Rejection, RejectionKind};

/// The most values that a body may hold. Parsed, a value takes far more room than its text.
const MAX_VALUES: usize = 1_000_000;

/// A quick look for a word, which spares most bodies a parse. In doubt, it finds the word.
struct Sieve(LazyLock<Result<Regex, regex::Error>>);

impl Sieve {
    fn finds(&self, bytes: &[u8]) -> bool {
        self.0.as_ref().map_or(true, |pattern| pattern.is_match(bytes))
    }
}

fn too_many_values() -> Rejection {
    let detail =
        format!("The body holds more than {MAX_VALUES} values, which is too many to judge.");
    Rejection::new(RejectionKind::BodyTooLarge, detail)
}

fn too_deep(max_nesting: usize) -> Rejection {
    Rejection::malformed(format!(
        "The request's fields are nested more than {max_nesting} deep (--max-nesting)."
    ))
}

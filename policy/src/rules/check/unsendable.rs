//! The reasons why a request cannot be put to a check.

/// What one request may cause to be sent to a check.
pub const MAX_CALLS: usize = 10_000;
pub const MAX_BYTES: usize = 64 << 20;

/// Its text never quotes the request.
#[derive(Debug, thiserror::Error)]
pub enum Unsendable {
    #[error("`send` has no value: {0}")]
    Expression(String),
    #[error("it would take over {MAX_CALLS} calls or {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("`send` reads the fields of its {0}, which is malformed or can be read in two ways")]
    Ambiguous(&'static str),
}

//! What every part of the proxy needs of HTTP: bodies, headers, and refusals as responses.

pub mod body;
pub mod codex;
pub mod credentials;
pub mod headers;
pub mod hop;
pub mod refusal;
pub mod target;

/// The most header lines in a request or an answer.
pub const MAX_HEADERS: usize = 256;

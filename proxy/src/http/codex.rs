//! Codex retries a 403 from its model API five times, over WebSocket and then again over HTTP. So
//! it is refused with the statuses that it takes as final. Other clients are not affected.

use http::StatusCode;
use http::header::UPGRADE;
use http::request::Parts;

use super::headers;

/// The status to send in place of a 403, if this is Codex's call to its model.
pub fn final_status(head: &Parts) -> Option<StatusCode> {
    let originator = headers::first(&head.headers, "originator")?.as_bytes();
    let is_codex = originator.get(..5)?.eq_ignore_ascii_case(b"codex");
    (is_codex && head.uri.path().contains("/responses")).then(|| {
        match head.headers.contains_key(UPGRADE) {
            // Codex then goes on over plain HTTP, where its calls can be judged.
            true => StatusCode::UPGRADE_REQUIRED,
            false => StatusCode::BAD_REQUEST,
        }
    })
}

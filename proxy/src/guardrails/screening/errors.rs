//! The refusals for an answer that cannot be screened.

use crate::http::refusal::{Code, Refusal};

pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

pub fn unreadable(why: &str) -> Refusal {
    let detail = format!("The answer was withheld. It cannot be judged, because {why}.");
    Refusal::new(Code::UnreadableAnswer, detail)
}

pub fn too_large(max_bytes: usize) -> Refusal {
    unreadable(&format!("that needs more than {max_bytes} bytes (--max-body)"))
}

pub fn not_text() -> Refusal {
    unreadable("it has audio, images or other content that is not text")
}

pub fn wrong_type(field: &str) -> Refusal {
    unreadable(&format!("its `{field}` has the wrong type"))
}

pub fn broken() -> Refusal {
    let code = Code::UpstreamFailed { timed_out: false };
    Refusal::new(code, "The upstream's answer broke off before its end.")
}

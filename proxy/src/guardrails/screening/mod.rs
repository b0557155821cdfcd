//! Screens a model's answer: its text goes to a judge in windows, and nothing is delivered until
//! all that it says has been cleared.
//!
//! `events` splits a stream, `formats` reads each event into the `transcript`, `sieve` holds the
//! events until their windows are taken, and `stream` runs all of that against the judge.

mod calls;
mod events;
mod formats;
mod sieve;
mod stream;
#[cfg(test)]
mod tests;
mod transcript;

use holdshort_policy::rules::{BodyLimits, parse_json};
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Response};
use http_body_util::{BodyExt as _, LengthLimitError, Limited};
use serde::Serialize;

pub use self::calls::ToolCall;
use self::stream::Stream;
use self::transcript::Transcript;
use crate::http::body::{self, Body};
use crate::http::refusal::{Code, Refusal};
use crate::limits::cpu;

/// What a guardrail judges at one time.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Window {
    #[serde(rename = "window")]
    pub index: u64,
    pub text: String,
    /// The end of the text that this continues.
    pub before: String,
    pub tool_calls: Vec<ToolCall>,
    pub last: bool,
}

pub trait Judge: Send + 'static {
    /// Succeeds once the window is cleared and that is recorded.
    fn clear(&mut self, window: &Window) -> impl Future<Output = Result<(), Refusal>> + Send;

    /// The answer stops for a reason other than a verdict. Returns what to tell the caller.
    fn cut(&mut self, why: Refusal) -> Refusal;
}

/// Asks the upstream for an answer that can be read as it comes.
pub fn prepare(request: &mut HeaderMap) {
    request.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
}

/// `window` is the number of characters that gather before the judge is asked.
pub async fn screen(
    response: Response<Body>,
    window: usize,
    limits: BodyLimits,
    mut judge: impl Judge,
) -> Result<Response<Body>, Refusal> {
    // These are the provider's words, not the model's, and the caller needs them to back off.
    if !response.status().is_success() {
        return Ok(response);
    }
    let (mut head, body) = response.into_parts();
    let mut codings = head.headers.get_all(CONTENT_ENCODING).iter();
    if codings.any(|coding| !coding.as_bytes().eq_ignore_ascii_case(b"identity")) {
        return Err(judge.cut(unreadable("it is compressed")));
    }
    let body = if is_event_stream(&head.headers) {
        head.headers.remove(CONTENT_LENGTH);
        Stream::open(body, window, limits, judge).await?
    } else {
        let (windows, body) = read_whole(body, limits).await.map_err(|why| judge.cut(why))?;
        clear_all(&mut judge, &windows).await?;
        body
    };
    Ok(Response::from_parts(head, body))
}

fn is_event_stream(headers: &HeaderMap) -> bool {
    let value = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = value.and_then(|value| value.split(';').next());
    media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("text/event-stream"))
}

async fn read_whole(body: Body, limits: BodyLimits) -> Result<(Vec<Window>, Body), Refusal> {
    let collected = Limited::new(body, limits.max_bytes).collect().await;
    let bytes = collected
        .map_err(|error| if error.is::<LengthLimitError>() { too_large(limits) } else { broken() })?
        .to_bytes();
    let read = || {
        let answer = parse_json(&bytes, limits.max_nesting)
            .map_err(|_| unreadable("it is neither JSON nor an event stream"))?;
        let mut transcript = Transcript::new(limits);
        formats::read_whole(&answer, &mut transcript).map(|()| transcript.take_windows(true))
    };
    let windows = cpu::run_if(bytes.len() > cpu::LIGHT_BYTES, read).await?;
    Ok((windows, body::full(bytes)))
}

async fn clear_all(judge: &mut impl Judge, windows: &[Window]) -> Result<(), Refusal> {
    for window in windows {
        judge.clear(window).await?;
    }
    Ok(())
}

fn unreadable(why: &str) -> Refusal {
    let detail = format!("The answer must be screened, and cannot be: {why}.");
    Refusal { sent: true, ..Refusal::new(Code::UnreadableAnswer, detail) }
}

fn too_large(limits: BodyLimits) -> Refusal {
    unreadable(&format!("that would hold more than {} bytes (--max-body)", limits.max_bytes))
}

fn broken() -> Refusal {
    let code = Code::UpstreamFailed { timed_out: false };
    Refusal { sent: true, ..Refusal::new(code, "The upstream's answer broke off before its end.") }
}

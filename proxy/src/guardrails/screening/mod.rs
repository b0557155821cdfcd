//! Screens a model's answer. Its text goes to a judge in windows, and no part of the answer is
//! delivered until the windows that cover it have been cleared.
//!
//! `sse` splits a stream into events, `formats` reads each event into the `transcript`, `buffer`
//! holds the events, and `stream` delivers them once the judge has cleared their windows.

mod buffer;
mod calls;
mod errors;
mod formats;
mod json;
mod sse;
mod stream;
#[cfg(test)]
mod tests;
mod transcript;
mod window;

use bytes::Bytes;
use holdshort_policy::rules::BodyLimits;
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Response};
use http_body_util::BodyExt as _;

use self::buffer::EventBuffer;
use self::errors::{Result, broken, too_large, unreadable};
use self::transcript::Transcript;
pub use self::window::{Judge, Window};
use self::window::{clear_all, cut};
use crate::http::body::{self, Body};
use crate::limits::bytes::ByteBudget;
use crate::limits::cpu;

/// Asks the upstream for an answer that can be read as it arrives.
pub fn prepare(request: &mut HeaderMap) {
    request.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
}

/// `window` is the number of characters that gather before the judge is asked.
pub async fn screen(
    response: Response<Body>,
    window: usize,
    limits: BodyLimits,
    budget: &ByteBudget,
    mut judge: impl Judge,
) -> Result<Response<Body>> {
    // An error comes from the provider, not the model, and the caller needs it to back off.
    if !response.status().is_success() {
        return Ok(response);
    }
    let (mut head, body) = response.into_parts();
    let mut codings = head.headers.get_all(CONTENT_ENCODING).iter();
    if codings.any(|coding| !coding.as_bytes().eq_ignore_ascii_case(b"identity")) {
        return Err(cut(&mut judge, unreadable("it is compressed")));
    }
    let mut transcript = Transcript::new(limits, budget)?;
    let body = if is_event_stream(&head.headers) {
        head.headers.remove(CONTENT_LENGTH);
        stream::open(body, EventBuffer::new(window, transcript), judge).await?
    } else {
        let bytes = read_whole(body, &mut transcript).await.map_err(|why| cut(&mut judge, why))?;
        clear_all(&mut judge, &transcript.take_windows(true)).await?;
        body::full(bytes)
    };
    Ok(Response::from_parts(head, body))
}

fn is_event_stream(headers: &HeaderMap) -> bool {
    let value = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = value.and_then(|value| value.split(';').next());
    media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("text/event-stream"))
}

async fn read_whole(body: Body, transcript: &mut Transcript) -> Result<Bytes> {
    let bytes = collect(body, transcript.limits.max_bytes, &transcript.budget).await?;
    let read = || {
        let (answer, _memory) = transcript.parse(&bytes)?;
        formats::read_whole(&answer, transcript).and_then(|()| transcript.reserve(0))
    };
    cpu::run_if(bytes.len() > cpu::LIGHT_BYTES, read).await.map(|()| bytes)
}

async fn collect(mut body: Body, max_bytes: usize, budget: &ByteBudget) -> Result<Bytes> {
    let (mut bytes, mut memory) = (Vec::new(), budget.reserve(0)?);
    while let Some(frame) = body.frame().await {
        bytes.extend_from_slice(&frame.map_err(|_| broken())?.into_data().unwrap_or_default());
        if bytes.len() > max_bytes {
            return Err(too_large(max_bytes));
        }
        memory.resize(bytes.len())?;
    }
    Ok(memory.attach(bytes.into()))
}

//! Screens an answer. Its text and its tool calls go to a judge in windows, and no part of the
//! answer is delivered until the windows that cover it have been cleared.
//!
//! `sse` splits a stream into events. `formats` reads a model's events into the `transcript`, and
//! `text` finds the words in any other answer. `buffer` holds the events, and `stream` delivers them
//! once the judge has cleared their windows.

mod buffer;
mod calls;
mod delivered;
mod errors;
mod formats;
mod json;
mod local_calls;
mod sse;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod window;

use bytes::Bytes;
use holdshort_policy::rules::{BodyLimits, Screen, decode_content};
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Response};
use http_body_util::BodyExt as _;

use self::buffer::EventBuffer;
pub use self::delivered::{DeliveredCall, DeliveredCalls};
use self::errors::{Result, broken, too_large, unreadable};
use self::formats::Format;
pub use self::local_calls::local_calls;
use self::transcript::{TEXT, Transcript};
pub use self::window::{Judge, Window};
use self::window::{clear_all, cut};
use crate::http::body::{self, Body};
use crate::limits::bytes::ByteBudget;
use crate::limits::cpu;

/// Asks the upstream for an answer that can be read as it arrives.
pub fn prepare(request: &mut HeaderMap) {
    request.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
}

pub async fn screen(
    response: Response<Body>,
    terms: &Screen,
    limits: BodyLimits,
    budget: &ByteBudget,
    mut judge: impl Judge,
) -> Result<Response<Body>> {
    let is_from_model = terms.reads_model && response.status().is_success();
    // An error comes from the provider, not the model, and the caller needs it to back off.
    if !is_from_model && !terms.reads_text {
        return Ok(response);
    }
    let (mut head, mut body) = response.into_parts();
    if is_from_model && is_compressed(&head.headers) {
        return Err(cut(&mut judge, unreadable("it is compressed")));
    }
    let mut transcript = Transcript::new(terms, limits, budget);
    if !is_event_stream(&head.headers) {
        let read = read_whole(&head.headers, body, is_from_model, &mut transcript).await;
        let bytes = read.map_err(|why| cut(&mut judge, why))?;
        clear_all(&mut judge, &transcript.take_windows(!bytes.is_empty())).await?;
        return Ok(Response::from_parts(head, body::full(bytes)));
    }
    if is_compressed(&head.headers) {
        let read = async {
            decompress(&head.headers, collect(body, &transcript).await?, &transcript).await
        };
        body = body::full(read.await.map_err(|why| cut(&mut judge, why))?);
        head.headers.remove(CONTENT_ENCODING);
    }
    head.headers.remove(CONTENT_LENGTH);
    let buffer = match is_from_model {
        true => EventBuffer::new(terms.window, Format::Undecided, transcript),
        false => {
            // A client must not find other words by decoding the events in another charset.
            head.headers
                .insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream; charset=utf-8"));
            // The server may wait for a reply to an event, so no event waits for more text.
            EventBuffer::new(1, Format::Text, transcript)
        }
    };
    Ok(Response::from_parts(head, stream::open(body, buffer, judge).await?))
}

fn is_compressed(headers: &HeaderMap) -> bool {
    let mut codings = headers.get_all(CONTENT_ENCODING).iter();
    codings.any(|coding| !coding.as_bytes().eq_ignore_ascii_case(b"identity"))
}

pub fn is_event_stream(headers: &HeaderMap) -> bool {
    let value = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = value.and_then(|value| value.split(';').next());
    media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("text/event-stream"))
}

/// Adds the answer to the transcript, and returns its bytes as they came.
async fn read_whole(
    headers: &HeaderMap,
    body: Body,
    is_from_model: bool,
    out: &mut Transcript,
) -> Result<Bytes> {
    let bytes = collect(body, out).await?;
    let plain = decompress(headers, bytes.clone(), out).await?;
    let read = || {
        if is_from_model {
            let (mut answer, _memory) = out.parse(&plain)?;
            formats::read_whole(&mut answer, out)?;
        } else if !plain.is_empty() {
            let _memory = out.budget.reserve(plain.len() * text::MEMORY_FACTOR)?;
            out.append((0, TEXT), (0, 0), &text::of_body(headers, &plain)?)?;
        }
        out.reserve(0)
    };
    cpu::run_if(plain.len() > cpu::LIGHT_BYTES, read).await.map(|()| bytes)
}

async fn decompress(headers: &HeaderMap, bytes: Bytes, transcript: &Transcript) -> Result<Bytes> {
    if !is_compressed(headers) {
        return Ok(bytes);
    }
    let max_bytes = transcript.limits.max_bytes;
    let plain =
        cpu::run_if(true, || decode_content(headers, &bytes, max_bytes).map(Vec::from)).await;
    let why = "it is not valid gzip, deflate or zstd, or it expands past --max-body";
    let plain = plain.map_err(|_| unreadable(why))?;
    Ok(transcript.budget.reserve(plain.len())?.attach(plain.into()))
}

async fn collect(mut body: Body, transcript: &Transcript) -> Result<Bytes> {
    let max_bytes = transcript.limits.max_bytes;
    let (mut bytes, mut memory) = (Vec::new(), transcript.budget.empty());
    while let Some(frame) = body.frame().await {
        bytes.extend_from_slice(&frame.map_err(|_| broken())?.into_data().unwrap_or_default());
        if bytes.len() > max_bytes {
            return Err(too_large(max_bytes));
        }
        memory.resize(bytes.len())?;
    }
    Ok(memory.attach(bytes.into()))
}

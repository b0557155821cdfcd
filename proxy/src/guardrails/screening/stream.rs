//! Reads a stream into the buffer, and delivers its events as the judge clears them.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::unfold;
use futures_util::{Stream, StreamExt};
use http_body::Frame;
use http_body_util::{BodyExt as _, StreamBody};
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::buffer::EventBuffer;
use super::errors::{Result, broken};
use super::formats::Format;
use super::window::{Judge, clear_all, cut};
use crate::http::body::Body;
use crate::http::refusal::Refusal;
use crate::limits::cpu;

/// The caller gets a comment this often while events are withheld, so that it does not time out.
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_millis(500);

/// How long the upstream has to close its body after its last event.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// How long the caller has to read an error event before the body fails. When a stream is reset,
/// clients discard what they have not yet read, and the reason would be lost.
const ERROR_GRACE: Duration = Duration::from_secs(5);

struct Reader {
    body: Body,
    buffer: EventBuffer,
    failure: Option<Refusal>,
    activity: Arc<Activity>,
}

/// The reasons to keep the caller waiting. A stalled upstream is not one, so it looks stalled.
#[derive(Default)]
struct Activity {
    /// The upstream has sent something since the caller last got anything.
    has_received: AtomicBool,
    is_judging: AtomicBool,
}

enum State<J> {
    Open(Box<(Reader, J)>),
    /// The error event has been sent. The body fails too, for a client that does not read events.
    Failing(&'static str),
}

pub async fn open(body: Body, buffer: EventBuffer, mut judge: impl Judge) -> Result<Body> {
    let activity = Arc::<Activity>::default();
    let mut reader = Reader { body, buffer, failure: None, activity: activity.clone() };
    // Waiting for the first event lets a stream in an unknown format be refused with a status.
    if matches!(reader.buffer.format, Format::Undecided) {
        reader.read_event().await.map_err(|why| cut(&mut judge, why))?;
    }
    let first = Some(State::Open(Box::new((reader, judge))));
    let events = unfold(first, |state| async { Some(state?.next().await) });
    let frames = with_keep_alives(events, activity).map(|bytes| bytes.map(Frame::data));
    Ok(StreamBody::new(frames.fuse()).boxed_unsync())
}

/// Each item of `events` ends at the end of an event, so a comment may go between any two.
fn with_keep_alives(
    events: impl Stream<Item = anyhow::Result<Bytes>>,
    activity: Arc<Activity>,
) -> impl Stream<Item = anyhow::Result<Bytes>> {
    unfold((Box::pin(events), activity), |(mut events, activity)| async {
        let item = loop {
            let next = timeout(KEEP_ALIVE_INTERVAL, events.next()).await;
            let has_received = activity.has_received.swap(false, Relaxed);
            match next {
                Ok(item) => break item?,
                Err(_) if has_received || activity.is_judging.load(Relaxed) => {
                    break Ok(Bytes::from_static(b":\n\n"));
                }
                Err(_) => {}
            }
        };
        Some((item, (events, activity)))
    })
}

impl<J: Judge> State<J> {
    async fn next(self) -> (anyhow::Result<Bytes>, Option<Self>) {
        let mut open = match self {
            Self::Open(open) => open,
            Self::Failing(code) => {
                sleep(ERROR_GRACE).await;
                return (Err(anyhow::Error::msg(code)), None);
            }
        };
        let (reader, judge) = &mut *open;
        let result = reader.next_cleared(judge).await;
        reader.activity.is_judging.store(false, Relaxed);
        let why = match result {
            Ok((events, is_last)) => return (Ok(events), (!is_last).then_some(Self::Open(open))),
            Err(why) => why,
        };
        // A protocol's own last event ends the stream cleanly. A reset after it would cause retries.
        let is_final = !why.retryable && !why.code.is_upstreams();
        let last_events = match reader.buffer.format {
            Format::Responses if is_final => Some(error_event(&why) + &response_failed_event(&why)),
            Format::Text if let Some(answer) = judge.mcp_answer(&why) => {
                let json = answer.into_body().collect().await.unwrap_or_default().to_bytes();
                Some(format!("event: message\ndata: {}\n\n", String::from_utf8_lossy(&json).trim()))
            }
            _ => None,
        };
        match last_events {
            Some(events) => (Ok(events.into()), None),
            None => (Ok(error_event(&why).into()), Some(Self::Failing(why.code.name()))),
        }
    }
}

impl Reader {
    /// Returns the next events that may be delivered, and whether they are the last.
    async fn next_cleared(&mut self, judge: &mut impl Judge) -> Result<(Bytes, bool)> {
        self.read_while(|buffer| !buffer.is_due()).await;
        let due = self.failure.take().map_or_else(|| self.buffer.take(), Err);
        let (events, windows) = due.map_err(|why| cut(judge, why))?;
        let is_last = self.buffer.has_ended();
        self.activity.is_judging.store(true, Relaxed);
        let read_ahead = async {
            self.read_while(EventBuffer::may_read_ahead).await;
            pending().await
        };
        tokio::select! {
            biased;
            verdict = clear_all(judge, &windows) => verdict?,
            () = read_ahead => {}
        }
        if is_last {
            // Reading to the end records the answer as whole, and keeps its connection open.
            let drain = async { while let Some(Ok(_)) = self.body.frame().await {} };
            timeout(CLOSE_TIMEOUT, drain).await.ok();
        }
        Ok((events, is_last))
    }

    async fn read_while(&mut self, wanted: impl Fn(&EventBuffer) -> bool) {
        while self.failure.is_none() && wanted(&self.buffer) {
            self.failure = self.read_event().await.err();
        }
    }

    /// Cancelling this loses nothing.
    async fn read_event(&mut self) -> Result {
        while !self.buffer.has_ended() {
            let is_large = self.buffer.parser.size() > cpu::LIGHT_BYTES;
            if cpu::run_if(is_large, || self.buffer.advance()).await? {
                break;
            }
            match self.body.frame().await.transpose().map_err(|_| broken())? {
                Some(frame) => {
                    self.activity.has_received.store(true, Relaxed);
                    self.buffer.parser.input = frame.into_data().unwrap_or_default();
                }
                None => {
                    self.body = Body::default();
                    self.buffer.close()?;
                }
            }
        }
        Ok(())
    }
}

/// All three formats read this event as an error. OpenAI's SDKs raise on `error` in the data, and
/// Anthropic's raise on the event's name.
fn error_event(refusal: &Refusal) -> String {
    let (code, message) = (refusal.code.name(), refusal.message());
    let error = json!({ "type": code, "code": code, "message": message, "rule": refusal.rule, "next": refusal.next() });
    let data = json!({ "type": "error", "code": code, "message": message, "error": error });
    format!("event: error\ndata: {data}\n\n")
}

/// Codex ignores an error event, and retries a failed response unless it has one of a few codes.
fn response_failed_event(refusal: &Refusal) -> String {
    let message = format!("{} ({})", refusal.message(), refusal.code.name());
    let error = json!({ "code": "invalid_prompt", "message": message });
    let response =
        json!({ "object": "response", "status": "failed", "output": [], "error": error });
    let data = json!({ "type": "response.failed", "response": response });
    format!("event: response.failed\ndata: {data}\n\n")
}

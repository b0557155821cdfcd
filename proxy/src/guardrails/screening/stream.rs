//! Reads a stream into the buffer, and delivers its events as the judge clears them.

use std::future::pending;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::unfold;
use http_body::Frame;
use http_body_util::{BodyExt as _, StreamBody};
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::buffer::EventBuffer;
use super::errors::{Result, broken};
use super::window::{Judge, clear_all, cut};
use crate::http::body::Body;
use crate::http::refusal::Refusal;

/// How long the upstream has to close its body after its last event.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// How long the caller has to read an error event before the body fails. When a stream is reset,
/// clients discard what they have not yet read, and the reason would be lost.
const ERROR_GRACE: Duration = Duration::from_secs(5);

struct Reader {
    body: Body,
    buffer: EventBuffer,
    failure: Option<Refusal>,
}

enum State<J> {
    Open(Box<(Reader, J)>),
    /// The error event has been sent. The body fails too, for a client that does not read events.
    Failing(&'static str),
}

/// Waits for the first event, so that a stream in an unknown format is refused with a status.
pub async fn open(body: Body, buffer: EventBuffer, mut judge: impl Judge) -> Result<Body> {
    let mut reader = Reader { body, buffer, failure: None };
    reader.read_event().await.map_err(|why| cut(&mut judge, why))?;
    let frames = unfold(Some(State::Open(Box::new((reader, judge)))), |state| async {
        let (bytes, state) = state?.next().await;
        Some((bytes.map(Frame::data), state))
    });
    Ok(StreamBody::new(frames.fuse()).boxed_unsync())
}

impl<J: Judge> State<J> {
    async fn next(self) -> (anyhow::Result<Bytes>, Option<Self>) {
        match self {
            Self::Open(mut open) => match open.0.next_cleared(&mut open.1).await {
                Ok((events, is_last)) => (Ok(events), (!is_last).then_some(Self::Open(open))),
                Err(why) => (Ok(error_event(&why)), Some(Self::Failing(why.code.name()))),
            },
            Self::Failing(code) => {
                sleep(ERROR_GRACE).await;
                (Err(anyhow::Error::msg(code)), None)
            }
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
        while !self.buffer.has_ended() && !self.buffer.advance()? {
            match self.body.frame().await.transpose().map_err(|_| broken())? {
                Some(frame) => self.buffer.parser.input = frame.into_data().unwrap_or_default(),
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
fn error_event(refusal: &Refusal) -> Bytes {
    let (code, message) = (refusal.code.name(), &refusal.detail);
    let error = json!({ "type": code, "code": code, "message": message, "rule": refusal.rule });
    let data = json!({ "type": "error", "code": code, "message": message, "error": error });
    format!("event: error\ndata: {data}\n\n").into()
}

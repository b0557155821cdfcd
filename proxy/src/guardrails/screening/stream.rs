//! Runs a stream through the sieve and past the judge.

use std::future::pending;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::unfold;
use holdshort_policy::rules::BodyLimits;
use http_body::Frame;
use http_body_util::{BodyExt as _, StreamBody};
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::sieve::{Batch, Sieve};
use super::{Judge, broken, clear_all};
use crate::http::body::Body;
use crate::http::refusal::Refusal;

/// How long the upstream has to close its body after its last event.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// How long the caller has to read an error event before the body fails. Clients throw away what
/// they have not read of a stream that is reset, and the reason would go with it.
const READING_TIME: Duration = Duration::from_secs(5);

pub struct Stream<J> {
    source: Source,
    judge: J,
}

enum State<J> {
    Flowing(Box<Stream<J>>),
    /// The error event has gone. The body fails too, for a client that does not read events.
    Failing(&'static str),
    Over,
}

struct Source {
    body: Body,
    sieve: Sieve,
    failure: Option<Refusal>,
}

impl<J: Judge> Stream<J> {
    /// Waits for the first event, so that a stream of another kind is refused with a status.
    pub async fn open(
        body: Body,
        window: usize,
        limits: BodyLimits,
        mut judge: J,
    ) -> Result<Body, Refusal> {
        let mut source = Source { body, sieve: Sieve::new(window, limits), failure: None };
        source.read_event().await;
        if let Some(why) = source.failure {
            return Err(judge.cut(why));
        }
        let frames = unfold(State::Flowing(Box::new(Self { source, judge })), State::next);
        Ok(StreamBody::new(futures_util::StreamExt::fuse(frames)).boxed_unsync())
    }

    async fn next_cleared(&mut self) -> Result<Batch, Refusal> {
        let source = &mut self.source;
        source.read_while(|sieve| !sieve.is_due()).await;
        if let Some(why) = source.failure.take() {
            return Err(self.judge.cut(why));
        }
        let batch = source.sieve.take();
        let read_ahead = async {
            source.read_while(Sieve::may_read_ahead).await;
            pending().await
        };
        tokio::select! {
            biased;
            verdict = clear_all(&mut self.judge, &batch.windows) => verdict?,
            () = read_ahead => {}
        }
        if batch.is_last {
            // Read to its end, the upstream's answer is recorded as whole, and its connection kept.
            let drain = async { while let Some(Ok(_)) = source.body.frame().await {} };
            timeout(CLOSING_TIME, drain).await.ok();
        }
        Ok(batch)
    }
}

impl<J: Judge> State<J> {
    async fn next(self) -> Option<(anyhow::Result<Frame<Bytes>>, Self)> {
        let (bytes, state) = match self {
            Self::Flowing(mut stream) => match stream.next_cleared().await {
                Ok(batch) if batch.is_last => (batch.bytes, Self::Over),
                Ok(batch) => (batch.bytes, Self::Flowing(stream)),
                Err(refusal) => (error_event(&refusal), Self::Failing(refusal.code.name())),
            },
            Self::Failing(code) => {
                sleep(READING_TIME).await;
                return Some((Err(anyhow::Error::msg(code)), Self::Over));
            }
            Self::Over => return None,
        };
        Some((Ok(Frame::data(bytes)), state))
    }
}

impl Source {
    async fn read_while(&mut self, wanted: impl Fn(&Sieve) -> bool) {
        while self.failure.is_none() && wanted(&self.sieve) {
            self.read_event().await;
        }
    }

    /// Loses nothing if it is cancelled.
    async fn read_event(&mut self) {
        let read = async {
            while !self.sieve.has_ended() && !self.sieve.advance()? {
                match self.body.frame().await {
                    Some(Ok(frame)) => self.sieve.push(&frame.into_data().unwrap_or_default()),
                    Some(Err(_)) => return Err(broken()),
                    None => {
                        self.body = Body::default();
                        self.sieve.close()?;
                    }
                }
            }
            Ok(())
        };
        self.failure = read.await.err();
    }
}

/// One event that all three formats read as an error: OpenAI's SDKs raise on `error` in the data,
/// and Anthropic's on the event's name.
fn error_event(refusal: &Refusal) -> Bytes {
    let (code, message) = (refusal.code.name(), &refusal.detail);
    let error = json!({ "type": code, "code": code, "message": message, "rule": refusal.rule });
    let data = json!({ "type": "error", "code": code, "message": message, "error": error });
    format!("event: error\ndata: {data}\n\n").into()
}

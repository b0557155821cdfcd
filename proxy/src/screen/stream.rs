//! Runs a stream through the sieve and past the judge.

use std::future::pending;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::unfold;
use holdshort_policy::rules::BodyLimits;
use http_body::Frame;
use http_body_util::{BodyExt as _, StreamBody};
use serde_json::json;
use tokio::time::timeout;

use super::sieve::Sieve;
use super::{Judge, broken, clear_all};
use crate::body::Body;
use crate::refusal::Refusal;

/// How long the upstream has to close its body after its last event.
const CLOSING_TIME: Duration = Duration::from_secs(1);

pub struct Stream<J> {
    source: Source,
    judge: J,
    state: State,
}

enum State {
    Flowing,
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
        let frames = unfold(Self { source, judge, state: State::Flowing }, |mut stream| async {
            stream.next().await.map(|bytes| (bytes.map(Frame::data), stream))
        });
        Ok(StreamBody::new(futures_util::StreamExt::fuse(frames)).boxed_unsync())
    }

    async fn next(&mut self) -> Option<anyhow::Result<Bytes>> {
        match self.state {
            State::Flowing => Some(Ok(self.next_cleared().await.unwrap_or_else(|refusal| {
                self.state = State::Failing(refusal.code.name());
                self.source.body = Body::default();
                error_event(&refusal)
            }))),
            State::Failing(code) => {
                // hyper throws away what it has not flushed when a body fails.
                tokio::task::yield_now().await;
                self.state = State::Over;
                Some(Err(anyhow::Error::msg(code)))
            }
            State::Over => None,
        }
    }

    async fn next_cleared(&mut self) -> Result<Bytes, Refusal> {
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
            self.state = State::Over;
        }
        Ok(batch.bytes)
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

//! A request with an idempotency key. Once released it runs to its outcome, whatever its caller
//! does, and its answer is kept for its retries.

use std::sync::Arc;
use std::task::Poll;

use bytes::Bytes;
use futures_util::stream::poll_fn;
use holdshort_policy::gate::Fate;
use http::Response;
use http_body::{Body as _, Frame};
use http_body_util::{BodyExt as _, StreamBody};
use tokio::sync::{mpsc, oneshot};

use super::Pipeline;
use super::answer::Watched;
use super::forward::Departure;
use crate::gate::RequestGuard;
use crate::http::body::{Body, Whole, is_spent};
use crate::http::refusal::{Code, Refusal};
use holdshort_ledger::Permit;
use holdshort_ledger::answers::Stored;

/// The frames of an answer, and then `None`. If the channel closes before that, the answer was cut.
type Frames = mpsc::Sender<Option<Frame<Bytes>>>;

impl Pipeline {
    pub(super) async fn send_once(
        self: &Arc<Self>,
        departure: Departure,
        receipt: Arc<str>,
    ) -> Result<Response<Body>, Refusal> {
        let (to_caller, answer) = oneshot::channel();
        self.tasks.spawn(self.clone().see_through(departure, receipt, to_caller));
        answer.await.unwrap_or_else(|_| {
            let detail = "The sidecar stopped while the request was in flight.";
            Err(Refusal::new(Code::UpstreamFailed { timed_out: false }, detail))
        })
    }

    /// The caller does not see the end of the answer until it is kept and the outcome is on disk,
    /// so one that has seen it gets it again, even after a crash.
    async fn see_through(
        self: Arc<Self>,
        departure: Departure,
        receipt: Arc<str>,
        to_caller: oneshot::Sender<Result<Response<Body>, Refusal>>,
    ) {
        let guard = departure.guard.clone();
        let (head, mut body) = match self.send(departure).await {
            Ok(response) => response.into_parts(),
            Err(refusal) => {
                // A caller that is told to try again finds the key free, even after a crash.
                if matches!(refusal.code, Code::UpstreamUnreachable { .. } | Code::Overloaded) {
                    guard.settle();
                    let _ = self.ledger.flush().await;
                }
                return drop(to_caller.send(Err(refusal)));
            }
        };
        let (status, headers) = (head.status, head.headers.clone());
        let keep = async |body: Option<Whole>| {
            let did_nothing = Fate::Answered { status: status.as_u16() }.did_nothing();
            if let Some(Whole { bytes: body, trailers }) = body.filter(|_| !did_nothing) {
                self.answers.put(&receipt, &Stored { status, headers, body, trailers }).await;
            }
            guard.settle();
            // The upstream has acted, so its answer goes to the caller even if the disk is full.
            let _ = self.ledger.flush().await;
        };
        if body.is_end_stream() {
            keep(Some(Whole::default())).await;
            return drop(to_caller.send(Ok(Response::from_parts(head, body))));
        }

        let (frames, relayed) = channel(guard.clone());
        drop(to_caller.send(Ok(Response::from_parts(head, relayed))));
        let (mut bytes, mut trailers) = (Some(Vec::new()), None);
        let last = loop {
            let frame = match body.frame().await {
                Some(Ok(frame)) => frame,
                Some(Err(_)) => return guard.settle(),
                None => break None,
            };
            if let Some(data) = frame.data_ref() {
                bytes =
                    bytes.filter(|bytes| bytes.len() + data.len() <= self.limits.max_stored_answer);
                bytes.iter_mut().for_each(|bytes| bytes.extend_from_slice(data));
            }
            trailers = frame.trailers_ref().cloned();
            if trailers.is_some() || is_spent(&body) {
                break Some(frame);
            }
            // If the caller has left, the rest is read all the same.
            let _ = frames.send(Some(frame)).await;
        };
        keep(bytes.map(|bytes| Whole { bytes: bytes.into(), trailers })).await;
        for frame in last.map(Some).into_iter().chain([None]) {
            let _ = frames.send(frame).await;
        }
    }

    /// The answer that an earlier request got. The permit shows that this retry has been recorded.
    pub(super) async fn replay(
        &self,
        _: Permit,
        original: &str,
    ) -> Result<Response<Body>, Refusal> {
        let Stored { status, headers, body, trailers } = self.answers.get(original).await?.ok_or_else(|| {
            Refusal::new(
                Code::AnswerNotKept,
                "The request with this idempotency key was answered, but the answer was not kept \
                 (--max-stored-answer, --max-stored-bytes). It will not be sent again: ask the \
                 service for the result.",
            )
        })?;
        let mut response = Response::new(Whole { bytes: body, trailers }.into_body());
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        Ok(response)
    }
}

fn channel(guard: Arc<RequestGuard>) -> (Frames, Body) {
    let (frames, mut receiver) = mpsc::channel(4);
    let stream = poll_fn(move |context| match receiver.poll_recv(context) {
        Poll::Ready(Some(frame)) => Poll::Ready(Option::map(frame, Ok)),
        Poll::Ready(None) => Poll::Ready(Some(Err(anyhow::anyhow!("the answer was cut")))),
        Poll::Pending => Poll::Pending,
    });
    (frames, Watched::new(StreamBody::new(stream), guard).boxed_unsync())
}

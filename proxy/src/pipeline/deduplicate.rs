//! Step 5, deduplicate: at most one request goes upstream under an idempotency key. The gate decides
//! which one does. Its answer is stored here, and its retries are given that answer.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream::poll_fn;
use holdshort_ledger::Withheld;
use holdshort_ledger::answers::Stored;
use holdshort_policy::gate::{Idempotency, Outcome};
use http::{Response, StatusCode};
use http_body::{Body as _, Frame};
use http_body_util::{BodyExt as _, StreamBody};
use tokio::sync::{mpsc, oneshot};

use super::body::GuardedBody;
use super::context::{Pipeline, RequestContext};
use crate::gate::{PendingRelease, RequestGuard};
use crate::http::body::{Body, BufferedBody, is_spent};
use crate::http::refusal::{Code, Refusal};
use crate::limits::bytes::Reservation;

type Answer = Result<Response<Body>, Refusal>;

/// What the gate needs to tell a retry from another request under the same key.
pub(super) fn terms(ctx: &RequestContext) -> Option<Idempotency> {
    let (host, fingerprint) = ctx.idempotency.clone()?;
    let (receipt, upstream_honours_keys) =
        (ctx.fields.receipt.clone(), ctx.terms.upstream_honours_keys);
    let hop = ctx.hop.as_ref().map_or(fingerprint, |hop| hop.digest());
    Some(Idempotency { host, fingerprint, receipt, upstream_honours_keys, hop })
}

/// The answer that the original got, if the gate has found this request to be a retry.
pub(super) async fn stored_answer(
    ctx: &RequestContext,
    release: &PendingRelease,
) -> Result<Option<Box<Withheld<Response<Body>>>>, Refusal> {
    let Some(original) = &release.replay else { return Ok(None) };
    let detail = "The request with this idempotency key was answered, but the answer was not kept \
                  (--max-stored-answer, --max-stored-bytes), or was a WebSocket. Only the service \
                  has the result.";
    let stored = Box::pin(ctx.pipeline.answers.get(original)).await?;
    let Stored { status, headers, body, trailers } =
        stored.ok_or_else(|| Refusal::new(Code::AnswerNotKept, detail))?;
    let bytes = ctx.budget.reserve(body.len())?.attach(body);
    let mut answer = Response::new(BufferedBody { bytes, trailers }.into_body());
    (*answer.status_mut(), *answer.headers_mut()) = (status, headers);
    Ok(Some(ctx.withhold(answer).into()))
}

/// Runs the exchange in a task of its own, so that it reaches its outcome whatever the caller does.
pub(super) async fn send_and_store(
    ctx: &mut RequestContext,
    exchange: impl Future<Output = Answer> + Send + 'static,
) -> Answer {
    let (to_caller, answer) = oneshot::channel();
    let (pipeline, guard) = (ctx.pipeline.clone(), ctx.guard.clone());
    let (receipt, reservation) = (ctx.fields.receipt.clone(), ctx.budget.empty());
    let hop = ctx.hop.take();
    ctx.pipeline.tasks.spawn(async move {
        match exchange.await {
            // A WebSocket has no answer that a retry could be given.
            Ok(answer) if answer.status() == StatusCode::SWITCHING_PROTOCOLS => {
                guard.settle_key(answer.status().as_u16());
                drop(to_caller.send(Ok(answer)));
            }
            Ok(answer) => {
                if let Some(next) = hop.and_then(|hop| hop.next(&answer)) {
                    guard.redirected(next.digest());
                }
                relay_and_store(&pipeline, guard, &receipt, reservation, answer, to_caller).await
            }
            Err(refusal) => {
                // A caller that is told to try again finds the key free, even after a crash.
                if matches!(refusal.code, Code::UpstreamUnreachable { .. } | Code::Overloaded) {
                    guard.settle();
                    let _ = pipeline.ledger.flush().await;
                }
                drop(to_caller.send(Err(refusal)));
            }
        }
    });
    answer.await.unwrap_or_else(|_| {
        let detail = "The sidecar stopped while the request was in flight.";
        Err(Refusal::new(Code::UpstreamFailed { timed_out: false }, detail))
    })
}

/// The caller does not see the end of the answer until it is stored and the outcome is on disk. So
/// a caller that has seen an answer gets it again, even after a crash.
async fn relay_and_store(
    pipeline: &Pipeline,
    guard: Arc<RequestGuard>,
    receipt: &str,
    mut reservation: Reservation,
    answer: Response<Body>,
    to_caller: oneshot::Sender<Answer>,
) {
    let (head, mut body) = answer.into_parts();
    let (status, headers) = (head.status, head.headers.clone());
    let store = async |body: Option<Bytes>, trailers| {
        let did_nothing = Outcome::Answered { status: status.as_u16() }.did_nothing();
        if let Some(body) = body.filter(|_| !did_nothing) {
            pipeline.answers.put(receipt, &Stored { status, headers, body, trailers }).await;
        }
        guard.settle();
        // The upstream has acted, so its answer goes to the caller even if the disk is full.
        let _ = pipeline.ledger.flush().await;
    };
    if body.is_end_stream() {
        store(Some(Bytes::new()), None).await;
        return drop(to_caller.send(Ok(Response::from_parts(head, body))));
    }

    // The frames are followed by `None`. If the channel closes before that, the answer was cut.
    let (frames, mut receiver) = mpsc::channel::<Option<Frame<Bytes>>>(4);
    let relayed = poll_fn(move |context| {
        let cut = || Some(Err(anyhow::anyhow!("the answer was cut")));
        receiver.poll_recv(context).map(|next| next.map_or_else(cut, |frame| frame.map(Ok)))
    });
    let relayed = GuardedBody::wrap(StreamBody::new(relayed), guard.clone());
    drop(to_caller.send(Ok(Response::from_parts(head, relayed))));
    let (mut bytes, mut trailers) = (Some(Vec::new()), None);
    let last = loop {
        let Ok(frame) = body.frame().await.transpose() else { return guard.settle() };
        let Some(frame) = frame else { break None };
        if let Some(data) = frame.data_ref() {
            bytes = bytes.filter(|bytes| {
                let length = bytes.len() + data.len();
                length <= pipeline.limits.max_stored_answer && reservation.resize(length).is_ok()
            });
            bytes.iter_mut().for_each(|bytes| bytes.extend_from_slice(data));
        }
        trailers = frame.trailers_ref().cloned();
        if trailers.is_some() || is_spent(&body) {
            break Some(frame);
        }
        // If the caller has left, the rest is read all the same.
        let _ = frames.send(Some(frame)).await;
    };
    store(bytes.map(Bytes::from), trailers).await;
    for frame in last.map(Some).into_iter().chain([None]) {
        let _ = frames.send(frame).await;
    }
}

//! The one wrapper for a body in transit, in either direction. It stops when its request is cut or
//! when it idles, and then it fails, so that it never ends as if it were whole.

use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use anyhow::Error;
use bytes::Bytes;
use futures_util::future::BoxFuture;
use holdshort_ledger::OutcomeKind;
use http::StatusCode;
use http_body::{Body as HttpBody, Frame, SizeHint};
use http_body_util::BodyExt as _;
use parking_lot::Mutex;
use tokio::time::{Instant, Sleep, sleep, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use crate::gate::{Progress, RequestGuard};
use crate::http::body::{Body, is_spent};
use crate::http::hop;
use crate::http::refusal::Refusal;

/// An answer of a known length up to this fits in the caller's buffers, so it cannot stall.
const NEVER_STALLS: u64 = 16 * 1024;

type NextFrame = Option<Result<Frame<Bytes>, Error>>;

pub(super) struct GuardedBody<B> {
    inner: Inner<B>,
    guard: Arc<RequestGuard>,
    /// This is set for the upstream's answer, whose end is the request's outcome.
    answer: Option<Answer>,
    /// It is made when first needed, since most bodies never have to wait.
    cut: Option<BoxFuture<'static, ()>>,
    failure: Option<Error>,
}

enum Inner<B> {
    Owned(B),
    /// The task that closes a stalled answer takes it away when the request is cut.
    Shared(Arc<Mutex<Option<B>>>),
}

impl<B> Inner<B> {
    fn read<T>(&self, read: impl FnOnce(&B) -> T) -> Option<T> {
        match self {
            Self::Owned(body) => Some(read(body)),
            Self::Shared(body) => body.lock().as_ref().map(read),
        }
    }

    fn update<T>(&mut self, update: impl FnOnce(&mut B) -> T) -> Option<T> {
        match self {
            Self::Owned(body) => Some(update(body)),
            Self::Shared(body) => body.lock().as_mut().map(update),
        }
    }
}

struct Answer {
    status: u16,
    idle_timeout: Duration,
    idle: Option<Pin<Box<Sleep>>>,
    /// A caller that has stopped reading never polls the body, so this task closes it on a cut.
    closer: Option<AbortOnDropHandle<()>>,
}

impl<B: HttpBody<Data = Bytes, Error: Into<Error>> + Send + Unpin + 'static> GuardedBody<B> {
    pub fn wrap(body: B, guard: Arc<RequestGuard>) -> Body {
        let inner = Inner::Owned(body);
        Self { inner, guard, answer: None, cut: None, failure: None }.boxed_unsync()
    }

    pub fn from_upstream(
        body: B,
        guard: Arc<RequestGuard>,
        status: StatusCode,
        idle_timeout: Duration,
    ) -> Body {
        let is_whole = is_spent(&body) && status != StatusCode::SWITCHING_PROTOCOLS;
        let status = status.as_u16();
        let unfinished = Progress::unfinished(OutcomeKind::Cut, Some(status));
        guard.set_progress(if is_whole { Progress::answered(status) } else { unfinished });
        let may_stall = body.size_hint().upper().is_none_or(|length| length > NEVER_STALLS);
        let (inner, closer) = if may_stall {
            let inner = Arc::new(Mutex::new(Some(body)));
            let shared = Inner::Shared(inner.clone());
            let (cut, guard) = (guard.cut_signal(), Arc::downgrade(&guard));
            let closer = tokio::spawn(async move {
                cut.await;
                drop(inner.lock().take());
                if let Some(guard) = guard.upgrade() {
                    guard.set_error(guard.until_cut().await.code.name());
                    guard.settle();
                }
            });
            (shared, Some(AbortOnDropHandle::new(closer)))
        } else {
            (Inner::Owned(body), None)
        };
        let answer = Some(Answer { status, idle_timeout, idle: None, closer });
        Self { inner, guard, answer, cut: None, failure: None }.boxed_unsync()
    }

    /// An error is the code with which the request's outcome is recorded.
    fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Result<NextFrame, &'static str>> {
        let cut_code = || self.guard.cut().map(|refusal| refusal.code.name());
        let poll = |body: &mut B| (Pin::new(&mut *body).poll_frame(context), is_spent(body));
        let polled = if cut_code().is_none() { self.inner.update(poll) } else { None };
        let Some((next, is_spent)) = polled else {
            return Poll::Ready(Err(cut_code().unwrap_or("cut")));
        };
        let Poll::Ready(next) = next else {
            if let Some(Answer { idle, idle_timeout, .. }) = &mut self.answer {
                let idle = idle.get_or_insert_with(|| Box::pin(sleep(*idle_timeout)));
                if idle.as_mut().poll(context).is_ready() {
                    return Poll::Ready(Err("idle_timeout"));
                }
            }
            let cut = self.cut.get_or_insert_with(|| Box::pin(self.guard.cut_signal()));
            return cut.as_mut().poll(context).map(|()| Err(cut_code().unwrap_or("cut")));
        };
        if let Some(answer) = &mut self.answer {
            let Ok(frame) = next.as_ref().map(Result::as_ref).transpose() else {
                return Poll::Ready(Err("upstream_failed"));
            };
            answer.idle = None;
            if frame.is_none_or(Frame::is_trailers) || is_spent {
                answer.closer = None;
                self.guard.set_progress(Progress::answered(answer.status));
            }
        }
        Poll::Ready(Ok(next.map(|next| next.map_err(Into::into))))
    }
}

impl<B: HttpBody<Data = Bytes, Error: Into<Error>> + Send + Unpin + 'static> HttpBody
    for GuardedBody<B>
{
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<NextFrame> {
        if let Some(failure) = self.failure.take() {
            return Poll::Ready(Some(Err(failure)));
        }
        self.failure = Some(match ready!(self.poll_next(context)) {
            Ok(None) => return Poll::Ready(None),
            Ok(Some(Ok(mut frame))) => {
                frame.trailers_mut().into_iter().for_each(hop::strip);
                return Poll::Ready(Some(Ok(frame)));
            }
            Ok(Some(Err(error))) => error,
            Err(code) => {
                self.guard.set_error(code);
                Error::msg(code)
            }
        });
        // hyper discards what it has not flushed when a body fails, so it gets to flush first.
        context.waker().wake_by_ref();
        Poll::Pending
    }

    fn is_end_stream(&self) -> bool {
        self.failure.is_none() && self.inner.read(B::is_end_stream) == Some(true)
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.read(B::size_hint).unwrap_or_default()
    }
}

/// When an upload or a tunnel last moved.
pub(super) struct Activity {
    last: Mutex<Instant>,
    /// This is set if an upload failed for a reason that is not the upstream's.
    pub error: OnceLock<Refusal>,
}

impl Activity {
    pub fn new() -> Self {
        Self { last: Instant::now().into(), error: OnceLock::new() }
    }

    pub fn touch(&self) {
        *self.last.lock() = Instant::now();
    }

    pub async fn until_idle(&self, timeout: Duration) {
        loop {
            let last = *self.last.lock();
            sleep_until(last + timeout).await;
            if *self.last.lock() == last {
                return;
            }
        }
    }
}

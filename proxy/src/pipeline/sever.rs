//! Hangs up on the upstream when a request is cut, even if nobody is reading its answer. A body
//! learns of a cut only when it is polled, and a caller that has stopped reading never polls it.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use http_body::{Body, Frame, SizeHint};
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::gate::RequestGuard;

/// An answer of a known length up to this fits in the caller's buffers, so it needs no watcher.
const SMALL: u64 = 16 * 1024;

pub(super) struct Severable<B> {
    body: Arc<Mutex<Option<B>>>,
    watcher: Option<AbortOnDropHandle<()>>,
}

impl<B: Body + Send + 'static> Severable<B> {
    pub fn new(body: B, guard: &Arc<RequestGuard>) -> Self {
        let may_stall = body.size_hint().upper().is_none_or(|length| length > SMALL);
        let body = Arc::new(Mutex::new(Some(body)));
        let watcher = may_stall.then(|| {
            let (cut, guard, body) = (guard.cut_signal(), Arc::downgrade(guard), body.clone());
            AbortOnDropHandle::new(tokio::spawn(async move {
                cut.await;
                drop(body.lock().take());
                if let Some(guard) = guard.upgrade() {
                    guard.blame(guard.cut().map_or("cut", |refusal| refusal.code.name()));
                    guard.settle();
                }
            }))
        });
        Self { body, watcher }
    }
}

impl<B: Body + Unpin> Body for Severable<B> {
    type Data = B::Data;
    type Error = B::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<B::Data>, B::Error>>> {
        // Once severed it must not seem to end: the body around it sees the cut, and fails.
        let next = ready!(match &mut *self.body.lock() {
            Some(body) => Pin::new(body).poll_frame(context),
            None => Poll::Pending,
        });
        if next.is_none() || self.is_end_stream() {
            self.watcher = None;
        }
        Poll::Ready(next)
    }

    fn is_end_stream(&self) -> bool {
        self.body.lock().as_ref().is_some_and(B::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.lock().as_ref().map(B::size_hint).unwrap_or_default()
    }
}

//! A body on its way through. It stops when its request is cut or it idles, and then it fails, so
//! that it never ends as if it were whole.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use anyhow::Error;
use bytes::Bytes;
use http::StatusCode;
use http_body::{Body, Frame, SizeHint};
use tokio::time::{Instant, Sleep, sleep};
use tokio_util::sync::WaitForCancellationFutureOwned;

use crate::gate::{Report, RequestGuard};
use crate::http::body::is_spent;
use crate::http::hop;
use holdshort_ledger::Outcome;

pub(super) struct Watched<B> {
    body: B,
    guard: Arc<RequestGuard>,
    /// Set if this is the upstream's answer, whose end is the request's outcome.
    answer: Option<Answer>,
    /// Made when first needed: most bodies never have to wait.
    cut: Option<Pin<Box<WaitForCancellationFutureOwned>>>,
    failure: Option<Error>,
}

struct Answer {
    status: u16,
    idle_timeout: Duration,
    idle: Option<Pin<Box<Sleep>>>,
    waiting: bool,
}

type Next = Option<Result<Frame<Bytes>, Error>>;

impl<B: Body<Data = Bytes, Error = Error> + Unpin> Watched<B> {
    pub fn new(body: B, guard: Arc<RequestGuard>) -> Self {
        Self { body, guard, answer: None, cut: None, failure: None }
    }

    pub fn from_upstream(
        body: B,
        guard: Arc<RequestGuard>,
        status: StatusCode,
        idle_timeout: Duration,
    ) -> Self {
        let is_whole = is_spent(&body) && status != StatusCode::SWITCHING_PROTOCOLS;
        let status = status.as_u16();
        guard.report(match is_whole {
            true => Report::answered(status),
            false => Report::unfinished(Outcome::Cut, Some(status)),
        });
        let answer = Answer { status, idle_timeout, idle: None, waiting: false };
        Self { answer: Some(answer), ..Self::new(body, guard) }
    }

    fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Next> {
        let fail = |guard: &RequestGuard, code: &'static str| {
            guard.blame(code);
            Poll::Ready(Some(Err(Error::msg(code))))
        };
        if let Some(refusal) = self.guard.cut() {
            return fail(&self.guard, refusal.code.name());
        }
        match (Pin::new(&mut self.body).poll_frame(context), &mut self.answer) {
            (Poll::Ready(Some(Err(_))), Some(_)) => fail(&self.guard, "upstream_failed"),
            (Poll::Ready(next), Some(answer)) => {
                answer.waiting = false;
                let is_last =
                    next.as_ref().is_none_or(|next| next.as_ref().is_ok_and(Frame::is_trailers));
                if is_last || is_spent(&self.body) {
                    self.guard.report(Report::answered(answer.status));
                }
                Poll::Ready(next)
            }
            (Poll::Ready(next), None) => Poll::Ready(next),
            (Poll::Pending, answer) => {
                if answer.as_mut().is_some_and(|answer| answer.poll_idle(context).is_ready()) {
                    return fail(&self.guard, "idle_timeout");
                }
                let cut = self.cut.get_or_insert_with(|| Box::pin(self.guard.cut_signal()));
                ready!(cut.as_mut().poll(context));
                fail(&self.guard, self.guard.cut().map_or("cut", |refusal| refusal.code.name()))
            }
        }
    }
}

impl Answer {
    fn poll_idle(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let idle = self.idle.get_or_insert_with(|| Box::pin(sleep(self.idle_timeout)));
        if !std::mem::replace(&mut self.waiting, true) {
            idle.as_mut().reset(Instant::now() + self.idle_timeout);
        }
        idle.as_mut().poll(context)
    }
}

impl<B: Body<Data = Bytes, Error = Error> + Unpin> Body for Watched<B> {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Next> {
        if let Some(failure) = self.failure.take() {
            return Poll::Ready(Some(Err(failure)));
        }
        match ready!(self.poll_next(context)) {
            // hyper throws away what it has not flushed when a body fails, so it gets a turn first.
            Some(Err(failure)) => {
                self.failure = Some(failure);
                context.waker().wake_by_ref();
                Poll::Pending
            }
            Some(Ok(mut frame)) => {
                frame.trailers_mut().into_iter().for_each(hop::strip);
                Poll::Ready(Some(Ok(frame)))
            }
            None => Poll::Ready(None),
        }
    }

    fn is_end_stream(&self) -> bool {
        self.failure.is_none() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

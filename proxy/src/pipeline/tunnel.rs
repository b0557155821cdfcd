//! Streams that are judged once and then relayed: opaque tunnels and WebSockets.

use std::time::Duration;

use holdshort_ledger::{OutcomeKind, Permit};
use http::{Response, StatusCode};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional};
use tokio_util::io::{InspectReader, InspectWriter};

use super::body::Activity;
use super::context::{Payload, RequestContext};
use crate::gate::{Progress, RequestGuard};
use crate::http::body::Body;
use crate::http::refusal::Refusal;
use crate::http::target::Target;

pub(super) async fn open(
    ctx: &RequestContext,
    permit: Permit,
    target: &Target,
    caller: OnUpgrade,
) -> Result<Response<Body>, Refusal> {
    let (guard, idle_timeout) = (ctx.guard.clone(), ctx.pipeline.limits.idle_timeout);
    let dial = ctx.pipeline.upstream.tunnel(permit, ctx.withhold(target.clone()), ctx.terms.reach);
    let (upstream, descriptor) = tokio::select! {
        biased;
        refusal = guard.until_cut() => return Err(refusal),
        upstream = dial => upstream?,
    };
    ctx.pipeline.tasks.spawn(async move {
        if let Ok(caller) = caller.await {
            relay(&guard, StatusCode::OK, TokioIo::new(caller), upstream, idle_timeout).await;
        }
        drop(descriptor);
    });
    Ok(Response::default())
}

/// After a 101, joins the caller's connection to the upstream's.
pub(super) fn join_if_upgraded(ctx: &mut RequestContext, answer: &mut Response<Body>) {
    let (status, Payload::Http(request)) = (answer.status(), &mut ctx.payload) else { return };
    let upgrade = request.upgrade.take().filter(|_| status == StatusCode::SWITCHING_PROTOCOLS);
    let Some((_, caller)) = upgrade else { return };
    let upstream = hyper::upgrade::on(answer);
    let (guard, idle_timeout) = (ctx.guard.clone(), ctx.pipeline.limits.idle_timeout);
    ctx.pipeline.tasks.spawn(async move {
        if let Ok((caller, upstream)) = tokio::try_join!(caller, upstream) {
            relay(&guard, status, TokioIo::new(caller), TokioIo::new(upstream), idle_timeout).await;
        }
    });
}

async fn relay(
    guard: &RequestGuard,
    status: StatusCode,
    caller: impl AsyncRead + AsyncWrite + Unpin,
    mut upstream: impl AsyncRead + AsyncWrite + Unpin,
    idle_timeout: Duration,
) {
    guard.set_progress(Progress::unfinished(OutcomeKind::Cut, Some(status.as_u16())));
    let activity = Activity::new();
    let touch = |_: &[u8]| activity.touch();
    let mut caller = InspectWriter::new(InspectReader::new(caller, touch), touch);
    tokio::select! {
        biased;
        refusal = guard.until_cut() => guard.set_error(refusal.code.name()),
        result = copy_bidirectional(&mut caller, &mut upstream) => match result {
            Ok(_) => guard.set_progress(Progress::answered(status.as_u16())),
            Err(_) => guard.set_error("connection_lost"),
        },
        () = activity.until_idle(idle_timeout) => guard.set_error("idle_timeout"),
    }
}

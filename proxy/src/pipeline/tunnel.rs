//! CONNECT, and the streams that are judged once and then relayed: opaque tunnels and WebSockets.

use std::sync::Arc;
use std::time::Duration;

use http::request::Parts;
use http::{Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional};
use tokio::time::Instant;
use tokio_util::io::{InspectReader, InspectWriter};

use super::call::Call;
use super::decide::Intent;
use super::forward::until_idle;
use super::identify::named_run;
use super::request::Proxied;
use super::target::Target;
use super::{Pipeline, digest};
use crate::gate::{Report, RequestGuard};
use crate::http::body::Body;
use crate::http::refusal::Refusal;
use crate::limits::Peer;
use holdshort_ledger::Outcome;

/// A tunnel that ends here. Nothing is dialled for it: each request inside is judged by itself.
#[derive(Debug)]
pub struct Intercepted {
    pub target: Target,
    /// The run of those requests inside that name none.
    pub run: Option<Arc<str>>,
    pub server_name: Option<String>,
}

pub enum Connect {
    Intercept(Intercepted, OnUpgrade),
    Answered(Response<Body>),
}

impl Pipeline {
    pub async fn connect(&self, mut request: Request<Incoming>, peer: Peer) -> Connect {
        let caller = hyper::upgrade::on(&mut request);
        let (head, _) = request.into_parts();
        let target = Target::of_connect(&head);
        let user = self.proxy_user(&head.headers);
        if let (Ok(target), Ok(user), Ok(run)) = (&target, &user, named_run(&head.headers))
            && !self.gate.rulebook().policy.tunnels(&target.host, target.port)
        {
            let (target, run) = (target.clone(), run.or_else(|| user.clone()));
            return Connect::Intercept(Intercepted { target, run, server_name: None }, caller);
        }

        let mut call = match self.begin(peer) {
            Ok(call) => call,
            Err(refusal) => return Connect::Answered(refusal.response()),
        };
        call.case.method = Some(head.method.as_str().into());
        call.aim(target.as_ref().ok());
        let result = async { self.open_opaque(&mut call, &head, &target?, user?, caller).await };
        let result = result.await;
        Connect::Answered(self.conclude(call, result).await)
    }

    async fn open_opaque(
        &self,
        call: &mut Call,
        head: &Parts,
        target: &Target,
        user: Option<Arc<str>>,
        caller: OnUpgrade,
    ) -> Result<Response<Body>, Refusal> {
        self.read_names(call, head, user).await?;
        call.case.scope.request = Some(digest::of_tunnel(call.case.scope.run.as_deref(), target));
        let (passage, ruling) = self.clear_request(call, &mut Intent::Tunnel(target)).await?;
        let guard = call.guard.clone();
        self.take_turn(&guard, target).await?;
        let dial =
            self.upstream.tunnel(passage.permit, &target.host, target.port, ruling.terms.reach);
        let (upstream, descriptor) = tokio::select! {
            biased;
            refusal = guard.until_cut() => return Err(refusal),
            upstream = dial => upstream?,
        };
        let idle_timeout = self.limits.idle_timeout;
        self.tasks.spawn(async move {
            if let Ok(caller) = caller.await {
                relay(&guard, StatusCode::OK, TokioIo::new(caller), upstream, idle_timeout).await;
            }
            drop(descriptor);
        });
        Ok(Response::default())
    }

    /// After a 101, joins the caller's connection to the upstream's.
    pub(super) fn join_if_upgraded(
        &self,
        call: &Call,
        request: Proxied,
        response: &mut Response<Body>,
    ) {
        let status = response.status();
        let Some((_, caller)) =
            request.upgrade.filter(|_| status == StatusCode::SWITCHING_PROTOCOLS)
        else {
            return;
        };
        let upstream = hyper::upgrade::on(response);
        let (guard, idle_timeout) = (call.guard.clone(), self.limits.idle_timeout);
        self.tasks.spawn(async move {
            if let Ok((caller, upstream)) = tokio::try_join!(caller, upstream) {
                let (caller, upstream) = (TokioIo::new(caller), TokioIo::new(upstream));
                relay(&guard, status, caller, upstream, idle_timeout).await;
            }
        });
    }
}

async fn relay(
    guard: &RequestGuard,
    status: StatusCode,
    caller: impl AsyncRead + AsyncWrite + Unpin,
    mut upstream: impl AsyncRead + AsyncWrite + Unpin,
    idle_timeout: Duration,
) {
    guard.report(Report::unfinished(Outcome::Cut, Some(status.as_u16())));
    let progress = Mutex::new(Instant::now());
    let moved = |_: &[u8]| *progress.lock() = Instant::now();
    let mut caller = InspectWriter::new(InspectReader::new(caller, moved), moved);
    tokio::select! {
        biased;
        refusal = guard.until_cut() => guard.blame(refusal.code.name()),
        result = copy_bidirectional(&mut caller, &mut upstream) => match result {
            Ok(_) => guard.report(Report::answered(status.as_u16())),
            Err(_) => guard.blame("connection_lost"),
        },
        () = until_idle(&progress, idle_timeout) => guard.blame("idle_timeout"),
    }
}

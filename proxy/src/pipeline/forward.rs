//! Sends a request that has its permit, and waits for the head of the answer.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http::header::UPGRADE;
use http::{Request, Response, StatusCode, Version};
use http_body_util::BodyExt as _;
use hyper::body::Incoming;
use hyper_util::client::legacy::connect::capture_connection;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

use super::Pipeline;
use super::answer::Watched;
use super::call::Call;
use super::decide::Ruling;
use super::request::Proxied;
use super::sever::Severable;
use super::target::Target;
use crate::gate::{Report, RequestGuard};
use crate::guardrails::screening;
use crate::http::body::{Body, Whole};
use crate::http::hop;
use crate::http::refusal::{Code, Refusal};
use crate::upstream::{Failure, Route};
use holdshort_ledger::{Outcome, Permit};

/// A request that is ready to go, with all that sending it needs.
pub(super) struct Departure {
    permit: Permit,
    request: Request<Body>,
    /// A copy of its body, unless that streams.
    whole: Option<Whole>,
    route: Route,
    pub guard: Arc<RequestGuard>,
    /// When the upload last moved.
    progress: Arc<Mutex<Instant>>,
    /// Set if the caller broke off its body, for which the upstream is not to blame.
    broken_upload: Arc<OnceLock<Refusal>>,
    /// Whether sending it twice would do no harm.
    repeatable: bool,
}

impl Pipeline {
    pub(super) async fn forward(
        self: &Arc<Self>,
        permit: Permit,
        call: &Call,
        request: &mut Proxied,
        Ruling { terms, rulebook, .. }: &Ruling,
    ) -> Result<Response<Body>, Refusal> {
        self.take_turn(&call.guard, &request.target).await?;
        let progress = Arc::new(Mutex::new(Instant::now()));
        let broken_upload = Arc::new(OnceLock::new());
        let body = match request.unread.take() {
            Some(body) => upload(body, call.guard.clone(), progress.clone(), broken_upload.clone()),
            None => request.whole.clone().unwrap_or_default().into_body(),
        };
        let mut outgoing = request
            .outgoing(body, terms.response.is_some())
            .map_err(|_| Refusal::bad_request("The URL cannot be passed on."))?;
        rulebook.inject(&terms.inject, outgoing.headers_mut());
        if terms.screen.is_some() {
            screening::prepare(outgoing.headers_mut());
        }
        let keyed = call.key_host.is_some();
        let departure = Departure {
            permit,
            repeatable: if keyed {
                terms.upstream_honours_keys
            } else {
                outgoing.method().is_safe()
            },
            request: outgoing,
            whole: request.whole.clone(),
            route: Route { reach: terms.reach, protocol: request.protocol() },
            guard: call.guard.clone(),
            progress,
            broken_upload,
        };
        if keyed {
            self.send_once(departure, call.case.receipt.clone()).await
        } else {
            self.send(departure).await
        }
    }

    pub(super) async fn take_turn(
        &self,
        guard: &RequestGuard,
        target: &Target,
    ) -> Result<(), Refusal> {
        let turn = tokio::select! {
            biased;
            turn = self.turns.take(&target.host, target.port) => turn?,
            refusal = guard.until_cut() => return Err(refusal),
        };
        guard.turn.get_or_init(|| turn);
        Ok(())
    }

    pub(super) async fn send(&self, departure: Departure) -> Result<Response<Body>, Refusal> {
        let Departure {
            permit,
            mut request,
            whole,
            route,
            guard,
            progress,
            broken_upload,
            repeatable,
        } = departure;
        let wants_upgrade = request.headers().contains_key(UPGRADE);
        let connection = capture_connection(&mut request);
        let failed = |timed_out, why: &str| Refusal {
            retryable: repeatable,
            ..Refusal::new(
                Code::UpstreamFailed { timed_out },
                format!("The request was sent and may have taken effect, but {why}."),
            )
        };

        guard.report(Report::unfinished(Outcome::Unknown, None));
        let (refusal, sent) = tokio::select! {
            biased;
            refusal = guard.until_cut() => (refusal, connection.connection_metadata().is_some()),
            result = self.upstream.send(permit, request, whole, route) => match result {
                Ok(response) => match unfit(&response, wants_upgrade) {
                    None => return Ok(self.received(response, guard)),
                    Some(why) => (failed(false, why), true),
                },
                Err(Failure::NotSent(refusal)) => (refusal, false),
                Err(Failure::MayHaveSent(why)) => {
                    let callers_fault = guard.cut().or_else(|| broken_upload.get().cloned());
                    (callers_fault.unwrap_or_else(|| failed(false, &why)), true)
                }
            },
            () = until_idle(&progress, self.limits.idle_timeout) => {
                (failed(true, "no answer came in time (--idle-timeout)"), true)
            }
        };
        let outcome = if sent { Outcome::Unknown } else { Outcome::NotSent };
        guard.report(Report { outcome, status: None, code: Some(refusal.code.name()) });
        Err(refusal)
    }

    /// Makes the upstream's answer ready for the caller's hop.
    fn received(&self, response: Response<Incoming>, guard: Arc<RequestGuard>) -> Response<Body> {
        let (mut head, body) = response.into_parts();
        let switched = head.status == StatusCode::SWITCHING_PROTOCOLS;
        let protocol = head.headers.get(UPGRADE).filter(|_| switched).cloned();
        hop::strip(&mut head.headers);
        hop::add_via(&mut head.headers, std::mem::replace(&mut head.version, Version::HTTP_11));
        if let Some(protocol) = protocol {
            hop::ask_upgrade(&mut head.headers, protocol);
        }
        let body = Severable::new(body, &guard).map_err(anyhow::Error::from);
        let body = Watched::from_upstream(body, guard, head.status, self.limits.idle_timeout);
        Response::from_parts(head, body.boxed_unsync())
    }
}

/// Completes once `progress` has stood still for `timeout`.
pub(super) async fn until_idle(progress: &Mutex<Instant>, timeout: Duration) {
    loop {
        let moved = *progress.lock();
        sleep_until(moved + timeout).await;
        if *progress.lock() == moved {
            return;
        }
    }
}

fn unfit(response: &Response<Incoming>, wants_upgrade: bool) -> Option<&'static str> {
    if response.status() == StatusCode::SWITCHING_PROTOCOLS && !wants_upgrade {
        Some("the upstream switched protocols unasked")
    } else {
        hop::has_unknown_coding(response.headers()).then_some("its answer has an unknown framing")
    }
}

/// A body that streams upstream, until its request is cut.
fn upload(
    body: Incoming,
    guard: Arc<RequestGuard>,
    progress: Arc<Mutex<Instant>>,
    broken: Arc<OnceLock<Refusal>>,
) -> Body {
    let blame_the_caller = move |error| {
        broken.get_or_init(|| {
            Refusal::bad_request("The body broke off, or its chunks are malformed.")
        });
        anyhow::Error::from(error)
    };
    let body =
        body.map_err(blame_the_caller).inspect_frame(move |_| *progress.lock() = Instant::now());
    Watched::new(body, guard).boxed_unsync()
}

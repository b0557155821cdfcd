//! The one path that every request takes:
//! identify, inspect, decide, hold, deduplicate, record, forward, record the outcome.

mod answer;
mod authorize;
mod call;
mod decide;
mod digest;
mod forward;
mod hold;
mod identify;
mod inspect;
mod judge;
mod keyed;
mod request;
mod sever;
mod target;
mod trips;
mod tunnel;
mod windows;

use std::sync::Arc;

use holdshort_policy::digest::Digest;
use http::{Request, Response};
use hyper::body::Incoming;

use self::call::Call;
use self::decide::Intent;
pub use self::inspect::read_whole;
pub use self::target::canonical_host;
pub use self::tunnel::{Connect, Intercepted};
use crate::config::settings::Limits;
use crate::gate::GateHandle;
use crate::guardrails::{People, Services};
use crate::http::body::Body;
use crate::http::refusal::Refusal;
use crate::limits::OriginLimiter;
use crate::limits::Peer;
use crate::limits::breakers::Breakers;
use crate::limits::bytes::ByteBudget;
use crate::limits::tasks::Tasks;
use crate::metrics::Metrics;
use crate::upstream::Upstream;
use holdshort_ledger::Ledger;
use holdshort_ledger::answers::Answers;

pub struct Pipeline {
    pub gate: Arc<GateHandle>,
    pub ledger: Ledger,
    pub upstream: Upstream,
    pub turns: Arc<OriginLimiter>,
    pub answers: Answers,
    pub services: Arc<Services>,
    pub people: People,
    pub breakers: Breakers,
    pub buffers: ByteBudget,
    pub metrics: Arc<Metrics>,
    pub tasks: Tasks,
    pub limits: Limits,
    /// The digest of the password that callers must give, if there is one.
    pub password: Option<Digest>,
}

impl Pipeline {
    /// Answers a request that came to the proxy port, or through a tunnel that we opened.
    pub async fn proxy(
        self: Arc<Self>,
        request: Request<Incoming>,
        peer: Peer,
        tunnel: Option<Arc<Intercepted>>,
    ) -> Response<Body> {
        let mut call = match self.begin(peer) {
            Ok(call) => call,
            Err(refusal) => return refusal.response(),
        };
        let result = self.pass(&mut call, request, tunnel.as_deref()).await;
        self.conclude(call, result).await
    }

    async fn pass(
        self: &Arc<Self>,
        call: &mut Call,
        request: Request<Incoming>,
        tunnel: Option<&Intercepted>,
    ) -> Result<Response<Body>, Refusal> {
        let mut request = self.identify(call, request, tunnel).await?;
        self.inspect(call, &mut request).await?;

        // Decides, holds, deduplicates and records. Its permit is what forwarding needs.
        let (passage, mut ruling) =
            self.clear_request(call, &mut Intent::Http(&mut request)).await?;

        // The later steps are boxed, so that a request does not carry their state while it is held.
        let mut response = match passage.replay {
            Some(original) => Box::pin(self.replay(passage.permit, &original)).await?,
            None => Box::pin(self.forward(passage.permit, call, &mut request, &ruling)).await?,
        };
        if ruling.terms.response.is_some() {
            let mut intent = Intent::Http(&mut request);
            ruling = Box::pin(self.clear_answer(call, &mut intent, ruling)).await?;
        }
        if let Some(screen) = ruling.terms.screen {
            return Box::pin(self.screen(call, screen, response)).await;
        }
        self.join_if_upgraded(call, request, &mut response);
        Ok(response)
    }
}

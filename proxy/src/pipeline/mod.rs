//! The one path that every request takes. Each step has a file of its own, and borrows the one
//! [`RequestContext`]. HTTP requests, opaque tunnels and authorize calls differ only in how they
//! are identified and forwarded.

mod action;
mod ask;
mod body;
mod breakers;
mod context;
mod decide;
mod deduplicate;
mod digest;
mod fields;
mod fixed_agent;
mod forward;
mod hold;
mod identify;
mod inspect;
mod labelled_answer;
mod labels;
mod learn;
mod listing;
mod mcp;
mod mcp_state;
mod record;
mod redirect;
mod request;
mod respond;
mod screening;
mod timeout;
mod tool_calls;
mod tunnel;
mod upload;

use std::sync::Arc;

use http::{Request, Response};
use hyper::body::Incoming;
use hyper::upgrade::OnUpgrade;

pub use self::context::Pipeline;
use self::context::RequestContext;
pub use self::fixed_agent::FixedAgent;
use self::labelled_answer::LabelledAnswer;
use crate::http::body::Body;
use crate::http::refusal::Refusal;
use crate::http::target::Intercepted;
use crate::limits::Peer;

/// Takes a request that has been identified through the remaining steps.
async fn run(ctx: &mut RequestContext) -> Result<Response<Body>, Refusal> {
    inspect::inspect(ctx).await?;
    decide::decide(ctx).await?;
    let release = hold::hold(ctx).await?;
    let stored_answer = deduplicate::stored_answer(ctx, &release).await?;
    let was_held = release.was_held;
    let permit = record::record(ctx, release).await?;
    let labelled = match ctx.labels {
        Some(_) => Box::pin(LabelledAnswer::expect(ctx)).await,
        None => None,
    };
    // The later steps are boxed, so that a request does not carry their state while it is held.
    let answer = match stored_answer {
        Some(answer) => permit.release(*answer)?,
        None => Box::pin(forward::forward(ctx, permit, was_held)).await?,
    };
    let answer = respond::release_answer(ctx, answer).await?;
    Ok(match labelled {
        Some(labelled) => Box::pin(labelled.watch(answer)).await,
        None => answer,
    })
}

pub enum Connect {
    Intercept(Intercepted, OnUpgrade),
    Answered(Response<Body>),
}

impl Pipeline {
    async fn serve(
        self: Arc<Self>,
        peer: Peer,
        identify: impl AsyncFnOnce(&mut RequestContext) -> Result<(), Refusal>,
    ) -> Response<Body> {
        // With too many records queued, not even a refusal can be recorded. It is only counted.
        if let Err(unavailable) = self.ledger.has_room() {
            let refusal = Refusal::from(unavailable);
            self.metrics.decided("dropped", refusal.code.name());
            return refusal.response();
        }
        let ctx = &mut RequestContext::new(self, peer);
        let result = match identify(ctx).await {
            Ok(()) => run(ctx).await,
            Err(refusal) => Err(refusal),
        };
        respond::respond(ctx, result).await
    }

    /// Answers a request that came to the proxy's port, or through an intercepted tunnel.
    pub fn proxy(
        self: Arc<Self>,
        request: Request<Incoming>,
        peer: Peer,
        tunnel: Option<Arc<Intercepted>>,
    ) -> impl Future<Output = Response<Body>> {
        self.serve(peer, async move |ctx| identify::request(ctx, request, tunnel.as_deref()).await)
    }

    /// Answers a CONNECT. Only an opaque tunnel is judged here: in any other, each request is.
    pub async fn connect(self: Arc<Self>, mut request: Request<Incoming>, peer: Peer) -> Connect {
        let caller = hyper::upgrade::on(&mut request);
        let (head, _) = request.into_parts();
        if let Some(tunnel) = identify::intercepted(&self, &head) {
            return Connect::Intercept(tunnel, caller);
        }
        Connect::Answered(
            self.serve(peer, async |ctx| identify::tunnel(ctx, head, caller).await).await,
        )
    }

    /// Answers `POST /v1/authorize`, which asks about an action that is not HTTP.
    pub async fn authorize(
        self: Arc<Self>,
        request: Request<axum::body::Body>,
        peer: Peer,
    ) -> Response<Body> {
        self.serve(peer, async |ctx| identify::tool_call(ctx, request).await).await
    }
}

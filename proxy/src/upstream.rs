//! The only way out for an agent's traffic. Nothing is resolved, dialled or sent without the
//! request's own [`Permit`].

use std::sync::Arc;

use holdshort_ledger::{Permit, Withheld};
use holdshort_policy::rules::Reach;
use http::{Request, Response};
use hyper::body::Incoming;
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;

use crate::http::body::{Body, BufferedBody};
use crate::http::refusal::Refusal;
use crate::http::target::Target;
use crate::limits::OriginLimiter;
use crate::net::{Dialer, Pools, Route, SendError};

pub struct Upstream {
    pools: Pools,
    pub origins: Arc<OriginLimiter>,
}

impl Upstream {
    pub fn new(dialer: Dialer, origins: Arc<OriginLimiter>) -> Self {
        Self { pools: Pools::new(dialer), origins }
    }

    /// `copy` has the request's body, unless that streams.
    pub async fn send(
        &self,
        permit: Permit,
        request: Withheld<Request<Body>>,
        copy: Option<BufferedBody>,
        route: Route,
    ) -> Result<Response<Incoming>, SendError> {
        let request = permit.release(request).map_err(|it| SendError::NotSent(it.into()))?;
        self.pools.send(request, copy, route).await
    }

    pub async fn tunnel(
        &self,
        permit: Permit,
        target: Withheld<Target>,
        reach: Reach,
    ) -> Result<(TcpStream, OwnedSemaphorePermit), Refusal> {
        let (Target { host, port, .. }, dialer) = (permit.release(target)?, &self.pools.dialer);
        dialer.within_limits(dialer.dial(&host, port, reach)).await.map_err(|why| (&why).into())
    }
}

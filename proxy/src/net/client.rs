//! The one client for the sidecar's own calls, which go to addresses that its policy or its flags
//! name. No agent's request goes this way.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail};
use bytes::Bytes;
use holdshort_policy::rules::Reach;
use http::{Request, Response};
use http_body_util::{BodyExt as _, Limited};
use tokio::time::timeout;

use super::connector::{Protocol, Route};
use super::dial::Dialer;
use super::pool::{Pools, SendError};
use crate::http::body::{self, BufferedBody};

pub struct InternalClient {
    /// A parent proxy would take this machine's addresses for its own, so these are dialled directly.
    local: Pools,
    remote: Pools,
}

impl InternalClient {
    pub fn new(mut dialer: Dialer) -> Self {
        // People often give the address on which a local server listens as the way to reach it.
        dialer.hosts.push(("0.0.0.0".into(), Ipv4Addr::LOCALHOST.into()));
        dialer.hosts.push(("::".into(), Ipv6Addr::LOCALHOST.into()));
        let local = Pools::new(Dialer { parent: None, ..dialer.clone() });
        Self { local, remote: Pools::new(dialer) }
    }

    pub async fn call_within(
        &self,
        time: Duration,
        request: Request<Bytes>,
        limit: usize,
    ) -> Result<Response<Bytes>> {
        timeout(time, self.call(request, limit)).await.ok().context("no answer came in time")?
    }

    /// The answer may have `limit` bytes. No error repeats the URL, whose path may be a secret.
    pub async fn call(&self, request: Request<Bytes>, limit: usize) -> Result<Response<Bytes>> {
        let host = request.uri().host().context("the URL has no host")?.trim_matches(['[', ']']);
        let address = host.parse::<IpAddr>().ok();
        let is_local = address.map_or(host.eq_ignore_ascii_case("localhost"), |address| {
            address.is_loopback() || address.is_unspecified()
        });
        let pools = if is_local { &self.local } else { &self.remote };
        let reach = if address.is_some() { Reach::Literal } else { Reach::Private };
        let route = Route { reach, protocol: Protocol::Negotiated };
        let copy = Some(BufferedBody { bytes: request.body().clone(), trailers: None });
        let (head, body) = match pools.send(request.map(body::full), copy, route).await {
            Ok(response) => response.into_parts(),
            Err(SendError::NotSent(refusal)) => bail!("{}", refusal.detail),
            Err(SendError::MayHaveSent(why)) => bail!("{why}"),
        };
        let body = Limited::new(body, limit).collect().await;
        let body = body.map_err(|error| anyhow!("its answer cannot be read: {error}"))?;
        Ok(Response::from_parts(head, body.to_bytes()))
    }
}

//! The sidecar's own calls, to addresses that its policy or its flags name. No agent's request
//! goes this way.

use std::net::IpAddr;

use anyhow::{Context as _, Result, anyhow, bail};
use bytes::Bytes;
use holdshort_policy::rules::Reach;
use http::header::CONTENT_TYPE;
use http::{Request, Response, Uri};
use http_body_util::{BodyExt as _, Limited};
use tokio::sync::Semaphore;

use super::{Failure, Network, Protocol, Route, Upstream};
use crate::http::body::{self, Whole};

pub struct InternalClient {
    /// For this machine, which a parent proxy would take for its own.
    direct: Upstream,
    usual: Upstream,
}

impl InternalClient {
    pub fn new(upstream: &Upstream, most_connections: usize) -> Self {
        let descriptors = Semaphore::new(most_connections).into();
        let network = Network { descriptors, ..Network::clone(&upstream.network) };
        Self {
            direct: upstream.on(Network { parent: None, ..network.clone() }),
            usual: upstream.on(network),
        }
    }

    pub async fn post_json(&self, url: &Uri, json: Bytes, limit: usize) -> Result<Response<Bytes>> {
        let request = Request::post(url).header(CONTENT_TYPE, "application/json");
        self.call(request.body(json)?, limit).await
    }

    /// The answer may have `limit` bytes. No error repeats the URL, whose path may be a secret.
    pub async fn call(&self, request: Request<Bytes>, limit: usize) -> Result<Response<Bytes>> {
        let host = request.uri().host().context("the URL has no host")?.trim_matches(['[', ']']);
        let address = host.parse::<IpAddr>().ok();
        let is_local = address.is_some_and(|it| it.is_loopback()) || host == "localhost";
        let reach = if address.is_some() { Reach::Literal } else { Reach::Private };
        let upstream = if is_local { &self.direct } else { &self.usual };
        let route = Route { reach, protocol: Protocol::Negotiated };
        let whole = Some(Whole { bytes: request.body().clone(), trailers: None });
        let (head, body) = match upstream.exchange(request.map(body::full), whole, route).await {
            Ok(response) => response.into_parts(),
            Err(Failure::NotSent(refusal)) => bail!("{}", refusal.detail),
            Err(Failure::MayHaveSent(why)) => bail!("{why}"),
        };
        let body = Limited::new(body, limit).collect().await;
        let body = body.map_err(|error| anyhow!("its answer cannot be read: {error}"))?;
        Ok(Response::from_parts(head, body.to_bytes()))
    }
}

//! The way out. Nothing is resolved, dialled or sent for an agent without a [`Permit`].

mod address;
mod connector;
mod courier;
mod network;
mod parent;
mod unprocessed;

use std::collections::HashMap;
use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::rules::Reach;
use http::header::PROXY_AUTHORIZATION;
use http::uri::Scheme;
use http::{Request, Response, StatusCode, Uri};
use hyper::body::Incoming;
use hyper_util::client::legacy::Client;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use parking_lot::Mutex;
use rustls::ClientConfig;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::connector::Connector;
pub use self::courier::InternalClient;
use self::network::{DialError, Network};
use self::parent::Parent;
use crate::config::settings::Settings;
use crate::http::body::{Body, Whole};
use crate::http::refusal::{Code, Refusal};
use crate::net::tls;
use holdshort_ledger::Permit;

type BoxError = Box<dyn Error + Send + Sync>;

const POOL_IDLE: Duration = Duration::from_secs(30);
/// A held answer is not read, so it keeps its stream's window. The connection's window is so much
/// larger that held answers cannot starve a guardrail's own call on the same connection.
const STREAM_WINDOW: u32 = 1 << 20;
const CONNECTION_WINDOW: u32 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    /// HTTP/2 if TLS agrees on it.
    Negotiated,
    Http1,
    Http2,
}

/// Each has a pool of its own, so a connection made under one rule never lends its reach to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    pub reach: Reach,
    pub protocol: Protocol,
}

impl Route {
    /// Whether a parent proxy is given the request itself, and not asked for a tunnel.
    fn is_relayed(self, uri: &Uri) -> bool {
        self.protocol == Protocol::Negotiated && uri.scheme() == Some(&Scheme::HTTP)
    }

    fn may_be_http2(self, uri: &Uri) -> bool {
        self.protocol != Protocol::Http1 && !self.is_relayed(uri)
    }
}

pub enum Failure {
    NotSent(Refusal),
    MayHaveSent(String),
}

pub struct Upstream {
    network: Arc<Network>,
    tls: ClientConfig,
    pools: Mutex<HashMap<Route, Arc<Client<Connector, Body>>>>,
}

impl Upstream {
    pub fn new(settings: &Settings, most_connections: usize) -> anyhow::Result<Self> {
        let network = Network {
            hosts: settings.resolve.clone(),
            listeners: Vec::new(),
            parent: settings.parent_proxy.as_deref().map(Parent::new).transpose()?,
            timeout: settings.limits.connect_timeout,
            descriptors: Semaphore::new(most_connections).into(),
        };
        let roots = tls::roots(settings.upstream_ca.as_deref())?;
        if roots.is_empty() {
            tracing::warn!(
                "no root certificates were found, so no HTTPS upstream can be verified; give --upstream-ca"
            );
        }
        Ok(Self { network: network.into(), tls: tls::client(roots)?, pools: Mutex::default() })
    }

    /// The same, but never reaching these addresses.
    pub fn avoiding(&self, listeners: Vec<SocketAddr>) -> Self {
        self.on(Network { listeners, ..Network::clone(&self.network) })
    }

    fn on(&self, network: Network) -> Self {
        Self { network: network.into(), tls: self.tls.clone(), pools: Mutex::default() }
    }

    fn pool(&self, route: Route) -> Arc<Client<Connector, Body>> {
        let new = || {
            Client::builder(TokioExecutor::new())
                .pool_timer(TokioTimer::new())
                .pool_idle_timeout(POOL_IDLE)
                .http1_preserve_header_case(true)
                .http1_title_case_headers(true)
                .http1_max_headers(crate::http::MAX_HEADERS)
                .http1_allow_obsolete_multiline_headers_in_responses(true)
                .http1_allow_spaces_after_header_name_in_responses(true)
                .http2_only(route.protocol == Protocol::Http2)
                .http2_initial_stream_window_size(STREAM_WINDOW)
                .http2_initial_connection_window_size(CONNECTION_WINDOW)
                .http2_max_header_list_size(STREAM_WINDOW)
                .build(Connector::new(self.network.clone(), self.tls.clone(), route))
                .into()
        };
        self.pools.lock().entry(route).or_insert_with(new).clone()
    }

    /// A request goes again only if it certainly had no effect. `whole` is its body, if we have it.
    pub async fn send(
        &self,
        _: Permit,
        request: Request<Body>,
        whole: Option<Whole>,
        route: Route,
    ) -> Result<Response<Incoming>, Failure> {
        self.exchange(request, whole, route).await
    }

    async fn exchange(
        &self,
        mut request: Request<Body>,
        whole: Option<Whole>,
        route: Route,
    ) -> Result<Response<Incoming>, Failure> {
        let parent = self.network.parent.as_ref().filter(|_| route.is_relayed(request.uri()));
        if let Some(credentials) = parent.and_then(|parent| parent.credentials.clone()) {
            request.headers_mut().insert(PROXY_AUTHORIZATION, credentials);
        }
        let whole = whole.filter(|_| route.may_be_http2(request.uri()));
        match unprocessed::send_until_taken(&self.pool(route), request, whole).await {
            Ok(response)
                if parent.is_some()
                    && response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED =>
            {
                let why = DialError::Failed("the parent proxy refused our credentials".into());
                Err(Failure::NotSent((&why).into()))
            }
            Ok(response) => Ok(response),
            Err(error) => {
                Err(match error.source().and_then(|cause| cause.downcast_ref::<DialError>()) {
                    Some(why) => Failure::NotSent(why.into()),
                    None if unprocessed::was_turned_away(&error) => {
                        let why = DialError::Failed("it turned the request away unread".into());
                        Failure::NotSent((&why).into())
                    }
                    None if error.is_connect() => {
                        Failure::NotSent((&DialError::Failed(error.into())).into())
                    }
                    None => Failure::MayHaveSent(format!(
                        "the connection failed: {}",
                        root_cause(&error)
                    )),
                })
            }
        }
    }

    pub async fn tunnel(
        &self,
        _: Permit,
        host: &str,
        port: u16,
        reach: Reach,
    ) -> Result<(TcpStream, OwnedSemaphorePermit), Refusal> {
        let dial = self.network.within_limits(self.network.dial(host, port, reach));
        dial.await.map_err(|why| (&why).into())
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    std::iter::successors(Some(error), |error| Error::source(*error)).last().unwrap_or(error)
}

impl From<&DialError> for Refusal {
    fn from(error: &DialError) -> Self {
        match error {
            DialError::OutOfReach(what) => Self::new(
                Code::PolicyDenied,
                format!("Nothing was sent: the host leads to {what}."),
            ),
            DialError::Exhausted => {
                Self::new(Code::Overloaded, format!("Nothing was sent: {error}. Try again later."))
            }
            _ => Self::new(
                Code::UpstreamUnreachable { timed_out: matches!(error, DialError::TimedOut) },
                format!(
                    "Nothing was sent, as the upstream could not be reached: {}.",
                    root_cause(error)
                ),
            ),
        }
    }
}

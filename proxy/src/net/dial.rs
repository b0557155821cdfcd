//! Resolves a host, checks its addresses, and dials.

use std::convert::Infallible;
use std::future::ready;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::rules::Reach;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::dns::Name;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::{TcpStream, lookup_host};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tower::{ServiceExt as _, service_fn};

use super::address;
use super::parent::{BoxError, ParentProxy, root_cause};
use super::tls;
use crate::http::refusal::{Code, Refusal};

const KEEPALIVE: Duration = Duration::from_secs(60);
/// How long to wait for another connection to close, when no more may be open.
const DESCRIPTOR_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum DialError {
    #[error("{0}")]
    OutOfReach(&'static str),
    #[error("no connection was made in time (--connect-timeout)")]
    TimedOut,
    #[error("too many connections are open (ulimit -n)")]
    Exhausted,
    #[error(transparent)]
    Failed(#[from] BoxError),
}

#[derive(Clone)]
pub struct Dialer {
    /// Addresses that are given for names, as in a hosts file.
    pub hosts: Vec<(String, IpAddr)>,
    /// The sidecar's own addresses, which are never dialled.
    pub listeners: Vec<SocketAddr>,
    pub parent: Option<ParentProxy>,
    pub tls: ClientConfig,
    pub timeout: Duration,
    pub descriptors: Arc<Semaphore>,
}

fn is_local(ip: IpAddr) -> bool {
    ip.is_loopback() || UdpSocket::bind((ip, 0)).is_ok()
}

impl Dialer {
    pub fn new(roots: RootCertStore, timeout: Duration) -> anyhow::Result<Self> {
        let (tls, descriptors) =
            (tls::client(roots)?, Semaphore::new(Semaphore::MAX_PERMITS).into());
        Ok(Self { hosts: vec![], listeners: vec![], parent: None, tls, timeout, descriptors })
    }

    /// Returns a copy that has a limit of its own on open connections.
    pub fn with_limit(&self, max_connections: usize) -> Self {
        Self { descriptors: Semaphore::new(max_connections).into(), ..self.clone() }
    }

    async fn resolve(&self, host: &str, port: u16) -> std::io::Result<Vec<SocketAddr>> {
        let given = self.hosts.iter().filter(|(name, _)| name == host);
        let given: Vec<_> = given.map(|(_, ip)| SocketAddr::new(*ip, port)).collect();
        if given.is_empty() { Ok(lookup_host((host, port)).await?.collect()) } else { Ok(given) }
    }

    fn check(&self, address: SocketAddr, reach: Reach) -> Result<(), DialError> {
        address::check(address, reach, &self.listeners, is_local).map_err(DialError::OutOfReach)
    }

    /// The parent dials, so all that can be checked is what the host means here, if anything.
    pub async fn check_for_parent(
        &self,
        host: &str,
        port: u16,
        reach: Reach,
    ) -> Result<(), DialError> {
        let addresses = self.resolve(host, port).await.unwrap_or_default();
        addresses.into_iter().try_for_each(|address| self.check(address, reach))
    }

    /// Opens a stream to the host, through the parent if there is one.
    pub async fn dial(&self, host: &str, port: u16, reach: Reach) -> Result<TcpStream, DialError> {
        if let Some(parent) = &self.parent {
            self.check_for_parent(host, port, reach).await?;
            return Ok(parent.tunnel(host, port).await?);
        }
        let mut addresses = self.resolve(host, port).await.map_err(BoxError::from)?;
        let mut refusal = None;
        addresses.retain(|address| {
            self.check(*address, reach).map_err(|why| refusal = Some(why)).is_ok()
        });
        if let Some(refusal) = refusal.filter(|_| addresses.is_empty()) {
            return Err(refusal);
        }
        // hyper's connector races IPv6 against IPv4. It is given only the addresses checked.
        let checked =
            service_fn(move |_: Name| ready(Ok::<_, Infallible>(addresses.clone().into_iter())));
        let mut connector = HttpConnector::new_with_resolver(checked);
        connector.set_nodelay(true);
        connector.set_keepalive(Some(KEEPALIVE));
        let uri = format!("http://checked.invalid:{port}").parse().map_err(BoxError::from)?;
        Ok(connector.oneshot(uri).await.map_err(BoxError::from)?.into_inner())
    }

    /// The semaphore permit must be kept for as long as the connection is open.
    pub async fn within_limits<T>(
        &self,
        dial: impl Future<Output = Result<T, DialError>>,
    ) -> Result<(T, OwnedSemaphorePermit), DialError> {
        let descriptor =
            timeout(DESCRIPTOR_TIMEOUT, self.descriptors.clone().acquire_owned()).await;
        let Ok(Ok(descriptor)) = descriptor else { return Err(DialError::Exhausted) };
        Ok((timeout(self.timeout, dial).await.map_err(|_| DialError::TimedOut)??, descriptor))
    }
}

impl From<&DialError> for Refusal {
    fn from(error: &DialError) -> Self {
        let (code, detail) = match error {
            DialError::OutOfReach(what) => {
                (Code::PolicyDenied, format!(": the host leads to {what}"))
            }
            DialError::Exhausted => (Code::Overloaded, format!(": {error}")),
            _ => (
                Code::UpstreamUnreachable { timed_out: matches!(error, DialError::TimedOut) },
                format!(", as the upstream could not be reached: {}", root_cause(error)),
            ),
        };
        let refusal = Self::new(code, format!("Nothing was sent{detail}."));
        Self { retryable: refusal.retryable && !is_unknown_issuer(error), ..refusal }
    }
}

/// Only a restart with `--upstream-ca` mends this. The upstream can mend a wrong name or date.
fn is_unknown_issuer(error: &DialError) -> bool {
    let DialError::Failed(error) = error else { return false };
    let cause = error.downcast_ref().and_then(std::io::Error::get_ref);
    let unknown = rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer);
    cause.and_then(|it| it.downcast_ref()) == Some(&unknown)
}

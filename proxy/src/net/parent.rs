//! The proxy that all upstream traffic goes through, if there is one.

use std::error::Error;

use anyhow::{Context as _, Result};
use http::uri::Scheme;
use http::{HeaderValue, Uri};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Matcher;
use tokio::net::TcpStream;
use tower::ServiceExt as _;

pub type BoxError = Box<dyn Error + Send + Sync>;

#[derive(Clone)]
pub struct ParentProxy {
    uri: Uri,
    pub credentials: Option<HeaderValue>,
}

impl ParentProxy {
    pub fn new(url: &str) -> Result<Self> {
        let matcher = Matcher::builder().all(url.trim().to_owned()).build();
        let parent = matcher.intercept(&Uri::from_static("http://any.invalid"));
        // The URL may hold a password, so it is not repeated.
        let parent = parent
            .filter(|parent| parent.uri().scheme() == Some(&Scheme::HTTP))
            .context("--parent-proxy must be http://HOST:PORT or http://USER:PASSWORD@HOST:PORT")?;
        Ok(Self { uri: parent.uri().clone(), credentials: parent.basic_auth().cloned() })
    }

    fn connector() -> HttpConnector {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        connector
    }

    /// Opens a connection on which the parent takes requests with whole URLs.
    pub async fn connect(&self) -> Result<TcpStream, BoxError> {
        Ok(Self::connector().oneshot(self.uri.clone()).await.map_err(parent_error)?.into_inner())
    }

    pub async fn tunnel(&self, host: &str, port: u16) -> Result<TcpStream, BoxError> {
        let host = if host.contains(':') { format!("[{host}]") } else { host.to_owned() };
        let mut tunnel = Tunnel::new(self.uri.clone(), Self::connector());
        if let Some(credentials) = &self.credentials {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        let target = format!("https://{host}:{port}").parse()?;
        Ok(tunnel.oneshot(target).await.map_err(parent_error)?.into_inner())
    }
}

/// Without this, the parent's failure would read as the upstream's.
fn parent_error(error: impl Error + 'static) -> BoxError {
    format!("the parent proxy failed ({})", root_cause(&error)).into()
}

pub fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    std::iter::successors(Some(error), |error| Error::source(*error)).last().unwrap_or(error)
}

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

use super::{BoxError, root_cause};

#[derive(Clone)]
pub struct Parent {
    uri: Uri,
    pub credentials: Option<HeaderValue>,
}

impl Parent {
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

    /// A connection on which the parent takes requests with whole URLs.
    pub async fn connect(&self) -> Result<TcpStream, BoxError> {
        Ok(Self::connector().oneshot(self.uri.clone()).await.map_err(blame)?.into_inner())
    }

    pub async fn tunnel(&self, host: &str, port: u16) -> Result<TcpStream, BoxError> {
        let host = if host.contains(':') { format!("[{host}]") } else { host.to_owned() };
        let mut tunnel = Tunnel::new(self.uri.clone(), Self::connector());
        if let Some(credentials) = &self.credentials {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        let target = format!("https://{host}:{port}").parse()?;
        Ok(tunnel.oneshot(target).await.map_err(blame)?.into_inner())
    }
}

/// Without this, the parent's failure would read as the upstream's.
fn blame(error: impl Error + 'static) -> BoxError {
    format!("the parent proxy failed ({})", root_cause(&error)).into()
}

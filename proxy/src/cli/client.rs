//! How commands call a control API. They never go through a proxy.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use bytes::Bytes;
use http::uri::Scheme;
use http::{Response, Uri};
use rustls::RootCertStore;

use crate::net::{Dialer, InternalClient, tls};

pub const DEFAULT_CONTROL: &str = "http://127.0.0.1:7401";
const TIMEOUT: Duration = Duration::from_secs(30);

/// Calls a route. HTTPS trusts the system's roots, or `SSL_CERT_FILE`.
pub async fn send(
    control: &Uri,
    request: http::request::Builder,
    route: &str,
    body: String,
    timeout: Duration,
) -> Result<Response<Bytes>> {
    let authority = control.authority().context("the URL has no host")?;
    let scheme = control.scheme().unwrap_or(&Scheme::HTTP);
    let url = format!("{scheme}://{authority}{}{route}", control.path().trim_end_matches('/'));
    let roots = if *scheme == Scheme::HTTPS { tls::roots(None)? } else { RootCertStore::empty() };
    let client = InternalClient::new(Dialer::new(roots, TIMEOUT)?);
    let response = client.call_within(timeout, request.uri(url).body(body.into())?, usize::MAX);
    response.await.with_context(|| format!("cannot reach {authority}"))
}

/// Calls a route, and turns a refusal into an error.
pub async fn call(
    control: &Uri,
    request: http::request::Builder,
    route: &str,
    body: String,
) -> Result<Bytes> {
    let response = send(control, request, route, body, TIMEOUT).await?;
    let problem: serde_json::Value = serde_json::from_slice(response.body()).unwrap_or_default();
    let text = |member| problem.get(member).and_then(|text| text.as_str()).unwrap_or_default();
    ensure!(
        response.status().is_success(),
        "the sidecar answered {} {}: {}",
        response.status().as_u16(),
        text("code"),
        text("detail")
    );
    Ok(response.into_body())
}

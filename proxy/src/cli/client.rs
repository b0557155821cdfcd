//! The small HTTP client with which commands reach a control API. It never goes through a proxy.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, ensure};
use bytes::Bytes;
use http::header::HOST;
use http::uri::Scheme;
use http::{Request, Response, Uri};
use http_body_util::{BodyExt as _, Full};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_util::either::Either;

use crate::net::tls;

pub const DEFAULT_CONTROL: &str = "http://127.0.0.1:7401";
const PATIENCE: Duration = Duration::from_secs(30);

/// Sends one request to the server at `url`. HTTPS trusts the system's roots, or `SSL_CERT_FILE`.
pub async fn send(url: &Uri, mut request: Request<Bytes>) -> Result<Response<Bytes>> {
    let secure = url.scheme() == Some(&Scheme::HTTPS);
    let authority = url.authority().context("the URL has no host")?;
    request.headers_mut().entry(HOST).or_insert(authority.as_str().try_into()?);
    let exchange = async {
        let host = authority.host().trim_matches(['[', ']']);
        let port = url.port_u16().unwrap_or(if secure { 443 } else { 80 });
        let stream = TcpStream::connect((host, port)).await?;
        let stream = if secure {
            let tls = TlsConnector::from(Arc::new(tls::client(tls::roots(None)?)?));
            Either::Left(tls.connect(host.to_owned().try_into()?, stream).await?)
        } else {
            Either::Right(stream)
        };
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let (head, body) = sender.send_request(request.map(Full::new)).await?.into_parts();
        Ok(Response::from_parts(head, body.collect().await?.to_bytes()))
    };
    let result = tokio::time::timeout(PATIENCE, exchange).await;
    let result: Result<_> = result.unwrap_or_else(|_| Err(anyhow!("it did not answer")));
    result.with_context(|| format!("cannot reach {authority}"))
}

/// Calls a route of the control API, and turns a refusal into an error.
pub async fn call(
    control: &Uri,
    request: http::request::Builder,
    route: &str,
    body: String,
) -> Result<Bytes> {
    let path = format!("{}{route}", control.path().trim_end_matches('/'));
    let response = send(control, request.uri(path).body(body.into())?).await?;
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

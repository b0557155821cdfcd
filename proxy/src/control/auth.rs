//! Middleware that checks the operator token, and refuses cross-site requests.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use holdshort_policy::digest::Digest;
use http::header::{AUTHORIZATION, CACHE_CONTROL, HOST, ORIGIN};
use http::uri::Authority;
use http::{HeaderName, HeaderValue};

use crate::http::refusal::{Code, Refusal};

#[derive(Clone)]
pub struct OperatorAuth {
    /// Comparing digests keeps timing from revealing the token.
    token: Digest,
    hosts: Arc<[String]>,
}

impl OperatorAuth {
    pub fn new(token: &str, hosts: &[String]) -> Self {
        Self { token: Digest::of(token), hosts: hosts.iter().map(|it| it.trim().into()).collect() }
    }
}

fn header(request: &Request, name: HeaderName) -> Option<&str> {
    Some(request.headers().get(name)?.to_str().unwrap_or_default())
}

/// Only browsers send `Origin`, so a request without it passes.
pub async fn same_origin(request: Request, next: Next) -> Result<Response, Refusal> {
    let is_own = |origin: &str| {
        let page = origin.split_once("://").map(|(_, authority)| authority);
        page.zip(header(&request, HOST)).is_some_and(|(page, host)| page.eq_ignore_ascii_case(host))
    };
    if header(&request, ORIGIN).is_none_or(is_own) {
        return Ok(next.run(request).await);
    }
    Err(Refusal::new(Code::CrossSite, "The control API refuses requests from other sites' pages."))
}

/// Prevents DNS rebinding, which would make another site's page count as our own.
pub async fn known_host(
    State(auth): State<OperatorAuth>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let authority = header(&request, HOST).and_then(|host| host.parse::<Authority>().ok());
    let host = authority.as_ref().map_or("", |it| it.host().trim_matches(['[', ']']));
    let mut names = auth.hosts.iter().map(String::as_str).chain(["localhost"]);
    if host.parse::<IpAddr>().is_ok() || names.any(|name| name.eq_ignore_ascii_case(host)) {
        return Ok(next.run(request).await);
    }
    let detail = "Use an IP address, localhost, or a name that is given with --control-host.";
    Err(Refusal::new(Code::CrossSite, detail))
}

pub async fn operator_only(
    State(auth): State<OperatorAuth>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let credentials = header(&request, AUTHORIZATION).and_then(|it| it.split_once(' '));
    let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    if token.is_none_or(|(_, token)| Digest::of(token.trim()) != auth.token) {
        let detail = "Send the state folder's operator.token as a bearer token.";
        return Err(Refusal::new(Code::Unauthorized, detail));
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

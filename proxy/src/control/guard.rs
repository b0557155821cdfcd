//! Keeps the operator's routes to the operator, and every route from other sites' pages.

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
pub struct Guard {
    /// Digests are compared, so the time taken says nothing of the token.
    token: Digest,
    hosts: Arc<[String]>,
}

impl Guard {
    pub fn new(token: &str, hosts: &[String]) -> Self {
        Self { token: Digest::of(token), hosts: hosts.iter().map(|it| it.trim().into()).collect() }
    }
}

fn header(request: &Request, name: HeaderName) -> Option<&str> {
    Some(request.headers().get(name)?.to_str().unwrap_or_default())
}

/// Browsers say whose page makes a request. Other clients say nothing, and pass.
pub async fn same_origin(request: Request, next: Next) -> Result<Response, Refusal> {
    let is_own = |origin: &str| {
        let page = origin.split_once("://").map(|(_, authority)| authority);
        page.zip(header(&request, HOST)).is_some_and(|(page, host)| page.eq_ignore_ascii_case(host))
    };
    if header(&request, ORIGIN).is_none_or(is_own) {
        return Ok(next.run(request).await);
    }
    Err(Refusal::new(Code::CrossSite, "The control API takes no requests from other sites' pages."))
}

/// Whoever owns a name can point it here, and their page would then count as our own.
pub async fn known_host(
    State(guard): State<Guard>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let authority = header(&request, HOST).and_then(|host| host.parse::<Authority>().ok());
    let host = authority.as_ref().map_or("", |it| it.host().trim_matches(['[', ']']));
    let mut names = guard.hosts.iter().map(String::as_str).chain(["localhost"]);
    if host.parse::<IpAddr>().is_ok() || names.any(|name| name.eq_ignore_ascii_case(host)) {
        return Ok(next.run(request).await);
    }
    let detail = "Operators reach the control API by an address, by localhost, or by a name that \
                  --control-host gives.";
    Err(Refusal::new(Code::CrossSite, detail))
}

pub async fn operator_only(
    State(guard): State<Guard>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let credentials = header(&request, AUTHORIZATION).and_then(|it| it.split_once(' '));
    let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    if token.is_none_or(|(_, token)| Digest::of(token.trim()) != guard.token) {
        let detail =
            "Send Authorization: Bearer and the token in the state folder's operator.token.";
        return Err(Refusal::new(Code::Unauthorized, detail));
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

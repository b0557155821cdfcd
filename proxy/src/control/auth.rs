//! Middleware that authenticates operators, and refuses cross-site requests.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::SystemTime;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use holdshort_policy::access::{self, Call, Unauthenticated};
use holdshort_policy::clearance::OperatorRole;
use holdshort_policy::digest::Digest;
use http::header::{AUTHORIZATION, CACHE_CONTROL, HOST, ORIGIN};
use http::uri::Authority;
use http::{HeaderName, HeaderValue};

use super::principal::Principal;
use super::verdicts::MAX_SIGNED_BODY;
use crate::http::refusal::{Code, Refusal};
use crate::limits::body::BodyReader;
use crate::pipeline::Pipeline;

#[derive(Clone)]
pub struct OperatorAuth {
    /// Comparing digests keeps timing from revealing the token.
    token: Digest,
    hosts: Arc<[String]>,
    pub(super) openid_secret: Option<Arc<str>>,
}

impl OperatorAuth {
    pub fn new(token: &str, hosts: &[String], openid_secret: Option<String>) -> Self {
        let hosts = hosts.iter().map(|it| it.trim().into()).collect();
        Self { token: Digest::of(token), hosts, openid_secret: openid_secret.map(Arc::from) }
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

/// Finds out who calls, checks their role, and hands the route a [`Principal`].
pub async fn operator_only(
    State((auth, pipeline)): State<(OperatorAuth, Arc<Pipeline>)>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let credentials = header(&request, AUTHORIZATION).and_then(|it| it.split_once(' '));
    let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let token = token.map_or("", |(_, token)| token.trim());
    let (principal, call) = if Digest::of(token) == auth.token {
        (Principal::SHARED_TOKEN, None)
    } else {
        named_operator(token, &pipeline)?
    };
    if let Some(call) = call {
        request = check_call(request, &call, &pipeline).await?;
    }
    principal.authorize(request.method(), request.uri().path())?;
    request.extensions_mut().insert(principal);
    let mut response = next.run(request).await;
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

/// The policy in force is asked each time, so whoever is taken out of it is locked out at once.
fn named_operator(token: &str, pipeline: &Pipeline) -> Result<(Principal, Option<Call>), Refusal> {
    let policy = pipeline.gate.policy();
    let found = access::authenticate(token, policy.keyring(), SystemTime::now().into());
    let (operator, call) = found.map_err(|why| {
        let detail = match why {
            Unauthenticated::OtherPurpose => {
                "Send the state folder's operator.token as a bearer token, or use an operator's key."
                    .to_owned()
            }
            why => format!("The token was refused: {why}."),
        };
        Refusal::new(Code::Unauthorized, detail)
    })?;
    let role = policy.keyring().roster.role(&operator.name).unwrap_or(OperatorRole::Viewer);
    Ok((Principal { operator: Some(operator), role }, call))
}

/// Returns the request if it is the one that the operator signed.
async fn check_call(
    request: Request,
    signed: &Call,
    pipeline: &Pipeline,
) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    let body = BodyReader::new(body, pipeline.limits.client_timeout, &pipeline.budget);
    let body = body.read_whole(MAX_SIGNED_BODY, "a fixed limit").await?.bytes;
    let path = head.uri.path_and_query().map(ToString::to_string).unwrap_or_default();
    if *signed != (Call { method: head.method.to_string(), path, body_sha256: Digest::of(&body) }) {
        let detail = "The token was refused: it was signed for another method, path or body.";
        return Err(Refusal::new(Code::Unauthorized, detail));
    }
    Ok(Request::from_parts(head, body.into()))
}

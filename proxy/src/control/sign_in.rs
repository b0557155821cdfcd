//! The two routes by which the console signs an operator in through OpenID Connect.
//!
//! The sidecar stores nothing for a sign-in and sets no cookie. The tab keeps a signed attempt, and
//! then a signed session.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::extract::{Request, State};
use axum::response::{IntoResponse as _, Response};
use axum::routing::post;
use axum::{Json, Router};
use holdshort_policy::access::{self, Purpose, Session};
use holdshort_policy::clearance::{Identity, Keyring, OpenId};
use http::Uri;
use http::header::{CACHE_CONTROL, HOST};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use url::Url;

use super::openid::{Attempt, RelyingParty};
use super::operator::read_up_to;
use crate::http::refusal::{Code, Refusal};
use crate::pipeline::Pipeline;

const MAX_BODY: usize = 16 * 1024;
/// The console waits for 20 seconds.
const PROVIDER_TIMEOUT: Duration = Duration::from_secs(15);
/// Anyone may begin a sign-in, and that must not use up the connections that guardrails need.
static PROVIDER_CALLS: Semaphore = Semaphore::const_new(4);

type SignIn = State<(Arc<Pipeline>, Arc<RelyingParty>)>;

pub fn routes<S>(pipeline: Arc<Pipeline>, secret: Option<Arc<str>>) -> Router<S> {
    let party = Arc::new(RelyingParty { http: pipeline.services.client.clone(), secret });
    Router::new()
        .route("/v1/sign-in/start", post(start))
        .route("/v1/sign-in/finish", post(finish))
        .with_state((pipeline, party))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct StartBody {
    redirect_uri: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct FinishBody {
    attempt: String,
    state: String,
    code: String,
}

fn failed(why: impl std::fmt::Display) -> Refusal {
    tracing::info!(why = why.to_string(), "a sign-in failed");
    Refusal::new(Code::SignInFailed, format!("The sign-in failed: {why}."))
}

fn provider(keyring: &Keyring) -> Result<&OpenId, Refusal> {
    let openid = keyring.roster.openid.as_ref();
    let openid =
        openid.ok_or_else(|| Refusal::new(Code::NotFound, "The policy has no `openid`."))?;
    if openid.keys.is_empty() {
        return Err(failed("--operator-key is also an operator's key; give the sidecar its own"));
    }
    Ok(openid)
}

async fn ask<T>(call: impl Future<Output = anyhow::Result<T>>) -> Result<T, Refusal> {
    let limited = async {
        let _permit = PROVIDER_CALLS.acquire().await?;
        call.await
    };
    let answer = timeout(PROVIDER_TIMEOUT, limited).await;
    let answer = answer.map_err(|_| failed("the provider did not answer in time"))?;
    answer.map_err(|error| failed(format_args!("{error:#}")))
}

fn sign(pipeline: &Pipeline, keyring: &Keyring, claims: impl Purpose) -> Result<String, Refusal> {
    access::sign(claims, &keyring.audience, SystemTime::now().into(), &pipeline.people.key)
        .map_err(failed)
}

fn uncached(body: Value) -> Response {
    ([(CACHE_CONTROL, "no-store")], Json(body)).into_response()
}

async fn start(State((pipeline, party)): SignIn, request: Request) -> Result<Response, Refusal> {
    let policy = pipeline.gate.policy();
    let (openid, host) = (provider(policy.keyring())?, request.headers().get(HOST).cloned());
    let StartBody { redirect_uri } = read_up_to(&pipeline, request, MAX_BODY).await?;
    // Only the browser knows the scheme and the path that a reverse proxy gives the console.
    let is_console = |uri: Uri| {
        let hosts = uri.authority().zip(host.as_ref().and_then(|host| host.to_str().ok()));
        hosts.is_some_and(|(given, own)| given == own) && redirect_uri.ends_with("/console/")
    };
    let console = Url::parse(&redirect_uri).ok();
    let console = console.filter(|_| redirect_uri.parse().is_ok_and(is_console));
    let detail = "`redirect_uri` must be the address of this sidecar's console.";
    let console = console.ok_or_else(|| Refusal::bad_request(detail))?;
    let (url, attempt) = ask(party.start(openid, console)).await?;
    let attempt = sign(&pipeline, policy.keyring(), attempt)?;
    Ok(uncached(json!({ "url": url.as_str(), "attempt": attempt })))
}

async fn finish(State((pipeline, party)): SignIn, request: Request) -> Result<Response, Refusal> {
    let policy = pipeline.gate.policy();
    let (keyring, openid) = (policy.keyring(), provider(policy.keyring())?);
    let FinishBody { attempt, state, code } = read_up_to(&pipeline, request, MAX_BODY).await?;
    let attempt = access::open_own::<Attempt>(&attempt, keyring, SystemTime::now().into());
    let attempt = attempt.map_err(|why| failed(format_args!("`attempt` was refused, as {why}")))?;
    if attempt.state != state || attempt.issuer != openid.issuer {
        return Err(failed("the provider's answer belongs to another sign-in"));
    }
    let identity = ask(party.finish(openid, attempt, code)).await?;
    let name = keyring.roster.with_identity(&identity).ok_or_else(|| unknown(&identity))?;
    tracing::info!(operator = &**name, "an operator signed in");
    let session = sign(&pipeline, keyring, Session { sub: name.to_string(), identity })?;
    Ok(uncached(json!({ "session": session })))
}

fn unknown(Identity { sub, email, .. }: &Identity) -> Refusal {
    let email = email.as_ref().map_or("no verified email".into(), |it| format!("the email {it:?}"));
    failed(format_args!(
        "your account has the subject {sub:?} and {email}, which fits no operator in the policy, \
         or fits several"
    ))
}

//! Gets access tokens by OAuth's client credentials grant (RFC 6749, section 4.4), and keeps one.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use bytes::Bytes;
use futures_util::FutureExt as _;
use futures_util::future::{BoxFuture, Shared};
use holdshort_policy::rules::{ClientAuth, OAuthClient};
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderValue, Request, Response};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use crate::http::credentials::sensitive;
use crate::http::refusal::{Code, Refusal};
use crate::net::InternalClient;

const FETCH_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ANSWER: usize = 256 << 10;
/// An agent that provokes 401s, or retries after a failure, must not flood the token endpoint.
const FETCH_INTERVAL: Duration = Duration::from_secs(1);
const UNSTATED_LIFETIME: Duration = Duration::from_secs(5 * 60);
const MAX_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
/// A token must still be valid when its request arrives.
const MAX_MARGIN: Duration = Duration::from_secs(30);
/// Only these words of a failed answer are repeated, since the rest could quote the secret.
const ERRORS: [&str; 8] = [
    "access_denied",
    "invalid_client",
    "invalid_grant",
    "invalid_request",
    "invalid_scope",
    "invalid_target",
    "unauthorized_client",
    "unsupported_grant_type",
];

type Fetch = Shared<BoxFuture<'static, Result<HeaderValue, Arc<str>>>>;

pub struct TokenSource {
    request: Request<Bytes>,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    token: Option<Token>,
    /// The fetch that is under way. All who wait share its result.
    fetch: Option<Fetch>,
    next_fetch: Option<Instant>,
}

struct Token {
    header: HeaderValue,
    refresh_at: Instant,
    usable_until: Instant,
}

pub fn no_token(why: &str) -> Refusal {
    let detail = format!(
        "The sidecar could not get an access token for this request, so nothing was sent. The token \
         endpoint failed: {why}."
    );
    Refusal::new(Code::CredentialUnavailable, detail)
}

impl TokenSource {
    pub(super) fn new(client: &OAuthClient, secret: &str) -> Result<Self> {
        let mut request = Request::post(&client.token_url)
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(ACCEPT, "application/json");
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "client_credentials").extend_pairs(&client.parameters);
        match client.client_auth {
            ClientAuth::Basic => {
                // RFC 6749, section 2.3.1: both parts are encoded as in a form.
                let pair = [&client.client_id, secret].map(|part| {
                    String::from_iter(form_urlencoded::byte_serialize(part.as_bytes()))
                });
                let basic = format!("Basic {}", BASE64_STANDARD.encode(pair.join(":")));
                request = request.header(AUTHORIZATION, sensitive(&basic)?);
            }
            ClientAuth::Body => {
                form.append_pair("client_id", &client.client_id);
                form.append_pair("client_secret", secret);
            }
        }
        Ok(Self { request: request.body(form.finish().into())?, cache: Mutex::default() })
    }

    /// The value of `Authorization`. A token that is growing old is used while the next is fetched.
    pub async fn token(
        self: &Arc<Self>,
        client: &Arc<InternalClient>,
    ) -> Result<HeaderValue, Refusal> {
        let fetch = {
            let (mut cache, now) = (self.cache.lock(), Instant::now());
            let usable = cache.token.as_ref().filter(|token| now < token.usable_until);
            match usable.map(|token| (token.header.clone(), token.refresh_at)) {
                Some((header, refresh_at)) => {
                    if now >= refresh_at {
                        drop(self.start_fetch(&mut cache, client));
                    }
                    return Ok(header);
                }
                None => self.start_fetch(&mut cache, client),
            }
        };
        fetch.await.map_err(|why| no_token(&why))
    }

    /// Forgets a token that an upstream has refused, unless it has been replaced already.
    pub fn forget(&self, refused: &HeaderValue) {
        self.cache.lock().token.take_if(|token| token.header == *refused);
    }

    /// The fetch has a task of its own, so a caller that leaves does not cancel it for the others.
    fn start_fetch(self: &Arc<Self>, cache: &mut Cache, client: &Arc<InternalClient>) -> Fetch {
        let due = cache.next_fetch.unwrap_or_else(Instant::now);
        let start = || {
            let task = tokio::spawn(self.clone().fetch(client.clone(), due));
            task.map(|ended| ended.unwrap_or(Err("the sidecar is stopping".into())))
                .boxed()
                .shared()
        };
        cache.fetch.get_or_insert_with(start).clone()
    }

    async fn fetch(
        self: Arc<Self>,
        client: Arc<InternalClient>,
        due: Instant,
    ) -> Result<HeaderValue, Arc<str>> {
        sleep_until(due).await;
        let asked = Instant::now();
        let answer = client.call_within(FETCH_TIMEOUT, self.request.clone(), MAX_ANSWER).await;
        let token = answer.and_then(|answer| Token::read(&answer, asked));
        let mut cache = self.cache.lock();
        (cache.fetch, cache.next_fetch) = (None, Some(asked + FETCH_INTERVAL));
        match token {
            Ok(token) => Ok(cache.token.insert(token).header.clone()),
            Err(error) => {
                let (host, error) = (self.request.uri().host(), format!("{error:#}"));
                tracing::warn!(host, error, "an access token could not be fetched");
                Err(error.trim_end_matches('.').into())
            }
        }
    }
}

impl Token {
    fn read(answer: &Response<Bytes>, asked: Instant) -> Result<Self> {
        let json: Value = serde_json::from_slice(answer.body()).unwrap_or_default();
        let text = |name| json.get(name).and_then(Value::as_str);
        let status = answer.status();
        let token = text("access_token").filter(|it| !it.is_empty() && status.is_success());
        let Some(token) = token else {
            let error = text("error").filter(|error| ERRORS.contains(error));
            bail!("it answered {status} with {}", error.unwrap_or("no access token"));
        };
        let is_bearer = text("token_type").is_none_or(|it| it.eq_ignore_ascii_case("bearer"));
        ensure!(is_bearer, "its token is not a bearer token");
        let header = sensitive(&format!("Bearer {token}")).context("its token is malformed")?;

        // Some servers give the number as a string.
        let seconds = json.get("expires_in").and_then(Value::as_f64);
        let seconds = seconds.or_else(|| text("expires_in")?.trim().parse().ok());
        let lifetime = seconds.and_then(|it| Duration::try_from_secs_f64(it.max(0.0)).ok());
        let lifetime = lifetime.unwrap_or(UNSTATED_LIFETIME).min(MAX_LIFETIME);
        Ok(Self {
            header,
            refresh_at: asked + lifetime * 3 / 4,
            usable_until: asked + lifetime - MAX_MARGIN.min(lifetime / 10),
        })
    }
}

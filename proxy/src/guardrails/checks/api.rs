//! One call to a check's API, which is made again if the API asks for that in time.

use std::time::{Duration, SystemTime};

use bytes::Bytes;
use holdshort_policy::rules::Check;
use http::header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderName, HeaderValue, Request, Response, StatusCode};
use tokio::time::{Instant, sleep, timeout_at};

use crate::guardrails::failure::{Failure, NoVerdict};
use crate::net::InternalClient;

const MAX_REPLY_BYTES: usize = 4 << 20;
/// `Retry-After: 0` must not make a busy loop.
const MIN_WAIT: Duration = Duration::from_millis(100);

pub struct Api<'a> {
    pub client: &'a InternalClient,
    pub check: &'a Check,
    pub credential: Option<&'a (HeaderName, HeaderValue)>,
    pub deadline: Instant,
}

impl Api<'_> {
    pub async fn call(&self, json: Bytes) -> Result<Response<Bytes>, NoVerdict> {
        loop {
            let reply = timeout_at(self.deadline, self.post(json.clone())).await;
            let reply = reply.map_err(|_| Failure::Slow.because("its `timeout` passed"))?;
            let reply = reply.map_err(|error| Failure::Down.because(format!("{error:#}")))?;
            let left = self.deadline.saturating_duration_since(Instant::now());
            match retry_after(&reply).filter(|wait| *wait < left) {
                Some(wait) => sleep(wait).await,
                None => return Ok(reply),
            }
        }
    }

    async fn post(&self, json: Bytes) -> anyhow::Result<Response<Bytes>> {
        let mut request = Request::post(&self.check.url)
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "application/json")
            .body(json)?;
        request.headers_mut().extend(self.credential.cloned());
        self.client.call(request, MAX_REPLY_BYTES).await
    }

    /// Whether a reply allows.
    pub fn read(&self, reply: &Response<Bytes>) -> Result<bool, NoVerdict> {
        let failure = match reply.status().as_u16() {
            200..300 => {
                let allows = self.check.allows(reply.body());
                return allows.map_err(|why| Failure::NotUnderstood.because(why));
            }
            400 | 413 | 422 => Failure::Rejected,
            _ => Failure::Down,
        };
        Err(failure.because(format!("it answered {}", reply.status())))
    }
}

/// RFC 9110, section 10.2.3: a number of seconds, or a date.
fn retry_after(reply: &Response<Bytes>) -> Option<Duration> {
    let is_busy =
        matches!(reply.status(), StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
    let text = reply.headers().get(RETRY_AFTER).filter(|_| is_busy)?.to_str().ok()?;
    let wait = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => {
            let date = httpdate::parse_http_date(text).ok()?;
            date.duration_since(SystemTime::now()).unwrap_or_default()
        }
    };
    Some(wait.max(MIN_WAIT))
}

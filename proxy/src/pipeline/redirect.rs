//! Redirects under an idempotency key. Only the request that a redirect asks for may use the key of
//! the request that was redirected, or a key would let a second, different request through.

use holdshort_policy::digest::Digest;
use http::header::LOCATION;
use http::{Method, Response};
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::request::HttpRequest;

/// The parts of a request that a redirect decides.
pub struct Hop {
    method: Method,
    url: Url,
    body: Digest,
}

impl Hop {
    /// `body` is the digest of the request's body.
    pub(super) fn of(request: &HttpRequest, body: Digest) -> Option<Self> {
        let path = request.head.uri.path_and_query()?;
        let url = Url::parse(&format!("{}{path}", request.target.origin())).ok()?;
        Some(Self { method: request.head.method.clone(), url, body })
    }

    /// It is stored, so it is a format. The URL is decoded, as clients differ in what they escape.
    pub(super) fn digest(&self) -> Digest {
        let url = &self.url[..Position::AfterQuery];
        let url = Vec::from_iter(percent_decode_str(url.trim_end_matches('?')));
        Digest::of_fields([self.method.as_str().as_bytes(), &url, &self.body.0])
    }

    /// The request that follows `answer`, if that is a redirect. After a 301, 302 or 303 the upstream
    /// may have acted, so only a read may follow.
    pub(super) fn next<B>(&self, answer: &Response<B>) -> Option<Self> {
        let (method, body) = match answer.status().as_u16() {
            307 | 308 => (self.method.clone(), self.body),
            301..=303 if self.method == Method::HEAD => (Method::HEAD, Digest::of("")),
            301..=303 => (Method::GET, Digest::of("")),
            _ => return None,
        };
        let location = str::from_utf8(answer.headers().get(LOCATION)?.as_bytes()).ok()?;
        Some(Self { method, url: self.url.join(location).ok()?, body })
    }
}

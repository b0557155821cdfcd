//! A proxied request, as it is judged and as it is sent. The two differ only in what a hop adds.

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::Http;
use http::header::{
    CONNECTION, CONTENT_LENGTH, COOKIE, EXPECT, HOST, MAX_FORWARDS, TE, TRANSFER_ENCODING, UPGRADE,
};
use http::request::Parts;
use http::uri::{PathAndQuery, Scheme};
use http::{HeaderMap, HeaderValue, Method, Request, Uri, Version};
use hyper::body::Incoming;
use hyper::upgrade::OnUpgrade;

use crate::http::body::{Body, BufferedBody};
use crate::http::hop;
use crate::http::refusal::Refusal;
use crate::http::target::Target;
use crate::limits::body::BodyReader;
use crate::net::Protocol;

pub(super) struct HttpRequest {
    pub head: Parts,
    pub target: Target,
    /// This is set until the body has been read whole, or has been sent as a stream.
    pub unread: Option<BodyReader<Incoming>>,
    pub body: BufferedBody,
    /// It is set once the whole body has been inspected.
    pub body_digest: Option<Digest>,
    /// Whether the body is so large, once decoded, that it is judged off the async workers.
    pub is_heavy: bool,
    /// The memory that judging a heavy body can take. It is reserved only while that goes on.
    pub parse_memory: usize,
    pub upgrade: Option<(HeaderValue, OnUpgrade)>,
    chunked: bool,
    takes_trailers: bool,
    /// Whether the caller spoke HTTP/2 without TLS, as only those do who know that the origin does.
    prior_knowledge: bool,
}

pub(super) fn head_size(head: &Parts) -> usize {
    let headers = head.headers.iter().map(|(name, value)| name.as_str().len() + value.len() + 4);
    headers.sum::<usize>() + head.uri.path_and_query().map_or(0, |path| path.as_str().len())
}

impl HttpRequest {
    /// Strips the request of all that is for this hop, before the rules see it: a header that is
    /// judged is a header that is sent.
    pub fn new(
        mut head: Parts,
        body: BodyReader<Incoming>,
        target: Target,
        tunnelled: bool,
    ) -> Result<Self, Refusal> {
        let headers = &mut head.headers;
        let chunked = headers.contains_key(TRANSFER_ENCODING);
        if hop::has_unknown_coding(headers) || chunked && headers.contains_key(CONTENT_LENGTH) {
            return Err(Refusal::bad_request(
                "Frame the body with Content-Length or with Transfer-Encoding: chunked, alone.",
            ));
        }
        if hop::has_member(headers, CONNECTION, "idempotency-key") {
            return Err(Refusal::ambiguous("Connection must not name Idempotency-Key."));
        }
        // An offer of h2c may be passed over, and clients make it unasked.
        let protocol = headers.get(UPGRADE).cloned().filter(|protocol| {
            hop::has_member(headers, CONNECTION, "upgrade") && protocol != "h2c"
        });
        let upgrade = protocol.zip(head.extensions.remove::<OnUpgrade>());
        let takes_trailers = hop::has_member(headers, TE, "trailers");

        hop::strip(headers);
        // The caller gets its 100 from us, when we read the body.
        headers.remove(EXPECT);
        if headers.get(HOST).is_none_or(|host| host != target.authority.as_str()) {
            headers.insert(HOST, header_value(target.authority.as_str().as_bytes())?);
        }
        if head.version == Version::HTTP_2 {
            join_cookies(headers)?;
        }
        if matches!(head.method, Method::TRACE | Method::OPTIONS) {
            count_hop(headers)?;
        }
        Ok(Self {
            prior_knowledge: tunnelled && !target.secure && head.version == Version::HTTP_2,
            head,
            target,
            unread: Some(body),
            body: BufferedBody::default(),
            body_digest: None,
            is_heavy: false,
            parse_memory: 0,
            upgrade,
            chunked,
            takes_trailers,
        })
    }

    pub fn without_body(&self) -> Self {
        let (head, target, body) =
            (self.head.clone(), self.target.clone(), BufferedBody::default());
        Self { head, target, body, unread: None, upgrade: None, ..*self }
    }

    /// What the rules see.
    pub fn view(&self) -> Http<'_> {
        Http {
            method: &self.head.method,
            secure: self.target.secure,
            host: &self.target.host,
            port: self.target.port,
            path: self.head.uri.path(),
            query: self.head.uri.query(),
            headers: &self.head.headers,
            body: self.unread.is_none().then_some(&self.body.bytes),
            upgrade: self.upgrade.as_ref().map(|(protocol, _)| protocol.to_str().unwrap_or("?")),
        }
    }

    /// The bytes that it keeps in memory.
    pub fn size(&self) -> usize {
        head_size(&self.head) + self.body.bytes.len()
    }

    pub fn protocol(&self) -> Protocol {
        match self.upgrade {
            Some(_) => Protocol::Http1,
            None if self.prior_knowledge => Protocol::Http2,
            None => Protocol::Negotiated,
        }
    }

    /// The request for the next hop. With `keep`, this one can still be judged again afterwards.
    pub fn outgoing(&mut self, body: Body, keep: bool) -> Result<Request<Body>, http::Error> {
        let (head, target) = (&mut self.head, &self.target);
        let path = head.uri.path_and_query().cloned().unwrap_or(PathAndQuery::from_static("/"));
        let scheme = if target.secure { Scheme::HTTPS } else { Scheme::HTTP };
        let authority = target.dialled()?;
        let mut headers =
            if keep { head.headers.clone() } else { std::mem::take(&mut head.headers) };
        // HTTP/2 must not have Host beside :authority. The client puts it back for HTTP/1.1.
        let is_implied = authority == target.authority
            && authority.port_u16() != Some(if target.secure { 443 } else { 80 });
        if is_implied && (target.secure || self.prior_knowledge) {
            headers.remove(HOST);
        }
        if self.chunked {
            headers.insert(TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
        }
        if self.takes_trailers {
            headers.insert(TE, HeaderValue::from_static("trailers"));
        }
        if let Some((protocol, _)) = &self.upgrade {
            hop::ask_upgrade(&mut headers, protocol.clone());
        }
        hop::add_via(&mut headers, head.version);

        let mut request = Request::new(body);
        *request.method_mut() = head.method.clone();
        *request.uri_mut() =
            Uri::builder().scheme(scheme).authority(authority).path_and_query(path).build()?;
        *request.headers_mut() = headers;
        // These hold the letter case of the header names.
        *request.extensions_mut() = std::mem::take(&mut head.extensions);
        Ok(request)
    }
}

fn header_value(bytes: &[u8]) -> Result<HeaderValue, Refusal> {
    HeaderValue::from_bytes(bytes)
        .map_err(|_| Refusal::bad_request("A header cannot be passed on."))
}

/// RFC 9113, section 8.2.3: HTTP/2 may split the one Cookie header that HTTP/1.1 allows.
fn join_cookies(headers: &mut HeaderMap) -> Result<(), Refusal> {
    let lines: Vec<_> = headers.get_all(COOKIE).iter().map(HeaderValue::as_bytes).collect();
    if lines.len() > 1 {
        let joined = header_value(&lines.join(b"; ".as_slice()))?;
        headers.insert(COOKIE, joined);
    }
    Ok(())
}

/// RFC 9110, section 7.6.2.
fn count_hop(headers: &mut HeaderMap) -> Result<(), Refusal> {
    let hops = headers.get(MAX_FORWARDS).and_then(|hops| hops.to_str().ok()?.parse::<u64>().ok());
    if let Some(hops) = hops {
        let refusal = || Refusal::bad_request("Max-Forwards is 0, so the request stops here.");
        headers.insert(MAX_FORWARDS, hops.checked_sub(1).ok_or_else(refusal)?.into());
    }
    Ok(())
}

//! Sends requests over pooled connections, and tells "not sent" from "may have been sent".

use std::collections::HashMap;
use std::error::Error as _;
use std::sync::Arc;
use std::time::Duration;

use h2::Reason;
use http::header::PROXY_AUTHORIZATION;
use http::{Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper_util::client::legacy::{Client, Error};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use parking_lot::Mutex;

use super::connector::{Connector, Protocol, Route};
use super::dial::{DialError, Dialer};
use super::parent::root_cause;
use crate::http::body::{Body, BufferedBody};
use crate::http::refusal::Refusal;

const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// A held answer is not read, so it keeps its stream's window. The connection's window is so much
/// larger that held answers cannot starve a guardrail's own call on the same connection.
const STREAM_WINDOW: u32 = 1 << 20;
const CONNECTION_WINDOW: u32 = 1 << 30;
const MAX_RESENDS: usize = 8;

pub enum SendError {
    NotSent(Refusal),
    MayHaveSent(String),
}

/// Each route has a pool of its own, so a connection that one rule permitted never serves another
/// rule that may not reach its address.
pub struct Pools {
    pub dialer: Arc<Dialer>,
    pools: Mutex<HashMap<Route, Arc<Client<Connector, Body>>>>,
}

impl Pools {
    pub fn new(dialer: Dialer) -> Self {
        Self { dialer: dialer.into(), pools: Mutex::default() }
    }

    fn pool(&self, route: Route) -> Arc<Client<Connector, Body>> {
        let new = || {
            Client::builder(TokioExecutor::new())
                .pool_timer(TokioTimer::new())
                .pool_idle_timeout(IDLE_TIMEOUT)
                .http1_preserve_header_case(true)
                .http1_title_case_headers(true)
                .http1_max_headers(crate::http::MAX_HEADERS)
                .http1_allow_obsolete_multiline_headers_in_responses(true)
                .http1_allow_spaces_after_header_name_in_responses(true)
                .http2_only(route.protocol == Protocol::Http2)
                .http2_initial_stream_window_size(STREAM_WINDOW)
                .http2_initial_connection_window_size(CONNECTION_WINDOW)
                .http2_max_header_list_size(STREAM_WINDOW)
                .build(Connector::new(self.dialer.clone(), route))
                .into()
        };
        self.pools.lock().entry(route).or_insert_with(new).clone()
    }

    /// A request is sent again only if it certainly had no effect, and `copy` has its body.
    pub async fn send(
        &self,
        mut request: Request<Body>,
        copy: Option<BufferedBody>,
        route: Route,
    ) -> Result<Response<Incoming>, SendError> {
        let is_relayed = route.is_relayed(request.uri());
        let parent = self.dialer.parent.as_ref().filter(|_| is_relayed);
        if let Some(credentials) = parent.and_then(|parent| parent.credentials.clone()) {
            request.headers_mut().insert(PROXY_AUTHORIZATION, credentials);
        }
        let (head, body) = request.into_parts();
        let may_be_http2 = route.protocol != Protocol::Http1 && !is_relayed;
        let copy = copy.filter(|_| may_be_http2).map(|body| (head.clone(), body));

        let pool = self.pool(route);
        let mut result = pool.request(Request::from_parts(head, body)).await;
        for (head, body) in copy.iter().cycle().take(MAX_RESENDS) {
            if !result.as_ref().is_err_and(was_unprocessed) {
                break;
            }
            result =
                pool.request(Request::from_parts(head.clone(), body.clone().into_body())).await;
        }
        let response = result?;
        if parent.is_some() && response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            let error = DialError::Failed("the parent proxy refused our credentials".into());
            return Err(SendError::NotSent((&error).into()));
        }
        Ok(response)
    }
}

/// An HTTP/2 server retires a connection after so many requests, and refuses those that crossed its
/// notice. RFC 9113, section 8.7, guarantees that it did not act on them.
fn was_unprocessed(error: &Error) -> bool {
    let mut causes = std::iter::successors(error.source(), |cause| (*cause).source());
    causes.find_map(|cause| cause.downcast_ref::<h2::Error>()).is_some_and(|error| {
        // h2 gives a GOAWAY only to the streams after the last one that it covers.
        let harmless = if error.is_go_away() { Reason::NO_ERROR } else { Reason::REFUSED_STREAM };
        error.is_remote() && error.reason() == Some(harmless)
    })
}

impl From<Error> for SendError {
    fn from(error: Error) -> Self {
        let not_sent = |error: &DialError| Self::NotSent(error.into());
        match error.source().and_then(|cause| cause.downcast_ref::<DialError>()) {
            Some(error) => not_sent(error),
            None if was_unprocessed(&error) => {
                not_sent(&DialError::Failed("it turned the request away unread".into()))
            }
            None if error.is_connect() => not_sent(&DialError::Failed(error.into())),
            None => Self::MayHaveSent(format!("the connection failed: {}", root_cause(&error))),
        }
    }
}

//! HTTP/2 servers retire a connection after so many requests, and turn away those that crossed the
//! notice. RFC 9113, section 8.7, guarantees that they did nothing, so those can go again.

use std::error::Error as _;

use h2::Reason;
use http::{Request, Response};
use hyper::body::Incoming;
use hyper_util::client::legacy::{Client, Error};

use super::connector::Connector;
use crate::http::body::{Body, Whole};

const MOST_REPEATS: usize = 8;

pub fn was_turned_away(error: &Error) -> bool {
    let mut causes = std::iter::successors(error.source(), |cause| (*cause).source());
    causes.find_map(|cause| cause.downcast_ref::<h2::Error>()).is_some_and(|error| {
        // h2 gives a GOAWAY only to the streams after the last one that it covers.
        let harmless = if error.is_go_away() { Reason::NO_ERROR } else { Reason::REFUSED_STREAM };
        error.is_remote() && error.reason() == Some(harmless)
    })
}

/// hyper itself tries another connection only if no byte of the request was written to the first.
pub async fn send_until_taken(
    client: &Client<Connector, Body>,
    request: Request<Body>,
    whole: Option<Whole>,
) -> Result<Response<Incoming>, Error> {
    let Some(whole) = whole else { return client.request(request).await };
    let (head, body) = request.into_parts();
    let mut result = client.request(Request::from_parts(head.clone(), body)).await;
    for _ in 0..MOST_REPEATS {
        if !result.as_ref().is_err_and(was_turned_away) {
            break;
        }
        result = client.request(Request::from_parts(head.clone(), whole.clone().into_body())).await;
    }
    result
}

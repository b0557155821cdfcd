//! The one body type that goes to upstreams and to callers.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::HeaderMap;
use http_body::{Frame, SizeHint};
use http_body_util::BodyExt as _;
use http_body_util::combinators::UnsyncBoxBody;

pub type Body = UnsyncBoxBody<Bytes, anyhow::Error>;

/// A body that is all in memory.
#[derive(Clone, Debug, Default)]
pub struct BufferedBody {
    pub bytes: Bytes,
    pub trailers: Option<HeaderMap>,
}

impl BufferedBody {
    pub fn into_body(self) -> Body {
        self.map_err(anyhow::Error::from).boxed_unsync()
    }
}

pub fn full(bytes: impl Into<Bytes>) -> Body {
    BufferedBody { bytes: bytes.into(), trailers: None }.into_body()
}

/// Whether `body` has given all that it has. hyper stops polling one whose stated length is used up.
pub fn is_spent(body: &impl http_body::Body) -> bool {
    body.is_end_stream() || body.size_hint().exact() == Some(0)
}

impl http_body::Body for BufferedBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        Poll::Ready(if self.bytes.is_empty() {
            self.trailers.take().map(Frame::trailers).map(Ok)
        } else {
            Some(Ok(Frame::data(std::mem::take(&mut self.bytes))))
        })
    }

    fn is_end_stream(&self) -> bool {
        self.bytes.is_empty() && self.trailers.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        // HTTP/1.1 carries trailers only after a body of no stated length.
        match self.trailers {
            None => SizeHint::with_exact(self.bytes.len() as u64),
            Some(_) => SizeHint::default(),
        }
    }
}

//! A request's body that streams upstream. The frames that would complete it wait for a last check,
//! so an upstream never gets the whole of a request that a deny names.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Error;
use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::try_unfold;
use holdshort_policy::digest::Digest;
use http::HeaderMap;
use http::header::CONTENT_ENCODING;
use http_body::Frame;
use http_body_util::{BodyExt as _, StreamBody};
use hyper::body::Incoming;
use sha2::{Digest as _, Sha256};

use super::body::{Activity, GuardedBody};
use crate::gate::RequestGuard;
use crate::http::body::{Body, BufferedBody, is_spent};
use crate::http::hop;
use crate::http::refusal::Refusal;
use crate::limits::body::{BodyReader, broken_body};
use crate::limits::bytes::{ByteBudget, Reservation};

/// It is given the body's digest and trailers, and its bytes if they may be JSON.
pub(super) type EndCheck =
    Box<dyn FnOnce(Digest, BufferedBody) -> BoxFuture<'static, Result<(), Refusal>> + Send>;

/// A copy of a body, for as long as it may be JSON and fits its limit and the byte budget.
pub(super) struct JsonCopy {
    bytes: Vec<u8>,
    limit: usize,
    is_encoded: bool,
    reservation: Reservation,
}

impl JsonCopy {
    pub fn new(headers: &HeaderMap, limit: usize, budget: &ByteBudget) -> Self {
        let is_encoded = headers.contains_key(CONTENT_ENCODING);
        Self { bytes: Vec::new(), limit, is_encoded, reservation: budget.empty() }
    }

    fn extend(mut self, data: &[u8]) -> Option<Self> {
        let length = self.bytes.len() + data.len();
        (length <= self.limit).then(|| self.reservation.resize(length).ok())??;
        // Leading white space means nothing, and 0xEF starts a byte order mark.
        let is_start = self.bytes.is_empty() && !self.is_encoded;
        let data = if is_start { data.trim_ascii_start() } else { data };
        self.bytes.extend_from_slice(data);
        (!is_start || matches!(data, [] | [b'{' | b'[' | 0xEF, ..])).then_some(self)
    }
}

struct Upload {
    /// The frames that have been read and not yet sent.
    frames: VecDeque<Frame<Bytes>>,
    rest: Option<(Incoming, EndCheck)>,
    hasher: Sha256,
    copy: Option<JsonCopy>,
    activity: Arc<Activity>,
}

impl Upload {
    fn push(&mut self, mut frame: Frame<Bytes>) {
        self.activity.touch();
        frame.trailers_mut().into_iter().for_each(hop::strip);
        if let Some(data) = frame.data_ref() {
            self.hasher.update(data);
            self.copy = self.copy.take().and_then(|copy| copy.extend(data));
        }
        self.frames.push_back(frame);
    }

    async fn next(&mut self) -> Result<Option<Frame<Bytes>>, Refusal> {
        while let Some((rest, _)) = &mut self.rest {
            let may_be_complete =
                self.frames.back().is_some_and(Frame::is_trailers) || is_spent(rest);
            if !self.frames.is_empty() && !may_be_complete {
                break;
            }
            if let Some(frame) = rest.frame().await.transpose().map_err(|_| broken_body())? {
                self.push(frame);
            } else if let Some((_, check)) = self.rest.take() {
                let bytes = self.copy.take().map(|it| it.reservation.attach(it.bytes.into()));
                let trailers = self.frames.back().and_then(Frame::trailers_ref).cloned();
                let copy = BufferedBody { bytes: bytes.unwrap_or_default(), trailers };
                check(Digest(self.hasher.finalize_reset().into()), copy).await?;
            }
        }
        Ok(self.frames.pop_front())
    }
}

pub(super) fn upload(
    reader: BodyReader<Incoming>,
    copy: JsonCopy,
    check: EndCheck,
    guard: Arc<RequestGuard>,
    activity: Arc<Activity>,
) -> Body {
    let (read, rest) = reader.into_parts();
    let (frames, hasher) = Default::default();
    let mut upload =
        Upload { frames, rest: rest.zip(Some(check)), hasher, copy: Some(copy), activity };
    let data = Some(read.bytes).filter(|bytes| !bytes.is_empty()).map(Frame::data);
    data.into_iter().chain(read.trailers.map(Frame::trailers)).for_each(|frame| upload.push(frame));
    let frames = try_unfold(upload, |mut upload| async move {
        match upload.next().await {
            Ok(frame) => Ok(frame.map(|frame| (frame, upload))),
            Err(refusal) => {
                Err(Error::msg(upload.activity.error.get_or_init(|| refusal).code.name()))
            }
        }
    });
    GuardedBody::wrap(StreamBody::new(Box::pin(frames)), guard)
}

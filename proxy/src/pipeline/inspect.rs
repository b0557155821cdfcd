//! Reads a body whole, within the limits on its size, its pace and all such bodies together.

use std::pin::pin;
use std::time::Duration;

use bytes::Bytes;
use http_body::Body as _;
use http_body_util::BodyExt as _;
use tokio::time::{Instant, timeout_at};

use super::call::Call;
use super::request::Proxied;
use super::{Pipeline, digest};
use crate::http::body::Whole;
use crate::http::hop;
use crate::http::refusal::{Code, Refusal};
use crate::limits::bytes::ByteBudget;
use crate::limits::cpu::{self, LIGHT_BYTES};

/// A body up to this size is always read, so that its request has a digest. It is also how much
/// of a larger one a client must send within each `--client-timeout`.
const SMALL: usize = 64 * 1024;

/// `limit` is the most bytes that the body may have, and the flag that says so.
pub async fn read_whole(
    body: impl http_body::Body<Data = Bytes>,
    (limit, flag): (usize, &str),
    patience: Duration,
    budget: &ByteBudget,
) -> Result<Whole, Refusal> {
    let mut reservation = budget.for_request().reserve(0)?;
    let too_large = || {
        let detail = format!("This body must be read whole, and may have {limit} bytes ({flag}).");
        Refusal::new(Code::BodyTooLarge, detail)
    };
    let stated = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if stated > limit {
        return Err(too_large());
    }
    let mut body = pin!(body);
    let (mut bytes, mut trailers) = (Vec::with_capacity(stated.min(SMALL)), None);
    let mut deadline = Instant::now() + patience;
    while !body.is_end_stream() {
        let frame = timeout_at(deadline, body.frame()).await.map_err(|_| {
            Refusal::new(Code::ClientTimeout, "The body came too slowly (--client-timeout).")
        })?;
        let Some(frame) = frame else { break };
        let frame =
            frame.map_err(|_| Refusal::bad_request("The body was cut short or is misframed."))?;
        match frame.into_data() {
            Ok(data) => {
                let length = bytes.len() + data.len();
                if length > limit {
                    return Err(too_large());
                }
                if length / SMALL > bytes.len() / SMALL {
                    reservation.resize(length)?;
                    deadline = Instant::now() + patience;
                }
                bytes.extend_from_slice(&data);
            }
            Err(frame) => trailers = frame.into_trailers().ok(),
        }
    }
    trailers.iter_mut().for_each(hop::strip);
    Ok(Whole { bytes: reservation.attach(bytes.into_boxed_slice().into()), trailers })
}

impl Pipeline {
    /// Reads the body now if it is small or keyed. The rules may still ask for it.
    pub(super) async fn inspect(
        &self,
        call: &mut Call,
        request: &mut Proxied,
    ) -> Result<(), Refusal> {
        let length = request.unread.as_ref().and_then(|body| body.size_hint().exact());
        let small = length.is_some_and(|length| length <= SMALL.min(self.limits.max_body) as u64);
        // A WebSocket has no answer that a retry could be given.
        if call.case.scope.key.is_some() && request.upgrade.is_none() {
            call.key_host = Some(request.target.service());
        }
        if small || call.key_host.is_some() {
            self.read_body(call, request).await?;
        }
        Ok(())
    }

    pub(super) async fn read_body(
        &self,
        call: &mut Call,
        request: &mut Proxied,
    ) -> Result<(), Refusal> {
        let Some(body) = request.unread.take() else { return Ok(()) };
        let limit = (self.limits.max_body, "--max-body");
        request.whole =
            Some(read_whole(body, limit, self.limits.client_timeout, &self.buffers).await?);
        cpu::run_if(request.size() > LIGHT_BYTES, || call.take_digests(request)).await;
        Ok(())
    }
}

impl Call {
    pub(super) fn take_digests(&mut self, request: &Proxied) {
        self.digests = digest::of_request(self.case.scope.run.as_deref(), request);
        self.case.scope.request = self.digests.map(|digests| digests.request);
    }
}

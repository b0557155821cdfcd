//! Reads a caller's body into memory, within the limits on its size, its pace and the byte budget.

use std::time::Duration;

use bytes::Bytes;
use http::HeaderMap;
use http_body::Body;
use http_body_util::BodyExt as _;
use tokio::time::{Instant, timeout_at};

use super::bytes::{ByteBudget, Reservation, SMALL_BUFFER};
use crate::http::body::BufferedBody;
use crate::http::hop;
use crate::http::refusal::{Code, Refusal};

pub struct BodyReader<B> {
    /// What has not been read yet. It is `None` once the body has ended.
    rest: Option<B>,
    bytes: Vec<u8>,
    /// A small body that came in one piece is kept here as it came, and is not copied to `bytes`.
    whole: Bytes,
    trailers: Option<HeaderMap>,
    reservation: Reservation,
    /// The caller has this long to send each [`SMALL_BUFFER`] of its body.
    timeout: Duration,
}

impl<B: Body<Data = Bytes> + Unpin> BodyReader<B> {
    pub fn new(body: B, timeout: Duration, budget: &ByteBudget) -> Self {
        let (bytes, whole) = Default::default();
        let rest = (!body.is_end_stream()).then_some(body);
        Self { rest, bytes, whole, trailers: None, reservation: budget.empty(), timeout }
    }

    pub fn has_ended(&self) -> bool {
        self.rest.is_none()
    }

    /// The body's length, if the caller has stated it.
    pub fn stated_length(&self) -> Option<usize> {
        let unread = self.rest.as_ref().map_or(Some(0), |rest| rest.size_hint().exact())?;
        Some(
            usize::try_from(unread)
                .unwrap_or(usize::MAX)
                .saturating_add(self.bytes.len() + self.whole.len()),
        )
    }

    /// Whether the body is known to be longer than `limit`.
    pub fn exceeds(&self, limit: usize) -> bool {
        self.stated_length().unwrap_or(self.bytes.len()) > limit
    }

    /// Reads until the body ends, or more than `limit` bytes have come. Nothing that was read is lost
    /// if it is cancelled, or if the byte budget runs out.
    pub async fn read_up_to(&mut self, limit: usize) -> Result<(), Refusal> {
        let mut deadline = Instant::now() + self.timeout;
        while let Some(rest) = self.rest.as_mut().filter(|_| self.bytes.len() <= limit) {
            let frame = timeout_at(deadline, rest.frame()).await.map_err(|_| {
                Refusal::new(Code::ClientTimeout, "The body came too slowly (--client-timeout).")
            })?;
            let frame = frame.transpose().map_err(|_| broken_body())?;
            self.rest.take_if(|rest| frame.is_none() || rest.is_end_stream());
            match frame.map(|frame| frame.into_data()) {
                Some(Ok(data))
                    if self.has_ended() && self.bytes.is_empty() && data.len() <= SMALL_BUFFER =>
                {
                    self.whole = data;
                }
                Some(Ok(data)) => {
                    let before = self.bytes.len();
                    self.bytes.extend_from_slice(&data);
                    if self.bytes.len() / SMALL_BUFFER > before / SMALL_BUFFER {
                        self.reservation.resize(self.bytes.len())?;
                        deadline = Instant::now() + self.timeout;
                    }
                }
                Some(Err(frame)) => self.trailers = frame.into_trailers().ok(),
                None => {}
            }
        }
        Ok(())
    }

    /// Reads all of a body that may have `limit` bytes. `flag` names the setting that says so.
    pub async fn read_whole(mut self, limit: usize, flag: &str) -> Result<BufferedBody, Refusal> {
        if !self.exceeds(limit) {
            self.read_up_to(limit).await?;
        }
        if self.exceeds(limit) {
            let detail =
                format!("This body must be read whole, and may have {limit} bytes ({flag}).");
            return Err(Refusal::new(Code::BodyTooLarge, detail));
        }
        Ok(self.into_parts().0)
    }

    /// Returns what has been read, and what has not.
    pub fn into_parts(mut self) -> (BufferedBody, Option<B>) {
        self.trailers.iter_mut().for_each(hop::strip);
        let bytes = match self.bytes.is_empty() {
            true => self.whole,
            false => self.reservation.attach(self.bytes.into_boxed_slice().into()),
        };
        (BufferedBody { bytes, trailers: self.trailers }, self.rest)
    }
}

pub fn broken_body() -> Refusal {
    Refusal::bad_request("The body was cut short, or its chunks are malformed.")
}

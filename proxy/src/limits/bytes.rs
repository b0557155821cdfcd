//! The one budget for all large buffers: bodies, their parsed forms, questions and held answers.
//!
//! A request may reserve more while all other requests together are within the limit. So the total
//! passes the limit by one request at most, and any legal request can be served when it is alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;

use crate::http::refusal::{Code, Refusal};

/// A buffer up to this size is not counted, so a full budget never keeps out a deny. The limit on
/// connections bounds how many of these there are.
pub const SMALL_BUFFER: usize = 64 * 1024;

/// One request's view of the budget. Its clones belong to the same request.
#[derive(Clone)]
pub struct ByteBudget {
    limit: usize,
    total: Arc<AtomicUsize>,
    own: Arc<AtomicUsize>,
}

/// Bytes that count against the budget until this is dropped.
pub struct Reservation {
    budget: ByteBudget,
    bytes: usize,
}

impl ByteBudget {
    pub fn new(limit: usize) -> Self {
        Self { limit, total: Arc::default(), own: Arc::default() }
    }

    /// The same budget, as another request sees it.
    pub fn for_request(&self) -> Self {
        Self { limit: self.limit, total: self.total.clone(), own: Arc::default() }
    }

    pub fn empty(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Refusal> {
        let mut reservation = self.empty();
        reservation.resize(bytes).map(|()| reservation)
    }
}

impl Reservation {
    /// Shrinking always succeeds.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Refusal> {
        let ByteBudget { limit, total, own } = &self.budget;
        let bytes = if bytes <= SMALL_BUFFER { 0 } else { bytes };
        if bytes > self.bytes {
            let (more, allowed) = (bytes - self.bytes, limit.saturating_add(own.load(Relaxed)));
            let grow = |total: usize| total.checked_add(more).filter(|_| total <= allowed);
            total.fetch_update(Relaxed, Relaxed, grow).map_err(|_| {
                let detail =
                    "Too many large bodies are in memory (--max-held-bytes). Try again later.";
                Refusal::new(Code::Overloaded, detail)
            })?;
            own.fetch_add(more, Relaxed);
        } else if bytes < self.bytes {
            own.fetch_sub(self.bytes - bytes, Relaxed);
            total.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Keeps the reservation for as long as any copy or slice of `buffer` is in use.
    pub fn attach(self, buffer: Bytes) -> Bytes {
        if self.bytes == 0 { buffer } else { Bytes::from_owner(Counted(buffer, self)) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let _ = self.resize(0);
    }
}

struct Counted(Bytes, #[expect(dead_code, reason = "it is only dropped")] Reservation);

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

//! The one budget for all large buffers: bodies, their parsed forms, questions and held answers.
//!
//! A request may reserve more while all other requests together are within the limit. So the total
//! passes the limit by one request at most, and any legal request can be served when it is alone.
//!
//! Parsing needs several times a body's size, but only briefly. So that memory is waited for and not
//! refused, and it never makes another request's reservation fail.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::http::refusal::{Code, Refusal};

/// A buffer up to this size is not counted, so a full budget never keeps out a deny. The limit on
/// connections bounds how many of these there are.
pub const SMALL_BUFFER: usize = 64 * 1024;

/// One request's view of the budget. Its clones belong to the same request.
#[derive(Clone)]
pub struct ByteBudget {
    shared: Arc<Shared>,
    request: u64,
}

struct Shared {
    limit: usize,
    reserved: Mutex<Reserved>,
    parsing: watch::Sender<usize>,
    requests: AtomicU64,
}

#[derive(Default)]
struct Reserved {
    total: usize,
    /// Only a request that has a large buffer is listed.
    by_request: HashMap<u64, usize>,
}

/// Bytes that count against the budget until this is dropped.
pub struct Reservation {
    budget: ByteBudget,
    bytes: usize,
}

/// Memory for parsing and judging one body, which counts against the budget until this is dropped.
pub struct ParseMemory(Option<(watch::Sender<usize>, usize)>);

impl Drop for ParseMemory {
    fn drop(&mut self) {
        if let Some((parsing, bytes)) = &self.0 {
            parsing.send_modify(|parsing| *parsing -= bytes);
        }
    }
}

impl ByteBudget {
    pub fn new(limit: usize) -> Self {
        let (reserved, parsing, requests) = (Mutex::default(), watch::Sender::new(0), 1.into());
        Self { shared: Shared { limit, reserved, parsing, requests }.into(), request: 0 }
    }

    /// The same budget, as another request sees it.
    pub fn for_request(&self) -> Self {
        Self { shared: self.shared.clone(), request: self.shared.requests.fetch_add(1, Relaxed) }
    }

    /// Waits until `bytes` fit beside all that is reserved or being parsed, or until nothing else is
    /// being parsed. The caller must not wait for anything while it has the result.
    pub async fn wait_to_parse(&self, bytes: usize) -> ParseMemory {
        let Shared { limit, reserved, parsing, .. } = &*self.shared;
        let try_to_take = |parsing: &mut usize| {
            let needed = reserved.lock().total.saturating_add(*parsing).saturating_add(bytes);
            let fits = *parsing == 0 || needed <= *limit;
            *parsing += if fits { bytes } else { 0 };
            fits
        };
        if bytes == 0 {
            return ParseMemory(None);
        }
        let mut changes = parsing.subscribe();
        while !parsing.send_if_modified(try_to_take) {
            // It cannot fail, because this budget has a sender.
            let _ = changes.changed().await;
        }
        ParseMemory(Some((parsing.clone(), bytes)))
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
        let bytes = if bytes <= SMALL_BUFFER { 0 } else { bytes };
        if bytes == self.bytes {
            return Ok(());
        }
        let ByteBudget { shared, request } = &self.budget;
        let Reserved { total, by_request } = &mut *shared.reserved.lock();
        let own = by_request.get(request).copied().unwrap_or_default();
        let may_grow = bytes < self.bytes || *total - own <= shared.limit;
        *total =
            (*total - self.bytes).checked_add(bytes).filter(|_| may_grow).ok_or_else(|| {
                Refusal::new(
                    Code::Overloaded,
                    "Too many large bodies are in memory (--max-held-bytes).",
                )
            })?;
        match own - self.bytes + bytes {
            0 => by_request.remove(request),
            own => by_request.insert(*request, own),
        };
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

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt as _;

    use super::ByteBudget;

    const MIB: usize = 1 << 20;

    #[test]
    fn parsing_waits_for_room_in_the_budget_and_a_body_alone_always_has_room() {
        let budget = ByteBudget::new(10 * MIB);
        let parse = |size| budget.wait_to_parse(size * MIB);
        let first = parse(4).now_or_never();
        assert!(first.is_some() && parse(4).now_or_never().is_some());

        let held = budget.for_request().reserve(3 * MIB);
        assert!(held.is_ok() && parse(4).now_or_never().is_none());

        let mut large = pin!(parse(60));
        assert!(large.as_mut().now_or_never().is_none());
        drop(first);
        let large = large.now_or_never();
        assert!(large.is_some() && budget.for_request().reserve(MIB).is_ok());
    }
}

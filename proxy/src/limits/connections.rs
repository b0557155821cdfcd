//! Keeps one listener's connections within its share of descriptors.
//!
//! Active requests are capped below the connection limit, so a full listener always has a
//! connection that is idle or still sending. It closes one of those to let a new one in, which can
//! then bring a deny, or be told that the sidecar is overloaded.

use std::collections::VecDeque;
use std::net::Shutdown;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

/// How long a closed connection has to end, before another is closed too.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(50);
/// In permit of a connection's count of slots.
const CLOSED: usize = usize::MAX;

pub struct ConnectionLimiter {
    size: usize,
    open: Arc<Semaphore>,
    slots: Arc<Semaphore>,
    /// The next to be closed comes first.
    connections: VecDeque<Weak<Connection>>,
}

pub struct Connection {
    pub stream: Mutex<TcpStream>,
    slots: Arc<Semaphore>,
    active: AtomicUsize,
    /// Whether it has been used since it was last considered for closing.
    used: AtomicBool,
    _permit: Option<OwnedSemaphorePermit>,
}

/// An active request holds one. Meanwhile its connection is not closed to make room.
pub struct ConnectionSlot {
    connection: Weak<Connection>,
    _slot: OwnedSemaphorePermit,
}

impl ConnectionLimiter {
    pub fn new(size: usize) -> Self {
        let open = Semaphore::new(size).into();
        let slots = Semaphore::new(size - (size / 16).max(16).min(size / 2)).into();
        Self { size, open, slots, connections: VecDeque::new() }
    }

    pub async fn accept(&mut self, stream: TcpStream) -> Arc<Connection> {
        let permit = loop {
            if self.open.available_permits() == 0 {
                self.close_one();
            }
            if let Ok(permit) = timeout(CLOSE_TIMEOUT, self.open.clone().acquire_owned()).await {
                break permit.ok();
            }
        };
        if self.connections.len() > 2 * (self.size - self.open.available_permits()) {
            self.connections.retain(|connection| connection.strong_count() > 0);
        }
        let (slots, active, used) = (self.slots.clone(), 0.into(), false.into());
        let connection =
            Arc::new(Connection { stream: stream.into(), slots, active, used, _permit: permit });
        self.connections.push_back(Arc::downgrade(&connection));
        connection
    }

    fn close_one(&mut self) {
        for _ in 0..2 * self.connections.len() {
            let Some(next) = self.connections.pop_front() else { return };
            let Some(connection) = next.upgrade() else { continue };
            if !connection.used.swap(false, Ordering::Relaxed)
                && connection.update_active(|slots| (slots == 0).then_some(CLOSED))
            {
                tracing::debug!("an idle or slow connection was closed to make room");
                let _ = socket2::SockRef::from(&*connection.stream.lock()).shutdown(Shutdown::Both);
                return;
            }
            self.connections.push_back(next);
        }
    }
}

impl Connection {
    fn update_active(&self, change: impl FnMut(usize) -> Option<usize>) -> bool {
        self.active.fetch_update(Ordering::Relaxed, Ordering::Relaxed, change).is_ok()
    }

    pub fn note_use(&self) {
        self.used.store(true, Ordering::Relaxed);
    }

    /// A closed connection gets no slot: its caller could not learn that its request had been sent.
    pub fn acquire_slot(self: &Arc<Self>) -> Option<ConnectionSlot> {
        let slot = self.slots.clone().try_acquire_owned().ok()?;
        let is_open = self.update_active(|slots| (slots != CLOSED).then(|| slots + 1));
        is_open.then(|| ConnectionSlot { connection: Arc::downgrade(self), _slot: slot })
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.upgrade() {
            connection.note_use();
            connection.active.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

//! Keeps one listener's connections within its share of descriptors.
//!
//! A request that reaches the gate takes a seat, and there are fewer seats than places. So a full
//! listener always has a connection that is idle or still sending, and closes one of those to let a
//! new one in. That one is heard: it can bring a deny, or be told that no seat is free.

use std::collections::VecDeque;
use std::net::Shutdown;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

/// How long a connection has to go, before another is closed too.
const TO_LEAVE: Duration = Duration::from_millis(50);
/// In place of a connection's count of seats.
const CLOSED: usize = usize::MAX;

pub struct ConnectionLimiter {
    size: usize,
    places: Arc<Semaphore>,
    seats: Arc<Semaphore>,
    /// The next to be closed comes first.
    connections: VecDeque<Weak<Connection>>,
}

pub struct Connection {
    pub stream: Mutex<TcpStream>,
    seats: Arc<Semaphore>,
    seated: AtomicUsize,
    /// Whether it has been of use since it was last spared.
    used: AtomicBool,
    _place: Option<OwnedSemaphorePermit>,
}

/// While it lives, its connection is not closed to make room.
pub struct ConnectionSlot {
    connection: Weak<Connection>,
    _seat: OwnedSemaphorePermit,
}

impl ConnectionLimiter {
    pub fn new(size: usize) -> Self {
        let places = Semaphore::new(size).into();
        let seats = Semaphore::new(size - (size / 16).max(16).min(size / 2)).into();
        Self { size, places, seats, connections: VecDeque::new() }
    }

    pub async fn admit(&mut self, stream: TcpStream) -> Arc<Connection> {
        let place = loop {
            if self.places.available_permits() == 0 {
                self.close_one();
            }
            if let Ok(place) = timeout(TO_LEAVE, self.places.clone().acquire_owned()).await {
                break place.ok();
            }
        };
        if self.connections.len() > 2 * (self.size - self.places.available_permits()) {
            self.connections.retain(|connection| connection.strong_count() > 0);
        }
        let (seats, seated, used) = (self.seats.clone(), 0.into(), false.into());
        let connection =
            Arc::new(Connection { stream: stream.into(), seats, seated, used, _place: place });
        self.connections.push_back(Arc::downgrade(&connection));
        connection
    }

    fn close_one(&mut self) {
        for _ in 0..2 * self.connections.len() {
            let Some(next) = self.connections.pop_front() else { return };
            let Some(connection) = next.upgrade() else { continue };
            if !connection.used.swap(false, Ordering::Relaxed)
                && connection.update_seated(|seats| (seats == 0).then_some(CLOSED))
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
    fn update_seated(&self, change: impl FnMut(usize) -> Option<usize>) -> bool {
        self.seated.fetch_update(Ordering::Relaxed, Ordering::Relaxed, change).is_ok()
    }

    pub fn note_use(&self) {
        self.used.store(true, Ordering::Relaxed);
    }

    /// One that was closed gets none: its caller could not learn that its request had been sent.
    pub fn seat(self: &Arc<Self>) -> Option<ConnectionSlot> {
        let seat = self.seats.clone().try_acquire_owned().ok()?;
        let is_open = self.update_seated(|seats| (seats != CLOSED).then(|| seats + 1));
        is_open.then(|| ConnectionSlot { connection: Arc::downgrade(self), _seat: seat })
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.upgrade() {
            connection.note_use();
            connection.seated.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

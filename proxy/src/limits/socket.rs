//! A caller's TCP connection. hyper reads and writes it, while a hold watches it for the caller
//! leaving, which hyper cannot tell it: a caller that half-closes may still be owed an answer.

use std::future::{pending, poll_fn};
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt as _, ReadBuf};
use tokio::time::{Sleep, sleep, timeout};

use super::connections::{Connection, ConnectionSlot};

#[cfg(target_os = "linux")]
const HANGUP: PollFlags = PollFlags::RDHUP;
#[cfg(not(target_os = "linux"))]
const HANGUP: PollFlags = PollFlags::HUP;

/// How often to look for a hang-up that is hidden behind bytes not yet read.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a caller may go on sending after its last answer.
const LINGER: Duration = Duration::from_secs(5);

/// The caller's end of a connection, which a hold watches.
#[derive(Clone)]
pub struct Peer {
    connection: Arc<Connection>,
    /// On HTTP/2 a caller leaves by resetting its stream, and hyper then drops the request's task.
    multiplexed: bool,
}

pub struct Socket {
    connection: Arc<Connection>,
    stall_timeout: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

pub fn share(connection: Arc<Connection>, stall_timeout: Duration) -> (Socket, Peer) {
    let peer = Peer { connection: connection.clone(), multiplexed: false };
    (Socket { connection, stall_timeout, stalled: None }, peer)
}

impl Peer {
    pub fn multiplexed(&self) -> Self {
        Self { multiplexed: true, ..self.clone() }
    }

    pub fn acquire_slot(&self) -> Option<ConnectionSlot> {
        self.connection.acquire_slot()
    }

    /// The address that the caller dialled.
    pub fn local_address(&self) -> Option<std::net::SocketAddr> {
        self.connection.stream.lock().local_addr().ok()
    }

    pub fn note_use(&self) {
        self.connection.note_use();
    }

    /// Asks the kernel, so the answer is as of now.
    pub fn has_left(&self) -> bool {
        let stream = self.connection.stream.lock();
        let mut watched = [PollFd::new(&*stream, HANGUP)];
        poll(&mut watched, Some(&Timespec::default())).is_ok_and(|ready| ready > 0)
    }

    pub async fn leaves(&self) {
        if self.multiplexed {
            return pending().await;
        }
        let peek = |context: &mut Context<'_>| {
            self.connection.stream.lock().poll_peek(context, &mut ReadBuf::new(&mut [0]))
        };
        while poll_fn(peek).await.is_ok_and(|bytes| bytes > 0) && !self.has_left() {
            sleep(POLL_INTERVAL).await;
        }
    }

    /// Makes the close of the connection a reset, or an ordinary close again.
    pub fn reset_on_close(&self, reset: bool) {
        let linger = reset.then_some(Duration::ZERO);
        // If this fails the connection is already gone.
        let _ = socket2::SockRef::from(&*self.connection.stream.lock()).set_linger(linger);
    }

    /// Closes the connection, unless a tunnel has taken it over. Closing with bytes unread would
    /// reset it, and a caller that is still sending a refused body would never read the refusal.
    pub async fn close(self) {
        if Arc::strong_count(&self.connection) > 1 {
            return;
        }
        let mut stream =
            Socket { connection: self.connection, stall_timeout: LINGER, stalled: None };
        let _ = stream.shutdown().await;
        let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
    }
}

impl Socket {
    /// Fails a write that the caller has made no room for in a long time.
    fn unless_stalled<T>(
        &mut self,
        context: &mut Context<'_>,
        write: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        if write.is_ready() {
            self.stalled = None;
            return write;
        }
        let stalled = self.stalled.get_or_insert_with(|| Box::pin(sleep(self.stall_timeout)));
        stalled.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.connection.stream.lock()).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut *self.connection.stream.lock()).poll_write(context, bytes);
        self.unless_stalled(context, write)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let write =
            Pin::new(&mut *self.connection.stream.lock()).poll_write_vectored(context, slices);
        self.unless_stalled(context, write)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.connection.stream.lock()).poll_shutdown(context)
    }
}

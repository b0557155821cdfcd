//! Lets a client that knows of no proxy take the same road as one that does: the proxy reads a
//! CONNECT request before the client's first byte, and the client never sees the answer to it.

use std::io::{self, Cursor};
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

const ACCEPTED: &[u8] = b"HTTP/1.1 200";

pub struct ImplicitConnect<Io> {
    io: Io,
    request: Cursor<String>,
    /// The head of the answer so far, or `None` once it has ended.
    answer: Option<Vec<u8>>,
}

impl<Io> ImplicitConnect<Io> {
    /// `credentials` is the value of `Proxy-Authorization`.
    pub fn new(io: Io, authority: &str, credentials: &str) -> Self {
        let request = format!(
            "CONNECT {authority} HTTP/1.1\r\nHost: {authority}\r\n\
             Proxy-Authorization: {credentials}\r\n\r\n"
        );
        Self { io, request: Cursor::new(request), answer: Some(Vec::new()) }
    }
}

impl<Io: AsyncRead + Unpin> AsyncRead for ImplicitConnect<Io> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.request.position() < self.request.get_ref().len() as u64 {
            return Pin::new(&mut self.request).poll_read(context, buffer);
        }
        Pin::new(&mut self.io).poll_read(context, buffer)
    }
}

impl<Io: AsyncWrite + Unpin> AsyncWrite for ImplicitConnect<Io> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Some(answer) = &mut self.answer else {
            return Pin::new(&mut self.io).poll_write(context, bytes);
        };
        for (count, byte) in (1..).zip(bytes) {
            answer.push(*byte);
            if answer.ends_with(b"\r\n\r\n") {
                // Only an opaque tunnel is refused at this point, and its client expects TLS.
                if !answer.starts_with(ACCEPTED) {
                    return Poll::Ready(Err(io::ErrorKind::ConnectionRefused.into()));
                }
                self.answer = None;
                return Poll::Ready(Ok(count));
            }
        }
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_shutdown(context)
    }
}

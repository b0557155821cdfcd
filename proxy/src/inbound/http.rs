//! Accepts connections and speaks HTTP on them, within the limits on callers, until the drain.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt as _;
use http::{Request, Response};
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};

use crate::config::settings::Limits;
use crate::http::MAX_HEADERS;
use crate::http::body::Body;
use crate::limits::connections::ConnectionLimiter;
use crate::limits::socket::{self, Peer, Socket};
use crate::limits::tasks::Tasks;

/// Up to this many times `--max-header-bytes`, a request is read far enough to be told the limit.
const HEADROOM: usize = 4;
/// The pause after a failed accept, such as when descriptors have run out.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

pub trait Io: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + 'static> Io for T {}

async fn accept_any(listeners: &[TcpListener]) -> io::Result<(TcpStream, SocketAddr)> {
    poll_fn(|context| {
        let mut polled = listeners.iter().map(|listener| listener.poll_accept(context));
        polled.find(Poll::is_ready).unwrap_or(Poll::Pending)
    })
    .await
}

async fn close(peer: Peer, tasks: Tasks) {
    tokio::select! { biased; () = peer.close() => {}, () = tasks.draining() => {} }
}

#[derive(Clone)]
pub struct Server {
    pub tasks: Tasks,
    pub limits: Limits,
    pub max_connections: usize,
}

impl Server {
    /// Gives each connection to `serve`, which says whether it ended in good order.
    pub async fn accept<F>(self, listeners: Vec<TcpListener>, serve: impl Fn(Socket, Peer) -> F)
    where
        F: Future<Output = bool> + Send + 'static,
    {
        let mut draining = pin!(self.tasks.draining());
        let mut limiter = ConnectionLimiter::new(self.max_connections);
        loop {
            let accepted = tokio::select! {
                accepted = accept_any(&listeners) => accepted,
                () = &mut draining => return,
            };
            let stream = match accepted {
                Ok((stream, _)) => stream,
                Err(error) => {
                    tracing::warn!(%error, "a connection could not be accepted");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                    continue;
                }
            };
            let _ = stream.set_nodelay(true);
            let (socket, peer) =
                socket::share(limiter.accept(stream).await, self.limits.idle_timeout);
            // Boxed, or the task would have room for it twice: as captured, and as awaited.
            let (served, tasks) = (Box::pin(serve(socket, peer.clone())), self.tasks.clone());
            self.tasks.spawn(async move {
                if served.await {
                    Box::pin(close(peer, tasks)).await;
                }
            });
        }
    }

    /// Returns false if an answer was cut short.
    pub async fn http1<F>(
        &self,
        io: impl Io,
        peer: &Peer,
        answer: impl Fn(Request<Incoming>) -> F + Send,
    ) -> bool
    where
        F: Future<Output = Response<Body>> + Send,
    {
        let max_head = self.limits.max_header_bytes.saturating_mul(HEADROOM);
        let service = service_fn(move |request: Request<Incoming>| {
            peer.note_use();
            // HTTP/1.0 ends an answer by closing, so only a reset can say that one was cut.
            if request.version() == http::Version::HTTP_10 {
                peer.reset_on_close(true);
            }
            answer(request).map(Ok::<_, Infallible>)
        });
        let mut connection = Box::pin(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(self.limits.client_timeout)
                .half_close(true)
                .preserve_header_case(true)
                .title_case_headers(true)
                .max_headers(MAX_HEADERS)
                .max_header_size(max_head)
                .max_buf_size(max_head.max(256 * 1024))
                .serve_connection(TokioIo::new(io), service)
                .with_upgrades(),
        );
        let result = tokio::select! {
            biased;
            result = &mut connection => result,
            () = self.tasks.draining() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        };
        if let Err(error) = &result {
            if error.is_parse_too_large() {
                tracing::warn!(
                    "a request was too large to parse: it had more than {MAX_HEADERS} headers, a URL \
                     of more than 65534 bytes, or a head of {HEADROOM} times --max-header-bytes"
                );
            }
            tracing::debug!(%error, "a connection ended badly");
        }
        let is_clean = !result.is_err_and(|error| error.is_user());
        if is_clean {
            peer.reset_on_close(false);
        }
        is_clean
    }

    pub async fn http2<F>(&self, io: impl Io, answer: impl Fn(Request<Incoming>) -> F + Send)
    where
        F: Future<Output = Response<Body>> + Send + 'static,
    {
        let max_head = self.limits.max_header_bytes.saturating_mul(HEADROOM);
        let service = service_fn(move |request| answer(request).map(Ok::<_, Infallible>));
        let connection = http2::Builder::new(self.tasks.clone())
            .timer(TokioTimer::new())
            .keep_alive_interval(self.limits.idle_timeout)
            .keep_alive_timeout(self.limits.client_timeout)
            .max_header_list_size(max_head.try_into().unwrap_or(u32::MAX))
            .max_concurrent_streams(self.limits.max_holds_per_run.max(200).try_into().ok())
            .serve_connection(TokioIo::new(io), service);
        let mut connection = pin!(connection);
        let result = tokio::select! {
            biased;
            result = &mut connection => result,
            () = self.tasks.draining() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        };
        if let Err(error) = result {
            tracing::debug!(%error, "a connection ended badly");
        }
    }
}

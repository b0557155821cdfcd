//! Makes the connections for one pool: it dials, and verifies the upstream over TLS.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use holdshort_policy::rules::Reach;
use http::Uri;
use http::uri::Scheme;
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_util::client::legacy::connect::{Connected, Connection};
use hyper_util::rt::TokioIo;
use rustls::pki_types::ServerName;
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_util::either::Either;

use super::dial::{DialError, Dialer};
use super::parent::BoxError;
use crate::http::target::canonical_host;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    /// HTTP/2 is used if the TLS handshake agrees on it.
    Negotiated,
    Http1,
    Http2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    pub reach: Reach,
    pub protocol: Protocol,
}

impl Route {
    /// Whether a parent proxy is given the request itself, and not asked for a tunnel.
    pub(super) fn is_relayed(self, uri: &Uri) -> bool {
        self.protocol == Protocol::Negotiated && uri.scheme() == Some(&Scheme::HTTP)
    }
}

#[derive(Clone)]
pub struct Connector {
    dialer: Arc<Dialer>,
    tls: TlsConnector,
    route: Route,
}

impl Connector {
    pub fn new(dialer: Arc<Dialer>, route: Route) -> Self {
        let mut config = dialer.tls.clone();
        config.alpn_protocols = match route.protocol {
            Protocol::Negotiated => vec![b"h2".into(), b"http/1.1".into()],
            Protocol::Http1 => vec![b"http/1.1".into()],
            Protocol::Http2 => vec![b"h2".into()],
        };
        Self { dialer, tls: Arc::new(config).into(), route }
    }

    async fn connect(&self, uri: &Uri) -> Result<(Io, Kind), DialError> {
        let host = uri.host().and_then(canonical_host).ok_or(BoxError::from("no host"))?;
        let secure = uri.scheme() == Some(&Scheme::HTTPS);
        let port = uri.port_u16().unwrap_or(if secure { 443 } else { 80 });
        if let Some(parent) = self.dialer.parent.as_ref().filter(|_| self.route.is_relayed(uri)) {
            self.dialer.check_for_parent(&host, port, self.route.reach).await?;
            return Ok((Either::Left(parent.connect().await?), |new| new.proxy(true)));
        }
        let stream = self.dialer.dial(&host, port, self.route.reach).await?;
        if !secure {
            return Ok((Either::Left(stream), |new| new));
        }
        let name = ServerName::try_from(host.into_owned()).map_err(BoxError::from)?;
        let stream = self.tls.connect(name, stream).await.map_err(BoxError::from)?;
        let is_http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
        let kind: Kind = if is_http2 { Connected::negotiated_h2 } else { |new| new };
        Ok((Either::Right(Box::new(stream)), kind))
    }
}

impl tower::Service<Uri> for Connector {
    type Response = Stream;
    type Error = DialError;
    type Future = BoxFuture<'static, Result<Stream, DialError>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), DialError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, uri: Uri) -> Self::Future {
        let connector = self.clone();
        Box::pin(async move {
            let connected = connector.dialer.within_limits(connector.connect(&uri));
            let ((io, kind), descriptor) = connected.await?;
            Ok(Stream { io: TokioIo::new(io), kind, _descriptor: descriptor })
        })
    }
}

type Io = Either<TcpStream, Box<TlsStream<TcpStream>>>;
/// Tells the pool what kind of connection it has.
type Kind = fn(Connected) -> Connected;

pub struct Stream {
    io: TokioIo<Io>,
    kind: Kind,
    _descriptor: OwnedSemaphorePermit,
}

impl Connection for Stream {
    fn connected(&self) -> Connected {
        (self.kind)(Connected::new())
    }
}

impl Read for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_read(context, buffer)
    }
}

impl Write for Stream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.io).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.io).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.io.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_shutdown(context)
    }
}

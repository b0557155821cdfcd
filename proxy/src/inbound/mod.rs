//! The proxy's listener, and the tunnels that are intercepted here. It dials nothing.

mod http;

use std::sync::Arc;

use ::http::{Method, Request, Response};
use futures_util::FutureExt as _;
use hyper::body::Incoming;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use rustls::server::Acceptor;
use tokio::io::{AsyncBufReadExt as _, BufReader};
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::server::TlsStream;

use self::http::Io;
pub use self::http::Server;
use crate::http::target::{Intercepted, canonical_host};
use crate::limits::socket::Peer;
use crate::net::ca::CertificateAuthority;
use crate::pipeline::{Connect, Pipeline};

/// The first byte of a TLS handshake.
const TLS: &[u8] = &[0x16];
const HTTP2_PREFACE: &[u8] = b"PRI * HTTP/2";

pub struct Proxy {
    pub server: Server,
    pub pipeline: Arc<Pipeline>,
    pub ca: CertificateAuthority,
}

impl Proxy {
    pub async fn listen(self, listener: TcpListener) {
        let (server, proxy) = (self.server.clone(), Arc::new(self));
        server.accept(vec![listener], |socket, peer| proxy.clone().serve(socket, peer)).await;
    }

    pub async fn serve(self: Arc<Self>, socket: impl Io, peer: Peer) -> bool {
        let opened = Mutex::new(None);
        let connect =
            async |request| match self.pipeline.clone().connect(request, peer.clone()).await {
                Connect::Answered(response) => response,
                Connect::Intercept(tunnel, upgrade) => {
                    *opened.lock() = Some((tunnel, upgrade));
                    Response::default()
                }
            };
        // Boxed, so that a connection carries a request's state only while it has a request.
        let answer = |request: Request<Incoming>| match request.method() == Method::CONNECT {
            true => connect(request).boxed(),
            false => self.pipeline.clone().proxy(request, peer.clone(), None).boxed(),
        };
        let is_clean = self.server.http1(socket, &peer, answer).await;
        match opened.into_inner() {
            Some((tunnel, upgrade)) => Box::pin(self.intercept(tunnel, upgrade, peer)).await,
            None => is_clean,
        }
    }

    /// Serves what comes through a tunnel: TLS, or plain HTTP of either version.
    async fn intercept(&self, mut tunnel: Intercepted, upgrade: OnUpgrade, peer: Peer) -> bool {
        let Ok(io) = upgrade.await else { return false };
        let mut io = BufReader::with_capacity(HTTP2_PREFACE.len(), TokioIo::new(io));
        let client_timeout = self.server.limits.client_timeout;
        let first = tokio::select! {
            first = timeout(client_timeout, io.fill_buf()) => first,
            () = self.server.tasks.draining() => return true,
        };
        let Ok(Ok(first)) = first else { return false };
        tunnel.target.secure = first.starts_with(TLS);
        if !tunnel.target.secure {
            let is_http2 = first.starts_with(HTTP2_PREFACE);
            return self.serve_inside(io, is_http2, tunnel, peer).await;
        }
        match timeout(client_timeout, self.accept_tls(io, &mut tunnel)).await {
            Ok(Ok(io)) => {
                let is_http2 = io.get_ref().1.alpn_protocol() == Some(b"h2");
                self.serve_inside(io, is_http2, tunnel, peer).await
            }
            Ok(Err(error)) => {
                tracing::warn!(
                    host = &*tunnel.target.host,
                    error = format!("{error:#}"),
                    "a client broke off the TLS handshake, most likely because it does not trust the \
                     sidecar's CA; point its SSL_CERT_FILE, REQUESTS_CA_BUNDLE or \
                     NODE_EXTRA_CA_CERTS at {}",
                    self.ca.certificate_path().display()
                );
                false
            }
            Err(_) => false,
        }
    }

    async fn accept_tls<I: Io>(
        &self,
        io: I,
        tunnel: &mut Intercepted,
    ) -> anyhow::Result<TlsStream<I>> {
        let start = LazyConfigAcceptor::new(Acceptor::default(), io).await?;
        tunnel.server_name = start.client_hello().server_name().map(str::to_owned);
        // If the two differ, the client still gets a certificate, and so gets to read the refusal.
        let name = tunnel.server_name.as_deref().and_then(canonical_host);
        let config = self.ca.config_for(name.as_deref().unwrap_or(&tunnel.target.host))?;
        Ok(start.into_stream(config).await?)
    }

    async fn serve_inside(
        &self,
        io: impl Io,
        is_http2: bool,
        tunnel: Intercepted,
        peer: Peer,
    ) -> bool {
        let peer = if is_http2 { peer.multiplexed() } else { peer };
        let tunnel = Some(Arc::new(tunnel));
        let answer =
            |request| Box::pin(self.pipeline.clone().proxy(request, peer.clone(), tunnel.clone()));
        if is_http2 {
            self.server.http2(io, answer).await;
            true
        } else {
            self.server.http1(io, &peer, answer).await
        }
    }
}

//! The control API: where clearances are posted, and where the sidecar says how it is.

mod console;
mod evidence;
mod guard;
mod operator;
mod routes;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use axum::Router;
use holdshort_policy::clearance::pem_block;
use http::Request;
use http_body_util::BodyExt as _;
use hyper::body::Incoming;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject as _;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt as _;

pub use self::evidence::Archivist;
pub use self::guard::Guard;
pub use self::routes::{Context, router};
use crate::inbound::Server;
use crate::keyfile;
use crate::limits::socket::{Peer, Socket};

pub struct Control {
    pub server: Server,
    pub router: Router,
    pub tls: Option<TlsAcceptor>,
}

pub fn tls(certificate: &Path, key: &Path) -> Result<TlsAcceptor> {
    let private = PrivateKeyDer::from_pem_slice(pem_block(&keyfile::read(key)?).as_bytes()).ok();
    let private = private.with_context(|| format!("{} holds no private key", key.display()))?;
    let config = crate::net::tls::server(keyfile::read_certificates(certificate)?, private)
        .with_context(|| {
            format!("{} is not the key of {}", key.display(), certificate.display())
        })?;
    Ok(Arc::new(config).into())
}

impl Control {
    pub async fn listen(self, listener: TcpListener) {
        let (server, control) = (self.server.clone(), Arc::new(self));
        server.accept(listener, |socket, peer| control.clone().serve(socket, peer)).await;
    }

    async fn serve(self: Arc<Self>, socket: Socket, peer: Peer) -> bool {
        let answer = |mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer.clone());
            let routed = self.router.clone().oneshot(request);
            async {
                let Ok(response) = routed.await;
                response.map(|body| body.map_err(anyhow::Error::from).boxed_unsync())
            }
        };
        let Some(tls) = &self.tls else { return self.server.http1(socket, &peer, answer).await };
        match timeout(self.server.limits.client_timeout, tls.accept(socket)).await {
            Ok(Ok(stream)) => self.server.http1(stream, &peer, answer).await,
            _ => false,
        }
    }
}

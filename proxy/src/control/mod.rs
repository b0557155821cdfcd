//! The control API: clearances, authorize calls, health checks and the operator's routes.

mod auth;
mod budgets;
mod console;
mod evidence;
mod openid;
mod operator;
mod principal;
mod questions;
mod quorums;
mod routes;
mod sign_in;
mod verdicts;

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

pub use self::auth::OperatorAuth;
pub use self::evidence::LedgerApi;
pub use self::routes::{router, sandbox_router};
use crate::inbound::Server;
use crate::keyfile;
use crate::limits::socket::{Peer, Socket};
use crate::net::tls;

pub struct Control {
    pub server: Server,
    pub router: Router,
    pub tls: Option<TlsAcceptor>,
}

pub fn tls(certificate: &Path, key: &Path) -> Result<TlsAcceptor> {
    let private = PrivateKeyDer::from_pem_slice(pem_block(&keyfile::read(key)?).as_bytes()).ok();
    let private = private.with_context(|| format!("{} contains no private key", key.display()))?;
    let mismatch = || format!("{} is not the key of {}", key.display(), certificate.display());
    let config = tls::server(keyfile::read_certificates(certificate)?, private);
    Ok(Arc::new(config.with_context(mismatch)?).into())
}

impl Control {
    pub async fn listen(self, listener: TcpListener) {
        let (server, control) = (self.server.clone(), Arc::new(self));
        server.accept(vec![listener], |socket, peer| control.clone().serve(socket, peer)).await;
    }

    async fn serve(self: Arc<Self>, socket: Socket, peer: Peer) -> bool {
        let handle = |mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer.clone());
            let routed = self.router.clone().oneshot(request);
            async {
                let Ok(response) = routed.await;
                response.map(|body| body.map_err(anyhow::Error::from).boxed_unsync())
            }
        };
        let Some(tls) = &self.tls else { return self.server.http1(socket, &peer, handle).await };
        match timeout(self.server.limits.client_timeout, tls.accept(socket)).await {
            Ok(Ok(stream)) => self.server.http1(stream, &peer, handle).await,
            _ => false,
        }
    }
}

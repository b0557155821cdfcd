//! The demo's two servers: a payment service that counts its commits, and a sidecar.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use clap::{Args as _, FromArgMatches as _};
use ed25519_dalek::SigningKey;
use http::Response;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

use crate::app::Sidecar;
use crate::config::settings::Settings;
use crate::keyfile::{self, PUBLIC};

const POLICY: &str = "\
version: 1
guardrails:
  input: { keys: [input.pub.pem] }
rules:
  - name: payments
    match: { host: 127.0.0.1, method: POST, path: /payments }
    action: hold
    require: [input]
";

pub async fn start_service(commits: Arc<AtomicUsize>) -> Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    let pay = service_fn(move |_| {
        commits.fetch_add(1, Ordering::SeqCst);
        async { Ok::<_, Infallible>(Response::new(String::from("paid"))) }
    });
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), pay.clone()));
        }
    });
    Ok(address)
}

pub async fn start_sidecar(folder: &Path, guardrail_key: &SigningKey) -> Result<Sidecar> {
    let policy = folder.join("holdshort.yaml");
    keyfile::create(&policy, POLICY, PUBLIC)?;
    keyfile::create(&folder.join("input.pub.pem"), &keyfile::public_pem(guardrail_key)?, PUBLIC)?;
    // The user's HOLDSHORT_* variables are ignored, because they could name a real database.
    let flags = Settings::augment_args(clap::Command::new("demo")).mut_args(|arg| arg.env(None));
    let defaults = Settings::from_arg_matches(&flags.try_get_matches_from(["demo"])?)?;
    let policy = policy.display().to_string();
    Sidecar::start(&Settings { policy, state: folder.into(), ..defaults }, (0, 0)).await
}

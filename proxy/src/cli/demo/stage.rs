//! What the demo plays on: a service that counts its commits, and a sidecar in its own process.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context as _, Result, bail};
use ed25519_dalek::SigningKey;
use http::{Response, Uri};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rustix::process::{Pid, Signal, kill_process};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt as _, BufReader};
use tokio::net::TcpListener;
use tokio::process::{Child, Command};

use crate::http::body;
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

pub struct Service {
    pub address: SocketAddr,
    commits: Arc<AtomicUsize>,
}

impl Service {
    pub async fn start() -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let service = Self { address: listener.local_addr()?, commits: Arc::default() };
        let commits = service.commits.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let commits = commits.clone();
                let commit = service_fn(move |_| {
                    commits.fetch_add(1, Ordering::SeqCst);
                    async { Ok::<_, Infallible>(Response::new(body::full("paid"))) }
                });
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), commit));
            }
        });
        Ok(service)
    }

    /// The commits since it was last asked.
    pub fn take_commits(&self) -> usize {
        self.commits.swap(0, Ordering::SeqCst)
    }
}

pub struct Sidecar {
    pub proxy: Uri,
    pub control: Uri,
    pub key: SigningKey,
    pub state: PathBuf,
    process: Child,
}

impl Sidecar {
    pub async fn start(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Listening {
            proxy: SocketAddr,
            control: SocketAddr,
        }
        let key = keyfile::new_key();
        keyfile::create(&folder.join("input.pub.pem"), &keyfile::public_pem(&key)?, PUBLIC)?;
        keyfile::create(&folder.join("holdshort.yaml"), POLICY, PUBLIC)?;
        let mut process = Command::new(std::env::current_exe()?)
            .args(["serve", "--state=state", "--listen=127.0.0.1:0", "--control=127.0.0.1:0"])
            .current_dir(folder)
            .env_clear()
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let mut log = BufReader::new(process.stderr.take().context("no log")?).lines();
        let mut last = String::new();
        while let Some(line) = log.next_line().await? {
            if let Ok(Listening { proxy, control }) = serde_json::from_str(&line) {
                tokio::spawn(async move { while let Ok(Some(_)) = log.next_line().await {} });
                let (proxy, control) = (format!("http://{proxy}"), format!("http://{control}"));
                let state = folder.join("state");
                return Ok(Self {
                    proxy: proxy.parse()?,
                    control: control.parse()?,
                    key,
                    state,
                    process,
                });
            }
            last = line;
        }
        bail!("the demo's sidecar did not start: {last}")
    }

    pub async fn stop(mut self) -> Result<PathBuf> {
        let pid = self.process.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        kill_process(pid.context("the demo's sidecar has stopped by itself")?, Signal::TERM)?;
        self.process.wait().await?;
        Ok(self.state)
    }
}

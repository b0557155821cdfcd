//! Puts checkpoints where the holder of the ledger's key cannot take them back.

use std::fs::{File, OpenOptions};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use http::header::CONTENT_TYPE;
use http::{Request, Uri};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::net::InternalClient;
use holdshort_ledger::evidence::export::ExportLine;
use holdshort_ledger::{Ledger, stated_size};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);
pub const CALL_TIMEOUT: Duration = Duration::from_secs(30);
pub const MAX_ANSWER_BYTES: usize = 1 << 20;

pub fn parse_url(text: &str) -> Result<Uri, &'static str> {
    let is_plain = |url: &Uri| {
        matches!(url.scheme_str(), Some("http" | "https"))
            && url.authority().is_some_and(|authority| !authority.as_str().contains('@'))
    };
    let url = text.trim().parse().ok().filter(is_plain);
    url.ok_or("write a URL that starts with http:// or https://, with no user name")
}

#[derive(Clone, Debug)]
pub enum Destination {
    File(PathBuf),
    Url(Uri),
}

impl Destination {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if text.contains("://") {
            parse_url(text).map(Self::Url)
        } else {
            Ok(Self::File(text.into()))
        }
    }

    /// A URL's path and query may be what grants access, so they are left out.
    fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Url(url) => url.authority().map(ToString::to_string).unwrap_or_default(),
        }
    }

    async fn send(&self, note: String, client: &InternalClient) -> Result<()> {
        match self.clone() {
            Self::File(path) => {
                let line = serde_json::to_string(&ExportLine::Checkpoint(note))? + "\n";
                let append = move || {
                    let mut file = open(&path)?;
                    file.write_all(line.as_bytes())?;
                    Ok(file.sync_all()?)
                };
                tokio::task::spawn_blocking(append).await?
            }
            Self::Url(url) => {
                let request = Request::post(url)
                    .header(CONTENT_TYPE, "text/plain; charset=utf-8")
                    .body(note.into())?;
                let status =
                    client.call_within(CALL_TIMEOUT, request, MAX_ANSWER_BYTES).await?.status();
                ensure!(status.is_success(), "it answered {status}");
                Ok(())
            }
        }
    }
}

fn open(path: &Path) -> Result<File> {
    let file = OpenOptions::new().append(true).create(true).open(path);
    file.with_context(|| format!("cannot publish checkpoints to {}", path.display()))
}

#[derive(Default)]
struct Progress {
    size: Option<u64>,
    error: Option<String>,
}

pub struct Publisher {
    destination: Destination,
    ledger: Ledger,
    client: Arc<InternalClient>,
    progress: Mutex<Progress>,
}

impl Publisher {
    pub fn new(
        destination: Destination,
        ledger: Ledger,
        client: Arc<InternalClient>,
    ) -> Result<Self> {
        if let Destination::File(path) = &destination {
            open(path)?;
        }
        Ok(Self { destination, ledger, client, progress: Mutex::default() })
    }

    pub fn status(&self) -> Value {
        let Progress { size, error } = &*self.progress.lock();
        json!({ "to": self.destination.name(), "size": size, "error": error })
    }

    pub async fn run(self: Arc<Self>, interval: Duration, stop: CancellationToken) {
        loop {
            let is_last = stop.is_cancelled();
            self.publish().await;
            if is_last {
                return;
            }
            stop.run_until_cancelled(tokio::time::sleep(interval.max(SHORTEST_INTERVAL))).await;
        }
    }

    async fn publish(&self) {
        let note = self.ledger.checkpoint();
        let size = stated_size(&note);
        if size == self.progress.lock().size {
            return;
        }
        let error = self.destination.send(note, &self.client).await.err();
        let error = error.map(|error| format!("{error:#}"));
        let mut progress = self.progress.lock();
        match (&error, &progress.error) {
            (Some(error), None) => {
                let to = self.destination.name();
                tracing::warn!(to, error, "a checkpoint was not published; trying again later");
            }
            (Some(_), Some(_)) => {}
            (None, _) => progress.size = size,
        }
        progress.error = error;
    }
}

//! What a sidecar sends out about its ledger. Both follow what is on disk, so neither can change it.

mod otlp;
mod publish;
mod spans;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use http::{HeaderName, HeaderValue, Uri};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::otlp::Exporter;
use self::publish::{Destination, Publisher, parse_url};
use crate::net::InternalClient;
use holdshort_ledger::Ledger;
use holdshort_policy::time::parse_duration;

/// How long the last checkpoint and spans may hold up a shutdown.
const FINISH_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Evidence")]
#[group(id = "evidence")]
pub struct Settings {
    /// Append checkpoints to this file, or POST them to this URL; repeatable
    #[arg(long, env = "HOLDSHORT_PUBLISH_CHECKPOINTS", value_name = "FILE|URL")]
    #[arg(value_parser = Destination::parse, hide_env_values = true)]
    publish_checkpoints: Vec<Destination>,
    /// How often to publish, if there are new records
    #[arg(long, env = "HOLDSHORT_PUBLISH_INTERVAL", value_name = "TIME", default_value = "1m")]
    #[arg(value_parser = parse_duration)]
    publish_interval: Duration,
    /// Send spans to this OTLP/HTTP collector, such as http://localhost:4318
    #[arg(long, env = "HOLDSHORT_OTLP_ENDPOINT", value_name = "URL", value_parser = parse_url)]
    otlp_endpoint: Option<Uri>,
    /// A header for the collector; repeatable
    #[arg(long, env = "HOLDSHORT_OTLP_HEADER", value_name = "NAME=VALUE", hide_env_values = true)]
    #[arg(value_delimiter = ',')]
    otlp_header: Vec<String>,
}

impl Settings {
    #[cfg(target_os = "linux")]
    pub fn checkpoint_files(&self) -> impl Iterator<Item = &std::path::PathBuf> {
        self.publish_checkpoints.iter().filter_map(|destination| match destination {
            Destination::File(path) => Some(path),
            Destination::Url(_) => None,
        })
    }
}

/// Read here and not by clap, which would print a secret that it could not parse.
fn header(text: &str) -> Result<(HeaderName, HeaderValue)> {
    let header = text
        .split_once('=')
        .and_then(|(name, value)| Some((name.trim().parse().ok()?, value.trim().parse().ok()?)));
    header.ok_or_else(|| anyhow::anyhow!("write --otlp-header as NAME=VALUE"))
}

#[derive(Clone, Default)]
pub struct Exporters {
    publishers: Vec<Arc<Publisher>>,
    stop: CancellationToken,
    tasks: TaskTracker,
}

impl Exporters {
    pub fn start(
        settings: &Settings,
        ledger: &Ledger,
        client: &Arc<InternalClient>,
    ) -> Result<Self> {
        let mut exporters = Self::default();
        for destination in &settings.publish_checkpoints {
            let publisher =
                Arc::new(Publisher::new(destination.clone(), ledger.clone(), client.clone())?);
            exporters.publishers.push(publisher.clone());
            exporters.tasks.spawn(publisher.run(settings.publish_interval, exporters.stop.clone()));
        }
        if let Some(endpoint) = &settings.otlp_endpoint {
            let headers = settings.otlp_header.iter().map(|text| header(text));
            let exporter =
                Exporter::new(endpoint, headers.collect::<Result<_>>()?, ledger, client.clone())?;
            exporters.tasks.spawn(exporter.run(exporters.stop.clone()));
        }
        Ok(exporters)
    }

    /// How far each destination of checkpoints has got.
    pub fn published(&self) -> Vec<Value> {
        self.publishers.iter().map(|publisher| publisher.status()).collect()
    }

    /// Sends what is left, once the ledger has its last records.
    pub async fn finish(&self) {
        self.stop.cancel();
        self.tasks.close();
        if tokio::time::timeout(FINISH_TIMEOUT, self.tasks.wait()).await.is_err() {
            tracing::warn!("the last checkpoint or spans were not sent in time");
        }
    }
}

//! `holdshort serve`: runs the sidecar until it is told to stop.

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;

use super::logging;
use crate::app::Sidecar;
pub use crate::config::settings::Settings as Args;
use crate::limits::descriptors;

pub async fn run(settings: &Args) -> Result<()> {
    logging::start(settings, Level::INFO, None);
    descriptors::raise_limit();
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let sidecar = Sidecar::start(settings, (7400, 7401)).await?;
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    sidecar.stop().await
}

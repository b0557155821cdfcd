//! Puts a changed policy in force. A bad one is reported, and the last good one stays.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::signal::unix::Signal;
use tokio::task::block_in_place;
use tokio::time::sleep;

use super::{Rulebook, Sources};
use crate::gatekeeper::Gatekeeper;
use crate::metrics::Metrics;

/// Contents are compared, not watched, which works through swapped links and on any file system.
const POLL: Duration = Duration::from_secs(1);
/// How long files must stay as they were read. Half a policy can be valid, and lack its denies.
const SETTLE: Duration = Duration::from_millis(100);

pub async fn keep_current(
    path: PathBuf,
    mut sources: Sources,
    mut hangups: Signal,
    gatekeeper: Arc<Gatekeeper>,
    metrics: Arc<Metrics>,
) {
    loop {
        tokio::select! {
            _ = hangups.recv() => {}
            () = sleep(POLL) => if sources.again() == sources { continue },
        }
        let loaded = loop {
            sources = Sources::default();
            let loaded = block_in_place(|| Rulebook::load(&path, &mut sources));
            sleep(SETTLE).await;
            if sources.again() == sources {
                break loaded;
            }
        };
        metrics.reloaded(loaded.is_ok());
        match loaded {
            Ok(rulebook) => {
                let (digest, rules) = (rulebook.policy.digest(), rulebook.policy.rule_count());
                // If the disk is full the record waits its turn, ahead of all that it decides.
                let _ = gatekeeper.enforce(rulebook).done().await;
                tracing::info!(policy = %digest, rules, "policy reloaded");
            }
            Err(error) => tracing::error!(
                error = format!("{error:#}"),
                in_force = %gatekeeper.rulebook().policy.digest(),
                "policy not reloaded"
            ),
        }
    }
}

//! Puts a changed policy in force. A bad one is reported, and the last good one stays.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use holdshort_policy::clearance::PublicKey;
use tokio::signal::unix::Signal;
use tokio::task::block_in_place;
use tokio::time::sleep;

use super::{LoadedPolicy, Loader};
use crate::gate::GateHandle;
use crate::metrics::Metrics;

/// Contents are compared, not watched, which works through swapped links and on any file system.
const POLL: Duration = Duration::from_secs(1);
/// How long files must stay as they were read. Half a policy can be valid, and lack its denies.
const SETTLE: Duration = Duration::from_millis(100);

pub async fn keep_current(
    mut loader: Loader,
    operator: PublicKey,
    mut hangups: Signal,
    gate: Arc<GateHandle>,
    metrics: Arc<Metrics>,
) {
    let pause = loader.interval().map_or(POLL, |every| every.min(POLL));
    let mut unkept = false;
    loop {
        let told = tokio::select! {
            _ = hangups.recv() => true,
            () = sleep(pause) => false,
        };
        let fetched = if told || loader.is_due() { loader.fetch().await } else { Ok(false) };
        let loaded = match fetched {
            Ok(changed) if changed || told || unkept || loader.files_changed() => {
                let loaded = settled(&mut loader).await;
                let is_sound = loaded.is_ok();
                let kept =
                    loaded.and_then(|it| block_in_place(|| loader.keep(&it.policy)).map(|()| it));
                // A full disk is no fault of the bundle's, so it is tried again.
                unkept = is_sound && kept.is_err();
                kept
            }
            Ok(_) => continue,
            Err(error) => Err(error),
        };
        metrics.reloaded(loaded.is_ok());
        match loaded {
            Ok(mut rulebook) => {
                rulebook.policy.set_operator_key(&operator);
                let (digest, rules) = (rulebook.policy.digest(), rulebook.policy.rule_count());
                // If the disk is full the record waits its turn, ahead of all that it decides.
                let _ = gate.enforce(rulebook).done().await;
                tracing::info!(policy = %digest, rules, "policy reloaded");
            }
            Err(error) => tracing::error!(
                error = format!("{error:#}"),
                in_force = %gate.rulebook().policy.digest(),
                "policy not reloaded"
            ),
        }
    }
}

async fn settled(loader: &mut Loader) -> Result<LoadedPolicy> {
    loop {
        let loaded = block_in_place(|| loader.load());
        sleep(SETTLE).await;
        if !loader.files_changed() {
            return loaded;
        }
    }
}

//! Puts a changed policy in force. A bad one is reported, and the last good one stays.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use holdshort_ledger::Commit;
use holdshort_policy::clearance::PublicKey;
use holdshort_policy::digest::Digest;
use tokio::signal::unix::Signal;
use tokio::task::block_in_place;
use tokio::time::sleep;

use super::loader::Loader;
use super::policy::LoadedPolicy;
use crate::metrics::Metrics;

/// Contents are compared, not watched, which works through swapped links and on any file system.
const POLL: Duration = Duration::from_secs(1);
/// How long files must stay as they were read. Half a policy can be valid, and lack its denies.
const SETTLE: Duration = Duration::from_millis(100);

pub async fn keep_current(
    mut loader: Loader,
    operator: PublicKey,
    mut hangups: Signal,
    mut in_force: Digest,
    enforce: impl Fn(LoadedPolicy) -> Commit,
    metrics: Arc<Metrics>,
) {
    let pause = loader.interval().map_or(POLL, |every| every.min(POLL));
    let mut must_retry = false;
    loop {
        let signalled = tokio::select! {
            _ = hangups.recv() => true,
            () = sleep(pause) => false,
        };
        let fetched = if signalled || loader.is_due() { loader.fetch().await } else { Ok(false) };
        let loaded = match fetched {
            Ok(changed) if changed || signalled || must_retry || loader.files_changed() => {
                let loaded = load_when_stable(&mut loader).await;
                let is_valid = loaded.is_ok();
                let kept =
                    loaded.and_then(|it| block_in_place(|| loader.keep(&it.policy)).map(|()| it));
                // A full disk is no fault of the bundle's, so it is tried again.
                must_retry = is_valid && kept.is_err();
                kept
            }
            Ok(_) => continue,
            Err(error) => Err(error),
        };
        metrics.reloaded(loaded.is_ok());
        match loaded {
            Ok(mut policy) => {
                policy.policy.set_operator_key(&operator);
                let rules = policy.rule_count();
                in_force = policy.digest();
                // If the disk is full the record stays queued, ahead of every decision under it.
                let _ = enforce(policy).done().await;
                tracing::info!(policy = %in_force, rules, "policy reloaded");
            }
            Err(error) => tracing::error!(
                error = format!("{error:#}"),
                %in_force,
                "policy not reloaded"
            ),
        }
    }
}

async fn load_when_stable(loader: &mut Loader) -> Result<LoadedPolicy> {
    loop {
        let loaded = block_in_place(|| loader.load());
        sleep(SETTLE).await;
        if !loader.files_changed() {
            return loaded;
        }
    }
}

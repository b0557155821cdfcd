//! What the queue does with nobody asking: it ends questions, sends notices and deletes old rows.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;

use super::question::now;
use super::queue::PendingApprovals;

const INTERVAL: Duration = Duration::from_secs(1);
/// One round reviews this many questions, and the next goes on from there.
const PAGE: u16 = 250;
/// Old rows are deleted in one round of this many.
const ROUNDS_TO_SWEEP: u32 = 60;
/// How long an application can still learn how a question ended.
const REMEMBERED: Duration = Duration::from_hours(24);

impl PendingApprovals {
    pub async fn maintain(self: Arc<Self>) {
        let mut after = String::new();
        for round in (0..ROUNDS_TO_SWEEP).cycle() {
            tokio::time::sleep(INTERVAL).await;
            // A policy that has no people may have been left questions by one that had.
            let sweeps = round == ROUNDS_TO_SWEEP - 1;
            if (sweeps || self.gate.policy().has_people())
                && let Err(error) = self.round(&mut after, sweeps).await
            {
                tracing::debug!(error = format!("{error:#}"), "the questions cannot be reviewed");
            }
        }
    }

    async fn round(self: &Arc<Self>, after: &mut String, sweeps: bool) -> Result<()> {
        let rows = self.store.active_after(after, PAGE).await?;
        *after = rows.get(usize::from(PAGE) - 1).map(|row| row.id.clone()).unwrap_or_default();
        self.review(rows).await?;
        self.wake_unasked().await?;
        if sweeps {
            self.store.forget(now() - REMEMBERED).await?;
        }
        if self.has_erased.swap(false, Ordering::Relaxed) {
            let try_again = |_: &_| self.has_erased.store(true, Ordering::Relaxed);
            self.store.scrub().await.inspect_err(try_again)?;
        }
        Ok(())
    }

    /// A request asks again if its question has ended and it still waits for a person. That happens
    /// when an identical request has spent the approval.
    async fn wake_unasked(&self) -> Result<()> {
        let asked: Vec<_> = (self.holds.lock().values())
            .filter_map(|it| {
                Some((it.question.as_ref()?.id.clone(), it.held.id, it.held.guard.clone()))
            })
            .collect();
        if asked.is_empty() {
            return Ok(());
        }
        let pending = HashSet::<String>::from_iter(self.store.pending_ids().await?);
        let policy = self.gate.policy();
        for (_, id, guard) in asked.into_iter().filter(|it| !pending.contains(&*it.0)) {
            if self.gate.missing(id).iter().any(|name| policy.is_person(name)) {
                guard.upgrade().inspect(|guard| guard.wake());
            }
        }
        Ok(())
    }
}

//! The one task that writes the ledger: it numbers, hashes, signs and commits each group in turn.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use holdshort_policy::digest::Digest;

use super::Shared;
use super::checkpoint::LedgerSigner;
use super::mention::Mention;
use super::merkle::{Subtree, Tree};
use super::queue::Group;
use super::sqlite::Appender;
use crate::metrics::Metrics;

/// The pause before a failed commit is tried again.
const RETRY: Duration = Duration::from_millis(100);

/// A group's records as they are stored.
pub(super) struct Sealed {
    pub first_seq: u64,
    pub records: String,
    pub checkpoint: String,
    pub nodes: Vec<(Subtree, Digest)>,
    pub terms: Vec<i64>,
    tree: Tree,
}

pub(super) struct Writer {
    pub shared: Arc<Shared>,
    pub store: Appender,
    pub signer: LedgerSigner,
    pub tree: Tree,
    pub metrics: Arc<Metrics>,
}

impl Writer {
    pub async fn run(mut self) {
        loop {
            let mut group = self.shared.queue.next().await;
            // A commit that reported failure may have reached the disk all the same.
            let mut doubtful = None;
            while let Err(error) = self.write(&group, &mut doubtful).await {
                if self.shared.available.swap(false, Ordering::Relaxed) {
                    tracing::error!(
                        error = format!("{error:#}"),
                        "the ledger cannot be written; nothing is released until it can"
                    );
                }
                group.fail();
                self.shared.queue.fail_all();
                tokio::time::sleep(RETRY).await;
            }
            self.shared.saved.fetch_add(group.changes.len() as u64, Ordering::Release);
            group.succeed();
        }
    }

    /// A crash anywhere in here leaves all of the group on disk or none, and has sent nothing.
    async fn write(&mut self, group: &Group, doubtful: &mut Option<Sealed>) -> Result<()> {
        let sealed = match doubtful {
            Some(earlier) if self.store.has(earlier).await? => earlier,
            None if group.records.is_empty() && group.changes.is_empty() => return Ok(()),
            _ => {
                let sealed = doubtful.insert(self.seal(group)?);
                let started = Instant::now();
                self.store.append(sealed, &group.changes).await?;
                self.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
                sealed
            }
        };
        // A group whose records were all struck out wrote nothing, so it proves nothing.
        let wrote = !sealed.records.is_empty();
        if wrote && !self.shared.available.swap(true, Ordering::Relaxed) {
            tracing::info!("the ledger can be written again");
        }
        self.tree = std::mem::take(&mut sealed.tree);
        *self.shared.checkpoint.lock() = std::mem::take(&mut sealed.checkpoint);
        Ok(())
    }

    fn seal(&self, group: &Group) -> Result<Sealed> {
        let mut tree = self.tree.clone();
        let mut lines = Vec::with_capacity(group.records.len() * 512);
        let mut nodes = Vec::new();
        let mut mentions = HashSet::new();
        for record in &group.records {
            let start = lines.len();
            record.write(tree.size(), &mut lines)?;
            let line = lines.get(start..).unwrap_or_default();
            tree.push(line, |subtree, hash| nodes.push((subtree, hash)));
            lines.push(b'\n');
            mentions.extend(record.event.mentions().into_iter().flatten());
        }
        let mut terms: Vec<_> = mentions.into_iter().map(Mention::term).collect();
        terms.sort_unstable();
        terms.dedup();
        Ok(Sealed {
            first_seq: self.tree.size(),
            records: String::from_utf8(lines)?,
            checkpoint: self.signer.sign((&tree).into()),
            nodes,
            terms,
            tree,
        })
    }
}

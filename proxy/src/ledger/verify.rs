//! Checks that a sequence of records is exactly what a checkpoint vouches for.

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::checkpoint::{Checkpoint, LedgerKey};
use super::merkle::Tree;
use super::read::Reader;

/// The last line of an export.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckpointLine {
    pub checkpoint: String,
}

/// Takes a ledger's records in order, in constant memory.
pub struct Verifier<'a> {
    key: &'a LedgerKey,
    tree: Tree,
}

impl<'a> Verifier<'a> {
    pub fn new(key: &'a LedgerKey) -> Self {
        Self { key, tree: Tree::default() }
    }

    pub fn record(&mut self, line: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct Numbered {
            seq: u64,
        }
        let expected = self.tree.size();
        let Numbered { seq } = serde_json::from_str(line)
            .with_context(|| format!("record {expected} cannot be read"))?;
        ensure!(seq == expected, "record {expected} is missing: record {seq} stands in its place");
        self.tree.push(line.as_bytes(), |_, _| {});
        Ok(())
    }

    /// Checks that `note` vouches for the records so far, no more and no fewer.
    pub fn checkpoint(&self, note: &str) -> Result<Checkpoint> {
        let signed = self.key.open(note)?;
        let found = Checkpoint::from(&self.tree);
        ensure!(
            signed.size == found.size,
            "the checkpoint covers {} records, but there are {}",
            signed.size,
            found.size
        );
        ensure!(signed == found, "a record has been changed: the root is not the checkpoint's");
        Ok(signed)
    }
}

/// Verifies a stored ledger, against the checkpoint of each group.
pub async fn verify_store(reader: &Reader, key: &LedgerKey) -> Result<Checkpoint> {
    let last = reader.last_group().await?.context("the ledger has no records")?;
    let mut verifier = Verifier::new(key);
    let mut next = 0;
    loop {
        let groups = reader.groups(next, last.first_seq + 1).await?;
        if groups.is_empty() {
            return verifier.checkpoint(&last.checkpoint);
        }
        for group in groups {
            group.lines().try_for_each(|(_, line)| verifier.record(line))?;
            verifier.checkpoint(&group.checkpoint).with_context(|| {
                format!("in records {} to {}", group.first_seq, group.end().saturating_sub(1))
            })?;
            next = group.first_seq + 1;
        }
    }
}

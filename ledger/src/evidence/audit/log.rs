//! Checks that one log's records are exactly those that its checkpoints, old and new, vouch for.

use std::collections::HashMap;

use anyhow::{Context as _, Result, bail, ensure};

use super::source::Source;
use super::trust::Trust;
use crate::Checkpoint;
use crate::evidence::Entry;
use crate::evidence::export::Line;
use crate::evidence::frame::{Frame, Hashes};
use crate::merkle::{self, Tree};

pub struct Log {
    pub source: Source,
    /// The number of its first record that is here.
    pub start: u64,
    /// Its key, and the last checkpoint that has been checked.
    pub signed: Option<(usize, Checkpoint)>,
    tree: Tree,
    /// The first record that the next one's `prev` disagrees with.
    suspect: Option<u64>,
    /// For each key, the last earlier checkpoint that these records fit, and the first they do not.
    history: HashMap<usize, (u64, Option<u64>)>,
    last_kept: Option<u64>,
}

impl Log {
    pub fn new(source: Source) -> Self {
        let (tree, history) = (Tree::default(), HashMap::new());
        Self { source, start: 0, signed: None, tree, suspect: None, history, last_kept: None }
    }

    /// A log whose first records are in an archive that is not here.
    pub fn after(source: Source, signed: (usize, Checkpoint), subtrees: Hashes) -> Self {
        let start = signed.1.size;
        let tree = Tree::resume(start, subtrees.0);
        Self { start, signed: Some(signed), tree, ..Self::new(source) }
    }

    /// The next record, or none if the source has ended as it should.
    pub async fn next(&mut self, trust: &Trust) -> Result<Option<(Entry, String)>> {
        let next = self.read(trust).await.map_err(|error| match self.suspect {
            Some(seq) => error.context(format!("record {seq} has been changed")),
            None => error,
        });
        next.with_context(|| self.source.place())
    }

    async fn read(&mut self, trust: &Trust) -> Result<Option<(Entry, String)>> {
        let mut sealed = false;
        loop {
            self.compare(trust);
            match self.source.next().await? {
                Some(Line::Record(text)) => return Ok(Some((self.push(&text)?, text))),
                Some(Line::Frame(Frame::Checkpoint(note))) => {
                    self.seal(&note, trust)?;
                    sealed = true;
                }
                Some(Line::Frame(Frame::Kept { record, proof })) => {
                    let archived = self.signed.filter(|(_, it)| it.size == self.tree.size());
                    let (_, archived) = archived.context("a kept record is out of place")?;
                    let entry = proof.prove(&record, archived)?;
                    // With the archive itself here, this record has been read already.
                    if archived.size == self.start {
                        let in_order = self.last_kept.replace(entry.seq) < Some(entry.seq);
                        ensure!(in_order, "record {} is out of order", entry.seq);
                        return Ok(Some((entry, record)));
                    }
                }
                Some(Line::Frame(Frame::Archived { .. })) => bail!("this line belongs first"),
                None if sealed => return Ok(None),
                None => bail!(
                    "it ends without its checkpoint, so it has been cut off at record {}",
                    self.tree.size()
                ),
            }
        }
    }

    fn push(&mut self, text: &str) -> Result<Entry> {
        let expected = self.tree.size();
        let entry =
            Entry::parse(text).with_context(|| format!("record {expected} cannot be read"))?;
        let seq = entry.seq;
        ensure!(seq == expected, "record {expected} is missing: record {seq} stands in its place");
        ensure!(seq < u64::MAX, "there are too many records");
        if entry.prev.is_some() && entry.prev != self.tree.hint() {
            self.suspect.get_or_insert(seq.saturating_sub(1));
        }
        self.tree.push(text.as_bytes(), |_, _| {});
        Ok(entry)
    }

    fn seal(&mut self, note: &str, trust: &Trust) -> Result<()> {
        let (key, signed) = trust.open(note)?;
        let size = self.tree.size();
        ensure!(self.signed.is_none_or(|(own, _)| own == key), "it is another log's checkpoint");
        ensure!(
            signed.size <= size,
            "record {size} is missing: the checkpoint covers {} records",
            signed.size
        );
        ensure!(signed.size == size, "record {} is not covered by the checkpoint", signed.size);
        if signed.root != self.tree.root() {
            self.suspect.get_or_insert(size.saturating_sub(1));
            bail!("the records do not have the checkpoint's root");
        }
        self.suspect = None;
        self.signed = Some((key, signed));
        if let Some((good, Some(bad))) = self.history.get(&key) {
            bail!(
                "the ledger has been rewritten and signed again: an earlier checkpoint shows other \
                 records between {good} and {}",
                bad.saturating_sub(1)
            );
        }
        Ok(())
    }

    /// Holds the tree against the earlier checkpoints of its size. Its key is not known yet.
    fn compare(&mut self, trust: &Trust) {
        let size = self.tree.size();
        for ((_, key), root) in trust.earlier.range((size, 0)..=(size, usize::MAX)) {
            match self.history.entry(*key).or_insert((self.start, None)) {
                (good, None) if *root == self.tree.root() => *good = size,
                (_, bad) => *bad = bad.or(Some(size)),
            }
        }
    }
}

/// Reads the line with which an export begins if its first records are archived.
pub fn open_archived(note: &str, subtrees: &Hashes, trust: &Trust) -> Result<(usize, Checkpoint)> {
    let (key, signed) = trust.open(note)?;
    ensure!(
        merkle::peaks(signed.size).count() == subtrees.0.len()
            && merkle::join(&subtrees.0) == signed.root,
        "the roots of the archived records do not match their checkpoint"
    );
    Ok((key, signed))
}

//! Checks that one log's records are exactly those that its checkpoints cover.

use std::collections::HashMap;

use anyhow::{Context as _, Result, bail, ensure};

use super::source::RecordSource;
use super::trust::{Signed, Trust};
use crate::Checkpoint;
use crate::evidence::Entry;
use crate::evidence::export::{ExportLine, Hashes};
use crate::merkle::{self, Tree};

pub struct LogChecker {
    pub number: usize,
    pub source: RecordSource,
    /// The `seq` of its first record that is not archived.
    pub start: u64,
    /// The last checkpoint that has been verified.
    pub signed: Option<Signed>,
    pub note: String,
    tree: Tree,
    /// The first record that disagrees with the `prev` of the record after it.
    suspect: Option<u64>,
    /// For each key, the sizes of the last earlier checkpoint that fits and the first that does not.
    history: HashMap<usize, (u64, Option<u64>)>,
    last_kept: Option<u64>,
}

impl LogChecker {
    /// Reads the first line, which says where the log starts if earlier records are archived.
    pub async fn open(number: usize, mut source: RecordSource, trust: &Trust) -> Result<Self> {
        let (mut signed, mut tree) = (None, Tree::default());
        match source.next().await.with_context(|| source.position())? {
            Some(ExportLine::Archived { checkpoint, subtrees: Hashes(roots) }) => {
                let archived = trust.open(&checkpoint).with_context(|| source.position())?;
                let Checkpoint { size, root } = archived.checkpoint;
                ensure!(
                    merkle::peaks(size).count() == roots.len() && merkle::join(&roots) == root,
                    "{}: the roots of the archived records do not match their checkpoint",
                    source.position()
                );
                (signed, tree) = (Some(archived), Tree::resume(size, roots));
            }
            first => source.put_back = first,
        }
        let (start, history, note) = (tree.size(), HashMap::new(), String::new());
        Ok(Self {
            number,
            source,
            start,
            signed,
            note,
            tree,
            suspect: None,
            history,
            last_kept: None,
        })
    }

    /// Returns the next record, or `None` once the source has ended with a valid checkpoint.
    pub async fn next(&mut self, trust: &Trust) -> Result<Option<Entry>> {
        let next = self.read(trust).await.map_err(|error| match self.suspect {
            Some(seq) => error.context(format!("record {seq} has been changed")),
            None => error,
        });
        next.with_context(|| self.source.position())
    }

    async fn read(&mut self, trust: &Trust) -> Result<Option<Entry>> {
        let mut has_checkpoint = false;
        loop {
            self.compare_with_earlier(trust);
            match self.source.next().await? {
                Some(ExportLine::Record(text)) => return self.push(&text).map(Some),
                Some(ExportLine::Checkpoint(note)) => {
                    self.check_checkpoint(&note, trust)?;
                    (self.note, has_checkpoint) = (note, true);
                }
                Some(ExportLine::Kept { record, proof }) => {
                    let archived = self.signed.map(|signed| signed.checkpoint);
                    let archived = archived.filter(|it| it.size == self.tree.size());
                    let archived = archived.context("a kept record is out of place")?;
                    let entry = proof.prove(&record, archived)?;
                    // If the archive was given too, this record has already been read there.
                    if archived.size == self.start {
                        let in_order = self.last_kept.replace(entry.seq) < Some(entry.seq);
                        ensure!(in_order, "record {} is out of order", entry.seq);
                        return Ok(Some(entry));
                    }
                }
                Some(ExportLine::Archived { .. }) => bail!("this line belongs first"),
                None if has_checkpoint => return Ok(None),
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
        if entry.prev.is_some() && entry.prev != self.tree.hint().map(|it| it.to_string()) {
            self.suspect.get_or_insert(seq.saturating_sub(1));
        }
        self.tree.push(text.as_bytes(), |_, _| {});
        Ok(entry)
    }

    fn check_checkpoint(&mut self, note: &str, trust: &Trust) -> Result<()> {
        let signed @ Signed { key, checkpoint: Checkpoint { size: covered, root } } =
            trust.open(note)?;
        let size = self.tree.size();
        ensure!(self.signed.is_none_or(|own| own.key == key), "it is another log's checkpoint");
        ensure!(
            covered <= size,
            "record {size} is missing: the checkpoint covers {covered} records"
        );
        ensure!(covered == size, "record {covered} is not covered by the checkpoint");
        if root != self.tree.root() {
            self.suspect.get_or_insert(size.saturating_sub(1));
            bail!("the records do not have the checkpoint's root");
        }
        self.suspect = None;
        self.signed = Some(signed);
        if let Some((good, Some(bad))) = self.history.get(&key) {
            bail!(
                "the ledger has been rewritten and signed again: an earlier checkpoint shows other \
                 records between {good} and {}",
                bad.saturating_sub(1)
            );
        }
        Ok(())
    }

    /// The log's key is not known until its checkpoint is read, so this compares for every key.
    fn compare_with_earlier(&mut self, trust: &Trust) {
        let size = self.tree.size();
        for ((_, key), root) in trust.earlier.range((size, 0)..=(size, usize::MAX)) {
            match self.history.entry(*key).or_insert((self.start, None)) {
                (good, None) if *root == self.tree.root() => *good = size,
                (_, bad) => *bad = bad.or(Some(size)),
            }
        }
    }
}

//! What an auditor brings from outside the ledger: keys, and checkpoints seen before.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead as _, BufReader};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::digest::Digest;

use super::keys::Pins;
use crate::evidence::Entry;
use crate::evidence::frame::Frame;
use crate::{Checkpoint, LedgerKey};

#[derive(Default)]
pub struct Trust {
    /// One for each log.
    pub keys: Vec<LedgerKey>,
    pub pins: Pins,
    /// How long after one log's deny another log may still release.
    pub tolerance: Duration,
    /// Whether a log may begin where an archive that is not here ends.
    pub partial: bool,
    /// Earlier roots, by size and key.
    pub(super) earlier: BTreeMap<(u64, usize), Digest>,
}

impl Trust {
    pub fn new(keys: Vec<LedgerKey>) -> Self {
        Self { keys, ..Self::default() }
    }

    /// Reads a note, and says which of the keys signed it.
    pub fn open(&self, note: &str) -> Result<(usize, Checkpoint)> {
        let origin = note.lines().next().unwrap_or_default();
        let key = self.keys.iter().enumerate().find(|(_, key)| key.name() == origin);
        let (number, key) = key.with_context(|| {
            format!("the checkpoint of {origin:?} has no signature by a key that was given")
        })?;
        Ok((number, key.open(note)?))
    }

    /// Takes the checkpoints in a file: signed notes, published checkpoints, or an export.
    pub fn remember(&mut self, path: &Path) -> Result<()> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (mut note, mut found) = (Vec::new(), false);
        for (line, number) in BufReader::new(file).lines().zip(1_u64..) {
            let mut take = |line: String| {
                let line = line.trim_start_matches('\u{feff}').trim();
                let whole = if line.starts_with('{') {
                    match serde_json::from_str(line) {
                        Ok(Frame::Checkpoint(note)) => Some(note),
                        Ok(_) => None,
                        Err(_) if Entry::parse(line).is_ok() => None,
                        Err(_) => bail!("it is neither a checkpoint nor a record"),
                    }
                } else if line.starts_with('—') {
                    // A witness's signature may stand beside the ledger's.
                    let is_own = line.split(' ').nth(1) == note.first().map(String::as_str);
                    is_own.then(|| format!("{}\n\n{line}\n", std::mem::take(&mut note).join("\n")))
                } else {
                    note.extend(Some(line.to_owned()).filter(|line| !line.is_empty()));
                    ensure!(note.len() <= 3, "it is not a checkpoint");
                    None
                };
                found |= whole.is_some();
                whole.map_or(Ok(()), |whole| self.remember_note(&whole))
            };
            let taken = line.map_err(anyhow::Error::from).and_then(&mut take);
            taken.with_context(|| format!("{}:{number}", path.display()))?;
        }
        ensure!(found && note.is_empty(), "{} holds no whole checkpoint", path.display());
        Ok(())
    }

    fn remember_note(&mut self, note: &str) -> Result<()> {
        let (key, Checkpoint { size, root }) = self.open(note)?;
        ensure!(
            *self.earlier.entry((size, key)).or_insert(root) == root,
            "the ledger's key has signed two different roots for {size} records"
        );
        Ok(())
    }
}

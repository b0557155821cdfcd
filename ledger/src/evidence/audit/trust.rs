//! What an auditor supplies from outside the ledger: public keys and earlier checkpoints.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead as _, BufReader};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::clearance::PublicKey;
use holdshort_policy::digest::Digest;

use crate::evidence::Entry;
use crate::evidence::export::ExportLine;
use crate::{Checkpoint, LedgerKey};

/// A checkpoint, and the index in [`Trust::keys`] of the key that signed it.
#[derive(Clone, Copy, PartialEq)]
pub struct Signed {
    pub key: usize,
    pub checkpoint: Checkpoint,
}

#[derive(Default)]
pub struct Trust {
    pub keys: Vec<LedgerKey>,
    /// Each guardrail's keys. If there are none, the keys in the policy records are trusted.
    pub pins: BTreeMap<Arc<str>, Vec<PublicKey>>,
    /// Each operator's keys. If any key at all is pinned, an approval must be signed by a pinned one.
    pub operator_pins: BTreeMap<Arc<str>, Vec<PublicKey>>,
    /// How long after one log's deny another log may still release.
    pub tolerance: Duration,
    /// Whether a log may be verified without the archives that come before it.
    pub partial: bool,
    pub ignore_handoffs: bool,
    /// Earlier roots, by size and key.
    pub(super) earlier: BTreeMap<(u64, usize), Digest>,
}

impl Trust {
    pub fn new(keys: Vec<LedgerKey>) -> Self {
        Self { keys, ..Self::default() }
    }

    pub fn name_of(&self, key: usize) -> &str {
        self.keys.get(key).map_or("", LedgerKey::name)
    }

    /// Verifies a note with the key that it names.
    pub fn open(&self, note: &str) -> Result<Signed> {
        let origin = note.lines().next().unwrap_or_default();
        let key = self.keys.iter().enumerate().find(|(_, key)| key.name() == origin);
        let (number, key) = key.with_context(|| {
            format!("the checkpoint of {origin:?} has no signature by a key that was given")
        })?;
        Ok(Signed { key: number, checkpoint: key.open(note)? })
    }

    /// Reads the checkpoints in a file of signed notes, a published file or an export.
    pub fn add_earlier(&mut self, path: &Path) -> Result<()> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (mut note_lines, mut found) = (Vec::new(), false);
        for (line, number) in BufReader::new(file).lines().zip(1_u64..) {
            let added = line.map_err(Into::into).and_then(|it| self.add_line(&it, &mut note_lines));
            found |= added.with_context(|| format!("{}:{number}", path.display()))?;
        }
        ensure!(found && note_lines.is_empty(), "{} holds no whole checkpoint", path.display());
        Ok(())
    }

    /// Returns whether the line completed a checkpoint. `lines` has the start of an unfinished one.
    fn add_line(&mut self, line: &str, lines: &mut Vec<String>) -> Result<bool> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let note = match (line.chars().next(), serde_json::from_str(line)) {
            (_, Ok(ExportLine::Checkpoint(note))) => note,
            (Some('{'), Err(_)) if Entry::parse(line).is_err() => {
                bail!("it is neither a checkpoint nor a record")
            }
            // A witness's signature may stand beside the ledger's own.
            (Some('—'), _) if line.split(' ').nth(1) == lines.first().map(String::as_str) => {
                format!("{}\n\n{line}\n", std::mem::take(lines).join("\n"))
            }
            (None | Some('{' | '—'), _) => return Ok(false),
            _ => {
                lines.push(line.to_owned());
                ensure!(lines.len() <= 3, "it is not a checkpoint");
                return Ok(false);
            }
        };
        let Signed { key, checkpoint: Checkpoint { size, root } } = self.open(&note)?;
        ensure!(
            *self.earlier.entry((size, key)).or_insert(root) == root,
            "the ledger's key has signed two different roots for {size} records"
        );
        Ok(true)
    }
}

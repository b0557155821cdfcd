//! `ledger.head`: how far the ledger had got, kept outside the store so that a loss there shows.
//!
//! It is rewritten after each commit, and never synced. So it may lag behind the store, but it is
//! ahead only if the store has lost records.

use std::fs::{File, OpenOptions};
use std::io::ErrorKind;
use std::os::unix::fs::FileExt as _;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::time::Timestamp;

use crate::checkpoint::{Checkpoint, LedgerKey, LedgerSigner};
use crate::evidence::Entry;
use crate::reader::StoredGroup;

pub struct Head {
    /// Every hold before this record had ended.
    pub(crate) holds_from: u64,
    /// What the clock by which keys and charges are deleted showed.
    pub(crate) expiry: SystemTime,
    pub checkpoint: Checkpoint,
}

/// A power cut can tear the file, so this is a reason to warn and not to stop.
#[derive(Debug, thiserror::Error)]
#[error(
    "ledger.head cannot be read, so the ledger was not checked for lost records. A power cut can \
     cause this and loses nothing. If the state folder was copied, check that the copy is whole"
)]
pub struct UnreadableHead;

impl Head {
    /// Returns `None` if the file is missing, as after release 0.1.0.
    pub fn read(path: &Path, key: &LedgerKey) -> Result<Option<Self>, UnreadableHead> {
        let read = || match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => text.ok().and_then(|it| Self::parse(&it, key)).map(Some).ok_or(UnreadableHead),
        };
        // A running sidecar rewrites the file in place, so one read can see parts of two texts.
        read().or_else(|_| read())
    }

    fn parse(text: &str, key: &LedgerKey) -> Option<Self> {
        let (numbers, note) = text.split_once('\n')?;
        let (holds_from, expiry) = numbers.split_once(' ')?;
        let expiry =
            SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(expiry.parse().ok()?))?;
        Some(Self {
            holds_from: holds_from.parse().ok()?,
            expiry,
            checkpoint: key.open(note).ok()?,
        })
    }

    /// The file's text for a new ledger, which alone may have no records.
    pub fn of_new_ledger(signer: &LedgerSigner) -> String {
        text(0, SystemTime::now().into(), &signer.sign(Checkpoint::empty()))
    }

    /// The file's text for a ledger that was put back to `last`. A hold that was open then may have
    /// been released since, so the next start must not record it as dropped.
    pub fn of_restored_ledger(path: &Path, key: &LedgerKey, last: &StoredGroup) -> Result<String> {
        let (_, record) = last.lines().last().context("the ledger has no records")?;
        let expiry = match Self::read(path, key) {
            Ok(Some(head)) => head.expiry,
            Ok(None) | Err(UnreadableHead) => Entry::parse(record)?.time,
        };
        Ok(text(last.end(), expiry.into(), &last.checkpoint))
    }

    /// Fails if a store whose last checkpoint is `stored` has lost records.
    pub fn check(&self, stored: Checkpoint) -> Result<()> {
        let (had, has) = (self.checkpoint.size, stored.size);
        ensure!(
            had < has || self.checkpoint == stored,
            "the ledger has lost records: ledger.head shows that it had {had}, and it now has {}. \
             If you restored an older copy on purpose, run `holdshort restore`. Deleting \
             ledger.head instead would leave spent and overruled allows in force",
            if had == has { "others".into() } else { has.to_string() }
        );
        Ok(())
    }
}

fn text(holds_from: u64, expiry: Timestamp, note: &str) -> String {
    format!("{holds_from:020} {:020}\n{note}", expiry.0)
}

pub(crate) struct HeadWriter(File);

impl HeadWriter {
    /// A file that could not be read is emptied, or its end would spoil every later text.
    pub fn open(path: &Path, was_read: bool) -> Result<Self> {
        let file = OpenOptions::new().write(true).create(true).truncate(!was_read).open(path);
        file.map(Self).with_context(|| format!("cannot write {}", path.display()))
    }

    /// The text never gets shorter, so it covers the last. A failure only leaves the file behind.
    pub fn write(&self, holds_from: u64, expiry: Timestamp, note: &str) {
        let _ = self.0.write_all_at(text(holds_from, expiry, note).as_bytes(), 0);
    }
}

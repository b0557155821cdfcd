//! Notices that the SQLite ledger has been deleted, replaced or cut short while it is open.
//!
//! SQLite would go on writing to a file that has no name, and the next start would lack all of it.

use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

use crate::database::write_ahead_log;

pub struct FileWatch {
    /// The database and its write-ahead log, each with its inode.
    files: [(PathBuf, u64); 2],
    /// The database never shrinks, but its write-ahead log does.
    longest: AtomicU64,
}

impl FileWatch {
    pub fn new(database: &Path) -> Result<Self> {
        let identify = |path: PathBuf| path.metadata().map(|metadata| (path, metadata.ino()));
        let files = [identify(database.into())?, identify(write_ahead_log(database)?)?];
        Ok(Self { files, longest: database.metadata()?.len().into() })
    }

    pub fn check(&self) -> Result<()> {
        let shortest = [self.longest.load(Ordering::Relaxed), 0];
        for ((path, inode), shortest) in self.files.iter().zip(shortest) {
            let found =
                path.metadata().ok().filter(|it| it.ino() == *inode && it.len() >= shortest);
            ensure!(
                found.is_some(),
                "{} was deleted, replaced or cut short while in use; stop the sidecar, and restore \
                 its state folder from a backup",
                path.display()
            );
            if let Some(found) = found.filter(|_| shortest > 0) {
                self.longest.fetch_max(found.len(), Ordering::Relaxed);
            }
        }
        Ok(())
    }
}

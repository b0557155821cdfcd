//! Notices that the SQLite ledger has been deleted, replaced or cut short while it is open.
//!
//! SQLite would go on writing to a file that has no name, and the next start would lack all of it.

use std::io;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, bail};

use crate::database::write_ahead_log;

pub struct FileWatch {
    /// The database and its write-ahead log, each with its inode.
    files: [(PathBuf, u64); 2],
    /// The database never shrinks, but its write-ahead log does.
    longest: AtomicU64,
}

fn inode_and_length(path: &Path) -> io::Result<(u64, u64)> {
    // Once a file's times have been read, Linux gives its next write a new time, and that commit
    // has the inode to write too. So the times are not asked for.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxFlags, statx};
        let wanted = StatxFlags::INO | StatxFlags::SIZE;
        if let Ok(found) = statx(CWD, path, AtFlags::empty(), wanted) {
            return Ok((found.stx_ino, found.stx_size));
        }
    }
    path.metadata().map(|metadata| (metadata.ino(), metadata.len()))
}

impl FileWatch {
    pub fn new(database: &Path) -> Result<Self> {
        let identify = |path: PathBuf| inode_and_length(&path).map(|(inode, _)| (path, inode));
        let files = [identify(database.into())?, identify(write_ahead_log(database)?)?];
        Ok(Self { files, longest: database.metadata()?.len().into() })
    }

    pub fn check(&self) -> Result<()> {
        let shortest = [self.longest.load(Ordering::Relaxed), 0];
        for ((path, inode), shortest) in self.files.iter().zip(shortest) {
            let length = match inode_and_length(path) {
                Ok((found, length)) if found == *inode && length >= shortest => length,
                _ => bail!(
                    "{} was deleted, replaced or cut short while in use; stop the sidecar, and \
                     restore its state folder from a backup",
                    path.display()
                ),
            };
            if shortest > 0 {
                self.longest.fetch_max(length, Ordering::Relaxed);
            }
        }
        Ok(())
    }
}

//! Notices when a protection has lapsed.
//!
//! A mount covers a file, not its name. When a program outside saves by writing a new file and
//! renaming it, as git and many editors do, the kernel drops the mount, and the command has the
//! new file like any other.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt as _;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use rustix::fs::{Mode, OFlags};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnChange {
    /// For the sidecar's own files, and for secrets.
    Stop,
    /// For settings that other programs rewrite in ordinary use.
    Warn,
}

#[derive(Default)]
pub struct Watch {
    /// Each file stays open, so that a new one cannot take its inode number.
    files: Vec<(PathBuf, File, OnChange)>,
    absent: Vec<PathBuf>,
}

impl Watch {
    pub(super) fn add(&mut self, path: PathBuf, on_change: OnChange) -> Result<()> {
        let file = rustix::fs::open(&path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        self.files.push((path, file.into(), on_change));
        Ok(())
    }

    pub(super) fn keep_absent(&mut self, path: PathBuf) {
        self.absent.push(path);
    }

    /// Returns why the command must be stopped.
    pub async fn until_lapsed(&mut self) -> anyhow::Error {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            if let Err(error) = self.check() {
                return error;
            }
        }
    }

    pub fn check(&mut self) -> Result<()> {
        for path in self.absent.iter().filter(|path| path.symlink_metadata().is_ok()) {
            let moved = path.with_added_extension(format!("refused-{:08x}", rand::random::<u32>()));
            let [from, to] = [path, &moved].map(|path| path.display());
            if let Err(error) = fs::rename(path, &moved) {
                bail!(
                    "{from} appeared, and could not be moved ({error}). Remove it before you run git."
                );
            }
            tracing::warn!("{from} appeared, and git would have obeyed it. It is now {to}.");
        }
        let is_replaced = |(path, file, _): &mut (PathBuf, File, _)| {
            let identity = |it: fs::Metadata| (it.dev(), it.ino());
            path.metadata().map(identity).ok() != file.metadata().map(identity).ok()
        };
        let mut replaced: Vec<_> = self.files.extract_if(.., is_replaced).collect();
        replaced.dedup_by_key(|(path, ..)| path.canonicalize().ok());
        for (path, _, on_change) in replaced {
            let what =
                format!("{} was replaced, so the sandbox no longer protects it", path.display());
            if on_change == OnChange::Stop {
                bail!("{what}. The command was stopped. Check the file, and start again.");
            }
            tracing::warn!("{what}. Check it before you use it outside.");
        }
        Ok(())
    }
}

//! The state folder: what is in it, and the lock that keeps a second sidecar out.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use crate::keyfile::{self, PRIVATE, PUBLIC};
use crate::ledger::LedgerSigner;

pub const LEDGER: &str = "ledger.db";
pub const LEDGER_PUBLIC_KEY: &str = "ledger.pub";
pub const ANSWERS: &str = "answers.db";

/// A state folder that this process alone serves from, for as long as the value lives.
pub struct State {
    folder: PathBuf,
    _lock: File,
}

impl State {
    pub fn open(folder: &Path) -> Result<Self> {
        let context = || format!("cannot use the state folder {}", folder.display());
        DirBuilder::new().recursive(true).mode(0o700).create(folder).with_context(context)?;
        let lock = File::create(folder.join("lock")).with_context(context)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { folder: folder.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => bail!(
                "the state folder {} is already in use by another sidecar; stop that one, or give \
                 this one its own --state",
                folder.display()
            ),
            Err(TryLockError::Error(error)) => Err(error).with_context(context),
        }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// The ledger's key, made on first start.
    pub fn ledger_signer(&self) -> Result<LedgerSigner> {
        let (private, public) = (self.path("ledger.key"), self.path(LEDGER_PUBLIC_KEY));
        if !private.exists() {
            ensure!(
                !self.path(LEDGER).exists() && !public.exists(),
                "{} is missing, and the ledger cannot go on without it; restore it",
                private.display()
            );
            keyfile::create(&private, &keyfile::private_pem(&keyfile::new_key())?, PRIVATE)?;
        }
        let signer = LedgerSigner::new(keyfile::read_signing_key(&private)?);
        if !public.exists() {
            keyfile::create(&public, &format!("{}\n", signer.public()), PUBLIC)?;
        }
        Ok(signer)
    }
}

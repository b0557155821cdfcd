//! The state folder: its files, and the lock that keeps a second sidecar out.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use ed25519_dalek::SigningKey;

use super::gitignore;
use crate::keyfile::{self, PRIVATE, PUBLIC};
use crate::metrics::Metrics;
use holdshort_ledger::database::{self, Location};
use holdshort_ledger::{Head, Ledger, LedgerSigner, RESTORE_OR_START_ANEW};

pub const LEDGER: &str = "ledger.db";
pub const LEDGER_KEY: &str = "ledger.key";
pub const LEDGER_PUBLIC_KEY: &str = "ledger.pub";
pub const LEDGER_HEAD: &str = "ledger.head";
pub const POLICY_BUNDLE: &str = "policy.bundle";
pub const ANSWERS: &str = "answers.db";
pub const QUESTIONS: &str = "questions.db";
pub const OPERATOR_KEY: &str = "operator.key";
pub const OPERATOR_TOKEN: &str = "operator.token";
/// It marks a copy that `holdshort restore` has not finished with.
pub const BACKUP_MANIFEST: &str = "backup.json";
/// What a backup has. The ledger's key comes last, so half a backup cannot be started.
/// Questions are left out, because a restore discards them.
pub const FILES: [&str; 10] = [
    LEDGER,
    ANSWERS,
    LEDGER_HEAD,
    LEDGER_PUBLIC_KEY,
    POLICY_BUNDLE,
    "ca.pem",
    "ca.key",
    OPERATOR_KEY,
    OPERATOR_TOKEN,
    LEDGER_KEY,
];
const PRIVATE_FILES: [&str; 7] = [
    "/ca.key",
    "/ledger.key",
    "/operator.key",
    "/operator.token",
    "/ledger.db*",
    "/answers.db*",
    "/questions.db*",
];

/// A state folder that this process alone serves from, for as long as the value lives.
pub struct State {
    folder: PathBuf,
    _lock: File,
}

impl State {
    pub fn open(folder: &Path) -> Result<Self> {
        let state = Self::lock(folder)?;
        ensure!(
            !state.path(BACKUP_MANIFEST).exists(),
            "{0} is a backup, in which spent and overruled allows are still in force; run \
             `holdshort restore --state {0}` first",
            folder.display()
        );
        Ok(state)
    }

    /// As [`open`](Self::open), but the folder may be a backup.
    pub fn lock(folder: &Path) -> Result<Self> {
        let context = || format!("cannot use the state folder {}", folder.display());
        DirBuilder::new().recursive(true).mode(0o700).create(folder).with_context(context)?;
        // A folder with other files in it may be the user's project, which git must still see.
        let is_empty = folder.read_dir().with_context(context)?.next().is_none();
        if let Err(error) = gitignore::add(folder, if is_empty { &["*"] } else { &PRIVATE_FILES }) {
            tracing::warn!("{error:#}");
        }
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

    /// Opens the ledger, in `database` or else in this folder. Its key is made on first start.
    ///
    /// An old key must never continue in an empty store, which would have lost every deny.
    pub async fn ledger(&self, database: Option<&str>, metrics: Arc<Metrics>) -> Result<Ledger> {
        let [file, private, public, head, answers] =
            [LEDGER, LEDGER_KEY, LEDGER_PUBLIC_KEY, LEDGER_HEAD, ANSWERS].map(|it| self.path(it));
        let location = Location::new(database, file.clone())?;
        if !private.exists() {
            let is_unused = [&file, &public, &answers].iter().all(|path| !path.exists());
            ensure!(is_unused, "{} is missing. {RESTORE_OR_START_ANEW}", private.display());
            // The head comes first, so that a first start which is cut short can be told from a loss.
            let key = keyfile::new_key();
            let text = Head::of_new_ledger(&LedgerSigner::new(key.clone()));
            keyfile::replace(&head, text.as_bytes(), PUBLIC)?;
            keyfile::create(&private, &keyfile::private_pem(&key)?, PRIVATE)?;
        }
        let signer = LedgerSigner::new(keyfile::read_signing_key(&private)?);
        let is_new =
            matches!(Head::read(&head, signer.public()), Ok(Some(it)) if it.checkpoint.size == 0);
        ensure!(
            database.is_some() || is_new || file.exists(),
            "{} is missing. If this state folder was used with PostgreSQL, give the --database. \
             {RESTORE_OR_START_ANEW}",
            file.display()
        );
        ensure!(
            database.is_none() || !file.exists(),
            "{} holds this sidecar's ledger; to use --database, give it a new --state",
            file.display()
        );
        let key = format!("{}\n", signer.public());
        let on_commit = move |time: Duration| metrics.commit_seconds.observe(time.as_secs_f64());
        let ledger = Ledger::open(location, signer, &head, Box::new(on_commit)).await?;
        if !public.exists() {
            keyfile::create(&public, &key, PUBLIC)?;
        }
        Ok(ledger)
    }

    /// Empties the write-ahead logs, so that a copy of a database file alone is complete.
    pub async fn close(self) {
        for file in [LEDGER, ANSWERS, QUESTIONS].into_iter().filter(|file| self.path(file).exists())
        {
            if let Err(error) = database::empty_write_ahead_log(&self.path(file)).await {
                tracing::warn!(error = format!("{error:#}"), "{file} still needs {file}-wal");
            }
        }
    }

    /// The key with which the sidecar signs for people.
    pub fn operator_key(&self) -> Result<SigningKey> {
        read_or_create_key(&self.path(OPERATOR_KEY))
    }

    /// The token in `file`, or else the folder's own.
    pub fn operator_token(&self, file: Option<&Path>) -> Result<String> {
        if let Some(file) = file {
            return keyfile::read_secret(file);
        }
        let path = self.path(OPERATOR_TOKEN);
        if !path.exists() {
            keyfile::create(&path, &(hex::encode(rand::random::<[u8; 32]>()) + "\n"), PRIVATE)?;
        }
        keyfile::read_secret(&path)
    }
}

fn read_or_create_key(path: &Path) -> Result<SigningKey> {
    if !path.exists() {
        keyfile::create(path, &keyfile::private_pem(&keyfile::new_key())?, PRIVATE)?;
    }
    keyfile::read_signing_key(path)
}

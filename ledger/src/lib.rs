//! The ledger: an append-only Merkle tree of records, written in groups by one task.

pub mod answers;
pub mod backup;
mod checkpoint;
mod compression;
pub mod database;
pub mod evidence;
mod expiry;
mod fields;
mod file_watch;
mod head;
mod hooks;
mod index_key;
mod labels;
mod loader;
mod merkle;
mod notify;
mod open_holds;
mod permit;
mod postgres;
mod proof;
mod prune;
pub mod questions;
mod queue;
mod reader;
mod record;
mod resume;
mod sealed;
mod store;
mod subjects;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context as _, Result};
use parking_lot::Mutex;
use tokio::sync::mpsc;

pub use self::checkpoint::{Checkpoint, LedgerKey, LedgerSigner, stated_size};
use self::expiry::ExpiryClock;
pub use self::fields::{
    Attribution, CheckFields, Holder, OutcomeKind, ReleaseFields, RequestFields,
};
use self::file_watch::FileWatch;
pub use self::head::Head;
use self::head::HeadWriter;
pub use self::hooks::GateHooks;
pub use self::index_key::{IndexKey, new_receipt};
pub use self::loader::SubjectLoader;
use self::open_holds::OpenHolds;
pub use self::permit::{Commit, PendingPermit, Permit, Unavailable, Withheld};
pub use self::queue::Batch;
use self::queue::Queue;
pub use self::reader::Reader;
pub use self::record::Event;
pub use self::resume::RESTORE_OR_START_ANEW;
use self::resume::{Resumed, resume};
use self::store::Store;
pub use self::subjects::Found;
pub use self::writer::OnCommit;
use self::writer::{Shared, Writer};
use crate::database::Location;

/// How many notifications may wait to be sent. Other replicas find the rest when they poll.
const NOTIFY_BACKLOG: usize = 8192;
/// How many of the latest records are searched for open holds, if there is no `ledger.head` to say.
const HOLD_SEARCH: u64 = 10_000;
/// How long a start waits for that search. It goes on in the background.
const HOLD_SEARCH_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Ledger(Arc<Shared>);

impl Ledger {
    /// Opens the ledger and starts its writer. The work does not grow with the ledger.
    pub async fn open(
        location: Location,
        signer: LedgerSigner,
        head_file: &Path,
        on_commit: OnCommit,
    ) -> Result<Self> {
        let is_shared = matches!(location, Location::Postgres(_));
        let started = Self::start(location, signer, head_file.into(), on_commit);
        if is_shared { postgres::runtime()?.spawn(started).await? } else { started.await }
    }

    async fn start(
        location: Location,
        signer: LedgerSigner,
        head_file: PathBuf,
        on_commit: OnCommit,
    ) -> Result<Self> {
        let head = Head::read(&head_file, signer.public()).unwrap_or_else(|warning| {
            tracing::warn!("{warning}");
            None
        });
        let Resumed { store, tree, last_record } =
            resume(&location, signer.public(), head.as_ref()).await?;
        let (log, size) = (store.log(), tree.size());
        let resumed_from = last_record.map(|record| record.time);
        let expiry = ExpiryClock::new(head.as_ref().map(|head| head.expiry).or(resumed_from));
        let had_head = head.is_some();
        let holds_from = head.map_or(size.saturating_sub(HOLD_SEARCH), |head| head.holds_from);
        let files = match &location {
            Location::File(path) => Some(FileWatch::new(path)?),
            Location::Postgres(_) => None,
        };
        let notifications = matches!(store, Store::Postgres(_)).then(|| {
            let (sender, receiver) = mpsc::channel(NOTIFY_BACKLOG);
            tokio::spawn(notify::publish(location.pool(1), log, receiver));
            sender
        });
        let shared = Arc::new(Shared {
            location,
            log,
            key: signer.public().clone(),
            gate: OnceLock::new(),
            queue: Queue::default(),
            available: AtomicBool::new(true),
            saved: AtomicU64::new(0),
            files,
            expiry,
            resumed_from,
            unsearched_holds: AtomicU64::new(holds_from),
            checkpoint: Mutex::new(signer.sign((&tree).into())),
        });
        let (ledger, head, holds) =
            (Self(shared.clone()), HeadWriter::open(&head_file, had_head)?, OpenHolds::default());
        tokio::spawn(
            Writer { shared, store, signer, tree, on_commit, notifications, head, holds }.run(),
        );
        let search = tokio::spawn(ledger.clone().drop_interrupted_holds(holds_from..size));
        if let Ok(searched) = tokio::time::timeout(HOLD_SEARCH_WAIT, search).await {
            searched??;
        }
        Ok(ledger)
    }

    async fn drop_interrupted_holds(self, range: std::ops::Range<u64>) -> Result<()> {
        let drops = open_holds::drops(&self.reader(), range).await;
        for event in drops
            .context("cannot read the ledger's latest records; run `holdshort ledger verify`")?
        {
            self.batch().record(event);
        }
        self.flush().await?;
        self.0.unsearched_holds.store(u64::MAX, Ordering::Relaxed);
        Ok(())
    }

    /// A reader of this sidecar's log. Each has connections of its own, so none starves another.
    pub fn reader(&self) -> Reader {
        Reader::new(&self.0.location, self.0.log)
    }

    /// As [`Self::reader`], with at most this many connections.
    pub fn reader_with(&self, connections: u32) -> Reader {
        Reader { pool: self.0.location.pool(connections), log: self.0.log }
    }

    pub fn log(&self) -> i64 {
        self.0.log
    }

    pub fn key(&self) -> &LedgerKey {
        &self.0.key
    }

    /// Whether other sidecars share its store.
    pub fn is_shared(&self) -> bool {
        matches!(self.0.location, Location::Postgres(_))
    }

    /// Connects the gate to the writer and, on a replica, to the other replicas' notifications.
    pub fn attach(&self, gate: Arc<dyn GateHooks>) {
        let gate = self.0.gate.get_or_init(|| gate).clone();
        if self.is_shared() {
            tokio::spawn(notify::listen(self.0.location.clone(), self.0.log, gate));
        }
    }

    pub fn batch(&self) -> Batch<'_> {
        self.0.queue.batch()
    }

    /// Fails if so many records are waiting to be written that no new work should be taken.
    pub fn has_room(&self) -> Result<(), Unavailable> {
        self.0.queue.has_room()
    }

    /// Waits until everything recorded so far is on disk.
    pub async fn flush(&self) -> Result<(), Unavailable> {
        let commit = self.batch().commit();
        commit.done().await
    }

    /// Whether the latest commit worked, and the ledger's files are still in place.
    pub fn is_available(&self) -> bool {
        self.0.available.load(Ordering::Relaxed) && self.0.check_files().is_ok()
    }

    pub fn saved_changes(&self) -> u64 {
        self.0.saved.load(Ordering::Acquire)
    }

    /// The signed note for all that is on disk.
    pub fn checkpoint(&self) -> String {
        self.0.checkpoint.lock().clone()
    }
}

//! The ledger: an append-only Merkle tree of records, written in groups by one task.

pub mod answers;
mod checkpoint;
pub mod database;
pub mod evidence;
mod fields;
mod hooks;
mod index_key;
mod merkle;
mod notify;
mod permit;
mod proof;
mod prune;
mod queue;
mod reader;
mod record;
mod sealed;
mod store;
mod subjects;
mod writer;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result, ensure};
use parking_lot::Mutex;
use tokio::sync::mpsc;

pub use self::checkpoint::{Checkpoint, LedgerKey, LedgerSigner, stated_size};
pub use self::fields::{Attribution, CheckFields, OutcomeKind, ReleaseFields, RequestFields};
pub use self::hooks::GateHooks;
pub use self::index_key::{IndexKey, new_receipt};
use self::merkle::Tree;
pub use self::permit::{Commit, PendingPermit, Permit, Unavailable, Withheld};
use self::proof::Prover;
pub use self::queue::Batch;
use self::queue::Queue;
pub use self::reader::Reader;
pub use self::record::Event;
use self::store::Store;
pub use self::subjects::Found;
pub use self::writer::OnCommit;
use self::writer::{Shared, Writer};
use crate::database::Location;

/// How many notifications may wait to be sent. Other replicas find the rest when they poll.
const NOTIFY_BACKLOG: usize = 8192;

#[derive(Clone)]
pub struct Ledger(Arc<Shared>);

impl Ledger {
    /// Opens the ledger and starts its writer. The work does not grow with the ledger.
    pub async fn open(
        location: Location,
        signer: LedgerSigner,
        is_new: bool,
        on_commit: OnCommit,
    ) -> Result<Self> {
        let store = Store::open(&location, signer.public(), is_new).await?;
        let log = store.log();
        let tree = resume(&Reader::new(&location, log), signer.public()).await;
        let tree =
            tree.context("the ledger is damaged, or ledger.key is not its key; restore both")?;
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
            checkpoint: Mutex::new(signer.sign((&tree).into())),
        });
        tokio::spawn(
            Writer { shared: shared.clone(), store, signer, tree, on_commit, notifications }.run(),
        );
        Ok(Self(shared))
    }

    /// A reader of this sidecar's log. Each has connections of its own, so none starves another.
    pub fn reader(&self) -> Reader {
        Reader::new(&self.0.location, self.0.log)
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

    /// Whether the latest commit worked.
    pub fn is_available(&self) -> bool {
        self.0.available.load(Ordering::Relaxed)
    }

    pub fn saved_changes(&self) -> u64 {
        self.0.saved.load(Ordering::Acquire)
    }

    /// The signed note for all that is on disk.
    pub fn checkpoint(&self) -> String {
        self.0.checkpoint.lock().clone()
    }
}

/// Rebuilds the tree's right edge, and checks it against the last checkpoint before signing more.
async fn resume(reader: &Reader, key: &LedgerKey) -> Result<Tree> {
    let Some(last) = reader.last_group().await? else { return Ok(Tree::default()) };
    let signed = key.open(&last.checkpoint)?;
    let tree =
        Tree::resume(signed.size, Prover::new(reader, signed.size).subtrees(0..signed.size).await?);
    ensure!(
        last.end() == signed.size && Checkpoint::from(&tree) == signed,
        "its last records do not match its checkpoint"
    );
    Ok(tree)
}

//! The ledger: an append-only Merkle tree of records, written in groups by one task.

pub mod answers;
mod checkpoint;
pub mod database;
pub mod evidence;
mod fields;
mod index_key;
mod lookup;
pub mod merkle;
mod notify;
pub mod proof;
mod prune;
mod queue;
mod read;
mod record;
mod store;
mod subjects;
mod writer;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::gate::{LockSet, Subject};
use parking_lot::Mutex;
use tokio::sync::mpsc;

pub use self::checkpoint::{Checkpoint, LedgerKey, LedgerSigner, stated_size};
pub use self::fields::{Attribution, Outcome, ReleaseFields, RequestFields};
pub use self::index_key::{IndexKey, new_receipt};
use self::merkle::Tree;
pub use self::prune::{Kept, Pruner};
use self::queue::Queue;
pub use self::queue::{Batch, Commit, PendingPermit, Permit, Unavailable};
pub use self::read::{Reader, StoredGroup};
pub use self::record::Event;
use self::store::Store;
pub use self::subjects::Found;
use self::writer::Writer;
use crate::database::Location;

/// How many subjects may wait to be told to other replicas. The rest are left to their polls.
const NEWS_BACKLOG: usize = 8192;

/// A replica's gate, as its writer sees it. It decides inside the writer's transactions.
pub trait ReplicaHooks: Send + Sync {
    /// What to lock and read, and what else to read: with `poll`, all that requests wait on.
    fn wants(&self, poll: bool) -> (LockSet, Vec<Subject>);
    /// `found` was read under `lease`, once the first `written` changes were in the store.
    fn inform(&self, found: Vec<(Subject, Found)>, written: u64, lease: LockSet);
    fn refuse_leases(&self);
    /// Another replica has changed these.
    fn hear(&self, subjects: Vec<Subject>);
}

/// Is told how long each commit took.
pub type OnCommit = Box<dyn Fn(Duration) + Send + Sync>;

struct Shared {
    location: Location,
    log: i64,
    key: LedgerKey,
    queue: Queue,
    tenant: OnceLock<Arc<dyn ReplicaHooks>>,
    available: AtomicBool,
    /// How many of the gate's changes are on disk.
    saved: AtomicU64,
    checkpoint: Mutex<String>,
}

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
        let news = matches!(store, Store::Postgres(_)).then(|| {
            let (sender, receiver) = mpsc::channel(NEWS_BACKLOG);
            tokio::spawn(notify::tell(location.pool(1), log, receiver));
            sender
        });
        let shared = Arc::new(Shared {
            location,
            log,
            key: signer.public().clone(),
            tenant: OnceLock::new(),
            queue: Queue::default(),
            available: AtomicBool::new(true),
            saved: AtomicU64::new(0),
            checkpoint: Mutex::new(signer.sign((&tree).into())),
        });
        tokio::spawn(Writer { shared: shared.clone(), store, signer, tree, on_commit, news }.run());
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

    /// Starts to give leases, and the other replicas' news, to a gate.
    pub fn let_to(&self, tenant: Arc<dyn ReplicaHooks>) {
        let location = self.0.location.clone();
        let tenant = self.0.tenant.get_or_init(|| tenant).clone();
        tokio::spawn(notify::listen(move || location.pool(1), self.0.log, tenant));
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
    let tree = proof::tree_at(reader, signed.size).await?;
    ensure!(
        last.end() == signed.size && Checkpoint::from(&tree) == signed,
        "its last records do not match its checkpoint"
    );
    Ok(tree)
}

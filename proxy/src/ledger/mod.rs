//! The ledger: an append-only Merkle tree of records, written in groups by one task.

mod checkpoint;
mod mention;
mod merkle;
mod queue;
mod record;
mod sqlite;
mod verify;
mod writer;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use anyhow::{Context as _, Result, ensure};
use parking_lot::Mutex;

pub use self::checkpoint::{Checkpoint, LedgerKey, LedgerSigner};
pub use self::mention::new_receipt;
use self::merkle::{STORED_LEVEL, Tree};
use self::queue::Queue;
pub use self::queue::{Batch, Commit, PendingPermit, Permit, Unavailable};
pub use self::record::{Case, Event, Grounds, Outcome};
pub use self::sqlite::Reader;
pub use self::verify::{CheckpointLine, Verifier, verify_store};
use self::writer::Writer;
use crate::metrics::Metrics;

struct Shared {
    queue: Queue,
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
        path: &Path,
        signer: LedgerSigner,
        metrics: Arc<Metrics>,
    ) -> Result<(Self, Reader)> {
        let (store, mut reader) = sqlite::open(path).await?;
        let tree = resume(&mut reader, signer.public()).await.with_context(|| {
            format!("{} is damaged, or ledger.key is not its key; restore both", path.display())
        })?;
        let shared = Arc::new(Shared {
            queue: Queue::default(),
            available: AtomicBool::new(true),
            saved: AtomicU64::new(0),
            checkpoint: Mutex::new(signer.sign((&tree).into())),
        });
        tokio::spawn(Writer { shared: shared.clone(), store, signer, tree, metrics }.run());
        Ok((Self(shared), reader))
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
async fn resume(reader: &mut Reader, key: &LedgerKey) -> Result<Tree> {
    let Some(last) = reader.last_group().await? else { return Ok(Tree::default()) };
    let signed = key.open(&last.checkpoint)?;
    let stored = signed.size >> STORED_LEVEL << STORED_LEVEL;
    let mut peaks = Vec::new();
    for peak in merkle::peaks(stored) {
        peaks.push(reader.subtree_root(peak).await?);
    }
    let mut tree = Tree::resume(stored, peaks);
    let push = |_, line: &str| {
        tree.push(line.as_bytes(), |_, _| {});
        Ok(())
    };
    reader.scan(stored, u64::MAX, push).await?;
    ensure!(Checkpoint::from(&tree) == signed, "its last records do not match its checkpoint");
    Ok(tree)
}

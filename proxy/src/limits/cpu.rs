//! Work that would keep an async worker from its other requests: large bodies, costly conditions.
//! It queues for threads of its own, which use half of the cores at most.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::available_parallelism;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::block_in_place;

use crate::http::refusal::{Code, Refusal};

/// A body up to this size, once decoded, is handled on the async worker.
pub const LIGHT_BYTES: usize = 256 * 1024;
/// Hashing words costs far more for each byte than parsing does, so less of it is done on an async worker.
pub const LIGHT_TEXT: usize = 16 * 1024;
const MAX_QUEUED: usize = 256;

static QUEUED: AtomicUsize = AtomicUsize::new(0);
static THREADS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(available_parallelism().map_or(1, usize::from).div_ceil(2)));

/// A place in the queue, and then the use of a thread.
pub struct Thread(Option<SemaphorePermit<'static>>);

impl Thread {
    pub async fn take() -> Self {
        QUEUED.fetch_add(1, Ordering::Relaxed);
        let mut thread = Self(None);
        thread.0 = THREADS.acquire().await.ok();
        thread
    }

    /// A request that `is_new` is refused if the queue is long. One that is held never is.
    pub async fn take_for(is_new: bool) -> Result<Self, Refusal> {
        if is_new && QUEUED.load(Ordering::Relaxed) >= MAX_QUEUED {
            let detail = "Too many large or costly requests wait to be judged.";
            return Err(Refusal::new(Code::Overloaded, detail));
        }
        Ok(Self::take().await)
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        QUEUED.fetch_sub(1, Ordering::Relaxed);
    }
}

/// With no thread, it runs on the async worker.
pub fn run_on<T>(thread: Option<&Thread>, work: impl FnOnce() -> T) -> T {
    if thread.is_some() { block_in_place(work) } else { work() }
}

pub async fn run_if<T>(is_heavy: bool, work: impl FnOnce() -> T) -> T {
    let thread = if is_heavy { Some(Thread::take().await) } else { None };
    run_on(thread.as_ref(), work)
}

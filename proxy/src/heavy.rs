//! Work that would keep an async worker from its other requests: large bodies, costly conditions.
//! It takes turns on threads of its own, and on half of the cores at most.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::available_parallelism;

use tokio::sync::Semaphore;
use tokio::task::block_in_place;

use crate::refusal::{Code, Refusal};

/// A body up to this size, once decoded, is dealt with on the spot.
pub const LIGHT_BYTES: usize = 256 * 1024;
const MOST_QUEUED: usize = 256;

static QUEUED: AtomicUsize = AtomicUsize::new(0);
static THREADS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(available_parallelism().map_or(1, usize::from).div_ceil(2)));

struct Queued;

impl Drop for Queued {
    fn drop(&mut self) {
        QUEUED.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Refuses a new request whose turn is far off.
pub fn has_room() -> Result<(), Refusal> {
    let detail = "Too many large or costly requests wait to be judged. Try again later.";
    let has_room = QUEUED.load(Ordering::Relaxed) < MOST_QUEUED;
    has_room.then_some(()).ok_or_else(|| Refusal::new(Code::Overloaded, detail))
}

pub async fn run_if<T>(is_heavy: bool, work: impl FnOnce() -> T) -> T {
    if !is_heavy {
        return work();
    }
    QUEUED.fetch_add(1, Ordering::Relaxed);
    let _queued = Queued;
    let _thread = THREADS.acquire().await;
    block_in_place(work)
}

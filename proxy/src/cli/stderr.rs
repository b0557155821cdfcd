//! Writes to standard error from a thread of its own, so that a reader who stops reading cannot
//! stop the sidecar. Lines that do not fit in the queue are dropped and counted.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Once;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

const MAX_QUEUED_BYTES: usize = 1 << 20;
/// How long the process waits at its exit for the reader to take one more line.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

static QUEUE: Mutex<Queue> = Mutex::new(Queue { lines: VecDeque::new(), bytes: 0, lost: 0 });
static CHANGED: Condvar = Condvar::new();
static WRITER: Once = Once::new();

struct Queue {
    lines: VecDeque<Vec<u8>>,
    /// This includes the line that is being written.
    bytes: usize,
    lost: u64,
}

/// Standard error, as a writer that never blocks. Each `write` is queued whole or dropped whole.
pub struct Queued;

impl Write for Queued {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut queue = QUEUE.lock();
        if queue.bytes < MAX_QUEUED_BYTES {
            queue.bytes += line.len();
            queue.lines.push_back(line.to_vec());
            CHANGED.notify_all();
        } else {
            queue.lost += 1;
        }
        WRITER.call_once(|| drop(std::thread::spawn(write_queued_lines)));
        Ok(line.len())
    }

    /// Waits until the queue is empty, or until the reader has stopped reading.
    fn flush(&mut self) -> io::Result<()> {
        let mut queue = QUEUE.lock();
        while queue.bytes > 0 {
            if CHANGED.wait_for(&mut queue, FLUSH_TIMEOUT).timed_out() {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        Ok(())
    }
}

/// Tells the user something, after the log lines that came before it.
pub fn say(message: impl std::fmt::Display) {
    let _ = Queued.write(format!("holdshort: {message}\n").as_bytes());
}

fn write_queued_lines() {
    loop {
        let mut queue = QUEUE.lock();
        CHANGED.wait_while(&mut queue, |queue| queue.lines.is_empty());
        let line = queue.lines.pop_front().unwrap_or_default();
        drop(queue);
        let is_written = io::stderr().write_all(&line).is_ok();

        let mut queue = QUEUE.lock();
        queue.lost += u64::from(!is_written);
        // The loss is reported once the reader has caught up, so that the report is not lost too.
        if is_written && queue.lines.is_empty() && queue.lost > 0 {
            let lost = std::mem::take(&mut queue.lost);
            MutexGuard::unlocked(&mut queue, || {
                tracing::error!(lost, "log lines were lost, because standard error took no more");
            });
        }
        queue.bytes -= line.len();
        CHANGED.notify_all();
    }
}

//! Records on their way to the writer, gathered into groups that each become one commit.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::Clearance;
use holdshort_policy::gate::Change;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::permit::{Commit, PendingPermit, Unavailable};
use super::record::{Event, Record};

/// How long a record that nobody waits for may wait for others to join it. It is on disk within 50 ms.
const BATCH_DELAY: Duration = Duration::from_millis(25);
/// How often the writer lets other tasks run before a commit, while they keep adding records.
const MAX_YIELDS: usize = 3;
/// A group that has this many records takes no further batch.
const FULL_GROUP: usize = 4096;
/// With this many groups waiting, new work is refused, so a stuck disk cannot exhaust memory.
const FULL_QUEUE: usize = 12;

#[derive(Debug)]
pub(super) struct Group {
    pub records: Vec<Record>,
    pub changes: Vec<Change>,
    /// How many changes were taken out after a failed commit.
    pub discarded: usize,
    commit: Commit,
    opened: Instant,
    awaited: bool,
}

impl Group {
    fn new() -> Self {
        let (commit, opened) = (Commit::default(), Instant::now());
        Self {
            records: Vec::new(),
            changes: Vec::new(),
            discarded: 0,
            commit,
            opened,
            awaited: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.changes.is_empty()
    }

    pub fn succeed(self) {
        self.commit.resolve(Ok(()));
    }

    /// Tells those who wait that their write failed, and discards all that permits anything. The rest
    /// is kept for the next try, because a deny must not be lost. Returns the discarded clearances.
    pub fn fail(&mut self) -> Vec<Arc<Clearance>> {
        std::mem::take(&mut self.commit).resolve(Err(Unavailable));
        self.records.retain(|record| !record.event.permits());
        let mut discarded = Vec::new();
        self.changes.retain(|change| match change {
            Change::Clearance(clearance, _) if !clearance.verdict.restricts() => {
                discarded.push(clearance.clone());
                false
            }
            _ => true,
        });
        self.discarded += discarded.len();
        discarded
    }
}

#[derive(Debug, Default)]
struct Waiting {
    groups: VecDeque<Group>,
    refused: u64,
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    waiting: Mutex<Waiting>,
    wake: Notify,
    locks_wanted: Notify,
}

impl Queue {
    pub fn batch(&self) -> Batch<'_> {
        let mut waiting = self.waiting.lock();
        let open = waiting.groups.pop_back_if(|group| group.records.len() < FULL_GROUP);
        let was_awaited = open.as_ref().map(|group| group.awaited);
        Batch { group: open.or_else(|| Some(Group::new())), was_awaited, waiting, queue: self }
    }

    /// Refuses a request, and counts it for the record, if the queue is full.
    pub fn has_room(&self) -> Result<(), Unavailable> {
        let mut waiting = self.waiting.lock();
        if waiting.groups.len() < FULL_QUEUE {
            return Ok(());
        }
        waiting.refused += 1;
        Err(Unavailable)
    }

    /// Completes as soon as anyone waits for a commit, or records have waited long enough.
    pub async fn until_due(&self) {
        loop {
            let due = {
                let groups = &self.waiting.lock().groups;
                if groups.len() > 1 || groups.front().is_some_and(|group| group.awaited) {
                    return;
                }
                groups.front().map(|group| group.opened + BATCH_DELAY)
            };
            match due {
                Some(due) if timeout_at(due, self.wake.notified()).await.is_err() => return,
                Some(_) => {}
                None => self.wake.notified().await,
            }
        }
    }

    /// Lets the requests that are ready to run join the next commit. It waits for nothing else.
    pub async fn gather(&self) {
        let count = || self.waiting.lock().groups.iter().map(|it| it.records.len()).sum::<usize>();
        for _ in 0..MAX_YIELDS {
            let before = count();
            tokio::task::yield_now().await;
            if count() == before {
                return;
            }
        }
    }

    pub fn take_all(&self) -> VecDeque<Group> {
        let Waiting { groups, refused } = &mut *self.waiting.lock();
        if let Some(last) = groups.back_mut().filter(|_| *refused > 0) {
            last.records.push(Record::now(Event::Refused { requests: std::mem::take(refused) }));
        }
        std::mem::take(groups)
    }

    pub async fn until_locks_wanted(&self) {
        self.locks_wanted.notified().await;
    }

    pub fn fail_all(&self) -> Vec<Arc<Clearance>> {
        self.waiting.lock().groups.iter_mut().flat_map(Group::fail).collect()
    }
}

/// Records and changes that will share one commit. The queue is locked while it lives.
pub struct Batch<'a> {
    group: Option<Group>,
    was_awaited: Option<bool>,
    waiting: MutexGuard<'a, Waiting>,
    queue: &'a Queue,
}

impl Batch<'_> {
    fn group(&mut self) -> &mut Group {
        self.group.get_or_insert_with(Group::new)
    }

    pub fn record(&mut self, event: Event) {
        self.group().records.push(Record::now(event));
    }

    /// Makes a replica's writer ask its gate which locks it needs.
    pub fn want_locks(&self) {
        self.queue.locks_wanted.notify_one();
    }

    pub fn save(&mut self, change: Change) {
        self.group().changes.push(change);
    }

    /// Asks for this batch, and so all before it, to be written as soon as the writer is free.
    pub fn commit(&mut self) -> Commit {
        let group = self.group();
        group.awaited = true;
        group.commit.clone()
    }

    /// The commit that this batch will be in. Unlike [`Self::commit`], it does not hurry the writer.
    pub fn next_commit(&mut self) -> Commit {
        self.group().commit.clone()
    }

    /// Records that a request may go on.
    pub fn grant(&mut self, event: Event) -> PendingPermit {
        let permit = PendingPermit::new(self.commit(), event.releases());
        self.record(event);
        permit
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        let Some(group) = self.group.take() else { return };
        if !group.awaited && group.is_empty() {
            return;
        }
        if self.was_awaited != Some(group.awaited) {
            self.queue.wake.notify_one();
        }
        self.waiting.groups.push_back(group);
    }
}

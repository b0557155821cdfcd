//! Records on their way to the writer, gathered into groups that each become one commit.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::gate::Change;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{Notify, SetOnce};
use tokio::time::{Instant, timeout_at};

use super::record::{Event, Record};

/// How long a record that nobody waits for may wait for company. It is on disk within 50 ms.
const RIDE_ALONG: Duration = Duration::from_millis(25);
/// A group that has this many records takes no further batch.
const FULL_GROUP: usize = 4096;
/// With this many groups waiting, new work is refused, so a stuck disk cannot exhaust memory.
const FULL_QUEUE: usize = 12;

/// The ledger could not be written, so nothing that depended on the write may happen.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the ledger cannot be written")]
pub struct Unavailable;

/// The result of a commit that is still to come.
#[derive(Clone, Debug, Default)]
pub struct Commit(Arc<SetOnce<Result<(), Unavailable>>>);

impl Commit {
    pub async fn done(&self) -> Result<(), Unavailable> {
        *self.0.wait().await
    }

    pub fn has_failed(&self) -> bool {
        self.0.get().is_some_and(Result::is_err)
    }

    fn resolve(self, result: Result<(), Unavailable>) {
        // Each is resolved once, by whoever took it out of its group.
        let _ = self.0.set(result);
    }
}

/// Proof that the record which lets a request go on is on disk. Only a commit makes one, and
/// nothing is sent without one.
#[derive(Debug)]
pub struct Permit(());

#[derive(Debug)]
pub struct PendingPermit(Commit);

impl PendingPermit {
    pub async fn granted(self) -> Result<Permit, Unavailable> {
        self.0.done().await.map(Permit)
    }
}

#[derive(Debug)]
pub(super) struct Group {
    pub records: Vec<Record>,
    pub changes: Vec<Change>,
    commit: Commit,
    opened: Instant,
    awaited: bool,
}

impl Group {
    fn new() -> Self {
        let (commit, opened) = (Commit::default(), Instant::now());
        Self { records: Vec::new(), changes: Vec::new(), commit, opened, awaited: false }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.changes.is_empty()
    }

    pub fn succeed(self) {
        self.commit.resolve(Ok(()));
    }

    /// Tells those who wait that their write failed. They will send nothing, so what granted them
    /// passage is struck out. The rest is kept for the next try: a deny must not be lost.
    pub fn fail(&mut self) {
        std::mem::take(&mut self.commit).resolve(Err(Unavailable));
        self.records.retain(|record| !record.event.grants());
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
    lease: Notify,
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

    /// Completes as soon as anyone waits for a commit, or records have ridden along long enough.
    pub async fn until_due(&self) {
        loop {
            let due = {
                let groups = &self.waiting.lock().groups;
                if groups.len() > 1 || groups.front().is_some_and(|group| group.awaited) {
                    return;
                }
                groups.front().map(|group| group.opened + RIDE_ALONG)
            };
            match due {
                Some(due) if timeout_at(due, self.wake.notified()).await.is_err() => return,
                Some(_) => {}
                None => self.wake.notified().await,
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

    pub async fn lease_wanted(&self) {
        self.lease.notified().await;
    }

    pub fn fail_all(&self) {
        self.waiting.lock().groups.iter_mut().for_each(Group::fail);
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

    /// Has a replica's writer ask its [`ReplicaHooks`](super::ReplicaHooks) what it wants.
    pub fn want_lease(&self) {
        self.queue.lease.notify_one();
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

    /// Records that a request may go on.
    pub fn grant(&mut self, event: Event) -> PendingPermit {
        self.record(event);
        PendingPermit(self.commit())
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

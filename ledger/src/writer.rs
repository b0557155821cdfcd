//! The one task that writes the ledger: it numbers, hashes, signs and commits each group in turn.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use holdshort_policy::gate::{Change, Subject};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::checkpoint::{LedgerKey, LedgerSigner};
use super::expiry::ExpiryClock;
use super::file_watch::FileWatch;
use super::head::HeadWriter;
use super::hooks::GateHooks;
use super::index_key::IndexKey;
use super::merkle::Tree;
use super::notify;
use super::open_holds::OpenHolds;
use super::queue::{Group, Queue};
use super::record::{Event, Record};
use super::sealed::Sealed;
use super::store::{Store, sqlite};
use crate::database::Location;

/// The pause before a failed commit is tried again. A replica's grows, as each try connects anew.
const RETRY: Duration = Duration::from_millis(100);
/// How often a replica reads all that its requests wait on, in case it missed a notification.
const POLL: Duration = Duration::from_secs(1);
/// A replica that has not reached the database for this long cuts what it has released, as it would
/// not learn of a deny. With [`POLL`], that is within the ten seconds that the manual states.
const CUT_OFF: Duration = Duration::from_secs(8);

/// Is told how long each commit took.
pub type OnCommit = Box<dyn Fn(Duration) + Send + Sync>;

pub(super) struct Shared {
    pub location: Location,
    pub log: i64,
    pub key: LedgerKey,
    pub queue: Queue,
    pub gate: OnceLock<Arc<dyn GateHooks>>,
    pub available: AtomicBool,
    /// How many of the gate's changes are on disk.
    pub saved: AtomicU64,
    pub checkpoint: Mutex<String>,
    pub files: Option<FileWatch>,
    pub expiry: ExpiryClock,
    /// When the last record before this start was written.
    pub resumed_from: Option<SystemTime>,
    /// From this record on, the last process's holds have not all been recorded as dropped.
    pub unsearched_holds: AtomicU64,
}

impl Shared {
    pub fn check_files(&self) -> Result<()> {
        self.files.as_ref().map_or(Ok(()), FileWatch::check)
    }

    async fn report_cut_off(&self) -> std::convert::Infallible {
        if let (Location::Postgres(_), Some(gate)) = (&self.location, self.gate.get()) {
            tokio::time::sleep(CUT_OFF).await;
            gate.cut_off();
        }
        std::future::pending().await
    }
}

pub(super) struct Writer {
    pub shared: Arc<Shared>,
    pub store: Store,
    pub signer: LedgerSigner,
    pub tree: Tree,
    pub on_commit: OnCommit,
    pub notifications: Option<mpsc::Sender<Subject>>,
    pub head: HeadWriter,
    pub holds: OpenHolds,
}

/// What one transaction writes, however many tries it takes.
#[derive(Default)]
struct Round {
    groups: Vec<Group>,
    /// It is set if a replica's gate wants locks, or wants these subjects read again.
    wanted: Option<Vec<Subject>>,
    /// A commit that reported failure may have reached the disk all the same.
    doubtful: Option<Sealed>,
}

fn records(groups: &[Group]) -> impl Iterator<Item = &Record> {
    groups.iter().flat_map(|group| &group.records)
}

fn changes(groups: &[Group]) -> Vec<&Change> {
    groups.iter().flat_map(|group| &group.changes).collect()
}

/// A discarded change counts as saved, so that the gate's numbering of its changes still holds.
fn count_changes(groups: &[Group]) -> u64 {
    groups.iter().map(|group| (group.changes.len() + group.discarded) as u64).sum()
}

impl Writer {
    pub async fn run(mut self) {
        let mut next_poll = Instant::now() + POLL;
        loop {
            let mut round = self.next_round(&mut next_poll).await;
            if round.wanted.is_some()
                || round.groups.iter().any(|group| !group.is_empty() || group.discarded > 0)
            {
                let shared = self.shared.clone();
                tokio::select! {
                    () = self.persist(&mut round) => {}
                    never = shared.report_cut_off() => match never {},
                }
            }
            let changes = changes(&round.groups);
            self.shared.saved.fetch_add(count_changes(&round.groups), Ordering::Release);
            if let Some(sender) = &self.notifications {
                changes
                    .into_iter()
                    .filter_map(notify::subject_of)
                    .for_each(|it| drop(sender.try_send(it)));
            }
            round.groups.into_iter().for_each(Group::succeed);
        }
    }

    async fn persist(&mut self, round: &mut Round) {
        let (mut pause, mut cause) = (RETRY, String::new());
        while let Err(error) = self.try_to_write(round).await {
            let error = format!("{error:#}");
            let was_available = self.shared.available.swap(false, Ordering::Relaxed);
            if was_available || !cause.is_empty() && cause != error {
                tracing::error!(
                    error,
                    "the ledger cannot be written; nothing is released until it can"
                );
            }
            cause = error;
            self.fail(round);
            self.store.abort().await;
            tokio::time::sleep(pause).await;
            if self.notifications.is_some() {
                pause = POLL.min(pause * 2);
            }
        }
    }

    async fn next_round(&self, next_poll: &mut Instant) -> Round {
        let queue = &self.shared.queue;
        if self.notifications.is_none() {
            queue.until_due().await;
            queue.gather().await;
            return Round { groups: queue.take_all().into(), ..Round::default() };
        }
        tokio::select! {
            () = queue.until_due() => {}
            () = queue.until_locks_wanted() => {}
            () = sleep_until(*next_poll) => {}
        }
        let polls = Instant::now() >= *next_poll;
        if polls {
            *next_poll = Instant::now() + POLL;
        }
        let wanted = self.shared.gate.get().map(|gate| gate.wanted(polls));
        let wanted = wanted.filter(|(locks, also)| !locks.locks.is_empty() || !also.is_empty());
        let wanted = wanted.map(|(_, also)| also);
        Round { groups: queue.take_all().into(), wanted, doubtful: None }
    }

    fn fail(&self, round: &mut Round) {
        round.wanted = None;
        let mut fail_queued = || {
            let in_round = round.groups.iter_mut().flat_map(Group::fail).collect();
            [in_round, self.shared.queue.fail_all()].concat()
        };
        match self.shared.gate.get() {
            Some(gate) => gate.commit_failed(&mut fail_queued),
            None => drop(fail_queued()),
        }
    }

    async fn try_to_write(&mut self, round: &mut Round) -> Result<()> {
        let started = Instant::now();
        let is_shared = self.notifications.is_some();
        self.write(round).await?;
        // A commit to a file that has been deleted counts for nothing.
        self.shared.check_files()?;
        let sealed = round.doubtful.take();
        // With no records nothing is written to a file, which proves nothing about its disk.
        if (is_shared || sealed.is_some()) && !self.shared.available.swap(true, Ordering::Relaxed) {
            tracing::info!("the ledger can be written again");
        }
        if let Some(sealed) = sealed {
            (self.on_commit)(started.elapsed());
            for (seq, record) in (sealed.first_seq..).zip(records(&round.groups)) {
                if let Event::Hold { fields, .. } = &record.event {
                    // A failed try may have struck out earlier records, so `seq` can only be too low.
                    self.holds.add(seq, &fields.receipt);
                }
            }
            self.tree = sealed.tree;
            let holds_from = self.holds.oldest().unwrap_or(self.tree.size());
            let unsearched = self.shared.unsearched_holds.load(Ordering::Relaxed);
            self.head.write(
                holds_from.min(unsearched),
                self.shared.expiry.now(),
                &sealed.checkpoint,
            );
            *self.shared.checkpoint.lock() = sealed.checkpoint;
        }
        Ok(())
    }

    /// A crash anywhere in here leaves all of the round on disk or none, and has sent nothing.
    async fn write(&mut self, Round { groups, wanted, doubtful }: &mut Round) -> Result<()> {
        if let (Store::Sqlite(connection), None) = (&mut self.store, &doubtful)
            && let Some(clearances) = sqlite::only_clearances(&changes(groups))
            && records(groups).next().is_some()
        {
            let sealed = doubtful.insert(seal(groups, &self.tree, &self.signer)?);
            return sqlite::append(connection, sealed, &clearances).await;
        }
        self.store.begin(self.tree.size()).await?;
        if let Some(earlier) = doubtful
            && self.store.has(earlier).await?
        {
            return self.store.commit().await;
        }
        *doubtful = None;
        let first = changes(groups);
        if let Store::Postgres(replica) = &mut self.store {
            replica.lock_again(&first).await?;
        }
        self.store.apply(&first).await?;

        if let (Some(mut also), Store::Postgres(replica), Some(gate)) =
            (wanted.take(), &mut self.store, self.shared.gate.get())
        {
            // The requests that came while the transaction began join it.
            let (locks, stale) = gate.wanted(false);
            also.extend(stale);
            let written = self.shared.saved.load(Ordering::Acquire) + count_changes(groups);
            gate.refresh(replica.lock_and_read(&locks, also).await?, written, locks);
            // What the gate has just decided holds only if it commits under these locks.
            let earlier = groups.len();
            groups.extend(self.shared.queue.take_all());
            self.store.apply(&changes(groups.get(earlier..).unwrap_or_default())).await?;
        }

        self.store.forget_expired(&changes(groups), self.shared.expiry.now()).await?;

        // Only by its records can a doubtful commit be recognised, and so not be applied twice.
        // A label may be applied twice.
        let needs_record = |group: &&mut Group| {
            group.discarded > 0
                || group.changes.iter().any(|it| !matches!(it, Change::Label { .. }))
        };
        if records(groups).next().is_none()
            && let Some(group) = groups.iter_mut().find(needs_record)
        {
            group.records.push(Record::now(Event::Rollback));
        }
        if records(groups).next().is_some() {
            self.store.append(doubtful.insert(seal(groups, &self.tree, &self.signer)?)).await?;
        }
        self.store.commit().await
    }
}

fn seal(groups: &[Group], before: &Tree, signer: &LedgerSigner) -> Result<Sealed> {
    let mut tree = before.clone();
    let mut lines = Vec::with_capacity(records(groups).count() * 768);
    let mut nodes = Vec::new();
    let mut index_keys = HashSet::new();
    let mut policy_texts = Vec::new();
    for record in records(groups) {
        let start = lines.len();
        record.write(&tree, &mut lines)?;
        let line = lines.get(start..).unwrap_or_default();
        tree.push(line, |subtree, hash| nodes.push((subtree, hash)));
        lines.push(b'\n');
        index_keys.extend(record.event.index_keys().into_iter().flatten().map(IndexKey::shortened));
        if let Event::Policy { text, text_sha256, .. } = &record.event {
            policy_texts.push((*text_sha256, text.clone()));
        }
    }
    let mut terms: Vec<_> = index_keys.into_iter().map(IndexKey::term).collect();
    terms.sort_unstable();
    terms.dedup();
    Ok(Sealed {
        first_seq: before.size(),
        records: String::from_utf8(lines)?,
        checkpoint: signer.sign((&tree).into()),
        nodes,
        terms,
        tree,
        policy_texts,
    })
}

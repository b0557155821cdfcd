//! The handle through which the rest of the sidecar reaches the gate.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use holdshort_ledger::{
    Batch, Commit, Event, Found, Ledger, OutcomeKind, Reader, RequestFields, SubjectLoader,
    Unavailable,
};
use holdshort_policy::clearance::{Clearance, Profile};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{
    self, Attempt, Basis, Change, Gate, Load, LockSet, RequestId, Subject,
};
use holdshort_policy::labels::HashKey;
use holdshort_policy::time::{Now, Timestamp};
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep};

use super::state::GateState;
use crate::config::LoadedPolicy;
use crate::config::settings::Limits;
use crate::metrics::Metrics;
use crate::traffic::TrafficWriter;

/// A subject that nothing has used for between one and two of these is evicted from the cache.
const SWEEP_INTERVAL: Duration = Duration::from_secs(5);

pub struct GateHandle {
    pub(super) state: Mutex<GateState>,
    pub(super) ledger: Ledger,
    pub(super) reader: Reader,
    loader: Arc<SubjectLoader>,
    /// It is read when a policy first needs it.
    pub(super) hash_key: OnceCell<HashKey>,
    /// How many of the ledger's saved changes did not come from the gate.
    pub(super) saved_before: u64,
    pub(super) metrics: Arc<Metrics>,
    pub(super) limits: Limits,
    /// An allow that was issued before this time is refused.
    pub(super) last_restore: Option<Timestamp>,
    /// The gate counts its uptime from here.
    pub started: Instant,
    /// It is present under `--learn`.
    pub traffic: Option<TrafficWriter>,
}

/// What the rules need to judge a request of one run. The gate notices when it is out of date.
#[derive(Clone)]
pub struct Snapshot {
    pub policy: Arc<LoadedPolicy>,
    pub lineage: Vec<Arc<Profile>>,
    pub basis: Basis,
}

impl Snapshot {
    /// Stands in until the request's run is known. The gate never takes it for current.
    pub fn unloaded(policy: Arc<LoadedPolicy>) -> Self {
        Self { policy, lineage: Vec::new(), basis: Basis::default() }
    }
}

impl GateHandle {
    pub async fn start(
        ledger: Ledger,
        policy: LoadedPolicy,
        limits: Limits,
        metrics: Arc<Metrics>,
        traffic: Option<TrafficWriter>,
    ) -> Result<Arc<Self>> {
        let (reader, policy) = (ledger.reader(), Arc::new(policy));
        close_interrupted(&ledger, &reader).await?;
        let last_restore = reader.last_restore().await?;
        metrics.max_holds.set(limits.max_holds.try_into().unwrap_or(i64::MAX));
        let mut gate = Gate::new(limits.gate(), ledger.is_shared());
        let loader = SubjectLoader::new(reader.clone());
        let halts = loader.load(Subject::Halts).await?.stored;
        gate.refresh([(Subject::Halts, halts)], 0, LockSet::default(), Now::default());
        let (requests, stale, effects) = Default::default();
        let state = GateState {
            gate,
            policy: policy.clone(),
            requests,
            stale,
            metrics: metrics.clone(),
            effects,
        };
        let (state, saved_before, started) = (state.into(), ledger.saved_changes(), Instant::now());
        let handle = Arc::new(Self {
            state,
            ledger,
            reader,
            loader,
            hash_key: OnceCell::new(),
            saved_before,
            metrics,
            limits,
            last_restore,
            started,
            traffic,
        });
        handle.enforce(policy).done().await?;
        handle.ledger.attach(handle.clone());
        let after = handle.load_digests(None).await?;
        tokio::spawn(handle.clone().maintain(after));
        Ok(handle)
    }

    /// Runs `step` under the gate's lock. The records that it queues share one commit.
    pub(super) fn locked<T>(
        &self,
        step: impl FnOnce(&mut GateState, Now, &mut Batch<'_>) -> T,
    ) -> T {
        step(&mut self.state.lock(), self.now(), &mut self.ledger.batch())
    }

    pub fn step(&self, event: gate::Event) {
        self.locked(|state, now, batch| state.step(event, now, batch));
    }

    pub(super) fn now(&self) -> Now {
        Now { wall: SystemTime::now().into(), uptime: self.started.elapsed() }
    }

    pub fn policy(&self) -> Arc<LoadedPolicy> {
        self.state.lock().policy.clone()
    }

    /// Puts a policy in force and records it, in one step. Whatever is held is judged again.
    pub fn enforce(&self, policy: Arc<LoadedPolicy>) -> Commit {
        let signers = policy.keyring().in_force();
        let text = policy.text_without_secrets();
        let record = Event::Policy {
            text_sha256: Digest::of(&text),
            text: text.into(),
            policy: policy.digest(),
            owner: policy.owner().map(str::to_owned),
            serial: policy.serial(),
            keyring: policy.keyring().clone(),
            learning: policy.is_learning(),
            version: env!("CARGO_PKG_VERSION"),
        };
        // A large policy is slow to free, so the old one is dropped outside the lock.
        let (_old, commit) = self.locked(|state, now, batch| {
            let old = std::mem::replace(&mut state.policy, policy);
            batch.record(record);
            state.step(gate::Event::Policy(signers), now, batch);
            (old, batch.commit())
        });
        commit
    }

    pub async fn snapshot(&self, run: Option<&Arc<str>>) -> Result<Snapshot, Unavailable> {
        self.query(|state| {
            let (lineage, basis) = state.gate.lineage(run)?;
            Ok(Snapshot { policy: state.policy.clone(), lineage, basis })
        })
        .await
    }

    /// Another replica may have taken the start of the first run in the chain that has none here.
    pub async fn latest_snapshot(&self, run: Option<&Arc<str>>) -> Result<Snapshot, Unavailable> {
        let snapshot = self.snapshot(run).await?;
        let unstarted = snapshot.lineage.last().map_or(run, |start| start.parent.as_ref());
        let Some(unstarted) = unstarted else { return Ok(snapshot) };
        self.load_latest(Subject::Run(unstarted.clone())).await?;
        self.snapshot(run).await
    }

    /// The guardrails that a held request still waits for.
    pub fn missing(&self, id: RequestId) -> Vec<Arc<str>> {
        self.state.lock().gate.missing(id).to_vec()
    }

    /// The denies in memory on these subjects, whether or not they are on disk yet.
    pub fn denies(&self, subjects: &HashSet<Subject>) -> Vec<Arc<Clearance>> {
        let state = self.state.lock();
        subjects.iter().flat_map(|subject| state.gate.denies(subject)).cloned().collect()
    }

    /// Whether a request went, or may have gone, to `host` under `key`.
    pub async fn was_sent(&self, key: &Arc<str>, host: &str) -> Result<bool, Unavailable> {
        self.query(|state| state.gate.was_sent(key, host, self.now().wall)).await
    }

    /// Whether a deny could name some request by its digest.
    pub async fn may_deny_digests(&self) -> Result<bool, Unavailable> {
        let known = self.state.lock().gate.digests().map(|digests| digests.may_have_deny());
        match known {
            Some(known) => Ok(known),
            None => self.reader.has_named_requests().await.map_err(unreadable),
        }
    }

    /// Waits until no replica can commit a release that was decided without what this gate now
    /// knows of `subject`.
    pub(super) async fn wait_for_replicas(&self, subject: &Subject) -> Result<(), Unavailable> {
        self.reader.wait_for_locks(subject).await.map_err(unreadable)
    }

    pub fn is_shutting_down(&self) -> bool {
        self.state.lock().gate.is_shutting_down()
    }

    /// Brings the gauges up to date.
    pub fn measure(&self) {
        let state = self.state.lock();
        self.metrics.holds.set(state.gate.holds() as i64);
        self.metrics.gate_subjects.set(state.gate.subjects() as i64);
        self.metrics.ledger_available.set(self.ledger.is_available().into());
    }

    /// Asks the gate something, and loads subjects from the store until it can answer.
    pub(super) async fn query<T>(
        &self,
        mut ask: impl FnMut(&mut GateState) -> Result<T, Load>,
    ) -> Result<T, Unavailable> {
        loop {
            let answer = ask(&mut self.state.lock());
            match answer {
                Ok(answer) => return Ok(answer),
                Err(load) => self.load(&load.subject).await?,
            }
        }
    }

    /// Loads a subject from the store, unless the gate has it already.
    pub async fn load(&self, subject: &Subject) -> Result<(), Unavailable> {
        let Err(load) = self.state.lock().gate.knows(subject) else { return Ok(()) };
        let found = self.read(subject).await?;
        self.locked(|state, now, batch| {
            // The gate ignores a load that comes late, so its clearances are not recorded as learned.
            let is_awaited = state.gate.knows(subject).err().as_ref() == Some(&load);
            let stored = if is_awaited { state.learn(found, batch) } else { found.stored };
            state.step(gate::Event::Loaded(load, stored), now, batch);
        });
        Ok(())
    }

    /// Loads a run or a request, with whatever other replicas have stored on it since it was cached.
    pub(super) async fn load_latest(&self, subject: Subject) -> Result<(), Unavailable> {
        self.query(|state| state.gate.knows(&subject)).await?;
        if self.ledger.is_shared() {
            let found = self.read(&subject).await?;
            self.refresh_with(vec![(subject, found)], 0, LockSet::default());
        }
        Ok(())
    }

    pub(super) async fn read(&self, subject: &Subject) -> Result<Found, Unavailable> {
        // It is boxed, or every request would carry room for a query that few of them make.
        Box::pin(self.loader.load(subject.clone())).await.map_err(unreadable)
    }

    pub(super) fn refresh_with(&self, found: Vec<(Subject, Found)>, written: u64, locks: LockSet) {
        self.locked(|state, now, batch| {
            let cached = found.into_iter().filter(|(subject, _)| state.gate.is_cached(subject));
            let stored: Vec<_> =
                cached.map(|(it, found)| (it, state.learn(found, batch))).collect();
            let effects = state.gate.refresh(stored, written, locks, now);
            state.carry_out(effects, now, batch);
        });
    }

    /// Gives the gate one page of the digests that stored clearances name. Returns where the next
    /// page starts, if there is one.
    async fn load_digests(&self, after: Option<Digest>) -> Result<Option<Digest>> {
        if self.ledger.is_shared() {
            return Ok(None);
        }
        let (page, next) = self.reader.named_requests(after).await?;
        if let Some(digests) = self.state.lock().gate.digests() {
            page.iter().for_each(|(digest, is_deny)| digests.insert(digest, *is_deny));
            digests.is_loading = next.is_some();
        }
        Ok(next)
    }

    /// The rest of the digests load in the background, so start-up does not grow with the ledger.
    async fn maintain(self: Arc<Self>, mut after: Option<Digest>) {
        let started = self.now();
        loop {
            while after.is_some()
                && let Ok(next) = self.load_digests(after).await
            {
                after = next;
            }
            sleep(SWEEP_INTERVAL).await;
            let saved = self.ledger.saved_changes() - self.saved_before;
            self.locked(|state, mut now, batch| {
                // If the system clock has jumped forward, the charges that it passed may count again.
                now.wall = now.wall.min(started.wall + (now.uptime - started.uptime));
                state.step(gate::Event::Sweep { saved }, now, batch);
            });
            let GateState { requests, effects, .. } = &mut *self.state.lock();
            effects.shrink_to_fit();
            requests.shrink_to(requests.len() * 2);
        }
    }
}

pub(super) fn unreadable(error: anyhow::Error) -> Unavailable {
    tracing::error!(error = format!("{error:#}"), "the ledger cannot be read");
    Unavailable
}

/// Records that the keyed requests which a crash caught in flight have an unknown outcome.
async fn close_interrupted(ledger: &Ledger, reader: &Reader) -> Result<()> {
    for (key, host, attempt) in reader.attempts_in_flight().await? {
        let receipt = attempt.receipt.clone();
        let mut fields = RequestFields { receipt: receipt.clone(), ..RequestFields::default() };
        (fields.scope.key, fields.host) =
            (Some(key.clone()), host.split(' ').next().map(Arc::from));
        let mut batch = ledger.batch();
        batch.record(Event::Outcome {
            fields: fields.into(),
            outcome: OutcomeKind::Unknown,
            status: None,
            code: Some("interrupted"),
            upstream_us: None,
            refunded: Default::default(),
        });
        let attempt = Some(Attempt { in_flight: false, ..attempt });
        batch.save(Change::Attempt { key, host, attempt, replaces: Some(receipt) });
    }
    Ok(ledger.flush().await?)
}

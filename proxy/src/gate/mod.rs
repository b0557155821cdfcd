//! Runs the gate: gives it the time and the store's facts, and turns its effects into records.
//!
//! One lock covers a step of the gate and the queueing of its records, so the ledger's order is the
//! gate's. The lock is never held across a wait.

mod admit;
mod guard;
mod halts;
mod replicas;
mod state;
mod wait;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use holdshort_policy::clearance::Profile;
use holdshort_policy::gate::{
    self, Attempt, Basis, Change, Gate, LockSet, Recall, RequestId, Subject,
};
use holdshort_policy::time::Now;
use parking_lot::Mutex;
use tokio::time::Instant;

pub use self::admit::Source;
pub use self::guard::{Report, RequestGuard};
use self::state::GateState;
pub use self::wait::{Passage, Step, Wait};
use crate::config::LoadedPolicy;
use crate::config::settings::Limits;
use crate::metrics::Metrics;
use holdshort_ledger::{Commit, Event, Ledger, Outcome, Reader, RequestFields, Unavailable};

/// A run that nothing has used for between one and two of these is left to the store.
const SWEEP: Duration = Duration::from_secs(5);

pub struct GateHandle {
    state: Mutex<GateState>,
    ledger: Ledger,
    reader: Reader,
    /// How many of the ledger's saved changes did not come from the gate.
    saved_before: u64,
    metrics: Arc<Metrics>,
    limits: Limits,
    started: Instant,
}

/// What the rules need to judge a request of one run.
pub struct Brief {
    pub rulebook: Arc<LoadedPolicy>,
    pub lineage: Vec<Arc<Profile>>,
    pub basis: Basis,
    /// Whether a clearance could name the request's digest.
    pub digest_matters: bool,
}

impl GateHandle {
    pub async fn start(
        ledger: Ledger,
        rulebook: LoadedPolicy,
        limits: Limits,
        metrics: Arc<Metrics>,
    ) -> Result<Arc<Self>> {
        let reader = ledger.reader();
        close_interrupted(&ledger, &reader).await?;
        ledger.flush().await?;
        let saved_before = ledger.saved_changes();
        let mut gate = match ledger.is_shared() {
            true => Gate::sharing(limits.gate()),
            false => Gate::new(limits.gate(), reader.requests_named().await?),
        };
        let halts = reader.facts(&Subject::Halts, SystemTime::now().into()).await?.facts;
        gate.refresh([(Subject::Halts, halts)], 0, LockSet::default(), Now::default());
        let rulebook = Arc::new(rulebook);
        let gate = Arc::new(Self {
            state: Mutex::new(GateState::new(gate, rulebook.clone(), metrics.clone())),
            ledger,
            reader,
            saved_before,
            metrics,
            limits,
            started: Instant::now(),
        });
        gate.enforce(rulebook).done().await?;
        if gate.ledger.is_shared() {
            gate.ledger.let_to(gate.clone());
        }
        tokio::spawn(gate.clone().sweep());
        Ok(gate)
    }

    pub fn rulebook(&self) -> Arc<LoadedPolicy> {
        self.state.lock().rulebook.clone()
    }

    /// Puts a policy in force and records it, in one step. Whatever is held is judged again.
    pub fn enforce(&self, rulebook: impl Into<Arc<LoadedPolicy>>) -> Commit {
        let mut state = self.state.lock();
        state.rulebook = rulebook.into();
        let policy = &state.rulebook.policy;
        let signers = policy.keyring().signers().collect();
        let mut batch = self.ledger.batch();
        batch.record(Event::Policy {
            policy: policy.digest(),
            owner: policy.owner().map(str::to_owned),
            serial: policy.serial(),
            keyring: policy.keyring().clone(),
            version: env!("CARGO_PKG_VERSION"),
        });
        state.step(gate::Event::Policy(signers), self.now(), &mut batch);
        batch.commit()
    }

    pub async fn brief(&self, run: Option<&Arc<str>>) -> Result<Brief, Unavailable> {
        self.informed(|state| {
            let (lineage, basis) = state.gate.lineage(run)?;
            let digest_matters = state.gate.may_name_requests();
            Ok(Brief { rulebook: state.rulebook.clone(), lineage, basis, digest_matters })
        })
        .await
    }

    /// Whether a request of `run` that needs these guardrails has their allows already.
    pub fn has_cleared(&self, run: &Arc<str>, require: &[Arc<str>]) -> bool {
        self.state.lock().gate.has_cleared(run, require, self.now().wall)
    }

    /// The guardrails that a held request still waits for.
    pub fn missing(&self, ticket: RequestId) -> Vec<Arc<str>> {
        self.state.lock().gate.missing(ticket).to_vec()
    }

    /// Whether a request went, or may have gone, to `host` under `key`.
    pub async fn was_sent(&self, key: &Arc<str>, host: &str) -> Result<bool, Unavailable> {
        self.informed(|state| state.gate.was_sent(key, host, self.now().wall)).await
    }

    /// Waits until all that has been recorded is on disk, and until no replica can commit a release
    /// that was decided without what is now known of `restricted`.
    pub async fn acknowledge(&self, restricted: Option<&Subject>) -> Result<(), Unavailable> {
        self.ledger.flush().await?;
        match restricted {
            Some(subject) => self.reader.outlast_leases(subject).await.map_err(unreadable),
            None => Ok(()),
        }
    }

    pub fn shut_down(&self) {
        self.step(gate::Event::Shutdown);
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

    fn now(&self) -> Now {
        Now { wall: SystemTime::now().into(), uptime: self.started.elapsed() }
    }

    fn step(&self, event: gate::Event) {
        self.state.lock().step(event, self.now(), &mut self.ledger.batch());
    }

    /// Asks the gate something, bringing it the store's facts until it can answer.
    async fn informed<T>(
        &self,
        mut ask: impl FnMut(&mut GateState) -> Result<T, Recall>,
    ) -> Result<T, Unavailable> {
        loop {
            let answer = ask(&mut self.state.lock());
            match answer {
                Ok(answer) => return Ok(answer),
                Err(recall) => self.recall(recall).await?,
            }
        }
    }

    async fn recall(&self, recall: Recall) -> Result<(), Unavailable> {
        // Another request may have brought the same facts since.
        let Err(recall) = self.state.lock().gate.knows(&recall.subject) else { return Ok(()) };
        // Boxed, or every request would carry room for a query that few of them make.
        let found = Box::pin(self.reader.facts(&recall.subject, self.now().wall));
        let found = found.await.map_err(unreadable)?;
        let mut state = self.state.lock();
        let mut batch = self.ledger.batch();
        // The gate passes over facts that come late, and the log must not have a deny that it lacks.
        let is_awaited = state.gate.knows(&recall.subject).err().as_ref() == Some(&recall);
        let facts = if is_awaited { state.learn(found, &mut batch) } else { found.facts };
        state.step(gate::Event::Recalled(recall, facts), self.now(), &mut batch);
        Ok(())
    }

    async fn sweep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SWEEP).await;
            self.step(gate::Event::Sweep {
                saved: self.ledger.saved_changes() - self.saved_before,
            });
            self.state.lock().shrink();
        }
    }
}

fn unreadable(error: anyhow::Error) -> Unavailable {
    tracing::error!(error = format!("{error:#}"), "the ledger cannot be read");
    Unavailable
}

/// Records that the keyed requests which a crash caught in flight have an unknown outcome.
async fn close_interrupted(ledger: &Ledger, reader: &Reader) -> Result<()> {
    let attempts = reader.attempts_in_flight().await?;
    let mut batch = ledger.batch();
    for (key, host, attempt) in attempts {
        let mut case =
            RequestFields { receipt: attempt.receipt.clone(), ..RequestFields::default() };
        case.scope.key = Some(key.clone());
        case.host = Some(host.clone());
        batch.record(Event::Outcome {
            case: case.into(),
            outcome: Outcome::Unknown,
            status: None,
            code: Some("interrupted"),
            upstream_us: None,
        });
        let replaces = Some(attempt.receipt.clone());
        let attempt = Some(Attempt { in_flight: false, ..attempt });
        batch.save(Change::Attempt { key, host, attempt, replaces });
    }
    Ok(())
}

//! Runs the gate: gives it the time and the store's facts, and turns its effects into records.
//!
//! One lock covers a step of the gate and the queueing of its records, so the ledger's order is the
//! gate's. The lock is never held across a wait.

mod admit;
mod desk;
mod halts;
mod tenant;
mod visit;
mod wait;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use holdshort_policy::clearance::Profile;
use holdshort_policy::gate::{self, Attempt, Basis, Change, Gate, Lease, Recall, Subject, Ticket};
use holdshort_policy::time::Now;
use parking_lot::Mutex;
use tokio::time::Instant;

pub use self::admit::Source;
use self::desk::Desk;
pub use self::visit::{Report, Visit};
pub use self::wait::{Passage, Step, Wait};
use crate::ledger::{Case, Commit, Event, Ledger, Outcome, Reader, Unavailable};
use crate::metrics::Metrics;
use crate::rulebook::Rulebook;
use crate::settings::Limits;

/// A run that nothing has used for between one and two of these is left to the store.
const SWEEP: Duration = Duration::from_secs(5);

pub struct Gatekeeper {
    desk: Mutex<Desk>,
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
    pub rulebook: Arc<Rulebook>,
    pub lineage: Vec<Arc<Profile>>,
    pub basis: Basis,
    /// Whether a clearance could name the request's digest.
    pub digest_matters: bool,
}

impl Gatekeeper {
    pub async fn start(
        ledger: Ledger,
        rulebook: Rulebook,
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
        gate.refresh([(Subject::Halts, halts)], 0, Lease::default(), Now::default());
        let rulebook = Arc::new(rulebook);
        let gatekeeper = Arc::new(Self {
            desk: Mutex::new(Desk::new(gate, rulebook.clone(), metrics.clone())),
            ledger,
            reader,
            saved_before,
            metrics,
            limits,
            started: Instant::now(),
        });
        gatekeeper.enforce(rulebook).done().await?;
        if gatekeeper.ledger.is_shared() {
            gatekeeper.ledger.let_to(gatekeeper.clone());
        }
        tokio::spawn(gatekeeper.clone().sweep());
        Ok(gatekeeper)
    }

    pub fn rulebook(&self) -> Arc<Rulebook> {
        self.desk.lock().rulebook.clone()
    }

    /// Puts a policy in force and records it, in one step. Whatever is held is judged again.
    pub fn enforce(&self, rulebook: impl Into<Arc<Rulebook>>) -> Commit {
        let mut desk = self.desk.lock();
        desk.rulebook = rulebook.into();
        let policy = &desk.rulebook.policy;
        let signers = policy.keyring().signers().collect();
        let mut batch = self.ledger.batch();
        batch.record(Event::Policy {
            policy: policy.digest(),
            owner: policy.owner().map(str::to_owned),
            serial: policy.serial(),
            keyring: policy.keyring().clone(),
            version: env!("CARGO_PKG_VERSION"),
        });
        desk.step(gate::Event::Policy(signers), self.now(), &mut batch);
        batch.commit()
    }

    pub async fn brief(&self, run: Option<&Arc<str>>) -> Result<Brief, Unavailable> {
        self.informed(|desk| {
            let (lineage, basis) = desk.gate.lineage(run)?;
            let digest_matters = desk.gate.may_name_requests();
            Ok(Brief { rulebook: desk.rulebook.clone(), lineage, basis, digest_matters })
        })
        .await
    }

    /// Whether a request of `run` that needs these guardrails has their allows already.
    pub fn has_cleared(&self, run: &Arc<str>, require: &[Arc<str>]) -> bool {
        self.desk.lock().gate.has_cleared(run, require, self.now().wall)
    }

    /// The guardrails that a held request still waits for.
    pub fn missing(&self, ticket: Ticket) -> Vec<Arc<str>> {
        self.desk.lock().gate.missing(ticket).to_vec()
    }

    /// Whether a request went, or may have gone, to `host` under `key`.
    pub async fn was_sent(&self, key: &Arc<str>, host: &str) -> Result<bool, Unavailable> {
        self.informed(|desk| desk.gate.was_sent(key, host, self.now().wall)).await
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
        self.desk.lock().gate.is_shutting_down()
    }

    /// Brings the gauges up to date.
    pub fn measure(&self) {
        let desk = self.desk.lock();
        self.metrics.holds.set(desk.gate.holds() as i64);
        self.metrics.gate_subjects.set(desk.gate.subjects() as i64);
        self.metrics.ledger_available.set(self.ledger.is_available().into());
    }

    fn now(&self) -> Now {
        Now { wall: SystemTime::now().into(), uptime: self.started.elapsed() }
    }

    fn step(&self, event: gate::Event) {
        self.desk.lock().step(event, self.now(), &mut self.ledger.batch());
    }

    /// Asks the gate something, bringing it the store's facts until it can answer.
    async fn informed<T>(
        &self,
        mut ask: impl FnMut(&mut Desk) -> Result<T, Recall>,
    ) -> Result<T, Unavailable> {
        loop {
            let answer = ask(&mut self.desk.lock());
            match answer {
                Ok(answer) => return Ok(answer),
                Err(recall) => self.recall(recall).await?,
            }
        }
    }

    async fn recall(&self, recall: Recall) -> Result<(), Unavailable> {
        // Another request may have brought the same facts since.
        let Err(recall) = self.desk.lock().gate.knows(&recall.subject) else { return Ok(()) };
        // Boxed, or every request would carry room for a query that few of them make.
        let found = Box::pin(self.reader.facts(&recall.subject, self.now().wall));
        let found = found.await.map_err(unreadable)?;
        let mut desk = self.desk.lock();
        let mut batch = self.ledger.batch();
        // The gate passes over facts that come late, and the log must not have a deny that it lacks.
        let is_awaited = desk.gate.knows(&recall.subject).err().as_ref() == Some(&recall);
        let facts = if is_awaited { desk.learn(found, &mut batch) } else { found.facts };
        desk.step(gate::Event::Recalled(recall, facts), self.now(), &mut batch);
        Ok(())
    }

    async fn sweep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SWEEP).await;
            self.step(gate::Event::Sweep {
                saved: self.ledger.saved_changes() - self.saved_before,
            });
            self.desk.lock().shrink();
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
        let mut case = Case { receipt: attempt.receipt.clone(), ..Case::default() };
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

//! What is behind the gate's lock: the gate, and a line to each request that it knows.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{self, Effect, Gate, Grant, Reason, Recall, RequestId, Subject};
use holdshort_policy::time::Now;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::config::LoadedPolicy;
use crate::http::refusal::Refusal;
use crate::metrics::Metrics;
use holdshort_ledger::{Batch, Commit, Event, PendingPermit, ReleaseFields, RequestFields};

pub(super) enum Signal {
    Recall(Recall),
    Rejudge,
    Hold,
    Pass { permit: PendingPermit, replay: Option<Arc<str>>, waited: bool },
    Drop(Box<Refusal>),
}

/// How the state reaches the task that serves a request.
#[derive(Default)]
pub(super) struct Mailbox {
    signals: Mutex<VecDeque<Signal>>,
    wake: Notify,
    pub cut: CancellationToken,
    pub why_cut: OnceLock<Box<Refusal>>,
}

impl Mailbox {
    pub fn send(&self, signal: Signal) {
        self.signals.lock().push_back(signal);
        self.wake.notify_one();
    }

    pub fn refusal(&self) -> Option<Refusal> {
        self.signals.lock().drain(..).find_map(|signal| match signal {
            Signal::Drop(refusal) => Some(*refusal),
            _ => None,
        })
    }

    pub async fn next(&self) -> Signal {
        loop {
            if let Some(signal) = self.signals.lock().pop_front() {
                return signal;
            }
            self.wake.notified().await;
        }
    }
}

/// What a request's records need to say.
pub(super) struct Line {
    pub mailbox: Arc<Mailbox>,
    pub case: Arc<RequestFields>,
    pub stage: Stage,
    pub required: Arc<[Arc<str>]>,
    pub answer_held: bool,
    /// The uptime at which its hold began, while it lasts.
    pub held_since: Option<Duration>,
    /// The commit that let it go upstream and the uptime then, until its outcome is recorded.
    pub outcome_due: Option<(Commit, Duration)>,
}

pub(super) struct GateState {
    pub gate: Gate,
    pub rulebook: Arc<LoadedPolicy>,
    pub lines: HashMap<RequestId, Line>,
    /// What other replicas have changed since it was last read.
    pub stale: HashSet<Subject>,
    metrics: Arc<Metrics>,
}

pub(super) fn microseconds(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

impl GateState {
    pub fn new(gate: Gate, rulebook: Arc<LoadedPolicy>, metrics: Arc<Metrics>) -> Self {
        Self { gate, rulebook, lines: HashMap::new(), stale: HashSet::new(), metrics }
    }

    pub fn shrink(&mut self) {
        self.lines.shrink_to(self.lines.len() * 2);
    }

    pub fn step(&mut self, event: gate::Event, now: Now, batch: &mut Batch<'_>) {
        let effects = self.gate.step(event, now);
        self.carry_out(effects, now, batch);
    }

    pub fn carry_out(&mut self, effects: Vec<Effect>, now: Now, batch: &mut Batch<'_>) {
        for effect in effects {
            let ticket = effect.ticket();
            match (effect, ticket.and_then(|ticket| self.lines.get_mut(&ticket))) {
                (Effect::Save(change), _) => batch.save(change),
                (Effect::WantLocks, _) => batch.want_lease(),
                (Effect::Admit, _) | (_, None) => {}
                (Effect::Recall(_, recall), Some(line)) => {
                    line.mailbox.send(Signal::Recall(recall));
                }
                (Effect::Rejudge(_), Some(line)) => line.mailbox.send(Signal::Rejudge),
                (Effect::Hold(_), Some(line)) => line.hold(now, batch),
                (Effect::Pass(_, grant), Some(line)) => {
                    let held = line.end_hold(now, &self.metrics);
                    line.pass(grant, held, now, batch);
                }
                (Effect::Drop(_, reason), Some(line)) => {
                    let held = line.end_hold(now, &self.metrics);
                    let refusal = line.refuse(&reason, &self.rulebook, held, batch);
                    // Its request may be in flight while its answer waits.
                    if reason.cuts() {
                        line.cut(refusal.clone());
                    }
                    line.mailbox.send(Signal::Drop(refusal.into()));
                }
                (Effect::Cut(_, reason), Some(line)) => {
                    if line.answer_held {
                        line.stage = Stage::Response;
                    }
                    line.cut(line.refuse(&reason, &self.rulebook, None, batch));
                }
            }
        }
    }
}

impl Line {
    fn hold(&mut self, now: Now, batch: &mut Batch<'_>) {
        self.held_since.get_or_insert(now.uptime);
        let (case, required) = (self.case.clone(), self.required.clone());
        batch.record(Event::Hold { case, stage: self.stage, required });
        self.mailbox.send(Signal::Hold);
    }

    fn end_hold(&mut self, now: Now, metrics: &Metrics) -> Option<Duration> {
        let held = now.uptime.saturating_sub(self.held_since.take()?);
        metrics.held_seconds.observe(held.as_secs_f64());
        Some(held)
    }

    fn pass(&mut self, grant: Grant, held: Option<Duration>, now: Now, batch: &mut Batch<'_>) {
        let case = self.case.clone();
        let grounds = ReleaseFields {
            stage: self.stage,
            required: self.required.clone(),
            clearances: grant.clearances,
            held_us: held.map_or(0, microseconds),
        };
        let permit = batch.grant(match grant.replay.clone() {
            Some(original) => Event::Replay { case, grounds, original },
            None if self.required.is_empty() && self.stage == Stage::Request => {
                Event::Allow { case }
            }
            None => Event::Release { case, grounds },
        });
        // An authorize call has no host: what it asks about happens out of sight.
        if self.stage == Stage::Request && grant.replay.is_none() && self.case.host.is_some() {
            self.outcome_due = Some((batch.commit(), now.uptime));
        }
        self.mailbox.send(Signal::Pass { permit, replay: grant.replay, waited: held.is_some() });
    }

    fn refuse(
        &self,
        reason: &Reason,
        rulebook: &LoadedPolicy,
        held: Option<Duration>,
        batch: &mut Batch<'_>,
    ) -> Refusal {
        let refusal = Refusal::under(&rulebook.policy, reason, self.stage);
        let case = match &refusal.rule {
            Some(rule) => {
                RequestFields { rule: Some(rule.clone()), ..RequestFields::clone(&self.case) }
                    .into()
            }
            None => self.case.clone(),
        };
        batch.record(Event::Drop {
            case,
            stage: self.stage,
            code: refusal.code.name(),
            clearance: match reason {
                Reason::Denied(clearance) | Reason::Ended(clearance) => Some(clearance.id),
                _ => None,
            },
            held_us: held.map(microseconds),
        });
        Refusal { recorded: Some(batch.commit()), ..refusal }
    }

    /// Acts at once, without waiting for the record: a deny works on a full disk.
    fn cut(&self, refusal: Refusal) {
        self.mailbox.why_cut.get_or_init(|| refusal.into());
        self.mailbox.cut.cancel();
    }
}

//! Writes the records of one request, and tells its task what the gate has decided.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use holdshort_ledger::{
    Batch, Commit, Event, OutcomeKind, PendingPermit, ReleaseFields, RequestFields,
};
use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{Gate, Grant, Load, Outcome, Reason, RequestId};
use holdshort_policy::rules::Policy;
use parking_lot::Mutex;
use smallvec::SmallVec;
use tokio::sync::{Notify, SetOnce};

use crate::http::refusal::Refusal;
use crate::traffic::PendingEntry;

/// What the gate tells the task that serves a request.
pub enum Signal {
    Load(Load),
    Rejudge,
    ReadBody,
    /// It is held, or something has changed about a guardrail that it waits for.
    Held,
    Pass(PendingRelease),
    Drop(Box<Refusal>),
}

/// A release that the gate has decided, and that is not on disk yet.
pub struct PendingRelease {
    pub permit: PendingPermit,
    /// If this is set, nothing is sent: the caller gets the answer stored under this receipt.
    pub replay: Option<Arc<str>>,
    pub was_held: bool,
}

/// How far a request has got. This is recorded as its outcome if it gets no further.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub kind: OutcomeKind,
    pub status: Option<u16>,
    /// Why it was not answered whole.
    pub error: Option<&'static str>,
}

impl Progress {
    pub fn answered(status: u16) -> Self {
        Self { kind: OutcomeKind::Answered, status: Some(status), error: None }
    }

    pub fn unfinished(kind: OutcomeKind, status: Option<u16>) -> Self {
        Self { kind, status, error: Some("abandoned") }
    }

    pub(super) fn outcome(self) -> Outcome {
        match (self.kind, self.status.map(|status| Outcome::Answered { status })) {
            (OutcomeKind::NotSent, _) => Outcome::NotSent,
            (OutcomeKind::Answered, Some(answered)) => answered,
            (OutcomeKind::Cut, Some(answered)) if answered.did_nothing() => answered,
            _ => Outcome::Unknown,
        }
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self::unfinished(OutcomeKind::NotSent, None)
    }
}

/// What the gate and a request's guard share.
#[derive(Default)]
pub(super) struct SharedState {
    pub recorder: Mutex<Recorder>,
    pub signals: Mutex<SmallVec<[Signal; 1]>>,
    pub wake: Notify,
    pub why_cut: SetOnce<Box<Refusal>>,
}

impl SharedState {
    pub fn send(&self, signal: Signal) {
        self.signals.lock().push(signal);
        self.wake.notify_one();
    }

    /// This does not wait for the record, so a deny works on a full disk.
    pub fn cut(&self, refusal: Refusal) {
        // The first reason stands.
        let _ = self.why_cut.set(refusal.into());
    }
}

pub(super) struct Recorder {
    pub fields: Arc<RequestFields>,
    pub stage: Stage,
    pub required: Arc<[Arc<str>]>,
    pub answer_held: bool,
    /// What the caller is told if the rules' rejection stands.
    pub rejection: Option<Box<Refusal>>,
    pub progress: Progress,
    /// The uptime at which its hold began, while that lasts.
    pub held_since: Option<Duration>,
    /// Its copy for the file of `--learn`.
    pub traffic: Option<Box<PendingEntry>>,
    /// The commit that released it and the uptime then, until its outcome is recorded.
    outcome_due: Option<(Commit, Duration)>,
}

impl Default for Recorder {
    fn default() -> Self {
        // Every request replaces these before its first record, so all can share them.
        static NO_FIELDS: LazyLock<Arc<RequestFields>> = LazyLock::new(Arc::default);
        Self {
            fields: NO_FIELDS.clone(),
            stage: Stage::default(),
            required: Arc::default(),
            answer_held: false,
            rejection: None,
            progress: Progress::default(),
            held_since: None,
            traffic: None,
            outcome_due: None,
        }
    }
}

fn microseconds(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

impl Recorder {
    pub fn hold(&mut self, uptime: Duration, batch: &mut Batch<'_>) {
        self.held_since.get_or_insert(uptime);
        let (fields, required) = (self.fields.clone(), self.required.clone());
        batch.record(Event::Hold { fields, stage: self.stage, required });
    }

    /// This is the only place where a permit is asked for.
    pub fn release(
        &mut self,
        Grant { clearances, replay }: Grant,
        held: Option<Duration>,
        uptime: Duration,
        batch: &mut Batch<'_>,
    ) -> PendingRelease {
        let (fields, stage, required) = (self.fields.clone(), self.stage, self.required.clone());
        let held_us = held.map_or(0, microseconds);
        let release = ReleaseFields { stage, required, clearances, held_us };
        let permit = batch.grant(match replay.clone() {
            Some(original) => Event::Replay { fields, release, original },
            None if self.required.is_empty() && stage == Stage::Request => Event::Allow { fields },
            None => Event::Release { fields, release },
        });
        // An authorize call has no host, and no outcome: what it asks about happens out of sight.
        if stage == Stage::Request && replay.is_none() && self.fields.host.is_some() {
            self.outcome_due = Some((batch.commit(), uptime));
        }
        self.traffic.iter_mut().for_each(|entry| entry.decided());
        PendingRelease { permit, replay, was_held: held.is_some() }
    }

    pub fn refusal_for(&mut self, reason: &Reason, policy: &Policy) -> Refusal {
        let rejection = self.rejection.take().filter(|_| *reason == Reason::Rejected);
        rejection.map_or_else(|| Refusal::under(policy, reason, self.stage), |it| *it)
    }

    /// This is the only place where a drop is recorded.
    pub fn refuse(
        &mut self,
        refusal: Refusal,
        reason: Option<&Reason>,
        held: Option<Duration>,
        batch: &mut Batch<'_>,
    ) -> Refusal {
        self.traffic.iter_mut().for_each(|entry| entry.dropped(&refusal));
        let mut fields = self.fields.clone();
        if refusal.rule.is_some() && refusal.rule != fields.rule {
            let fields = Arc::make_mut(&mut fields);
            let matched = std::mem::replace(&mut fields.rule, refusal.rule.clone());
            // A budget's name takes the place of the only rule that matched.
            if fields.rules.is_empty() {
                fields.rules.extend(matched);
            }
        }
        let clearance = match reason {
            Some(Reason::Denied(clearance) | Reason::Ended(clearance)) => Some(clearance.id),
            _ => None,
        };
        let (code, held_us) = (refusal.code.name(), held.map(microseconds));
        batch.record(Event::Drop { fields, stage: self.stage, code, clearance, held_us });
        Refusal { recorded: Some(batch.commit()), ..refusal }
    }

    /// Records the outcome of a request that was released. Returns whether one was due.
    pub fn outcome(
        &mut self,
        (gate, id): (&Gate, RequestId),
        uptime: Duration,
        batch: &mut Batch<'_>,
    ) -> bool {
        let Some((commit, released)) = self.outcome_due.take() else { return false };
        if let Some(entry) = &mut self.traffic {
            let Progress { kind, status, error } = self.progress;
            entry.ended(kind != OutcomeKind::NotSent, status, error);
        }
        // A release whose commit failed is not in the ledger, so it needs no outcome.
        if !commit.has_failed() {
            let Progress { kind, status, error } = self.progress;
            let upstream = (kind != OutcomeKind::NotSent).then(|| uptime.saturating_sub(released));
            let (fields, upstream_us) = (self.fields.clone(), upstream.map(microseconds));
            let refunded = gate.refunds(id, self.progress.outcome());
            if !refunded.is_empty() {
                // The caller's next request may need it, after a crash or on another replica.
                batch.commit();
            }
            batch.record(Event::Outcome {
                fields,
                outcome: kind,
                status,
                code: error,
                upstream_us,
                refunded,
            });
        }
        true
    }
}

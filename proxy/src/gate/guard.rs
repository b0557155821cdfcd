//! One request's place at the gate, as a guard: however its task ends, it leaves no hold behind,
//! and if it was let through its outcome is recorded.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use holdshort_policy::gate::{self, Fate, Reason, RequestId};
use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::WaitForCancellationFutureOwned;

use super::state::{Line, Mailbox, Signal, microseconds};
use super::{GateHandle, Wait};
use crate::http::refusal::Refusal;
use crate::limits::ConnectionSlot;
use crate::limits::OriginSlot;
use holdshort_ledger::{Batch, Event, Outcome, RequestFields};

/// What is known of a request's fate.
#[derive(Clone, Copy, Debug)]
pub struct Report {
    pub outcome: Outcome,
    pub status: Option<u16>,
    /// Why it was not answered whole.
    pub code: Option<&'static str>,
}

impl Report {
    pub fn answered(status: u16) -> Self {
        Self { outcome: Outcome::Answered, status: Some(status), code: None }
    }

    /// What holds if the request gets no further than `outcome`.
    pub fn unfinished(outcome: Outcome, status: Option<u16>) -> Self {
        Self { outcome, status, code: Some("abandoned") }
    }

    fn fate(self) -> Fate {
        let answered = self.status.map(|status| Fate::Answered { status });
        match (self.outcome, answered) {
            (Outcome::NotSent, _) => Fate::NotSent,
            (Outcome::Answered, Some(answered)) => answered,
            (Outcome::Cut, Some(answered)) if answered.did_nothing() => answered,
            _ => Fate::Unknown,
        }
    }
}

pub struct RequestGuard {
    pub(super) gate: Arc<GateHandle>,
    ticket: RequestId,
    pub(super) mailbox: Arc<Mailbox>,
    report: Mutex<Report>,
    /// Kept here, because a guard lasts until its answer or its tunnel has ended.
    pub seat: OnceLock<ConnectionSlot>,
    pub turn: OnceLock<OriginSlot>,
}

impl GateHandle {
    pub fn guard(self: &Arc<Self>) -> RequestGuard {
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        RequestGuard {
            gate: self.clone(),
            ticket: RequestId(TICKETS.fetch_add(1, Ordering::Relaxed)),
            mailbox: Arc::default(),
            report: Mutex::new(Report::unfinished(Outcome::NotSent, None)),
            seat: OnceLock::new(),
            turn: OnceLock::new(),
        }
    }

    /// A moment as the gate counts time.
    pub fn uptime_at(&self, moment: Instant) -> Duration {
        moment.saturating_duration_since(self.started)
    }
}

impl RequestGuard {
    pub fn ticket(&self) -> RequestId {
        self.ticket
    }

    /// Brings the request to the gate: for the first time, judged again, or with its answer.
    pub fn arrive(self: &Arc<Self>, case: Arc<RequestFields>, request: gate::Request) -> Wait {
        let wait = Wait::new(self.clone(), &request);
        self.enter(&mut self.gate.state.lock(), case, request);
        wait
    }

    /// Puts `request` in the place of the one that is held, if that still waits for `guardrail`.
    pub fn amend(&self, guardrail: &Arc<str>, case: Arc<RequestFields>, request: gate::Request) {
        let mut state = self.gate.state.lock();
        if state.gate.missing(self.ticket).contains(guardrail) {
            self.enter(&mut state, case, request);
        }
    }

    /// Makes its wait report [`Step::Held`](super::Step::Held) again.
    pub fn nudge(&self) {
        self.mailbox.send(Signal::Hold);
    }

    fn enter(
        &self,
        state: &mut super::GateState,
        case: Arc<RequestFields>,
        request: gate::Request,
    ) {
        let gate = &self.gate;
        let earlier = state.lines.remove(&self.ticket);
        let line = Line {
            mailbox: self.mailbox.clone(),
            case,
            stage: request.stage,
            required: request.require.clone(),
            answer_held: request.answer_held,
            held_since: earlier.as_ref().and_then(|line| line.held_since),
            outcome_due: earlier.and_then(|line| line.outcome_due),
        };
        state.lines.insert(self.ticket, line);
        let arrival = gate::Event::Arrive(self.ticket, request);
        state.step(arrival, gate.now(), &mut gate.ledger.batch());
    }

    /// Takes a waiting request out of the gate, to be refused for a reason that is not the gate's.
    /// If the gate has refused it first, that refusal is returned.
    pub fn withdraw(&self) -> Option<Refusal> {
        self.gate.step(gate::Event::Withdraw(self.ticket));
        self.mailbox.refusal().or_else(|| self.cut())
    }

    /// Why the request must stop, if it must.
    pub fn cut(&self) -> Option<Refusal> {
        self.mailbox.why_cut.get().map(|refusal| Refusal::clone(refusal))
    }

    pub async fn until_cut(&self) -> Refusal {
        self.mailbox.cut.cancelled().await;
        self.cut().unwrap_or_else(|| (&Reason::ShuttingDown).into())
    }

    /// Completes when [`Self::cut`] has a reason. For those that poll by hand.
    pub fn cut_signal(&self) -> WaitForCancellationFutureOwned {
        self.mailbox.cut.clone().cancelled_owned()
    }

    /// Says how far the request has got, which is what is recorded if it gets no further.
    pub fn report(&self, report: Report) {
        *self.report.lock() = report;
    }

    pub fn may_have_sent(&self) -> bool {
        self.report.lock().outcome != Outcome::NotSent
    }

    /// Says why the request got no further.
    pub fn blame(&self, code: &'static str) {
        let mut report = self.report.lock();
        if report.outcome != Outcome::Answered {
            report.code = Some(code);
        }
    }

    /// Records the outcome as last reported, and hands the idempotency key on. What was never sent
    /// gets its charges back.
    pub fn settle(&self) {
        let mut state = self.gate.state.lock();
        let mut batch = self.gate.ledger.batch();
        self.settle_at(&mut state, &mut batch);
        // An authorize call has no outcome, and is settled only when it is refused after all.
        let settled = gate::Event::Settle(self.ticket, self.report.lock().fate());
        state.step(settled, self.gate.now(), &mut batch);
    }

    fn settle_at(&self, state: &mut super::GateState, batch: &mut Batch<'_>) {
        let Some(line) = state.lines.get_mut(&self.ticket) else { return };
        let Some((commit, released)) = line.outcome_due.take() else { return };
        let (report, now) = (*self.report.lock(), self.gate.now());
        // A release whose commit failed was struck out, so there is nothing to follow up.
        if !commit.has_failed() {
            let sent = report.outcome != Outcome::NotSent;
            batch.record(Event::Outcome {
                case: line.case.clone(),
                outcome: report.outcome,
                status: report.status,
                code: report.code,
                upstream_us: sent.then(|| microseconds(now.uptime.saturating_sub(released))),
            });
        }
        state.step(gate::Event::Settle(self.ticket, report.fate()), now, batch);
    }
}

impl Drop for RequestGuard {
    fn drop(&mut self) {
        let gate = &self.gate;
        let mut state = gate.state.lock();
        let mut batch = gate.ledger.batch();
        if let Some(refusal) = self.mailbox.why_cut.get() {
            self.blame(refusal.code.name());
        } else if state.gate.is_shutting_down() && self.report.lock().code == Some("abandoned") {
            self.blame("shutting_down");
        }
        state.step(gate::Event::Abandon(self.ticket), gate.now(), &mut batch);
        self.settle_at(&mut state, &mut batch);
        state.step(gate::Event::Leave(self.ticket), gate.now(), &mut batch);
        state.lines.remove(&self.ticket);
    }
}

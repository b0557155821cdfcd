//! One request's place at the gate, as a guard: however its task ends, it leaves no hold behind,
//! and if it was let through its outcome is recorded.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{self, Fate, Reason, Ticket};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::WaitForCancellationFutureOwned;

use super::Gatekeeper;
use super::desk::{Line, Mailbox, Signal, microseconds};
use crate::inbound::Peer;
use crate::ledger::{Batch, Case, Event, Outcome, Permit};
use crate::refusal::Refusal;

/// A request that never waited has this long for its commit, however impatient its caller.
const TIME_TO_COMMIT: Duration = Duration::from_secs(1);

pub enum Step {
    Pass(Passage),
    /// The policy or the run has changed since the rules judged the request.
    Rejudge,
}

pub struct Passage {
    pub permit: Permit,
    /// If set, nothing is sent: the caller gets the answer stored under this receipt.
    pub replay: Option<Arc<str>>,
}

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

pub struct Visit {
    gatekeeper: Arc<Gatekeeper>,
    ticket: Ticket,
    mailbox: Arc<Mailbox>,
    report: Mutex<Report>,
}

impl Gatekeeper {
    pub fn visit(self: &Arc<Self>) -> Visit {
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        Visit {
            gatekeeper: self.clone(),
            ticket: Ticket(TICKETS.fetch_add(1, Ordering::Relaxed)),
            mailbox: Arc::default(),
            report: Mutex::new(Report::unfinished(Outcome::NotSent, None)),
        }
    }

    /// A moment as the gate counts time.
    pub fn uptime_at(&self, moment: Instant) -> Duration {
        moment.saturating_duration_since(self.started)
    }
}

impl Visit {
    /// Brings the request to the gate, and waits until it may go on or never will.
    pub async fn arrive(
        &self,
        case: Arc<Case>,
        request: gate::Request,
        peer: &Peer,
    ) -> Result<Step, Refusal> {
        let (gatekeeper, ticket) = (&self.gatekeeper, self.ticket);
        let arrived = Instant::now();
        let deadline = request.deadline.map(|uptime| gatekeeper.started + uptime);
        let (stage, needs_clearance) = (request.stage, !request.require.is_empty());
        self.enter(case, request);

        let (mut alarm, mut present) = (deadline, true);
        let (permit, replay, waited) = loop {
            let alarm_rings = async {
                match alarm {
                    Some(alarm) => sleep_until(alarm).await,
                    None => pending().await,
                }
            };
            tokio::select! {
                biased;
                signal = self.mailbox.next() => match signal {
                    Signal::Recall(recall) => gatekeeper.recall(recall).await?,
                    Signal::Hold => {}
                    Signal::Rejudge => return Ok(Step::Rejudge),
                    Signal::Drop(refusal) => return Err(*refusal),
                    Signal::Pass { permit, replay, waited } => break (permit, replay, waited),
                },
                refusal = self.until_cut() => return Err(refusal),
                () = peer.leaves(), if present => {
                    present = false;
                    gatekeeper.step(gate::Event::Abandon(ticket));
                }
                () = alarm_rings => {
                    alarm = None;
                    gatekeeper.step(gate::Event::Timeout(ticket));
                }
            }
        };
        let permit = permit.granted().await?;

        // The commit took time, and what happened meanwhile still counts.
        if let Some(refusal) = self.cut() {
            return Err(refusal);
        }
        let is_held_request = stage == Stage::Request && (waited || needs_clearance);
        let grace = if waited { arrived } else { arrived + TIME_TO_COMMIT };
        if is_held_request && deadline.is_some_and(|deadline| Instant::now() > deadline.max(grace))
        {
            return Err((&Reason::TimedOut { missing: Vec::new() }).into());
        }
        if is_held_request && peer.has_left() {
            return Err((&Reason::Abandoned).into());
        }
        Ok(Step::Pass(Passage { permit, replay }))
    }

    fn enter(&self, case: Arc<Case>, request: gate::Request) {
        let gatekeeper = &self.gatekeeper;
        let mut desk = gatekeeper.desk.lock();
        let earlier = desk.lines.remove(&self.ticket);
        let line = Line {
            mailbox: self.mailbox.clone(),
            case,
            stage: request.stage,
            required: request.require.clone(),
            answer_held: request.answer_held,
            held_since: earlier.as_ref().and_then(|line| line.held_since),
            outcome_due: earlier.and_then(|line| line.outcome_due),
        };
        desk.lines.insert(self.ticket, line);
        let arrival = gate::Event::Arrive(self.ticket, request);
        desk.step(arrival, gatekeeper.now(), &mut gatekeeper.ledger.batch());
    }

    /// Takes a waiting request out of the gate, to be refused for a reason that is not the gate's.
    /// If the gate has refused it first, that refusal is returned.
    pub fn withdraw(&self) -> Option<Refusal> {
        self.gatekeeper.step(gate::Event::Withdraw(self.ticket));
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
        let mut desk = self.gatekeeper.desk.lock();
        let mut batch = self.gatekeeper.ledger.batch();
        self.settle_at(&mut desk, &mut batch);
        // An authorize call has no outcome, and is settled only when it is refused after all.
        let settled = gate::Event::Settle(self.ticket, self.report.lock().fate());
        desk.step(settled, self.gatekeeper.now(), &mut batch);
    }

    fn settle_at(&self, desk: &mut super::Desk, batch: &mut Batch<'_>) {
        let Some(line) = desk.lines.get_mut(&self.ticket) else { return };
        let Some((commit, released)) = line.outcome_due.take() else { return };
        let (report, now) = (*self.report.lock(), self.gatekeeper.now());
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
        desk.step(gate::Event::Settle(self.ticket, report.fate()), now, batch);
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let gatekeeper = &self.gatekeeper;
        let mut desk = gatekeeper.desk.lock();
        let mut batch = gatekeeper.ledger.batch();
        if let Some(refusal) = self.mailbox.why_cut.get() {
            self.blame(refusal.code.name());
        } else if desk.gate.is_shutting_down() && self.report.lock().code == Some("abandoned") {
            self.blame("shutting_down");
        }
        desk.step(gate::Event::Abandon(self.ticket), gatekeeper.now(), &mut batch);
        self.settle_at(&mut desk, &mut batch);
        desk.step(gate::Event::Leave(self.ticket), gatekeeper.now(), &mut batch);
        desk.lines.remove(&self.ticket);
    }
}

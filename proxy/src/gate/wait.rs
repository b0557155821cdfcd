//! A request's wait at the gate, until it may go on or never will.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::Stage;
use holdshort_policy::gate::{self, Reason};
use tokio::time::{Instant, sleep_until};

use super::RequestGuard;
use super::state::Signal;
use crate::http::refusal::Refusal;
use crate::limits::Peer;
use holdshort_ledger::Permit;

/// A request that never waited has this long for its commit, however impatient its caller.
const TIME_TO_COMMIT: Duration = Duration::from_secs(1);

pub enum Step {
    Pass(Passage),
    /// The policy or the run has changed since the rules judged the request.
    Rejudge,
    /// It waits for these guardrails, and the wait goes on.
    Held(Vec<Arc<str>>),
}

pub struct Passage {
    pub permit: Permit,
    /// If set, nothing is sent: the caller gets the answer stored under this receipt.
    pub replay: Option<Arc<str>>,
}

pub struct Wait {
    guard: Arc<RequestGuard>,
    arrived: Instant,
    pub deadline: Option<Instant>,
    stage: Stage,
    needs_clearance: bool,
    timed_out: bool,
    abandoned: bool,
}

impl Wait {
    pub(super) fn new(guard: Arc<RequestGuard>, request: &gate::Request) -> Self {
        Self {
            arrived: Instant::now(),
            deadline: request.deadline.map(|uptime| guard.gate.started + uptime),
            guard,
            stage: request.stage,
            needs_clearance: !request.require.is_empty(),
            timed_out: false,
            abandoned: false,
        }
    }

    pub async fn next(&mut self, peer: &Peer) -> Result<Step, Refusal> {
        let (guard, deadline) = (&self.guard, self.deadline);
        let (gate, ticket) = (&guard.gate, guard.ticket());
        let (permit, replay, waited) = loop {
            let time_is_up = async {
                match deadline {
                    Some(deadline) => sleep_until(deadline).await,
                    None => pending().await,
                }
            };
            tokio::select! {
                biased;
                signal = guard.mailbox.next() => match signal {
                    Signal::Recall(recall) => gate.recall(recall).await?,
                    Signal::Rejudge => return Ok(Step::Rejudge),
                    Signal::Hold => {
                        let missing = gate.missing(ticket);
                        if !missing.is_empty() {
                            return Ok(Step::Held(missing));
                        }
                    }
                    Signal::Drop(refusal) => return Err(*refusal),
                    Signal::Pass { permit, replay, waited } => break (permit, replay, waited),
                },
                refusal = guard.until_cut() => return Err(refusal),
                () = peer.leaves(), if !self.abandoned => {
                    self.abandoned = true;
                    gate.step(gate::Event::Abandon(ticket));
                }
                () = time_is_up, if !self.timed_out => {
                    self.timed_out = true;
                    gate.step(gate::Event::Timeout(ticket));
                }
            }
        };
        let permit = permit.granted().await?;
        self.still_wanted(waited, peer)?;
        Ok(Step::Pass(Passage { permit, replay }))
    }

    /// The commit took time, and what happened meanwhile still counts.
    fn still_wanted(&self, waited: bool, peer: &Peer) -> Result<(), Refusal> {
        if let Some(refusal) = self.guard.cut() {
            return Err(refusal);
        }
        if self.stage == Stage::Response || !waited && !self.needs_clearance {
            return Ok(());
        }
        let grace = if waited { self.arrived } else { self.arrived + TIME_TO_COMMIT };
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline.max(grace)) {
            Err((&Reason::TimedOut { missing: Vec::new() }).into())
        } else if peer.has_left() {
            Err((&Reason::Abandoned).into())
        } else {
            Ok(())
        }
    }
}

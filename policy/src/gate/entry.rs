//! One request's way through the gate: what it waits for, and what happens when the wait ends.

use std::collections::HashSet;
use std::sync::Arc;

use super::coverage::Coverage;
use super::memory::{Link, Memory};
use super::once::Turn;
use super::{
    Attempt, Basis, Change, Effect, Fate, Grant, Reason, Recall, Request, Spend, Subject, Ticket,
};
use crate::clearance::{Clearance, Signer, Stage, Verdict};
use crate::digest::Digest;
use crate::time::{Now, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Waiting,
    /// Let through, and watched in case a deny comes.
    Passing,
    /// Dropped or cut. Nothing revives it.
    Stopped,
}

/// What should happen to an entry, as things stand.
pub(super) enum Ruling {
    Stay,
    Recall(Recall),
    Rejudge,
    AwaitClearance,
    /// Cleared, but another request under its idempotency key is in flight.
    AwaitOriginal,
    Pass {
        allows: Vec<Arc<Clearance>>,
        replay: Option<Arc<str>>,
    },
    Stop(Reason),
}

/// What holds for every entry alike.
#[derive(Debug, Default)]
pub(super) struct Conditions {
    pub policy: u64,
    pub signers: HashSet<Signer>,
    pub shutting_down: bool,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub request: Request,
    pub state: State,
    /// The bytes for which it is counted against the limits on holds, if it is.
    pub counted: Option<usize>,
    /// The stage whose hold has been announced.
    pub announced: Option<Stage>,
    pub rejudging: bool,
    pub watching: Vec<Subject>,
    spent: Vec<Digest>,
    /// While it has its idempotency key: the attempt that it displaced, if any.
    claim: Option<Claim>,
}

#[derive(Debug)]
struct Claim {
    key: Arc<str>,
    host: Arc<str>,
    attempt: Attempt,
    displaced: Option<Attempt>,
}

impl Entry {
    pub fn new(request: Request) -> Self {
        Self {
            request,
            state: State::Waiting,
            counted: None,
            announced: None,
            rejudging: false,
            watching: Vec::new(),
            spent: Vec::new(),
            claim: None,
        }
    }

    fn watch(&mut self, ticket: Ticket, subject: Subject, memory: &mut Memory) {
        if !self.watching.contains(&subject) {
            memory.open(&subject).watchers.insert(ticket);
            self.watching.push(subject);
        }
    }

    /// Starts to watch every subject that bears on the request, and returns its chain of runs.
    fn gather(&mut self, ticket: Ticket, memory: &mut Memory) -> Result<Vec<Link>, Recall> {
        let scope = self.request.scope.clone();
        let names = [
            scope.run.clone().map(Subject::Run),
            scope.key.map(Subject::Key),
            scope.request.map(Subject::Request),
        ];
        for subject in names.iter().flatten() {
            self.watch(ticket, subject.clone(), memory);
        }
        let chain = memory.chain(scope.run.as_ref()).inspect_err(|recall| {
            self.watch(ticket, recall.subject.clone(), memory);
        })?;
        for parent in chain.iter().skip(1) {
            self.watch(ticket, Subject::Run(parent.run.clone()), memory);
        }
        for subject in names.iter().skip(1).flatten() {
            memory.complete(subject)?;
        }
        Ok(chain)
    }

    /// The order of these checks is the order in which reasons to refuse outrank one another.
    pub fn rule(
        &mut self,
        ticket: Ticket,
        memory: &mut Memory,
        conditions: &Conditions,
        now: Now,
    ) -> Ruling {
        if self.state == State::Stopped {
            return Ruling::Stay;
        }
        let chain = match self.gather(ticket, memory) {
            Ok(chain) => chain,
            Err(recall) => return Ruling::Recall(recall),
        };
        let request = &self.request;
        let coverage = Coverage::new(memory, &self.watching, &request.scope, &chain);
        if let Some(deny) = coverage.find(Verdict::Deny) {
            return Ruling::Stop(Reason::Denied(deny));
        }
        if self.state == State::Passing {
            return Ruling::Stay;
        }
        let starts = chain.iter().filter(|link| link.start.is_some()).count();
        if request.basis != (Basis { policy: conditions.policy, starts }) {
            return Ruling::Rejudge;
        }
        if conditions.shutting_down && request.stage == Stage::Request {
            return Ruling::Stop(Reason::ShuttingDown);
        }
        if !request.require.is_empty() || request.answer_held {
            if let Some(end) = coverage.find(Verdict::End) {
                return Ruling::Stop(Reason::Ended(end));
            }
            if request.scope.run.is_none() && request.scope.key.is_none() && coverage.is_empty() {
                return Ruling::Stop(Reason::RunRequired);
            }
        }

        let turn = match (&request.once, &request.scope.key) {
            (Some(once), Some(key)) => once.turn(memory.attempt(key, &once.host, now.wall)),
            _ => Turn::Send,
        };
        let late = request.deadline.is_some_and(|deadline| now.uptime >= deadline);
        match (turn, coverage.allows(request, &self.spent, &conditions.signers, now.wall)) {
            (Turn::Mismatch, _) => Ruling::Stop(Reason::KeyMismatch),
            (_, Err(missing)) if late => Ruling::Stop(Reason::TimedOut { missing }),
            (_, Err(_)) if conditions.shutting_down => Ruling::Stop(Reason::ShuttingDown),
            (_, Err(_)) => Ruling::AwaitClearance,
            (Turn::Unknown, Ok(_)) => Ruling::Stop(Reason::OutcomeUnknown),
            (Turn::Wait, Ok(_)) => Ruling::AwaitOriginal,
            (Turn::Replay(receipt), Ok(allows)) => Ruling::Pass { allows, replay: Some(receipt) },
            (Turn::Send, Ok(_)) if late && self.counted.is_some() => {
                Ruling::Stop(Reason::TimedOut { missing: Vec::new() })
            }
            (Turn::Send, Ok(allows)) => Ruling::Pass { allows, replay: None },
        }
    }

    /// Spends the single-use allows, and takes the idempotency key until `key_expires`.
    pub fn pass(
        &mut self,
        allows: &[Arc<Clearance>],
        replay: Option<Arc<str>>,
        (now, key_expires): (Timestamp, Timestamp),
        memory: &mut Memory,
        effects: &mut Vec<Effect>,
    ) -> Grant {
        let scope = &self.request.scope;
        for allow in allows.iter().filter(|allow| allow.is_single_use()) {
            let spend = Spend { request: scope.request, key: scope.key.clone() };
            let subject = Subject::of(&allow.scope);
            memory.change(Change::Spend { subject, clearance: allow.id, spend }, effects);
            self.spent.push(allow.id);
        }
        if let (Some(once), Some(key), None) = (&self.request.once, &scope.key, &replay) {
            let claim = Claim {
                key: key.clone(),
                host: once.host.clone(),
                attempt: Attempt {
                    fingerprint: once.fingerprint,
                    receipt: once.receipt.clone(),
                    expires: key_expires,
                    status: None,
                    in_flight: true,
                },
                displaced: memory.attempt(key, &once.host, now).cloned(),
            };
            let (key, host, attempt) = (key.clone(), once.host.clone(), claim.attempt.clone());
            memory.change(Change::Attempt { key, host, attempt: Some(attempt) }, effects);
            self.claim = Some(claim);
        }
        self.state = State::Passing;
        Grant { clearances: allows.iter().map(|allow| allow.id).collect(), replay }
    }

    /// Notes the request's fate under its idempotency key, and returns that key's subject.
    pub fn settle(
        &mut self,
        fate: Fate,
        memory: &mut Memory,
        effects: &mut Vec<Effect>,
    ) -> Option<Subject> {
        let Claim { key, host, attempt, displaced } = self.claim.take()?;
        let attempt = match fate {
            // A retry that did nothing says nothing about the attempt before it.
            _ if fate.did_nothing() => displaced,
            Fate::Answered { status } => {
                Some(Attempt { status: Some(status), in_flight: false, ..attempt })
            }
            Fate::NotSent | Fate::Unknown => Some(Attempt { in_flight: false, ..attempt }),
        };
        memory.change(Change::Attempt { key: key.clone(), host, attempt }, effects);
        Some(Subject::Key(key))
    }
}

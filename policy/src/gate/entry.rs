//! One request's way through the gate: what it waits for.

use std::collections::HashSet;
use std::sync::Arc;

use super::coverage::Coverage;
use super::dossier::{Filed, says_the_same};
use super::memory::{Link, Memory};
use super::once::Turn;
use super::passage::{Pass, Taken};
use super::{Attempt, Basis, Reason, Recall, Request, RequestId, Subject};
use crate::clearance::{Clearance, Signer, Stage, Verdict};
use crate::rules::Charge;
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
    /// With the guardrails that have not cleared it.
    AwaitClearance(Vec<Arc<str>>),
    /// Cleared, but another request under its idempotency key is in flight.
    AwaitOriginal,
    Pass(Pass),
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
    /// The guardrails that it waits for.
    pub missing: Vec<Arc<str>>,
    /// Whether it has been ruled on under a lease.
    pub vetted: bool,
    pub taken: Taken,
    answers: Vec<Filed>,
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
            missing: Vec::new(),
            vetted: false,
            taken: Taken::default(),
            answers: Vec::new(),
        }
    }

    fn watch(&mut self, ticket: RequestId, subject: Subject, memory: &mut Memory) {
        if !self.watching.contains(&subject) {
            memory.open(&subject).watchers.insert(ticket);
            self.watching.push(subject);
        }
    }

    /// Starts to watch every subject that bears on the request, and returns its chain of runs.
    fn gather(&mut self, ticket: RequestId, memory: &mut Memory) -> Result<Vec<Link>, Recall> {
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
        let accounts: Vec<_> = self.request.charges.iter().map(Charge::account).collect();
        for account in accounts {
            self.watch(ticket, account.clone(), memory);
            memory.complete(&account)?;
        }
        Ok(chain)
    }

    /// The order of these checks is the order in which reasons to refuse outrank one another.
    pub fn rule(
        &mut self,
        ticket: RequestId,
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
        let coverage = Coverage::new(memory, &self.watching, &request.scope, &chain, &self.answers);
        if let Some(deny) = coverage.find(Verdict::Deny) {
            return Ruling::Stop(Reason::Denied(deny));
        }
        if let Some(halt) = memory.halts().iter().find(|halt| halt.covers(&chain)) {
            return Ruling::Stop(Reason::Halted(halt.clone()));
        }
        if chain.iter().any(|link| link.contested) {
            return Ruling::Stop(Reason::Contested);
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
            let needs_name = request.require.iter().any(|it| !request.asked.contains(it))
                || request.answer_held && !request.answer_asked;
            let is_nameless = request.scope.run.is_none() && request.scope.key.is_none();
            if needs_name && is_nameless && coverage.is_empty() {
                return Ruling::Stop(Reason::RunRequired);
            }
        }

        let earlier = self.earlier_attempt(memory, now.wall);
        let turn = request.once.as_ref().map_or(Turn::Send, |once| once.turn(earlier));
        let late = request.deadline.is_some_and(|deadline| now.uptime >= deadline);
        match (turn, coverage.allows(request, &self.taken.allows, &conditions.signers, now.wall)) {
            (Turn::Mismatch, _) => Ruling::Stop(Reason::KeyMismatch),
            (_, Err(missing)) if late => Ruling::Stop(Reason::TimedOut { missing }),
            (_, Err(_)) if conditions.shutting_down => Ruling::Stop(Reason::ShuttingDown),
            (_, Err(missing)) => Ruling::AwaitClearance(missing),
            (Turn::Unknown, Ok(_)) => Ruling::Stop(Reason::OutcomeUnknown),
            (Turn::Wait, Ok(_)) => Ruling::AwaitOriginal,
            (Turn::Replay(receipt), Ok(allows)) => {
                Ruling::Pass(Pass { allows, replay: Some(receipt) })
            }
            (Turn::Send, Ok(_)) if late && self.counted.is_some() => {
                Ruling::Stop(Reason::TimedOut { missing: Vec::new() })
            }
            (Turn::Send, Ok(allows)) => match self.over_budget(memory, now.wall) {
                Some(reason) => Ruling::Stop(reason),
                None => Ruling::Pass(Pass { allows, replay: None }),
            },
        }
    }

    /// The first budget that the request does not fit.
    fn over_budget(&self, memory: &Memory, now: Timestamp) -> Option<Reason> {
        self.charges(memory, now).iter().find_map(|charge| {
            let left = memory.get(&charge.account()).map_or(0, |it| it.account.left(charge, now));
            (charge.amount > left).then(|| Reason::OverBudget { charge: charge.clone(), left })
        })
    }

    /// A retry that goes to an upstream which honours keys was paid for by its original.
    pub fn charges(&self, memory: &Memory, now: Timestamp) -> &[Charge] {
        if self.earlier_attempt(memory, now).is_some() { &[] } else { &self.request.charges }
    }

    pub fn earlier_attempt<'a>(&self, memory: &'a Memory, now: Timestamp) -> Option<&'a Attempt> {
        memory.attempt(self.request.scope.key.as_ref()?, &self.request.once.as_ref()?.host, now)
    }

    /// Keeps an allow as the answer of a guardrail that was asked about this request.
    pub fn hear(&mut self, allow: &Arc<Clearance>) {
        if self.request.asked.contains(&allow.guardrail) && !self.request.digest_only {
            self.answers.retain(|earlier| !says_the_same(&earlier.clearance, allow));
            self.answers.push(Filed { clearance: allow.clone(), spend: None });
        }
    }
}

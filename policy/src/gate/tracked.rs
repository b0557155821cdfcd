//! One request at the gate. Every verdict on a request is made in [`TrackedRequest::next_step`].

use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;

use super::cache::{Chain, RunLink, SubjectCache};
use super::coverage::Coverage;
use super::idempotency::RetryAction;
use super::release::{Release, Reserved, charges};
use super::state::{CachedClearance, is_equivalent};
use super::{Basis, Halt, Load, Reason, Request, RequestId, Subject};
use crate::clearance::{Clearance, Signers, Stage, Verdict};
use crate::time::{Now, Timestamp};

/// A request that was never held has this long for its commit, however short its timeout.
const TIME_TO_COMMIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    Waiting,
    /// It has been released, and is watched in case a deny comes.
    Released,
    /// It has been dropped or cut, and nothing revives it.
    Stopped,
}

/// What should happen to a request, as things stand.
pub(super) enum NextStep {
    Stay,
    Load(Load),
    Rejudge,
    ReadBody,
    /// These guardrails have not cleared it.
    AwaitClearance(Vec<Arc<str>>),
    /// It is cleared, but another request under its idempotency key is in flight.
    AwaitOriginal,
    Release(Release),
    Stop(Reason),
}

/// What applies to every request alike.
#[derive(Debug, Default)]
pub(super) struct Environment {
    pub policy: u64,
    pub signers: Arc<Signers>,
    pub shutting_down: bool,
}

#[derive(Debug, Default)]
pub(super) struct TrackedRequest {
    pub request: Request,
    pub phase: Phase,
    /// The bytes that it counts against the limits on holds, while it is held.
    pub held_bytes: Option<usize>,
    /// The stage whose hold has been recorded.
    pub announced: Option<Stage>,
    /// It has been sent back to the rules, or to have its body read, and has not returned yet.
    pub sent_back: bool,
    pub hung_up: bool,
    pub watching: SmallVec<[Subject; 2]>,
    /// The guardrails that it waits for.
    pub missing: Vec<Arc<str>>,
    /// Whether it has been evaluated under the store's locks.
    pub checked_under_locks: bool,
    pub reserved: Reserved,
    /// The allows that guardrails gave when they were asked about it.
    pub answers: Vec<CachedClearance>,
    /// The uptime by which its release must be on disk.
    commit_deadline: Option<Duration>,
    was_held: bool,
}

/// An agent's halt covers the runs under it, and any unnamed caller, since that might be the agent.
fn halt_covers(halt: &Halt, chain: &[RunLink]) -> bool {
    let Some(halted) = &halt.agent else { return true };
    let mut agents = chain.iter().map(|link| link.start.as_ref()?.profile.as_ref()?.agent.as_ref());
    chain.is_empty() || agents.any(|agent| agent.is_none_or(|it| it == halted))
}

impl TrackedRequest {
    /// Starts to watch every subject that bears on the request. Returns its chain of runs, and a
    /// subject that must still be loaded, if there is one.
    fn watch_all(&mut self, id: RequestId, cache: &mut SubjectCache) -> (Chain, Option<Load>) {
        let Request { scope, charges, labels, .. } = &self.request;
        let (chain, mut load) = cache.cached_chain(scope.run.as_ref());
        let runs = chain.iter().map(|link| Subject::Run(link.run.clone()));
        let digests = self.request.digests().map(Subject::Request);
        let others = scope.key.clone().map(Subject::Key).into_iter().chain(digests);
        let labels = labels.iter().flat_map(|labels| labels.scope.read.iter().cloned());
        let accounts = charges.iter().flat_map(|it| [it.reset_counter(), cache.account(it)]);
        for subject in runs.chain(others).chain(Vec::from_iter(accounts)).chain(labels) {
            let state = cache.open(&subject);
            load = load.or_else(|| state.load(&subject));
            if !self.watching.contains(&subject) {
                state.watchers.insert(id);
                self.watching.push(subject);
            }
        }
        (chain, load)
    }

    /// The order of these checks is the order in which reasons to refuse outrank one another.
    pub fn next_step(
        &mut self,
        id: RequestId,
        cache: &mut SubjectCache,
        environment: &Environment,
        now: Now,
    ) -> NextStep {
        use NextStep::Stop;
        if self.phase == Phase::Stopped {
            return NextStep::Stay;
        }
        let (chain, load) = self.watch_all(id, cache);
        // What has been released is cut by a deny in memory, even while the store cannot be read.
        if let Some(load) = load.clone().filter(|_| self.phase == Phase::Waiting) {
            return NextStep::Load(load);
        }
        let request = &self.request;
        let starts = chain.iter().filter(|link| link.start.is_some()).count();
        let is_stale = request.basis != Basis { policy: environment.policy, starts }
            || request.labels.as_ref().is_some_and(|labels| labels.is_stale(cache));
        if request.rejected && !is_stale {
            return Stop(Reason::Rejected);
        }
        let coverage = Coverage::new(cache, &self.watching, request, &chain, &self.answers);
        if let Some(deny) = coverage.find(Verdict::Deny) {
            return Stop(Reason::Denied(deny));
        }
        if let Some(halt) = cache.halts().iter().find(|halt| halt_covers(halt, &chain)) {
            return Stop(Reason::Halted(halt.clone()));
        }
        if chain.iter().any(|link| link.contested) {
            return Stop(Reason::Contested);
        }
        if self.phase == Phase::Released {
            return load.map_or(NextStep::Stay, NextStep::Load);
        }
        if is_stale {
            return NextStep::Rejudge;
        }
        if environment.shutting_down && request.stage == Stage::Request {
            return Stop(Reason::ShuttingDown);
        }

        let allows =
            coverage.allows(request, &self.reserved.allows, &environment.signers, now.wall);
        if !request.require.is_empty() || request.answer_held {
            if let Some(end) = coverage.find(Verdict::End) {
                return Stop(Reason::Ended(end));
            }
            // Once released, a held request must not depend on a caller that may have left.
            if request.streams && (allows.is_err() || request.answer_held || self.sent_back) {
                return NextStep::ReadBody;
            }
            let needs_name = request.require.iter().any(|it| !request.asked.contains(it))
                || request.answer_held && !request.answer_asked;
            let is_nameless = request.scope.run.is_none() && request.scope.key.is_none();
            if needs_name && is_nameless && coverage.is_empty() {
                return Stop(Reason::RunRequired);
            }
        }

        let earlier = cache.earlier_attempt(request, now.wall);
        let retry = request.idempotency.as_ref().map_or(RetryAction::Send, |it| it.action(earlier));
        let is_late = request.deadline.is_some_and(|deadline| now.uptime >= deadline);
        match (retry, allows) {
            (RetryAction::Mismatch, _) => Stop(Reason::KeyMismatch),
            (_, Err(missing))
                if missing.iter().any(|it| request.people.contains(it))
                    && let Some(reason) = self.over_budget(cache, now.wall) =>
            {
                Stop(reason)
            }
            (_, Err(missing)) if is_late => Stop(Reason::TimedOut { missing }),
            (_, Err(_)) if environment.shutting_down => Stop(Reason::ShuttingDown),
            (_, Err(missing)) => NextStep::AwaitClearance(missing),
            (RetryAction::Unknown, Ok(_)) => Stop(Reason::OutcomeUnknown),
            (RetryAction::Wait, Ok(_)) if is_late => Stop(Reason::OriginalInFlight),
            (RetryAction::Wait, Ok(_)) => NextStep::AwaitOriginal,
            (RetryAction::Replay(receipt), Ok(allows)) => {
                NextStep::Release(Release { allows, replay: Some(receipt) })
            }
            (RetryAction::Send, Ok(_)) if is_late && self.held_bytes.is_some() => {
                Stop(Reason::TimedOut { missing: Vec::new() })
            }
            (RetryAction::Send, Ok(allows)) => (self.over_budget(cache, now.wall))
                .map_or(NextStep::Release(Release { allows, replay: None }), Stop),
        }
    }

    /// The first budget that the request does not fit.
    fn over_budget(&self, cache: &SubjectCache, now: Timestamp) -> Option<Reason> {
        charges(&self.request, cache, now).into_iter().find_map(|charge| {
            let account = cache.get(&cache.account(charge)).map(|state| &state.account);
            let left = account.map_or(0, |it| it.left(charge, now));
            (charge.amount > left).then(|| {
                let fits_in = account.and_then(|it| it.fits_in(charge, now));
                Reason::OverBudget { charge: charge.clone().into(), left, fits_in }
            })
        })
    }

    pub fn start_commit(&mut self, is_replay: bool, now: Now) {
        let sends = self.request.stage == Stage::Request && !is_replay;
        let was_held = sends && self.held_bytes.is_some();
        let earliest = if was_held { now.uptime } else { now.uptime + TIME_TO_COMMIT };
        let has_deadline = was_held || sends && !self.request.require.is_empty();
        let deadline = self.request.deadline.filter(|_| has_deadline);
        self.commit_deadline = deadline.map(|deadline| deadline.max(earliest));
        self.was_held = was_held;
        self.phase = Phase::Released;
    }

    /// A commit takes time. Returns the reason not to send the request that arose meanwhile, if any.
    pub fn finish_commit(&mut self, now: Now) -> Option<Reason> {
        match self.commit_deadline {
            _ if self.phase != Phase::Released => None,
            Some(deadline) if now.uptime > deadline => {
                Some(Reason::TimedOut { missing: Vec::new() })
            }
            _ => (self.was_held && self.hung_up).then_some(Reason::Abandoned),
        }
    }

    /// Keeps an allow as the answer of a guardrail that was asked about this request.
    pub fn add_answer(&mut self, allow: &Arc<Clearance>) {
        if self.request.asked.contains(&allow.guardrail) && !self.request.digest_only {
            self.answers.retain(|earlier| !is_equivalent(&earlier.clearance, allow));
            self.answers.push(CachedClearance { clearance: allow.clone(), spend: None });
        }
    }
}

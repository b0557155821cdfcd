//! The state machine itself: each event changes its state, and then each request that the event
//! affects takes its next step.

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::cache::SubjectCache;
use super::holds::HoldCounts;
use super::labels;
use super::locks::LockQueue;
use super::tracked::{Environment, NextStep, Phase, TrackedRequest};
use super::{
    ByRequest, Change, DigestFilter, Effect, Event, Limits, LockSet, Outcome, Reason, Request,
    RequestId, Spend, StoredState, Subject,
};
use crate::time::Now;

/// Requests in the order in which they move on. Most events affect only one.
pub(super) type Affected = SmallVec<[RequestId; 2]>;

#[derive(Debug)]
pub struct Gate {
    limits: Limits,
    pub(super) environment: Environment,
    pub(super) holds: HoldCounts,
    pub(super) cache: SubjectCache,
    pub(super) requests: ByRequest<Box<TrackedRequest>>,
    /// This is present if other gates share the store.
    pub(super) locks: Option<LockQueue>,
}

impl Gate {
    pub fn new(limits: Limits, is_shared: bool) -> Self {
        Self {
            limits,
            environment: Environment::default(),
            holds: HoldCounts::default(),
            cache: SubjectCache::new((!is_shared).then(DigestFilter::default)),
            requests: ByRequest::default(),
            locks: is_shared.then(LockQueue::default),
        }
    }

    pub fn step(&mut self, event: Event, now: Now) -> Vec<Effect> {
        let mut effects = Vec::new();
        self.step_into(event, now, &mut effects);
        effects
    }

    /// As [`Self::step`], for a caller that keeps one list of effects and so allocates none.
    pub fn step_into(&mut self, event: Event, now: Now, effects: &mut Vec<Effect>) {
        if let Some(affected) = self.apply(event, now, effects) {
            self.advance(affected, now, effects);
        }
    }

    /// Returns the requests that must be evaluated again.
    fn apply(&mut self, event: Event, now: Now, out: &mut Vec<Effect>) -> Option<Affected> {
        match event {
            Event::Arrive(id, request) => return self.arrive(id, request),
            Event::Timeout(id) => return Some(smallvec![id]),
            Event::Abandon(id) => self.drop_if_waiting(id, Reason::Abandoned, out),
            Event::Withdraw(id) => self.drop_if_waiting(id, Reason::Abandoned, &mut Vec::new()),
            Event::Hangup(id) => {
                let tracked = self.requests.get_mut(&id)?;
                tracked.hung_up = true;
                tracked.held_bytes?;
                self.stop(id, Reason::Abandoned, out);
            }
            Event::Committed(id, hung_up) => {
                let tracked = self.requests.get_mut(&id)?;
                tracked.hung_up |= hung_up;
                let reason = tracked.finish_commit(now)?;
                // Nothing has been sent, so it is dropped and not cut.
                tracked.phase = Phase::Waiting;
                self.stop(id, reason, out);
            }
            Event::BodyEnded(id, scope, digests) => {
                let request = &mut self.requests.get_mut(&id)?.request;
                (request.scope, [request.action, request.session_action]) = (scope, digests);
                return Some(smallvec![id]);
            }
            Event::Revoke(subject, clearance) => {
                let mut verdicts = self.cache.get(&subject)?.verdicts.iter();
                verdicts.find(|it| it.clearance.id == clearance && it.spend.is_none())?;
                let spend = Spend { request: None, key: None, until: None };
                self.cache
                    .change(Change::Spend { subject: subject.clone(), clearance, spend }, out);
                return Some(self.watchers(&subject));
            }
            Event::Redirected(id, hop) => self.requests.get_mut(&id)?.reserved.redirect(hop),
            Event::Settle(id, outcome) => return self.settle(id, outcome, out),
            Event::Leave(id) => {
                self.drop_if_waiting(id, Reason::Abandoned, out);
                let affected = self.settle(id, Outcome::Unknown, out);
                let watching = self.requests.remove(&id)?.watching;
                watching.iter().for_each(|subject| self.cache.unwatch(subject, id));
                return affected;
            }
            Event::Loaded(load, stored) => {
                self.cache.fill(&load, stored);
                return Some(self.watchers(&load.subject));
            }
            Event::Retract(clearances) => {
                for clearance in clearances {
                    let subject = Subject::of(&clearance.scope);
                    self.cache.open(&subject).retract(&clearance);
                    // Whatever the rules have judged may rest on this start, so it is judged again.
                    self.environment.policy += u64::from(clearance.profile.is_some());
                    // The requests that it covers would wait in vain, as no guardrail is asked twice.
                    for id in self.watchers(&subject) {
                        self.drop_if_waiting(id, Reason::StoreUnavailable, out);
                    }
                    for tracked in self.requests.values_mut() {
                        tracked.answers.retain(|answer| answer.clearance.id != clearance.id);
                    }
                }
                let queued = self.locks.as_mut().map(|locks| std::mem::take(&mut locks.wanted));
                queued?.into_keys().for_each(|id| self.stop(id, Reason::StoreUnavailable, out));
            }
            Event::Policy(signers) => {
                self.environment.policy += 1;
                self.environment.signers = signers;
                return Some(self.all_requests());
            }
            Event::Label(subjects, entries) => {
                return Some(labels::add(&subjects, &entries, &mut self.cache, out).into());
            }
            Event::Halt(halt) => {
                self.cache
                    .change(Change::Halt { agent: halt.agent.clone(), halt: Some(halt) }, out);
                return Some(self.all_requests());
            }
            Event::Resume(agent) => self.cache.change(Change::Halt { agent, halt: None }, out),
            Event::Sweep { saved } => {
                self.cache.sweep(saved, now.wall);
                self.requests.shrink_to(self.requests.len() * 2);
            }
            Event::CutOff => {
                for id in self.all_requests() {
                    if self.requests.get(&id).is_some_and(|it| it.phase == Phase::Released) {
                        self.stop(id, Reason::StoreUnavailable, out);
                    }
                }
            }
            Event::Shutdown => {
                self.environment.shutting_down = true;
                return Some(self.all_requests());
            }
        }
        None
    }

    fn arrive(&mut self, id: RequestId, request: Request) -> Option<Affected> {
        let tracked = self.requests.entry(id).or_default();
        if tracked.phase == Phase::Stopped {
            return None;
        }
        if (&request.require, &request.asked) != (&tracked.request.require, &tracked.request.asked)
        {
            tracked.announced = None;
        }
        (tracked.request, tracked.phase) = (request, Phase::Waiting);
        (tracked.sent_back, tracked.checked_under_locks) = (false, false);
        Some(smallvec![id])
    }

    /// Returns the requests that were waiting for this one's idempotency key.
    fn settle(
        &mut self,
        id: RequestId,
        outcome: Outcome,
        effects: &mut Vec<Effect>,
    ) -> Option<Affected> {
        let key = self.requests.get_mut(&id)?.reserved.settle(outcome, &mut self.cache, effects)?;
        Some(self.watchers(&key))
    }

    /// Moves each request on as far as it can go, in the order given.
    pub(super) fn advance(&mut self, mut ids: Affected, now: Now, effects: &mut Vec<Effect>) {
        // A release can add to the list.
        for place in 0.. {
            let Some(&id) = ids.get(place) else { return };
            let Some(tracked) = self.requests.get_mut(&id) else { continue };
            let step = tracked.next_step(id, &mut self.cache, &self.environment, now);
            tracked.missing.clear();
            if self
                .locks
                .as_mut()
                .is_some_and(|locks| !locks.allows(id, tracked, &step, &self.cache))
            {
                effects.push(Effect::WantLocks);
                continue;
            }
            match step {
                NextStep::Stay => {}
                NextStep::Load(load) => effects.push(Effect::Load(id, load)),
                NextStep::Rejudge | NextStep::ReadBody if tracked.sent_back => {}
                NextStep::Rejudge | NextStep::ReadBody => {
                    tracked.sent_back = true;
                    let reads = matches!(step, NextStep::ReadBody);
                    effects.push(if reads { Effect::ReadBody(id) } else { Effect::Rejudge(id) });
                }
                NextStep::AwaitClearance(missing) => self.hold(id, missing, effects),
                NextStep::AwaitOriginal => self.hold(id, Vec::new(), effects),
                NextStep::Release(release) => {
                    tracked.start_commit(release.replay.is_some(), now);
                    self.holds.remove(tracked, &mut self.cache);
                    let (request, time) = (&tracked.request, (now.wall, self.limits.key_lifetime));
                    let grant =
                        tracked.reserved.take(request, release, time, &mut self.cache, effects);
                    if let Some(terms) = tracked.request.labels.take() {
                        ids.extend(labels::add(
                            terms.changes(),
                            &terms.entries,
                            &mut self.cache,
                            effects,
                        ));
                    }
                    effects.push(Effect::Pass(id, grant));
                }
                NextStep::Stop(reason) => self.stop(id, reason, effects),
            }
        }
    }

    fn hold(&mut self, id: RequestId, missing: Vec<Arc<str>>, effects: &mut Vec<Effect>) {
        let Some(tracked) = self.requests.get_mut(&id) else { return };
        if let Err(limit) = self.holds.add(tracked, &self.limits, &mut self.cache) {
            return self.stop(id, Reason::Overloaded(limit), effects);
        }
        let stage = tracked.request.stage;
        if !missing.is_empty() && tracked.announced.replace(stage) != Some(stage) {
            effects.push(Effect::Hold(id));
        }
        tracked.missing = missing;
        if tracked.hung_up {
            self.stop(id, Reason::Abandoned, effects);
        }
    }

    fn drop_if_waiting(&mut self, id: RequestId, reason: Reason, effects: &mut Vec<Effect>) {
        if self.requests.get(&id).is_some_and(|tracked| tracked.phase == Phase::Waiting) {
            self.stop(id, reason, effects);
        }
    }

    fn stop(&mut self, id: RequestId, reason: Reason, effects: &mut Vec<Effect>) {
        self.locks.iter_mut().for_each(|locks| locks.remove(id));
        let Some(tracked) = self.requests.get_mut(&id) else { return };
        self.holds.remove(tracked, &mut self.cache);
        effects.push(match std::mem::replace(&mut tracked.phase, Phase::Stopped) {
            Phase::Waiting => Effect::Drop(id, reason),
            Phase::Released | Phase::Stopped => Effect::Cut(id, reason),
        });
    }

    /// The oldest comes first.
    fn all_requests(&self) -> Affected {
        let mut ids: Affected = self.requests.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    pub(super) fn watchers(&self, subject: &Subject) -> Affected {
        match subject {
            Subject::Halts => self.all_requests(),
            _ => self.cache.watchers(subject).collect(),
        }
    }

    /// The locks that the longest-waiting requests need.
    pub fn wanted_locks(&self) -> LockSet {
        self.locks.as_ref().map(LockQueue::next_set).unwrap_or_default()
    }

    /// Takes what was read under the locks of `set`, once the first `written` changes were in the
    /// store. The effects must be committed before those locks are released.
    pub fn refresh(
        &mut self,
        stored: impl IntoIterator<Item = (Subject, StoredState)>,
        written: u64,
        mut set: LockSet,
        now: Now,
    ) -> Vec<Effect> {
        let mut held = HashMap::new();
        for (subject, stored) in stored {
            let Some(refreshed) = self.cache.refresh(&subject, stored, written) else { continue };
            if refreshed.has_changed {
                set.requests.extend(self.watchers(&subject));
            }
            if let Some(lock) = set.locks.get(&subject).filter(|_| refreshed.is_current) {
                held.insert(subject, *lock);
            }
        }
        let is_answered = |id| self.locks.iter().any(|locks| locks.answered.contains(&id));
        set.requests.sort_unstable_by_key(|id| (!is_answered(*id), *id));
        set.requests.dedup();

        let mut effects = Vec::new();
        self.locks.iter_mut().for_each(|locks| locks.held = std::mem::take(&mut held));
        self.advance(set.requests.into(), now, &mut effects);
        if let Some(locks) = &mut self.locks {
            locks.held.clear();
            effects.extend((!locks.wanted.is_empty()).then_some(Effect::WantLocks));
        }
        effects
    }
}

//! Two gates on one store, each with a memory that the other makes stale. Whatever either lets
//! through, the model, which knows everything, must agree with.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use holdshort_policy::clearance::verify;
use holdshort_policy::gate::{
    Effect, Event, Gate, Halt, Limits, Load, Lock, LockSet, NotAdmitted, Outcome, Reason,
    RequestId, Subject,
};

use crate::model::{LIMITS, Model, ModelRequest, NOTICED_LATER, Phase, Posted};
use crate::script::{Call, Name, Pick, Policy, Step, Token};
use crate::store::Store;
use crate::translate;

struct Replica {
    gate: Gate,
    written: u64,
}

pub struct Replicas {
    replicas: [Replica; 2],
    /// Which of them takes the next step.
    turn: usize,
    homes: BTreeMap<RequestId, usize>,
    store: Store,
    model: Model,
    calls: Vec<Call>,
    pub seen: Vec<String>,
}

impl Replicas {
    pub fn new() -> Self {
        let limits = Limits { holds: 1000, holds_per_run: 1000, held_bytes: 1 << 20, ..LIMITS };
        let signers = translate::keyring(Policy::default()).in_force();
        let replicas = [0, 1].map(|_| {
            let mut gate = Gate::new(limits, true);
            gate.step(Event::Policy(signers.clone()), translate::now(0));
            Replica { gate, written: 0 }
        });
        let model = Model { policies: 1, ..Model::default() };
        let (homes, store, calls, seen) = Default::default();
        Self { replicas, turn: 0, homes, store, model, calls, seen }
    }

    /// The script's steps for one gate's troubles here choose the gate, and when it gets its locks.
    pub fn play(&mut self, step: Step) -> Option<()> {
        match step {
            Step::Request(call) => self.request(call),
            Step::Retry(pick) => self.request(pick.of(self.calls.iter().rev().take(4))?.clone()),
            Step::Post(token) => self.post(token),
            Step::PostAbout { token, request, .. } => {
                self.post(token.about(request.of(self.calls.iter().rev().take(4))?));
            }
            Step::Wait(seconds) => self.model.now += seconds,
            Step::Settle(pick, outcome) => self.settle(pick, outcome)?,
            Step::Halt(agent) => {
                self.model.history.halts.push(agent);
                let halt = Halt { agent: agent.map(Arc::from), ..Halt::default() };
                self.tell(Event::Halt(halt.into()));
            }
            Step::Reset(pick) => self.reset(pick.of(self.calls.iter().rev().take(4))?.run),
            Step::Sweep => self.tell(Event::Sweep { saved: self.replicas[self.turn].written }),
            Step::Commit | Step::Task(_) => {
                self.grant_locks(self.replicas[self.turn].gate.wanted_locks())
            }
            _ => self.turn = 1 - self.turn,
        }
        Some(())
    }

    /// Once each gate has been notified and has had its locks, only what the model holds is still held.
    pub fn finish(&mut self) {
        for turn in [0, 1, 0, 1] {
            self.turn = turn;
            let (mut news, gate) = (LockSet::default(), &self.replicas[turn].gate);
            news.locks.extend(gate.watched().map(|subject| (subject.clone(), Lock::Shared)));
            self.grant_locks(news);
            self.grant_locks(self.replicas[turn].gate.wanted_locks());
        }
        let ids = Vec::from_iter(self.model.requests.keys().copied());
        ids.iter().for_each(|id| self.model.check_nothing_is_due(*id, &NOTICED_LATER));
        // A gate learns of a deadline only from the request's alarm.
        for id in ids {
            self.turn = self.homes[&id];
            self.tell(Event::Timeout(id));
            self.grant_locks(self.replicas[self.turn].gate.wanted_locks());
            self.model.check_nothing_is_due(id, &[]);
        }
    }

    fn tell(&mut self, event: Event) {
        let effects = self.replicas[self.turn].gate.step(event, translate::now(self.model.now));
        self.carry_out(effects, None);
    }

    fn grant_locks(&mut self, lock_set: LockSet) {
        let locks = lock_set.locks.clone();
        let stored = locks.keys().map(|subject| (subject.clone(), self.store.stored(subject)));
        let Replica { gate, written } = &mut self.replicas[self.turn];
        let effects = gate.refresh(stored, *written, lock_set, translate::now(self.model.now));
        self.carry_out(effects, Some(&locks));
    }

    fn load(&mut self, load: Load) {
        let stored = self.store.stored(&load.subject);
        self.tell(Event::Loaded(load, stored));
    }

    fn carry_out(&mut self, effects: Vec<Effect>, locks: Option<&HashMap<Subject, Lock>>) {
        let mut loads = Vec::new();
        for effect in effects {
            match effect {
                Effect::Save(change) => {
                    let lock = locks.map(|locks| locks.get(&change.subject()));
                    assert!(lock.is_none_or(|lock| lock == Some(&Lock::Exclusive)), "{change:?}");
                    self.replicas[self.turn].written += 1;
                    self.store.save([change]);
                }
                Effect::Pass(id, grant) => {
                    assert!(locks.is_some(), "{id:?} passed on memory alone");
                    self.seen.extend(self.model.check_pass(id, &grant));
                    self.model.pass(id, &grant);
                }
                Effect::Drop(id, reason) | Effect::Cut(id, reason) => {
                    // An allow or a deny that is on its way here may come too late to be the reason.
                    if !matches!(
                        reason,
                        Reason::TimedOut { .. }
                            | Reason::OriginalInFlight
                            | Reason::Ended(_)
                            | Reason::Halted(_)
                    ) {
                        self.seen.push(self.model.check_reason(id, &reason));
                    }
                    self.model.stop(id);
                }
                Effect::Load(_, load) => loads.push(load),
                Effect::Rejudge(_) | Effect::ReadBody(_) => {
                    panic!("no policy or start has changed")
                }
                Effect::Admit | Effect::WantLocks | Effect::Hold(_) => {}
            }
        }
        loads.into_iter().for_each(|load| self.load(load));
    }

    fn request(&mut self, call: Call) {
        let id = RequestId(self.calls.len() as u64);
        self.calls.push(call.clone());
        let (require, deadline) = (call.require.clone(), self.model.now + 60);
        let tracked = ModelRequest {
            call,
            require,
            deadline,
            judged_after: (1, 0),
            ..ModelRequest::default()
        };
        let request = translate::request(id, &tracked);
        self.model.requests.insert(id, tracked);
        self.homes.insert(id, self.turn);
        self.tell(Event::Arrive(id, request));
    }

    fn post(&mut self, token: Token) {
        let now = translate::now(self.model.now);
        let text = translate::sign(&token, self.model.now, self.model.history.posted.len());
        let Ok(verified) = verify(&text, &translate::keyring(Policy::default()), now.wall) else {
            return;
        };
        loop {
            match self.replicas[self.turn].gate.admit(&verified, now) {
                Err(NotAdmitted::Load(load)) => self.load(load),
                effects => {
                    let expires = self.model.now + token.lifetime;
                    self.model.post(&Posted { id: verified.id, token, expires }, None);
                    return self.carry_out(effects.unwrap(), None);
                }
            }
        }
    }

    fn reset(&mut self, run: Option<Name>) {
        loop {
            match self.replicas[self.turn].gate.reset(&translate::allowance(run)) {
                Err(load) => self.load(load),
                Ok(effects) => {
                    self.model.reset(run);
                    return self.carry_out(effects, None);
                }
            }
        }
    }

    fn settle(&mut self, pick: Pick, outcome: Outcome) -> Option<()> {
        let gone =
            self.model.requests.iter().filter(|(_, tracked)| tracked.phase != Phase::Waiting);
        let id = *pick.of(gone)?.0;
        self.turn = self.homes[&id];
        self.seen.extend(self.model.settle(id, outcome));
        self.tell(Event::Settle(id, outcome));
        self.model.requests.remove(&id);
        self.tell(Event::Leave(id));
        Some(())
    }
}

//! Two gates on one store, each with a memory that the other makes stale. Whatever either lets
//! through, the model, which knows everything, must agree with.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use holdshort_policy::clearance::verify;
use holdshort_policy::gate::{
    Effect, Event, Fate, Gate, Halt, Limits, Lock, LockSet, NotAdmitted, Reason, Recall, RequestId,
    Subject,
};

use crate::model::{LIMITS, Model, Phase, Posted, Visit};
use crate::script::{Call, Pick, Policy, Step, Token};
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
        let signers: Vec<_> = translate::keyring(Policy::default()).signers().collect();
        let replicas = [0, 1].map(|_| {
            let mut gate = Gate::sharing(limits);
            gate.step(Event::Policy(signers.clone()), translate::now(0));
            Replica { gate, written: 0 }
        });
        let model = Model { policies: 1, ..Model::default() };
        let (homes, store, calls, seen) = Default::default();
        Self { replicas, turn: 0, homes, store, model, calls, seen }
    }

    /// The script's steps for one gate's troubles here choose the gate, and when it gets its lease.
    pub fn play(&mut self, step: Step) -> Option<()> {
        match step {
            Step::Request(call) => self.request(call),
            Step::Retry(pick) => self.request(pick.of(self.calls.iter().rev().take(4))?.clone()),
            Step::Post(token) => self.post(token),
            Step::PostAbout { token, request, .. } => {
                self.post(token.about(request.of(self.calls.iter().rev().take(4))?));
            }
            Step::Wait(seconds) => self.model.now += seconds,
            Step::Settle(pick, fate) => self.settle(pick, fate)?,
            Step::Halt(agent) => {
                self.model.history.halts.push(agent);
                let halt = Halt { agent: agent.map(Arc::from), ..Halt::default() };
                self.tell(Event::Halt(halt.into()));
            }
            Step::Sweep => self.tell(Event::Sweep { saved: self.replicas[self.turn].written }),
            Step::Commit | Step::Errand(_) => {
                self.lease(self.replicas[self.turn].gate.wanted_lease())
            }
            _ => self.turn = 1 - self.turn,
        }
        Some(())
    }

    /// Once each gate has had the news and its leases, only what the model holds is still held.
    pub fn finish(&mut self) {
        for turn in [0, 1, 0, 1] {
            self.turn = turn;
            let (mut news, gate) = (LockSet::default(), &self.replicas[turn].gate);
            news.locks.extend(gate.watched().map(|subject| (subject.clone(), Lock::Shared)));
            self.lease(news);
            self.lease(self.replicas[turn].gate.wanted_lease());
        }
        for ticket in self.model.visits.keys() {
            self.model.check_nothing_is_due(*ticket, &["timed out", "key mismatch"]);
        }
    }

    fn tell(&mut self, event: Event) {
        let effects = self.replicas[self.turn].gate.step(event, translate::now(self.model.now));
        self.carry_out(effects, None);
    }

    fn lease(&mut self, lease: LockSet) {
        let locks = lease.locks.clone();
        let facts = locks.keys().map(|subject| (subject.clone(), self.store.facts(subject)));
        let Replica { gate, written } = &mut self.replicas[self.turn];
        let effects = gate.refresh(facts, *written, lease, translate::now(self.model.now));
        self.carry_out(effects, Some(&locks));
    }

    fn recall(&mut self, recall: Recall) {
        let facts = self.store.facts(&recall.subject);
        self.tell(Event::Recalled(recall, facts));
    }

    fn carry_out(&mut self, effects: Vec<Effect>, locks: Option<&HashMap<Subject, Lock>>) {
        let mut recalls = Vec::new();
        for effect in effects {
            match effect {
                Effect::Save(change) => {
                    let lock = locks.map(|locks| locks.get(&change.subject()));
                    assert!(lock.is_none_or(|lock| lock == Some(&Lock::Exclusive)), "{change:?}");
                    self.replicas[self.turn].written += 1;
                    self.store.save([change]);
                }
                Effect::Pass(ticket, grant) => {
                    assert!(locks.is_some(), "{ticket:?} passed on memory alone");
                    self.seen.extend(self.model.check_pass(ticket, &grant));
                    self.model.pass(ticket, &grant);
                }
                Effect::Drop(ticket, reason) | Effect::Cut(ticket, reason) => {
                    // An allow or a deny that is on its way here may come too late to be the reason.
                    if !matches!(
                        reason,
                        Reason::TimedOut { .. } | Reason::Ended(_) | Reason::Halted(_)
                    ) {
                        self.seen.push(self.model.check_reason(ticket, &reason));
                    }
                    self.model.stop(ticket);
                }
                Effect::Recall(_, recall) => recalls.push(recall),
                Effect::Rejudge(_) => panic!("no policy or start has changed"),
                Effect::Admit | Effect::WantLocks | Effect::Hold(_) => {}
            }
        }
        recalls.into_iter().for_each(|recall| self.recall(recall));
    }

    fn request(&mut self, call: Call) {
        let ticket = RequestId(self.calls.len() as u64);
        self.calls.push(call.clone());
        let (require, deadline) = (call.require.clone(), self.model.now + 60);
        let visit = Visit { call, require, deadline, judged_after: (1, 0), ..Visit::default() };
        let request = translate::request(ticket, &visit);
        self.model.visits.insert(ticket, visit);
        self.homes.insert(ticket, self.turn);
        self.tell(Event::Arrive(ticket, request));
    }

    fn post(&mut self, token: Token) {
        let now = translate::now(self.model.now);
        let text = translate::sign(&token, self.model.now, self.model.history.posted.len());
        let Ok(verified) = verify(&text, &translate::keyring(Policy::default()), now.wall) else {
            return;
        };
        loop {
            match self.replicas[self.turn].gate.admit(&verified, now) {
                Err(NotAdmitted::Recall(recall)) => self.recall(recall),
                effects => {
                    let expires = self.model.now + token.lifetime;
                    self.model.post(&Posted { id: verified.id, token, expires }, None);
                    return self.carry_out(effects.unwrap(), None);
                }
            }
        }
    }

    fn settle(&mut self, pick: Pick, fate: Fate) -> Option<()> {
        let gone = self.model.visits.iter().filter(|(_, visit)| visit.phase != Phase::Waiting);
        let ticket = *pick.of(gone)?.0;
        self.turn = self.homes[&ticket];
        self.model.settle(ticket, fate);
        self.tell(Event::Settle(ticket, fate));
        self.model.visits.remove(&ticket);
        self.tell(Event::Leave(ticket));
        Some(())
    }
}

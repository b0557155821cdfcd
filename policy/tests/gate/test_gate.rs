//! A gate whose changes are saved, and whose loads are answered, at once.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::{Keyring, Scope, VerifiedClearance, verify};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{
    Basis, Conflict, Effect, Event, Gate, Idempotency, Limits, NotAdmitted, Request, RequestId,
};
use holdshort_policy::rules::{Charge, Per};
use holdshort_policy::time::Now;
use serde_json::{Value, json};

use crate::guardrail::{after, key, keyring, token};
use crate::model::LIMITS;
use crate::store::Store;

pub const SWEEP: Event = Event::Sweep { saved: u64::MAX };

pub struct TestGate {
    pub inner: Gate,
    pub store: Store,
    pub now: Now,
}

fn keys() -> Keyring {
    keyring([("input", &key(1))])
}

pub fn clearance(changes: Value) -> VerifiedClearance {
    verify(&token(changes, &key(1)), &keys(), after(0)).unwrap()
}

pub fn write(run: &str, key: Option<&str>, starts: usize) -> Request {
    Request {
        scope: Scope { run: Some(run.into()), key: key.map(Arc::from), request: None },
        require: ["input".into()].into(),
        basis: Basis { policy: 1, starts },
        ..Request::default()
    }
}

pub fn read(run: &str, starts: usize) -> Request {
    Request { require: [].into(), ..write(run, None, starts) }
}

/// It needs no clearance, and takes `key` at the host `pay`.
pub fn keyed(key: &str) -> Request {
    let (host, receipt) = ("pay".into(), "receipt".into());
    let once = Idempotency {
        host,
        fingerprint: Digest::of(""),
        receipt,
        upstream_honours_keys: false,
        hop: Digest::of(""),
    };
    Request { idempotency: Some(once), require: [].into(), ..write("r", Some(key), 0) }
}

/// The whole of an allowance, which comes back after `seconds`.
pub fn charge(seconds: u64) -> Charge {
    let (budget, subject, window) = ("b".into(), "r".into(), Some(Duration::from_secs(seconds)));
    let free_statuses = [].into();
    Charge {
        budget,
        per: Per::Run,
        subject,
        amount: 1,
        limit: 1,
        window,
        free_statuses,
        reason: None,
    }
}

impl TestGate {
    pub fn new() -> Self {
        Self::of(Gate::new(LIMITS, false))
    }

    pub fn sharing() -> Self {
        Self::of(Gate::new(Limits { holds: 100, held_bytes: usize::MAX, ..LIMITS }, true))
    }

    fn of(gate: Gate) -> Self {
        let now = Now { wall: after(0), ..Now::default() };
        let mut gate = Self { inner: gate, store: Store::default(), now };
        gate.tell(Event::Policy(keys().in_force()));
        gate
    }

    pub fn tell(&mut self, event: Event) -> Vec<Effect> {
        let effects = self.inner.step(event, self.now);
        self.decisions(effects)
    }

    pub fn arrive(&mut self, id: u64, request: Request) -> Vec<Effect> {
        self.tell(Event::Arrive(RequestId(id), request))
    }

    /// Gives the gate the locks that it wants.
    pub fn grant_locks(&mut self) -> Vec<Effect> {
        let set = self.inner.wanted_locks();
        let stored: Vec<_> =
            set.locks.keys().map(|it| (it.clone(), self.store.stored(it))).collect();
        let effects = self.inner.refresh(stored, u64::MAX, set, self.now);
        self.decisions(effects)
    }

    pub fn decisions(&mut self, effects: Vec<Effect>) -> Vec<Effect> {
        let mut decisions = Vec::new();
        for effect in effects {
            match effect {
                Effect::Admit => {}
                Effect::Save(change) => self.store.save([change]),
                Effect::Load(_, load) => {
                    let stored = self.store.stored(&load.subject);
                    decisions.extend(self.tell(Event::Loaded(load, stored)));
                }
                decision => decisions.push(decision),
            }
        }
        decisions
    }

    pub fn post(&mut self, changes: Value) -> Result<Vec<Effect>, Conflict> {
        match self.inner.admit(&clearance(changes.clone()), self.now) {
            Ok(effects) => Ok(self.decisions(effects)),
            Err(NotAdmitted::Conflict(conflict)) => Err(conflict),
            Err(NotAdmitted::Load(load)) => {
                self.decisions(vec![Effect::Load(RequestId(0), load)]);
                self.post(changes)
            }
        }
    }

    pub fn start(&mut self, run: usize, parent: usize) -> Result<Vec<Effect>, Conflict> {
        self.post(json!({"verdict": "start", "run": run.to_string(), "parent": parent.to_string()}))
    }

    /// The same request arrives as ids 1 and 2, and the guardrail that is asked allows the second.
    pub fn answer_the_younger_of_twins(&mut self) -> Vec<Effect> {
        let digest = Digest::of("request");
        let mut request = Request { asked: ["input".into()].into(), ..write("r", None, 0) };
        request.scope.request = Some(digest);
        for id in [1, 2] {
            self.arrive(id, request.clone());
        }
        let answer = clearance(json!({"request": digest}));
        let effects = self.inner.admit_answer(&answer, Some(RequestId(2)), self.now).unwrap();
        self.decisions(effects)
    }

    pub fn forget(&mut self) {
        for _ in 0..2 {
            self.tell(SWEEP);
        }
        assert_eq!(self.inner.subjects(), 0);
    }
}

//! Plays the sidecar around a real gate: its clock, its store, its commits and its tasks. Each
//! event goes to the gate and to the model, which referees what the gate does.

mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use holdshort_policy::clearance::{Stage, verify};
use holdshort_policy::gate::{
    Change, Effect, Event, Gate, Load, LockSet, NotAdmitted, RequestId, StoredState, Subject,
};

use crate::model::{History, LIMITS, Model, ModelRequest, Phase, Posted};
use crate::script::{Call, Policy, Token};
use crate::store::Store;
use crate::translate;

/// Work that the sidecar does outside the gate's lock, so that other events may come between.
enum Task {
    Read(Load),
    Bring(Load, StoredState),
    Judge(RequestId),
    Arrive(RequestId, Box<ModelRequest>),
}

pub struct World {
    gate: Gate,
    model: Model,
    store: Store,
    on_disk: History,
    unsaved: Vec<Change>,
    saved: u64,
    /// The requests whose release is not on disk yet, and then those that have gone.
    uncommitted: BTreeSet<RequestId>,
    gone: BTreeSet<RequestId>,
    loads: BTreeMap<RequestId, Subject>,
    tasks: Vec<Task>,
    lags: bool,
    calls: Vec<Call>,
    tokens: Vec<(Token, u64, String)>,
    /// The kind of each outcome so far.
    pub seen: Vec<String>,
}

impl World {
    pub fn new() -> Self {
        let mut world = Self {
            gate: Gate::new(LIMITS, false),
            model: Model::default(),
            store: Store::default(),
            on_disk: History::default(),
            unsaved: Vec::new(),
            saved: 0,
            uncommitted: BTreeSet::new(),
            gone: BTreeSet::new(),
            loads: BTreeMap::new(),
            tasks: Vec::new(),
            lags: false,
            calls: Vec::new(),
            tokens: Vec::new(),
            seen: Vec::new(),
        };
        world.reload(Policy::default());
        world
    }

    fn tell(&mut self, event: Event) {
        let effects = self.gate.step(event, translate::now(self.model.now));
        self.carry_out(effects);
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        self.seen.extend(self.model.check(&effects));
        assert_eq!(self.gate.holds(), self.model.holds().count());
        for effect in effects {
            match effect {
                Effect::Save(change) => self.unsaved.push(change),
                Effect::Pass(id, _) => drop(self.uncommitted.insert(id)),
                Effect::Rejudge(id) => self.tasks.push(Task::Judge(id)),
                Effect::Load(id, load) => {
                    self.loads.insert(id, load.subject.clone());
                    self.tasks.push(Task::Read(load));
                }
                _ => {}
            }
        }
    }

    fn bring(&mut self, load: Load, stored: StoredState) {
        if !stored.clearances.is_empty() {
            self.seen.push("verdicts read back from the store".into());
        }
        for (id, _) in self.loads.extract_if(.., |_, subject| *subject == load.subject) {
            self.model.requests.entry(id).and_modify(|tracked| tracked.awaits_store = false);
        }
        self.tell(Event::Loaded(load, stored));
    }

    fn load(&mut self, load: Load) {
        let stored = self.store.stored(&load.subject);
        self.bring(load, stored);
    }

    fn run(&mut self, task: Task) {
        match task {
            Task::Read(load) => {
                let stored = self.store.stored(&load.subject);
                self.tasks.push(Task::Bring(load, stored));
            }
            Task::Bring(load, stored) => self.bring(load, stored),
            Task::Judge(id) => {
                if let Some(tracked) = self.model.requests.get(&id) {
                    self.judge(id, tracked.clone());
                }
            }
            Task::Arrive(id, judged) => self.arrive(id, *judged),
        }
    }

    /// Plays the rules, which first ask the gate who is running.
    fn judge(&mut self, id: RequestId, mut tracked: ModelRequest) {
        let run = tracked.call.run.map(Arc::from);
        let basis = loop {
            match self.gate.lineage(run.as_ref()) {
                Ok((_, basis)) => break basis,
                Err(load) => self.load(load),
            }
        };
        tracked.judged_after = self.model.basis(tracked.call.run);
        assert_eq!((basis.policy, basis.starts), tracked.judged_after);
        tracked.require = match tracked.stage {
            Stage::Request => tracked.call.require.clone(),
            Stage::Response => tracked.call.require_for_answer.clone(),
        };
        if self.model.policy.strict && tracked.require == ["input"] {
            tracked.require.push("fraud");
        }
        self.tasks.push(Task::Arrive(id, tracked.into()));
    }

    fn arrive(&mut self, id: RequestId, judged: ModelRequest) {
        let request = translate::request(id, &judged);
        let tracked = self.model.requests.entry(id).or_insert_with(|| judged.clone());
        if tracked.phase != Phase::Stopped {
            let ModelRequest { stage, require, deadline, judged_after, .. } = judged;
            let (phase, awaits_rules) = (Phase::Waiting, false);
            // A hold is recorded again when what it waits for changes.
            tracked.announced.take_if(|_| tracked.require != require);
            let earlier = tracked.clone();
            *tracked = ModelRequest {
                stage,
                require,
                deadline,
                judged_after,
                phase,
                awaits_rules,
                ..earlier
            };
        }
        self.tell(Event::Arrive(id, request));
    }

    fn post(&mut self, (token, signed_at, text): (Token, u64, String), asker: Option<RequestId>) {
        let now = translate::now(self.model.now);
        let Ok(verified) = verify(&text, &translate::keyring(self.model.policy), now.wall) else {
            return;
        };
        let (is_repeat, restricts) = (self.model.has(verified.id), token.verdict.restricts());
        loop {
            match self.gate.admit_answer(&verified, asker, now) {
                Err(NotAdmitted::Load(load)) => {
                    assert!(!restricts, "a deny or an end may not wait for the store");
                    self.load(load);
                }
                Err(NotAdmitted::Conflict(conflict)) => {
                    assert_eq!(Some(&*format!("{conflict:?}")), self.model.conflict(&token));
                    return self.seen.push(format!("start refused: {conflict:?}"));
                }
                Ok(effects) => {
                    assert_eq!(self.model.conflict(&token), None);
                    // A deny that could not be looked up is recorded again rather than risked.
                    let is_recorded = effects.first() == Some(&Effect::Admit);
                    assert!(is_recorded != is_repeat || is_recorded && restricts);
                    self.seen.extend(is_repeat.then(|| "token repeated".into()));
                    let expires = signed_at + token.lifetime;
                    self.model.post(&Posted { id: verified.id, token, expires }, asker);
                    return self.carry_out(effects);
                }
            }
        }
    }

    fn reload(&mut self, policy: Policy) {
        self.model.policy = policy;
        self.model.policies += 1;
        self.tell(Event::Policy(translate::keyring(policy).in_force()));
    }

    fn commit(&mut self) {
        self.saved += self.unsaved.len() as u64;
        self.store.save(self.unsaved.drain(..));
        self.on_disk = self.model.history.clone();
        self.gone.append(&mut self.uncommitted);
    }

    fn crash(&mut self) {
        self.seen.extend((!self.unsaved.is_empty()).then(|| "changes lost in a crash".into()));
        self.model.crash(self.on_disk.clone());
        self.on_disk = self.model.history.clone();
        (self.unsaved, self.saved, self.tasks, self.loads) = Default::default();
        (self.uncommitted, self.gone) = Default::default();
        self.store.close_interrupted();
        self.gate = Gate::new(LIMITS, false);
        for digest in self.store.named_requests() {
            self.gate.digests().unwrap().insert(&digest, false);
        }
        let halts = [(Subject::Halts, self.store.stored(&Subject::Halts))];
        self.gate.refresh(halts, 0, LockSet::default(), translate::now(self.model.now));
        self.reload(self.model.policy);
    }
}

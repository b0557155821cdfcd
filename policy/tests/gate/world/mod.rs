//! Plays the sidecar around a real gate: its clock, its store, its commits and its errands. Each
//! event goes to the gate and to the model, which referees what the gate does.

mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use holdshort_policy::clearance::{Stage, verify};
use holdshort_policy::gate::{
    Change, Effect, Event, Gate, LockSet, NotAdmitted, Recall, RequestId, StoredState, Subject,
};

use crate::model::{History, LIMITS, Model, Phase, Posted, Visit};
use crate::script::{Call, Policy, Token};
use crate::store::Store;
use crate::translate;

/// Work that the sidecar does outside the gate's lock, so that other events may come between.
enum Errand {
    Read(Recall),
    Bring(Recall, StoredState),
    Judge(RequestId),
    Arrive(RequestId, Box<Visit>),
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
    recalls: BTreeMap<RequestId, Subject>,
    errands: Vec<Errand>,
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
            recalls: BTreeMap::new(),
            errands: Vec::new(),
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
        self.seen.extend(self.model.referee(&effects));
        assert_eq!(self.gate.holds(), self.model.holds().count());
        for effect in effects {
            match effect {
                Effect::Save(change) => self.unsaved.push(change),
                Effect::Pass(ticket, _) => drop(self.uncommitted.insert(ticket)),
                Effect::Rejudge(ticket) => self.errands.push(Errand::Judge(ticket)),
                Effect::Recall(ticket, recall) => {
                    self.recalls.insert(ticket, recall.subject.clone());
                    self.errands.push(Errand::Read(recall));
                }
                _ => {}
            }
        }
    }

    fn bring(&mut self, recall: Recall, facts: StoredState) {
        if !facts.clearances.is_empty() {
            self.seen.push("verdicts read back from the store".into());
        }
        for (ticket, _) in self.recalls.extract_if(.., |_, subject| *subject == recall.subject) {
            self.model.visits.entry(ticket).and_modify(|visit| visit.awaits_store = false);
        }
        self.tell(Event::Recalled(recall, facts));
    }

    fn recall(&mut self, recall: Recall) {
        let facts = self.store.facts(&recall.subject);
        self.bring(recall, facts);
    }

    fn run(&mut self, errand: Errand) {
        match errand {
            Errand::Read(recall) => {
                let facts = self.store.facts(&recall.subject);
                self.errands.push(Errand::Bring(recall, facts));
            }
            Errand::Bring(recall, facts) => self.bring(recall, facts),
            Errand::Judge(ticket) => {
                if let Some(visit) = self.model.visits.get(&ticket) {
                    self.judge(ticket, visit.clone());
                }
            }
            Errand::Arrive(ticket, judged) => self.arrive(ticket, *judged),
        }
    }

    /// Plays the rules, which first ask the gate who is running.
    fn judge(&mut self, ticket: RequestId, mut visit: Visit) {
        let run = visit.call.run.map(Arc::from);
        let basis = loop {
            match self.gate.lineage(run.as_ref()) {
                Ok((_, basis)) => break basis,
                Err(recall) => self.recall(recall),
            }
        };
        visit.judged_after = self.model.basis(visit.call.run);
        assert_eq!((basis.policy, basis.starts), visit.judged_after);
        visit.require = match visit.stage {
            Stage::Request => visit.call.require.clone(),
            Stage::Response => visit.call.require_for_answer.clone(),
        };
        if self.model.policy.strict && visit.require == ["input"] {
            visit.require.push("fraud");
        }
        self.errands.push(Errand::Arrive(ticket, visit.into()));
    }

    fn arrive(&mut self, ticket: RequestId, judged: Visit) {
        let request = translate::request(ticket, &judged);
        let visit = self.model.visits.entry(ticket).or_insert_with(|| judged.clone());
        if visit.phase != Phase::Stopped {
            let Visit { stage, require, deadline, judged_after, .. } = judged;
            let (phase, awaits_rules) = (Phase::Waiting, false);
            // A hold is recorded again when what it waits for changes.
            visit.announced.take_if(|_| visit.require != require);
            let earlier = visit.clone();
            *visit =
                Visit { stage, require, deadline, judged_after, phase, awaits_rules, ..earlier };
        }
        if let (Some(run), Stage::Request, []) = (&request.scope.run, visit.stage, &*request.asked)
        {
            let now = translate::now(self.model.now).wall;
            let may_stream = self.gate.has_cleared(run, &request.require, now);
            let is_over = visit.phase == Phase::Stopped;
            assert!(!may_stream || is_over || self.model.is_cleared(ticket));
        }
        self.tell(Event::Arrive(ticket, request));
    }

    fn post(&mut self, (token, signed_at, text): (Token, u64, String), asker: Option<RequestId>) {
        let now = translate::now(self.model.now);
        let Ok(verified) = verify(&text, &translate::keyring(self.model.policy), now.wall) else {
            return;
        };
        let (is_repeat, restricts) = (self.model.has(verified.id), token.verdict.restricts());
        loop {
            match self.gate.admit_answer(&verified, asker, now) {
                Err(NotAdmitted::Recall(recall)) => {
                    assert!(!restricts, "a deny or an end may not wait for the store");
                    self.recall(recall);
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
        self.tell(Event::Policy(translate::keyring(policy).signers().collect()));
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
        (self.unsaved, self.saved, self.errands, self.recalls) = Default::default();
        (self.uncommitted, self.gone) = Default::default();
        self.store.close_interrupted();
        self.gate = Gate::new(LIMITS, self.store.names_requests());
        let halts = [(Subject::Halts, self.store.facts(&Subject::Halts))];
        self.gate.refresh(halts, 0, LockSet::default(), translate::now(self.model.now));
        self.reload(self.model.policy);
    }
}

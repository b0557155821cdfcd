//! What is behind the gate's lock, and how each of the gate's effects is carried out.

use std::collections::HashSet;
use std::sync::Arc;

use holdshort_ledger::{Attribution, Batch, Event, Found};
use holdshort_policy::clearance::{Clearance, Stage};
use holdshort_policy::gate::{self, ByRequest, Effect, Gate, StoredState, Subject};
use holdshort_policy::time::Now;

use super::records::{SharedState, Signal};
use crate::config::LoadedPolicy;
use crate::metrics::Metrics;

pub(super) struct GateState {
    pub gate: Gate,
    pub policy: Arc<LoadedPolicy>,
    pub requests: ByRequest<Arc<SharedState>>,
    /// The subjects that other replicas have changed since they were last read.
    pub stale: HashSet<Subject>,
    pub metrics: Arc<Metrics>,
    /// It is empty between steps, and is kept only for its memory.
    pub effects: Vec<Effect>,
}

impl GateState {
    pub fn step(&mut self, event: gate::Event, now: Now, batch: &mut Batch<'_>) {
        let mut effects = std::mem::take(&mut self.effects);
        self.gate.step_into(event, now, &mut effects);
        self.carry_out(effects.drain(..), now, batch);
        self.effects = effects;
    }

    pub fn carry_out(
        &mut self,
        effects: impl IntoIterator<Item = Effect>,
        now: Now,
        batch: &mut Batch<'_>,
    ) {
        for effect in effects {
            let shared = effect.id().and_then(|id| self.requests.get(&id));
            match (effect, shared) {
                (Effect::Save(change), _) => batch.save(change),
                (Effect::WantLocks, _) => batch.want_locks(),
                (effect, Some(shared)) => self.deliver(effect, shared, now, batch),
                (_, None) => {}
            }
        }
    }

    fn deliver(&self, effect: Effect, shared: &SharedState, now: Now, batch: &mut Batch<'_>) {
        let mut recorder = shared.recorder.lock();
        let ends_hold = matches!(effect, Effect::Pass(..) | Effect::Drop(..));
        let held =
            recorder.held_since.take_if(|_| ends_hold).map(|it| now.uptime.saturating_sub(it));
        held.inspect(|held| self.metrics.held_seconds.observe(held.as_secs_f64()));
        shared.send(match effect {
            Effect::Load(_, load) => Signal::Load(load),
            Effect::Rejudge(_) => Signal::Rejudge,
            Effect::ReadBody(_) => Signal::ReadBody,
            Effect::Hold(_) => {
                recorder.hold(now.uptime, batch);
                Signal::Held
            }
            Effect::Pass(_, grant) => {
                Signal::Pass(recorder.release(grant, held, now.uptime, batch))
            }
            Effect::Drop(_, reason) => {
                let refusal = recorder.refusal_for(&reason, &self.policy);
                let refusal = recorder.refuse(refusal, Some(&reason), held, batch);
                // Its request may be in flight while its answer waits.
                if reason.cuts() {
                    shared.cut(refusal.clone());
                }
                Signal::Drop(refusal.into())
            }
            Effect::Cut(_, reason) => {
                if recorder.answer_held {
                    recorder.stage = Stage::Response;
                }
                return shared.cut(recorder.refuse((&reason).into(), Some(&reason), None, batch));
            }
            Effect::Admit | Effect::WantLocks | Effect::Save(_) => return,
        });
    }

    /// Records the clearances that other replicas took, so that this log verifies by itself.
    pub fn learn(&self, found: Found, batch: &mut Batch<'_>) -> StoredState {
        for (clearance, token) in found.foreign {
            if !self.gate.has_seen(&clearance) {
                batch.record(self.clearance_record(&clearance, token, None));
            }
        }
        found.stored
    }

    /// `by` is `None` for a clearance that was learned from another replica.
    pub fn clearance_record(
        &self,
        clearance: &Clearance,
        token: Box<str>,
        by: Option<Attribution>,
    ) -> Event {
        let profile = clearance.profile.as_deref();
        Event::Clearance {
            id: clearance.id,
            guardrail: clearance.guardrail.clone(),
            verdict: clearance.verdict,
            scope: clearance.scope.clone(),
            parent: clearance.parent().cloned(),
            session: profile.and_then(|profile| profile.session.clone()),
            agent: profile.and_then(|profile| profile.agent.clone()),
            policy: self.policy.digest(),
            token,
            learned: by.is_none(),
            // An operator's token says who gave it, whichever way it came.
            by: match &clearance.operator {
                Some(operator) => Attribution::of_operator(operator, clearance.reason.clone()),
                None => by.unwrap_or_default(),
            },
        }
    }
}

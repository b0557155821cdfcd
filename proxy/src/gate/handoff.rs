//! Puts the `start` of a sub-run to the policy's `handoffs`, outside the gate's lock.

use std::sync::Arc;
use std::time::SystemTime;

use holdshort_ledger::Event;
use holdshort_policy::clearance::Clearance;
use holdshort_policy::rules::{Caller, LEARNING_RULE};

use super::handle::Snapshot;
use crate::http::refusal::Refusal;
use crate::limits::cpu;
use crate::traffic::{Action, Entry, PolicyOutcome, RawContent, TrafficWriter};

pub(super) struct JudgedHandoff {
    pub record: Event,
    pub refusal: Option<Refusal>,
}

impl JudgedHandoff {
    /// Writes it to the file of `--learn`.
    pub fn write_to(&self, writer: &TrafficWriter, start: &Clearance, source: &Snapshot) {
        let Event::Handoff { rule, code, .. } = &self.record else { return };
        let has_args = start.profile.as_ref().is_some_and(|target| target.args.is_some());
        let entry = Entry {
            id: start.id.to_string().into(),
            time_ms: SystemTime::now().into(),
            action: Action::Handoff { has_args: has_args || source.policy.reads_handoff_args() },
            run: start.scope.run.clone(),
            lineage: start.profile.iter().chain(&source.lineage).cloned().collect(),
            outcome: code.map_or_else(PolicyOutcome::allow, PolicyOutcome::named),
            uncovered: rule.as_deref() == Some(LEARNING_RULE),
            rule: rule.clone(),
            ..Entry::default()
        };
        writer.pending(entry, RawContent::Missing, source.policy.clone()).decided();
    }
}

/// `source` is about the parent. It returns `None` for a clearance that starts no sub-run.
pub(super) async fn judge(start: &Clearance, source: &Snapshot) -> Option<JudgedHandoff> {
    let (run, parent, target) =
        (start.scope.run.as_ref()?, start.parent()?, start.profile.as_ref()?);
    let (policy, source) = (
        &source.policy,
        Caller { run: Some(parent), lineage: &source.lineage, ..Caller::default() },
    );
    let decide = || policy.decide_handoff(target, &source).map_err(Refusal::from);
    let decision = cpu::run_if(policy.has_handoff_conditions(), decide).await;
    let record = Event::Handoff {
        run: run.clone(),
        parent: parent.clone(),
        session: source.session().map(Arc::from).or_else(|| target.session.clone()),
        from: source.agent().map(Arc::from),
        agent: target.agent.clone(),
        permitted: decision.is_ok(),
        widens: decision.as_ref().is_ok_and(|handoff| handoff.widens),
        any_parent: source.lineage.is_empty()
            && decision.as_ref().is_ok_and(|it| it.rule.is_some()),
        rule: decision.as_ref().map_or_else(|refusal| &refusal.rule, |it| &it.rule).clone(),
        code: decision.as_ref().err().map(|refusal| refusal.code.name()),
        policy: policy.digest(),
        clearance: start.id,
    };
    Some(JudgedHandoff { record, refusal: decision.err() })
}

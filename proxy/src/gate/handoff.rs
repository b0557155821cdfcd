//! Puts the `start` of a sub-run to the policy's `handoffs`, outside the gate's lock.

use std::sync::Arc;

use holdshort_ledger::Event;
use holdshort_policy::clearance::Clearance;
use holdshort_policy::rules::Caller;

use super::handle::Snapshot;
use crate::http::refusal::Refusal;
use crate::limits::cpu;

pub(super) struct JudgedHandoff {
    pub record: Event,
    pub refusal: Option<Refusal>,
}

/// `source` is about the parent. It returns `None` for a clearance that starts no sub-run.
pub(super) async fn judge(start: &Clearance, source: &Snapshot) -> Option<JudgedHandoff> {
    let (run, parent, target) =
        (start.scope.run.as_ref()?, start.parent()?, start.profile.as_ref()?);
    let (policy, source) =
        (&source.policy, Caller { run: Some(parent), lineage: &source.lineage, now: None });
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

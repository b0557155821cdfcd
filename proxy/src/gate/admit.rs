//! How a token becomes a clearance at the gate, whether it was posted or came in a header.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::{self, Clearance, Refused, VerifiedClearance};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Effect, NotAdmitted, Recall, RequestId, Subject};
use holdshort_policy::rules::Caller;

use super::{GateHandle, GateState};
use crate::http::refusal::{Code, Refusal};
use holdshort_ledger::{Attribution, Event};

/// How long a deny waits to learn whether it is a repeat. Then it acts, whatever the store does.
const DENY_PATIENCE: Duration = Duration::from_millis(100);

pub struct Admitted {
    pub clearance: Clearance,
    pub duplicate: bool,
}

/// Where a token came from, if it was not simply brought here.
#[derive(Default)]
pub struct Source {
    /// The request about which its guardrail was asked.
    pub asker: Option<RequestId>,
    /// The person for whom the sidecar signed it.
    pub by: Attribution,
}

fn token_refusal(name: &'static str, status: u16, why: impl std::fmt::Display) -> Refusal {
    Refusal::new(Code::Token { name, status }, format!("The clearance was refused: {why}."))
}

impl From<Refused> for Refusal {
    fn from(refused: Refused) -> Self {
        let malformed = matches!(refused, Refused::Malformed(_) | Refused::UnknownClaim(_));
        token_refusal(refused.code(), if malformed { 400 } else { 401 }, refused)
    }
}

impl GateHandle {
    /// Verifies a token, acts on it, and returns once what was decided is on disk.
    pub async fn accept(&self, token: &[u8], source: &Source) -> Result<Admitted, Refusal> {
        let admitted = self.admit(token, source).await;
        if let Some(commit) = admitted.as_ref().err().and_then(|refusal| refusal.recorded.as_ref())
        {
            commit.done().await?;
        }
        let admitted = admitted?;
        let Clearance { verdict, scope, .. } = &admitted.clearance;
        // A repeat waits too: the first may not be on disk yet.
        self.acknowledge(verdict.restricts().then(|| Subject::of(scope)).as_ref()).await?;
        Ok(admitted)
    }

    /// Verifies a token and acts on it. Its record is queued, and not yet on disk.
    pub async fn admit(&self, token: &[u8], source: &Source) -> Result<Admitted, Refusal> {
        self.verify_and_admit(token, source).await.inspect_err(|refusal| {
            self.metrics.refused_clearance(refusal.code.name());
            tracing::info!(code = refusal.code.name(), "clearance refused");
        })
    }

    async fn verify_and_admit(&self, token: &[u8], source: &Source) -> Result<Admitted, Refusal> {
        let limit = self.limits.max_token_bytes;
        if token.len() > limit {
            let detail = format!("A clearance may have {limit} bytes (--max-token-bytes).");
            return Err(Refusal::new(Code::BodyTooLarge, detail));
        }
        let token = String::from_utf8_lossy(token);
        let token = crate::keyfile::trim_secret(&token);
        loop {
            let rulebook = self.rulebook();
            let clearance = clearance::verify(token, rulebook.policy.keyring(), self.now().wall)?;
            if clearance.verdict.restricts() {
                let subject = Subject::of(&clearance.scope);
                let known = self.informed(|state| state.gate.knows(&subject));
                let _ = tokio::time::timeout(DENY_PATIENCE, known).await;
            } else {
                self.ledger.has_room()?;
            }
            if clearance.verdict == clearance::Verdict::Start {
                for run in clearance.scope.run.iter().chain(clearance.parent()) {
                    self.finds_more_starts(Some(run), 0).await?;
                }
            }
            let admitted = self.informed(|state| {
                // Its key may have been taken out of the policy since it was verified.
                let current = Arc::ptr_eq(&state.rulebook, &rulebook);
                current.then(|| self.admit_at(state, &clearance, source)).transpose()
            });
            if let Some(admitted) = admitted.await? {
                return admitted;
            }
        }
    }

    fn admit_at(
        &self,
        state: &mut GateState,
        clearance: &VerifiedClearance,
        source: &Source,
    ) -> Result<Result<Admitted, Refusal>, Recall> {
        let handoff = judge_handoff(state, clearance)?;
        if let Some((record, Err(refusal))) = handoff {
            let mut batch = self.ledger.batch();
            batch.record(record);
            return Ok(Err(Refusal { recorded: Some(batch.commit()), ..refusal }));
        }
        let now = self.now();
        let effects = match state.gate.admit_answer(clearance, source.asker, now) {
            Ok(effects) => effects,
            Err(NotAdmitted::Recall(recall)) => return Err(recall),
            Err(NotAdmitted::Conflict(why)) => {
                return Ok(Err(token_refusal("start_conflict", 409, why)));
            }
        };
        let duplicate = effects.first() != Some(&Effect::Admit);
        let mut batch = self.ledger.batch();
        if !duplicate {
            let (token, policy) = (clearance.token().into(), state.rulebook.policy.digest());
            batch.record(clearance_record(clearance, token, policy, source.by.clone(), false));
            handoff.into_iter().for_each(|(record, _)| batch.record(record));
        }
        state.carry_out(effects, now, &mut batch);
        Ok(Ok(Admitted { clearance: Clearance::clone(clearance), duplicate }))
    }
}

pub(super) fn clearance_record(
    clearance: &Clearance,
    token: Box<str>,
    policy: Digest,
    by: Attribution,
    learned: bool,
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
        policy,
        token,
        by,
        learned,
    }
}

/// A record, and whether what it records may go ahead.
type Judged = (Event, Result<(), Refusal>);

/// Puts a `start` that has a parent to the rules.
fn judge_handoff(state: &mut GateState, start: &Clearance) -> Result<Option<Judged>, Recall> {
    let (Some(run), Some(parent), Some(target)) =
        (&start.scope.run, start.parent(), &start.profile)
    else {
        return Ok(None);
    };
    state.gate.knows(&Subject::Run(run.clone()))?;
    if state.gate.has_seen(start) {
        return Ok(None);
    }
    let (lineage, _) = state.gate.lineage(Some(parent))?;
    let source = Caller { run: Some(parent), lineage: &lineage };
    let policy = &state.rulebook.policy;
    let decision = policy.decide_handoff(target, &source).map_err(Refusal::from);
    let record = Event::Handoff {
        run: run.clone(),
        parent: parent.clone(),
        session: source.session().map(Arc::from).or_else(|| target.session.clone()),
        from: source.agent().map(Arc::from),
        agent: target.agent.clone(),
        permitted: decision.is_ok(),
        widens: decision.as_ref().is_ok_and(|handoff| handoff.widens),
        rule: decision.as_ref().map_or_else(|refusal| &refusal.rule, |it| &it.rule).clone(),
        code: decision.as_ref().err().map(|refusal| refusal.code.name()),
        policy: policy.digest(),
        clearance: start.id,
    };
    Ok(Some((record, decision.map(drop))))
}

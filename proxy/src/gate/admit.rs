//! How a token becomes a clearance at the gate, whichever way it came.

use std::sync::Arc;
use std::time::Duration;

use holdshort_ledger::{Attribution, Commit};
use holdshort_policy::clearance::{self, Clearance, Refused, Verdict, VerifiedClearance};
use holdshort_policy::gate::{Effect, Load, NotAdmitted, RequestId, Subject};
use holdshort_policy::time::Timestamp;

use super::handle::GateHandle;
use super::handoff::{self, JudgedHandoff};
use super::state::GateState;
use crate::http::refusal::{Code, Refusal};

/// How long a deny waits to learn whether it is a repeat. Then it acts, whatever the store does.
const DENY_LOAD_TIMEOUT: Duration = Duration::from_millis(100);

pub struct Admitted {
    pub clearance: Clearance,
    pub duplicate: bool,
    /// The commit that has its record. If that fails, an allow or a start is taken back.
    pub commit: Commit,
}

/// Where a token came from, if it was not simply posted or put in a header.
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
        let status = match refused {
            Refused::Malformed(_) | Refused::UnknownClaim(_) => 400,
            Refused::NotApprover(..) | Refused::ApproversOnly(_) => 403,
            _ => 401,
        };
        token_refusal(refused.code(), status, refused)
    }
}

impl GateHandle {
    /// Verifies a token, acts on it, and returns once what was decided is on disk.
    pub async fn accept(&self, token: &[u8], source: &Source) -> Result<Admitted, Refusal> {
        let admitted = self.admit_or_log(token, source, true).await;
        // A repeat waits too, because the first may not be on disk yet.
        if let Some(commit) =
            admitted.as_ref().map_or_else(|it| it.recorded.as_ref(), |it| Some(&it.commit))
        {
            commit.done().await?;
        }
        let admitted = admitted?;
        if admitted.clearance.verdict.restricts() {
            self.wait_for_replicas(&Subject::of(&admitted.clearance.scope)).await?;
        }
        Ok(admitted)
    }

    /// Verifies a token and acts on it. Its record is queued, and is not on disk yet.
    pub async fn admit(&self, token: &[u8], source: &Source) -> Result<Admitted, Refusal> {
        self.admit_or_log(token, source, false).await
    }

    async fn admit_or_log(
        &self,
        token: &[u8],
        source: &Source,
        flush: bool,
    ) -> Result<Admitted, Refusal> {
        self.verify_and_admit(token, source, flush).await.inspect_err(|refusal| {
            self.metrics.refused_clearance(refusal.code.name());
            tracing::info!(code = refusal.code.name(), "clearance refused");
        })
    }

    async fn verify_and_admit(
        &self,
        token: &[u8],
        source: &Source,
        flush: bool,
    ) -> Result<Admitted, Refusal> {
        let limit = self.limits.max_token_bytes;
        if token.len() > limit {
            let detail = format!("A clearance may have {limit} bytes (--max-token-bytes).");
            return Err(Refusal::new(Code::BodyTooLarge, detail));
        }
        let token = String::from_utf8_lossy(token);
        let token = crate::keyfile::trim_secret(&token);
        // The slow work is done outside the lock, and again if what it rested on has changed.
        loop {
            let policy = self.policy();
            let clearance = clearance::verify(token, policy.keyring(), self.now().wall)?;
            self.refuse_if_revoked(&clearance)?;
            let subject = Subject::of(&clearance.scope);
            if clearance.verdict.restricts() {
                let _ = tokio::time::timeout(DENY_LOAD_TIMEOUT, self.load(&subject)).await;
            } else {
                self.ledger.has_room()?;
            }
            if clearance.verdict == Verdict::Start {
                self.load_latest(subject).await?;
            }
            let parent = self.latest_snapshot(clearance.parent()).await?;
            let handoff = handoff::judge(&clearance, &parent).await;
            let admitted = self.query(|state| {
                let is_current = Arc::ptr_eq(&state.policy, &policy)
                    && state.gate.lineage(clearance.parent())?.1 == parent.basis;
                let admit =
                    || self.admit_locked(state, &clearance, handoff.as_ref(), source, flush);
                is_current.then(admit).transpose()
            });
            if let Some(admitted) = admitted.await? {
                let is_new =
                    admitted.as_ref().map_or_else(|it| it.recorded.is_some(), |it| !it.duplicate);
                if let Some((writer, handoff)) =
                    self.traffic.as_ref().zip(handoff).filter(|_| is_new)
                {
                    handoff.write_to(writer, &clearance, &parent);
                }
                let is_start = admitted.is_ok() && clearance.verdict == Verdict::Start;
                if let Some(run) =
                    clearance.scope.run.as_ref().filter(|_| is_start && policy.has_labels())
                {
                    self.share_labels(run).await?;
                }
                return admitted;
            }
        }
    }

    /// A restored store cannot know whether an earlier allow was spent, or overruled by a deny.
    fn refuse_if_revoked(&self, verified: &VerifiedClearance) -> Result<(), Refusal> {
        let Some(restored) = self.last_restore.filter(|_| verified.verdict == Verdict::Allow)
        else {
            return Ok(());
        };
        let issued = clearance::unverified_claims(verified.token()).and_then(|it| it.iat.as_f64());
        if issued.is_some_and(|issued| Timestamp::from_seconds(issued) >= restored) {
            return Ok(());
        }
        let why = "it was issued before the ledger was restored from a backup; sign a new one";
        Err(token_refusal("expired", 401, why))
    }

    fn admit_locked(
        &self,
        state: &mut GateState,
        clearance: &VerifiedClearance,
        handoff: Option<&JudgedHandoff>,
        source: &Source,
        flush: bool,
    ) -> Result<Result<Admitted, Refusal>, Load> {
        let (now, mut batch) = (self.now(), self.ledger.batch());
        if let Some(JudgedHandoff { record, refusal: Some(refusal) }) = handoff {
            state.gate.knows(&Subject::of(&clearance.scope))?;
            if !state.gate.has_seen(clearance) {
                batch.record(record.clone());
                return Ok(Err(Refusal { recorded: Some(batch.commit()), ..refusal.clone() }));
            }
        }
        let effects = match state.gate.admit_answer(clearance, source.asker, now) {
            Ok(effects) => effects,
            Err(NotAdmitted::Load(load)) => return Err(load),
            Err(NotAdmitted::Conflict(why)) => {
                return Ok(Err(token_refusal("start_conflict", 409, why)));
            }
        };
        let duplicate = effects.first() != Some(&Effect::Admit);
        if !duplicate {
            let by = Some(source.by.clone());
            batch.record(state.clearance_record(clearance, clearance.token().into(), by));
            handoff.into_iter().for_each(|handoff| batch.record(handoff.record.clone()));
        }
        state.carry_out(effects, now, &mut batch);
        let commit = if flush { batch.commit() } else { batch.next_commit() };
        Ok(Ok(Admitted { clearance: Clearance::clone(clearance), duplicate, commit }))
    }
}

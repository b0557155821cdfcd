//! How a token becomes a clearance at the gate, whether it was posted or came in a header.

use std::sync::Arc;
use std::time::Duration;

use holdshort_policy::clearance::{self, Refused, Verdict, VerifiedClearance};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{NotAdmitted, Recall, Subject};

use super::{Desk, Gatekeeper};
use crate::ledger::Event;
use crate::refusal::{Code, Refusal};

/// How long a deny waits to learn whether it is a repeat. Then it acts, whatever the store does.
const DENY_PATIENCE: Duration = Duration::from_millis(100);

pub struct Admitted {
    pub id: Digest,
    pub verdict: Verdict,
    pub duplicate: bool,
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

impl Gatekeeper {
    /// Verifies a token and acts on it. Its record is queued, and not yet on disk.
    pub async fn admit(&self, token: &[u8]) -> Result<Admitted, Refusal> {
        self.verify_and_admit(token).await.inspect_err(|refusal| {
            self.metrics.refused_clearance(refusal.code.name());
            tracing::info!(code = refusal.code.name(), "clearance refused");
        })
    }

    async fn verify_and_admit(&self, token: &[u8]) -> Result<Admitted, Refusal> {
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
                let known = self.informed(|desk| desk.gate.knows(&subject));
                let _ = tokio::time::timeout(DENY_PATIENCE, known).await;
            } else {
                self.ledger.has_room()?;
            }
            let admitted = self.informed(|desk| {
                // Its key may have been taken out of the policy since it was verified.
                let current = Arc::ptr_eq(&desk.rulebook, &rulebook);
                current.then(|| self.admit_at(desk, &clearance)).transpose()
            });
            if let Some(admitted) = admitted.await? {
                return admitted;
            }
        }
    }

    fn admit_at(
        &self,
        desk: &mut Desk,
        clearance: &VerifiedClearance,
    ) -> Result<Result<Admitted, Refusal>, Recall> {
        let now = self.now();
        let effects = match desk.gate.admit(clearance, now) {
            Ok(effects) => effects,
            Err(NotAdmitted::Recall(recall)) => return Err(recall),
            Err(NotAdmitted::Conflict(why)) => {
                return Ok(Err(token_refusal("start_conflict", 409, why)));
            }
        };
        let duplicate = effects.is_empty();
        if !duplicate {
            let profile = clearance.profile.as_deref().cloned().unwrap_or_default();
            let mut batch = self.ledger.batch();
            batch.record(Event::Clearance {
                id: clearance.id,
                guardrail: clearance.guardrail.clone(),
                verdict: clearance.verdict,
                scope: clearance.scope.clone(),
                parent: profile.parent,
                session: profile.session,
                agent: profile.agent,
                policy: desk.rulebook.policy.digest(),
                token: clearance.token().into(),
            });
            desk.carry_out(effects, now, &mut batch);
        }
        Ok(Ok(Admitted { id: clearance.id, verdict: clearance.verdict, duplicate }))
    }
}

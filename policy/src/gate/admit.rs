//! How a verified clearance enters the gate.

use std::sync::Arc;

use super::{Change, Effect, Gate, Recall, Subject};
use crate::clearance::{Clearance, Verdict, VerifiedClearance};
use crate::time::Now;

/// The most parents that a run may have when it starts.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotAdmitted {
    /// Bring these facts, and try again.
    Recall(Recall),
    Conflict(Conflict),
}

/// Why a `start` cannot stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Conflict {
    #[error("the run was already started with other claims, and they cannot be changed")]
    Restarted,
    #[error("the run would be its own parent")]
    Loop,
    #[error("the run would have more than {MAX_DEPTH} parents")]
    TooDeep,
}

impl From<Recall> for NotAdmitted {
    fn from(recall: Recall) -> Self {
        Self::Recall(recall)
    }
}

impl Gate {
    /// Takes in a clearance. The effects begin with [`Effect::Admit`], or are none if it is known.
    ///
    /// A deny or an end is always taken: it must act even when the store cannot be read.
    pub fn admit(
        &mut self,
        verified: &VerifiedClearance,
        now: Now,
    ) -> Result<Vec<Effect>, NotAdmitted> {
        let clearance: &Clearance = verified;
        let subject = Subject::of(&clearance.scope);
        let dossier = if clearance.verdict.restricts() {
            self.memory.open(&subject)
        } else {
            self.memory.complete(&subject)?
        };
        if dossier.has_seen(clearance) {
            return Ok(Vec::new());
        }
        if clearance.verdict == Verdict::Start {
            let claims = |start: &Clearance| (start.guardrail.clone(), start.profile.clone());
            if dossier.start.as_deref().is_some_and(|start| claims(start) != claims(clearance)) {
                return Err(NotAdmitted::Conflict(Conflict::Restarted));
            }
            let parents = self.memory.chain(clearance.parent())?;
            if parents.iter().any(|link| Some(&link.run) == clearance.scope.run.as_ref()) {
                return Err(NotAdmitted::Conflict(Conflict::Loop));
            }
            if parents.len() > MAX_DEPTH {
                return Err(NotAdmitted::Conflict(Conflict::TooDeep));
            }
        }
        let mut effects = vec![Effect::Admit];
        self.memory.change(Change::Clearance(Arc::new(clearance.clone())), &mut effects);
        self.review(self.memory.watchers(&subject), now, &mut effects);
        Ok(effects)
    }
}

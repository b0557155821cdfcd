//! How a verified clearance enters the gate.

use std::sync::Arc;

use super::machine::Affected;
use super::{Change, Effect, Gate, Load, MAX_DEPTH, RequestId, Subject};
use crate::clearance::{Clearance, Verdict, VerifiedClearance};
use crate::time::Now;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotAdmitted {
    /// Load this subject, and try again.
    Load(Load),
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

impl From<Load> for NotAdmitted {
    fn from(load: Load) -> Self {
        Self::Load(load)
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
        self.admit_answer(verified, None, now)
    }

    /// The same, for what a guardrail answered when it was asked about the request `asker`. As an
    /// allow for a whole run it counts for that request, and for no other that it was asked about.
    pub fn admit_answer(
        &mut self,
        verified: &VerifiedClearance,
        asker: Option<RequestId>,
        now: Now,
    ) -> Result<Vec<Effect>, NotAdmitted> {
        let clearance: &Clearance = verified;
        let subject = Subject::of(&clearance.scope);
        let state = if clearance.verdict.restricts() {
            self.cache.open(&subject)
        } else {
            self.cache.complete(&subject)?
        };
        let is_new = !state.has_seen(clearance);
        if is_new && clearance.verdict == Verdict::Start {
            if state.contradicts(clearance) {
                return Err(NotAdmitted::Conflict(Conflict::Restarted));
            }
            let parents = self.cache.chain(clearance.parent())?;
            if parents.iter().any(|link| Some(&link.run) == clearance.scope.run.as_ref()) {
                return Err(NotAdmitted::Conflict(Conflict::Loop));
            }
            if parents.len() > MAX_DEPTH {
                return Err(NotAdmitted::Conflict(Conflict::TooDeep));
            }
        }
        let (clearance, mut effects) = (Arc::new(clearance.clone()), Vec::new());
        // The asker goes first, so that an identical request does not spend its answer.
        let mut affected = Affected::from_iter(asker);
        if is_new {
            effects.push(Effect::Admit);
            let change = Change::Clearance(clearance.clone(), verified.token().into());
            self.cache.change(change, &mut effects);
            affected.extend(self.watchers(&subject).into_iter().filter(|it| Some(*it) != asker));
        }
        if clearance.verdict == Verdict::Allow {
            for id in asker.as_ref().map_or(affected.as_slice(), std::slice::from_ref) {
                self.requests.get_mut(id).into_iter().for_each(|it| it.add_answer(&clearance));
            }
        }
        self.advance(affected, now, &mut effects);
        if let Some((locks, asker)) = self.locks.as_mut().zip(asker)
            && locks.wanted.contains_key(&asker)
        {
            locks.answered.insert(asker);
        }
        Ok(effects)
    }
}

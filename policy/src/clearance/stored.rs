//! What the gate keeps of a verified token.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Authenticated, Profile, Scope, Signer, Stage, Verdict};
use crate::digest::Digest;
use crate::time::Timestamp;

/// The ledger stores its serialised form, so that form must not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clearance {
    pub id: Digest,
    pub guardrail: Arc<str>,
    pub signer: Signer,
    pub verdict: Verdict,
    pub scope: Scope,
    /// The token's `exp` and the leeway. It matters only for an allow.
    pub expires: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Arc<str>>,
    /// Present on a `start`, and on nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Arc<Profile>>,
    /// The named operator whose verdict it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<Arc<Authenticated>>,
}

impl Clearance {
    /// Whether, as an allow, it is spent on one request.
    pub fn is_single_use(&self) -> bool {
        self.scope.key.is_some() || self.scope.request.is_some()
    }

    /// When it may be dropped. Only an allow for a whole run may: if a spent allow were dropped,
    /// a clock that is set back would let it be spent again.
    pub fn forgettable_at(&self) -> Option<Timestamp> {
        (self.verdict == Verdict::Allow && !self.is_single_use()).then_some(self.expires)
    }

    /// The run under which this `start` puts its own.
    pub fn parent(&self) -> Option<&Arc<str>> {
        self.profile.as_ref()?.parent.as_ref()
    }
}

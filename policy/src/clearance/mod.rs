//! Clearances: a guardrail's signed verdict on a run, an idempotency key or one request.

mod claims;
mod keys;
mod token;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::claims::{Audience, Claims, MAX_NAME, Profile, Scope, Stage, Verdict, is_name};
pub use self::keys::{KeyError, Keyring, PublicKey, Signer, pem_block};
pub use self::token::{
    LEEWAY, Refused, VerifiedClearance, authenticate, sign, unverified_claims, verify,
};
use crate::digest::Digest;
use crate::time::Timestamp;

/// What the gate keeps of a verified token. Its serialised form is stored, so it is a format.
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
}

impl Clearance {
    /// Whether, as an allow, it is spent on one request.
    pub fn is_single_use(&self) -> bool {
        self.scope.key.is_some() || self.scope.request.is_some()
    }

    /// When it stops mattering. Only an allow for a whole run does: were a spent allow forgotten,
    /// a clock set back would let it be spent again.
    pub fn forgettable_at(&self) -> Option<Timestamp> {
        (self.verdict == Verdict::Allow && !self.is_single_use()).then_some(self.expires)
    }

    /// The run under which this `start` puts its own.
    pub fn parent(&self) -> Option<&Arc<str>> {
        self.profile.as_ref()?.parent.as_ref()
    }
}

//! The `start` that the sidecar signs itself, for the run of `holdshort run --agent`.

use std::time::Duration;

use anyhow::{Result, anyhow};
use ed25519_dalek::SigningKey;
use holdshort_policy::clearance::{Audience, Claims, Profile, Scope, Verdict, sign};

use super::claims::claims;
use crate::gate::{GateHandle, Source};

pub const ISSUER: &str = "holdshort-run";
/// The token must be valid only when it is admitted. What it says then lasts.
const LIFETIME: Duration = Duration::from_secs(300);

/// Returns once the start is on disk.
pub async fn admit(gate: &GateHandle, key: &SigningKey, run: &str, agent: &str) -> Result<()> {
    let scope = Scope { run: Some(run.into()), key: None, request: None };
    let claims = Claims {
        aud: Audience::One(gate.policy().keyring().audience.clone()),
        profile: Profile { agent: Some(agent.into()), ..Profile::default() },
        ..claims(ISSUER, Verdict::Start, scope, LIFETIME)
    };
    let admitted = gate.accept(sign(&claims, key)?.as_bytes(), &Source::default()).await;
    admitted.map(drop).map_err(|refusal| anyhow!("cannot start the run: {}", refusal.detail))
}

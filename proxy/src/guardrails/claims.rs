//! The claims of a clearance that this program signs.

use std::time::{Duration, SystemTime};

use holdshort_policy::clearance::{Audience, Claims, Profile, Scope, Verdict};

pub fn claims(guardrail: &str, verdict: Verdict, scope: Scope, ttl: Duration) -> Claims {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Claims {
        iss: guardrail.into(),
        aud: Audience::One("holdshort".into()),
        iat: now.as_secs().into(),
        exp: (now + ttl).as_secs().into(),
        nbf: None,
        jti: format!("{:032x}", rand::random::<u128>()),
        verdict,
        scope,
        reason: None,
        stage: None,
        profile: Profile::default(),
        others: Default::default(),
    }
}

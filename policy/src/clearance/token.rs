//! The compact JWT form of a clearance: signing it, and verifying it against a keyring.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use ed25519_dalek::SigningKey;

use super::approval::{self, Signature};
use super::jws::{self, Jws};
use super::{Claims, Clearance, Keyring, PublicKey, Refused, Signer, Verdict};
use crate::digest::Digest;
use crate::time::Timestamp;

/// How far a guardrail's clock may be from ours.
pub const LEEWAY: Duration = Duration::from_secs(30);

/// A clearance whose signature has been checked. Only [`verify`] makes one.
#[derive(Clone, Debug)]
pub struct VerifiedClearance {
    clearance: Clearance,
    token: Box<str>,
}

impl VerifiedClearance {
    pub fn token(&self) -> &str {
        &self.token
    }
}

impl Deref for VerifiedClearance {
    type Target = Clearance;

    fn deref(&self) -> &Clearance {
        &self.clearance
    }
}

fn timestamp(seconds: &serde_json::Number) -> Timestamp {
    Timestamp::from_seconds(seconds.as_f64().unwrap_or_default())
}

/// Checks that a guardrail in `keyring` signed `token`, for our audience, and that it is valid `now`.
pub fn verify(
    token: &str,
    keyring: &Keyring,
    now: Timestamp,
) -> Result<VerifiedClearance, Refused> {
    Ok(VerifiedClearance { clearance: read(token, keyring, Some(now))?, token: token.into() })
}

/// As [`verify`], whatever the time. It is for reading the past, and the gate does not take it.
pub fn authenticate(token: &str, keyring: &Keyring) -> Result<Clearance, Refused> {
    read(token, keyring, None)
}

fn read(token: &str, keyring: &Keyring, now: Option<Timestamp>) -> Result<Clearance, Refused> {
    let jws = Jws::parse(token)?;
    if !jws.is_ed25519() {
        return Err(Refused::Algorithm(jws.header.alg));
    }
    if jws.header.crit.is_some() {
        return Err(Refused::Malformed("no `crit` extension is supported".into()));
    }
    let mut claims: Claims = jws.payload()?;

    let Signature { signer, key, operator } = if jws.header.typ == approval::TYPE {
        approval::open(&jws, &mut claims, keyring)?
    } else {
        let signer = guardrail_signer(&jws, &claims, keyring)?;
        Signature { signer, key: signer, operator: None }
    };
    if !claims.aud.includes(&keyring.audience) {
        return Err(Refused::Audience(keyring.audience.clone()));
    }
    claims.check()?;

    let expires = timestamp(&claims.exp);
    if let Some(now) = now.filter(|_| !claims.verdict.restricts()) {
        let begins =
            timestamp(&claims.iat).max(claims.nbf.as_ref().map(timestamp).unwrap_or_default());
        if now >= expires + LEEWAY {
            return Err(Refused::Expired(now.since(expires).as_secs()));
        }
        if begins > now + LEEWAY {
            return Err(Refused::Premature(begins.since(now).as_secs()));
        }
    }

    Ok(Clearance {
        // The header and signature are left out: the same claims from the same key are one clearance.
        id: Digest::of_fields([key.0.0.as_slice(), jws.payload.as_bytes()]),
        guardrail: claims.iss,
        signer,
        verdict: claims.verdict,
        scope: claims.scope,
        expires: expires + LEEWAY,
        stage: claims.stage,
        reason: claims.reason,
        profile: (claims.verdict == Verdict::Start).then(|| claims.profile.into()),
        operator: operator.map(Arc::new),
    })
}

fn guardrail_signer(jws: &Jws<'_>, claims: &Claims, keyring: &Keyring) -> Result<Signer, Refused> {
    let guardrail = || claims.iss.to_string();
    let keys = keyring.guardrails.get(&claims.iss);
    let keys = keys.ok_or_else(|| Refused::UnknownGuardrail(guardrail()))?;
    let signature = jws.signature()?;
    let key = keys.iter().find(|key| key.verifies(jws.signed, &signature));
    let key = key.ok_or_else(|| Refused::Signature(guardrail()))?;
    if claims.verdict == Verdict::Allow && keyring.roster.quorum(&claims.iss).is_some() {
        return Err(Refused::ApproversOnly(guardrail()));
    }
    Ok(keyring.signer(&claims.iss, key))
}

/// Whether `key` made the token's signature, whatever the token says.
pub fn is_signed_by(token: &str, key: &PublicKey) -> bool {
    let verify = |jws: Jws<'_>| jws.signature().is_ok_and(|it| key.verifies(jws.signed, &it));
    Jws::parse(token).is_ok_and(verify)
}

/// Makes the token for `claims`.
pub fn sign(claims: &Claims, key: &SigningKey) -> Result<String, serde_json::Error> {
    jws::sign("JWT", claims, key)
}

/// What a token says, unchecked. Nothing may be granted on it.
pub fn unverified_claims(token: &str) -> Option<Claims> {
    jws::parse_part("claims", token.split('.').nth(1)?).ok()
}

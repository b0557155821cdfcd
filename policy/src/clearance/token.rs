//! The compact JWT form of a clearance: signing it, and verifying it against a keyring.

use std::ops::Deref;
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::{Signature, Signer as _, SigningKey};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Claims, Clearance, Keyring, Verdict};
use crate::digest::Digest;
use crate::time::Timestamp;

/// How far a guardrail's clock may be from ours.
pub const LEEWAY: Duration = Duration::from_secs(30);

/// Why a token was not accepted. The text completes "The clearance was refused: ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    #[error("it is malformed: {0}")]
    Malformed(String),
    #[error("its claim {0:?} is not known here, so the limit that it sets could not be enforced")]
    UnknownClaim(String),
    #[error("its `alg` is {0:?}; sign it with Ed25519 (`alg` \"EdDSA\")")]
    Algorithm(String),
    #[error("its `iss` is {0:?}, and the policy has no guardrail of that name")]
    UnknownGuardrail(String),
    #[error("its signature was not made by any key of the guardrail {0:?}")]
    Signature(String),
    #[error("its audience (`aud`) is not {0:?}")]
    Audience(String),
    #[error("it expired {0} s ago; sign a new one")]
    Expired(u64),
    #[error("it is not valid for another {0} s; check the guardrail's clock")]
    Premature(u64),
}

impl Refused {
    /// A short, fixed name for programs and metrics.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "malformed",
            Self::UnknownClaim(_) => "unknown_claim",
            Self::Algorithm(_) => "wrong_algorithm",
            Self::UnknownGuardrail(_) => "unknown_guardrail",
            Self::Signature(_) => "bad_signature",
            Self::Audience(_) => "wrong_audience",
            Self::Expired(_) => "expired",
            Self::Premature(_) => "not_yet_valid",
        }
    }
}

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

#[derive(Deserialize)]
struct Header {
    alg: String,
    crit: Option<IgnoredAny>,
}

fn decode(name: &str, part: &str) -> Result<Vec<u8>, Refused> {
    URL_SAFE_NO_PAD
        .decode(part)
        .map_err(|_| Refused::Malformed(format!("its {name} is not unpadded base64url")))
}

fn parse<T: DeserializeOwned>(name: &str, part: &str) -> Result<T, Refused> {
    serde_json::from_slice(&decode(name, part)?)
        .map_err(|error| Refused::Malformed(format!("in its {name}, {error}")))
}

fn timestamp(seconds: &serde_json::Number) -> Timestamp {
    Timestamp::from_seconds(seconds.as_f64().unwrap_or_default())
}

/// Checks that a guardrail in `keyring` signed `token`, for our audience, and that it holds `now`.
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
    let not_a_jwt = || Refused::Malformed("a JWT has three parts, joined by dots".into());
    let (signed, signature) = token.rsplit_once('.').ok_or_else(not_a_jwt)?;
    let (header, payload) = signed.split_once('.').ok_or_else(not_a_jwt)?;

    let header: Header = parse("header", header)?;
    if !matches!(header.alg.as_str(), "EdDSA" | "Ed25519") {
        return Err(Refused::Algorithm(header.alg));
    }
    if header.crit.is_some() {
        return Err(Refused::Malformed("no `crit` extension is supported".into()));
    }
    let claims: Claims = parse("claims", payload)?;

    let keys = keyring.guardrails.get(&claims.iss);
    let keys = keys.ok_or_else(|| Refused::UnknownGuardrail(claims.iss.to_string()))?;
    let key = Signature::from_slice(&decode("signature", signature)?)
        .ok()
        .and_then(|signature| keys.iter().find(|key| key.signed(signed.as_bytes(), &signature)))
        .ok_or_else(|| Refused::Signature(claims.iss.to_string()))?;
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

    let signer = keyring.signer(&claims.iss, key);
    Ok(Clearance {
        // The header and signature are left out: the same claims from the same key are one clearance.
        id: Digest::of_fields([signer.0.0.as_slice(), payload.as_bytes()]),
        guardrail: claims.iss,
        signer,
        verdict: claims.verdict,
        scope: claims.scope,
        expires: expires + LEEWAY,
        stage: claims.stage,
        reason: claims.reason,
        profile: (claims.verdict == Verdict::Start).then(|| claims.profile.into()),
    })
}

/// Makes the token for `claims`.
pub fn sign(claims: &Claims, key: &SigningKey) -> Result<String, serde_json::Error> {
    let header = URL_SAFE_NO_PAD.encode(r#"{"alg":"EdDSA","typ":"JWT"}"#);
    let signed = format!("{header}.{}", URL_SAFE_NO_PAD.encode(serde_json::to_vec(claims)?));
    let signature = URL_SAFE_NO_PAD.encode(key.sign(signed.as_bytes()).to_bytes());
    Ok(format!("{signed}.{signature}"))
}

/// What a token says, unchecked. Nothing may be granted on it.
pub fn unverified_claims(token: &str) -> Option<Claims> {
    parse("claims", token.split('.').nth(1)?).ok()
}

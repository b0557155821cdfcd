//! The tokens with which a named operator reaches the control API.
//!
//! Each kind has its own `typ` and names the policy's audience. So none can be used as another
//! kind, as a clearance, or at a sidecar with another audience.

use std::time::Duration;

use ed25519_dalek::SigningKey;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::clearance::jws::{self, Jws};
use crate::clearance::{Authenticated, Identity, Keyring, LEEWAY, PublicKey};
use crate::digest::Digest;
use crate::time::Timestamp;

/// The claims of one kind of token.
pub trait Purpose: Serialize + DeserializeOwned {
    const TYPE: &'static str;
    /// A token that claims to last longer is refused.
    const LIFETIME: Duration;
}

/// One call to the control API, which an operator signs with their own key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub method: String,
    /// With its query.
    pub path: String,
    pub body_sha256: Digest,
}

impl Purpose for Call {
    const TYPE: &'static str = "holdshort-call+jwt";
    const LIFETIME: Duration = Duration::from_secs(60);
}

/// A sign-in to the console, which a sidecar signs.
#[derive(Serialize, Deserialize)]
pub struct Session {
    pub sub: String,
    pub identity: Identity,
}

impl Purpose for Session {
    const TYPE: &'static str = "holdshort-session+jwt";
    const LIFETIME: Duration = Duration::from_hours(8);
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    aud: String,
    iat: i64,
    exp: i64,
    /// The key that signed it, so that only one signature has to be checked.
    public_key: PublicKey,
    #[serde(flatten)]
    claims: T,
}

/// The text completes "The token was refused: ".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unauthenticated {
    #[error("it is not a token for this purpose")]
    OtherPurpose,
    #[error("it is not signed by a key of any operator in the policy")]
    UnknownKey,
    #[error("it is not signed by this sidecar; replicas must share one --operator-key")]
    OtherSidecar,
    #[error("the policy has no such operator any more")]
    Removed,
    #[error("it is for another audience")]
    Audience,
    #[error("it has expired, or its signer's clock is wrong")]
    Expired,
}

pub fn sign<T: Purpose>(
    claims: T,
    audience: &str,
    now: Timestamp,
    key: &SigningKey,
) -> Result<String, serde_json::Error> {
    let (iat, exp) = (now.0 / 1000, (now + T::LIFETIME).0 / 1000);
    let public_key = key.verifying_key().into();
    jws::sign(T::TYPE, &Envelope { aud: audience.into(), iat, exp, public_key, claims }, key)
}

/// Returns the claims and the key that signed them. The caller must decide whether it trusts that key.
fn open<T: Purpose>(
    token: &str,
    keyring: &Keyring,
    now: Timestamp,
) -> Result<(T, PublicKey), Unauthenticated> {
    let is_fit =
        |jws: &Jws<'_>| jws.header.typ == T::TYPE && jws.is_ed25519() && jws.header.crit.is_none();
    let jws = Jws::parse(token).ok().filter(is_fit).ok_or(Unauthenticated::OtherPurpose)?;
    let Envelope { aud, iat, exp, public_key, claims } =
        jws.payload().map_err(|_| Unauthenticated::OtherPurpose)?;
    if !jws.signature().is_ok_and(|signature| public_key.verifies(jws.signed, &signature)) {
        return Err(Unauthenticated::UnknownKey);
    }
    if aud != keyring.audience {
        return Err(Unauthenticated::Audience);
    }
    let [issued, expires] = [iat, exp].map(|seconds| Timestamp(seconds.saturating_mul(1000)));
    if issued > now + LEEWAY || expires > issued + T::LIFETIME || now >= expires + LEEWAY {
        return Err(Unauthenticated::Expired);
    }
    Ok((claims, public_key))
}

/// Opens a token that a sidecar signed in the course of a sign-in.
pub fn open_own<T: Purpose>(
    token: &str,
    keyring: &Keyring,
    now: Timestamp,
) -> Result<T, Unauthenticated> {
    let (claims, key) = open(token, keyring, now)?;
    let openid = keyring.roster.openid.as_ref().ok_or(Unauthenticated::OtherPurpose)?;
    openid.keys.contains(&key).then_some(claims).ok_or(Unauthenticated::OtherSidecar)
}

/// Says whose bearer token this is. If it is good for one call only, that call is returned too.
pub fn authenticate(
    token: &str,
    keyring: &Keyring,
    now: Timestamp,
) -> Result<(Authenticated, Option<Call>), Unauthenticated> {
    let roster = &keyring.roster;
    match open::<Call>(token, keyring, now) {
        Ok((call, key)) => {
            let name = roster.with_key(&key).ok_or(Unauthenticated::UnknownKey)?.clone();
            Ok((Authenticated { name, identity: None }, Some(call)))
        }
        Err(Unauthenticated::OtherPurpose) => {
            let Session { sub, identity } = open_own(token, keyring, now)?;
            let name = roster.with_identity(&identity).filter(|name| ***name == *sub);
            let name = name.ok_or(Unauthenticated::Removed)?.clone();
            Ok((Authenticated { name, identity: Some(identity) }, None))
        }
        Err(why) => Err(why),
    }
}

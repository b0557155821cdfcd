//! The public keys that each guardrail signs with.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::pkcs8::DecodePublicKey as _;
use ed25519_dalek::{Signature, VerifyingKey};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{OpenId, Operator, Roster};
use crate::digest::Digest;

/// An Ed25519 public key. In records it is the `x` of its JWK (RFC 8037).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("it holds a private key; name the public one, which ends in .pub.pem")]
    Private,
    #[error("it is not an Ed25519 public key in PEM form; `holdshort keygen` makes one")]
    Unreadable,
}

/// The PEM block of a file, without the BOM, indentation and blank lines that editors add.
pub fn pem_block(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

impl PublicKey {
    pub fn from_pem(text: &str) -> Result<Self, KeyError> {
        if text.contains("PRIVATE KEY-----") {
            return Err(KeyError::Private);
        }
        let key = VerifyingKey::from_public_key_pem(&pem_block(text));
        key.ok().filter(|key| !key.is_weak()).map(Self).ok_or(KeyError::Unreadable)
    }

    pub(crate) fn verifies(&self, text: &str, signature: &[u8]) -> bool {
        Signature::from_slice(signature)
            .and_then(|it| self.0.verify_strict(text.as_bytes(), &it))
            .is_ok()
    }
}

impl From<VerifyingKey> for PublicKey {
    fn from(key: VerifyingKey) -> Self {
        Self(key)
    }
}

impl Serialize for PublicKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&URL_SAFE_NO_PAD.encode(self.0.as_bytes()))
    }
}

impl<'de> Deserialize<'de> for PublicKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = URL_SAFE_NO_PAD.decode(String::deserialize(deserializer)?);
        let key = bytes.ok().and_then(|bytes| VerifyingKey::try_from(bytes.as_slice()).ok());
        key.map(Self).ok_or_else(|| serde::de::Error::custom("not an Ed25519 public key"))
    }
}

/// Identifies one key of one guardrail, for one audience. An allow counts only while the policy in
/// force still has its signer, so taking a key out of the policy withdraws what that key allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Signer(pub Digest);

/// Whose signatures count: the audience, each guardrail's keys, and the operators.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyring {
    pub audience: String,
    pub guardrails: BTreeMap<Arc<str>, Vec<PublicKey>>,
    #[serde(flatten)]
    pub roster: Roster,
}

/// What the gate needs of a keyring, to say which allows count.
#[derive(Clone, Debug, Default)]
pub struct Signers {
    pub(crate) all: HashSet<Signer>,
    pub(crate) roster: Roster,
}

impl Keyring {
    pub(super) fn signer(&self, guardrail: &str, key: &PublicKey) -> Signer {
        let fields = [self.audience.as_bytes(), guardrail.as_bytes(), key.0.as_bytes()];
        Signer(Digest::of_fields(fields))
    }

    pub(super) fn key_signer(&self, guardrail: &str, operator: &str, key: &PublicKey) -> Signer {
        let Signer(base) = self.signer(guardrail, key);
        Signer(Digest::of_fields([&base.0, operator.as_bytes()]))
    }

    /// It changes with the account that the policy gives the operator, as a key's does with the key.
    pub(super) fn openid_signer(
        &self,
        guardrail: &str,
        (name, operator): (&str, &Operator),
        openid: &OpenId,
        key: &PublicKey,
    ) -> Signer {
        let Signer(base) = self.key_signer(guardrail, name, key);
        let account = operator.subject.as_ref().or(operator.email.as_ref());
        let account = account.map(String::as_bytes).unwrap_or_default();
        Signer(Digest::of_fields([&base.0, openid.issuer.as_bytes(), account]))
    }

    /// The signers whose allows count. A guardrail that names its approvers has no others.
    pub fn signers(&self) -> impl Iterator<Item = Signer> {
        let unnamed = self.guardrails.iter().filter(|(name, _)| self.roster.quorum(name).is_none());
        unnamed
            .flat_map(move |(name, keys)| keys.iter().map(move |key| self.signer(name, key)))
            .chain(self.roster.quorums.keys().flat_map(|guardrail| self.approvers(guardrail)))
    }

    fn approvers(&self, guardrail: &str) -> Vec<Signer> {
        let Roster { operators, openid, .. } = &self.roster;
        let mut signers = Vec::new();
        for (name, operator) in operators {
            if self.roster.may_approve(name, guardrail) {
                signers.extend(operator.keys.iter().map(|it| self.key_signer(guardrail, name, it)));
                signers.extend(openid.iter().flat_map(|openid| {
                    let keys = openid.keys.iter();
                    keys.map(|key| self.openid_signer(guardrail, (name, operator), openid, key))
                }));
            }
        }
        signers
    }

    pub fn in_force(&self) -> Arc<Signers> {
        Signers { all: self.signers().collect(), roster: self.roster.clone() }.into()
    }
}

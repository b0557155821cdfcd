//! Whose signatures count under a policy.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{OpenId, Operator, PublicKey, Roster};
use crate::digest::Digest;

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
        let fields = [self.audience.as_bytes(), guardrail.as_bytes(), key.as_bytes()];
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

//! The named operators, and whose approvals each guardrail counts. A policy's record has all of
//! this, so it is a format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::PublicKey;

/// Each role may do all that the one before it may.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OperatorRole {
    Viewer,
    #[default]
    Approver,
    Admin,
}

impl fmt::Display for OperatorRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Viewer => "viewer",
            Self::Approver => "approver",
            Self::Admin => "admin",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operator {
    pub role: OperatorRole,
    pub keys: Vec<PublicKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// Their `sub` at the OpenID provider. If it is given, a sign-in must have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// Further names that a run's `user` may give them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<String>,
}

/// What a guardrail with `operator: true` needs before it has cleared a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quorum {
    /// With none named, any operator but a viewer may approve, and so may the shared token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approvers: Option<BTreeSet<Arc<str>>>,
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenId {
    pub issuer: String,
    pub client_id: String,
    /// The sidecars' keys, which sign for those who have signed in.
    pub keys: Vec<PublicKey>,
}

/// Whom an OpenID provider vouched for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub iss: String,
    pub sub: String,
    /// It is present only if the provider had verified it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
}

/// An operator who has proved who they are: by their own key, or by signing in as `identity`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authenticated {
    pub name: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub operators: BTreeMap<Arc<str>, Operator>,
    /// By guardrail.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub quorums: BTreeMap<Arc<str>, Quorum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openid: Option<OpenId>,
}

/// Whether two names could mean the same person.
pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

impl Operator {
    fn has_identity(&self, identity: &Identity) -> bool {
        // Only ASCII is folded, or an address with a look-alike letter could pass for this one.
        let emails = self.email.as_ref().zip(identity.email.as_ref());
        match &self.subject {
            Some(subject) => *subject == identity.sub,
            None => emails.is_some_and(|(own, given)| own.eq_ignore_ascii_case(given)),
        }
    }
}

impl Roster {
    pub fn role(&self, operator: &str) -> Option<OperatorRole> {
        Some(self.operators.get(operator)?.role)
    }

    pub fn with_key(&self, key: &PublicKey) -> Option<&Arc<str>> {
        self.operators.iter().find(|(_, it)| it.keys.contains(key)).map(|(name, _)| name)
    }

    /// An identity that fits two operators is neither's, as one person could then count twice.
    pub fn with_identity(&self, identity: &Identity) -> Option<&Arc<str>> {
        self.openid.as_ref().filter(|openid| openid.issuer == identity.iss)?;
        let mut fitting = self.operators.iter().filter(|(_, it)| it.has_identity(identity));
        fitting.next().filter(|_| fitting.next().is_none()).map(|(name, _)| name)
    }

    /// How many people must approve, if the guardrail names its approvers.
    pub fn quorum(&self, guardrail: &str) -> Option<usize> {
        self.quorums.get(guardrail).filter(|it| it.approvers.is_some()).map(|it| it.size)
    }

    pub fn may_approve(&self, operator: &str, guardrail: &str) -> bool {
        let is_named =
            |quorum: &Quorum| quorum.approvers.as_ref().is_none_or(|it| it.contains(operator));
        self.role(operator) >= Some(OperatorRole::Approver)
            && self.quorums.get(guardrail).is_some_and(is_named)
    }

    pub fn may_deny(&self, operator: &str, guardrail: &str) -> bool {
        self.may_approve(operator, guardrail)
            || self.role(operator) == Some(OperatorRole::Admin)
                && self.quorums.contains_key(guardrail)
    }

    /// Whether a run whose signed `user` is this acts for `operator`.
    pub fn is_user(&self, operator: &Authenticated, user: &str) -> bool {
        let listed = self.operators.get(&operator.name).into_iter();
        let listed = listed.flat_map(|it| it.email.iter().chain(&it.subject).chain(&it.users));
        let verified = operator.identity.iter().flat_map(|it| it.email.iter().chain([&it.sub]));
        let mut names = listed.chain(verified).map(String::as_str).chain([&*operator.name]);
        names.any(|name| is_same_name(name, user))
    }
}

//! What the rules answer: the terms on which an action may go ahead, or why it may not.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::guardrail::{Hold, Screen};
use crate::labels::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "most actions pass, and a box would cost each one")]
pub enum Decision {
    Pass(Terms),
    Refuse(Rejection),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// The strictest rule that applied.
    pub rule: Arc<str>,
    pub request: Option<Hold>,
    pub response: Option<Hold>,
    pub screen: Option<Screen>,
    /// No rule grants it, and it passes only because the sidecar is learning.
    pub is_uncovered: bool,
    pub reach: Reach,
    pub upstream_honours_keys: bool,
    /// Indexes into the policy's injections.
    pub inject: Vec<usize>,
    /// The action may be released only if every one of these fits its budget.
    pub charges: Vec<Charge>,
    pub shadow: Vec<Shadow>,
    pub matched: Option<Box<Matched>>,
    /// The labels that its answer gives the run.
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub name: Arc<str>,
    pub rule: Arc<str>,
    /// If the rule only may apply, the run gets the label, but `seen` is in doubt about the content.
    pub is_certain: bool,
}

impl Label {
    pub fn source(&self) -> Source {
        Source { label: self.name.clone(), rule: Some(self.rule.clone()), ..Source::default() }
    }
}

/// The values of the rules' `record`, by name. Each is text, a number, a boolean or null.
pub type Fields = BTreeMap<Arc<str>, serde_json::Value>;

/// What an action's records say of the rules, besides the name of the one that decided.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matched {
    /// Every enforced rule that matched. It is empty if only the one that decided did.
    pub rules: Vec<Arc<str>>,
    pub fields: Fields,
}

/// Who has an allowance of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Per {
    Run,
    Session,
    Agent,
    User,
}

impl Per {
    /// It is part of an account's key in the store, so it is a format.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Session => "session",
            Self::Agent => "agent",
            Self::User => "user",
        }
    }
}

/// What an action takes from one allowance when it is released.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charge {
    pub budget: Arc<str>,
    pub per: Per,
    /// The run, session, agent or user. Callers that lack one of the first three share the empty name.
    pub subject: Arc<str>,
    pub amount: u64,
    pub limit: u64,
    /// Without a window, what is spent never comes back.
    pub window: Option<Duration>,
    /// The statuses of the answers that give it back.
    pub free_statuses: Arc<[u16]>,
    pub reason: Option<String>,
}

/// What a rule in shadow mode would have done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shadow {
    pub rule: Arc<str>,
    pub would: Would,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Would {
    Allow,
    Hold,
    Deny,
    /// It could not be evaluated, which would have dropped the action.
    Fail,
}

/// Which addresses may be dialled. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Public,
    /// The rule names the host exactly, or says `private: true`.
    Private,
    /// The rule names this very address, so it may be link-local too.
    Literal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub kind: RejectionKind,
    pub rule: Option<Arc<str>>,
    /// Written for a model. It quotes only the request's method, host, path and tool.
    pub detail: String,
    pub shadow: Vec<Shadow>,
    pub matched: Option<Box<Matched>>,
}

impl Rejection {
    pub(super) fn new(kind: RejectionKind, detail: impl Into<String>) -> Self {
        Self { kind, rule: None, detail: detail.into(), shadow: Vec::new(), matched: None }
    }

    pub(super) fn denied(detail: impl Into<String>) -> Self {
        Self::new(RejectionKind::PolicyDenied, detail)
    }

    pub(super) fn error(detail: impl Into<String>) -> Self {
        Self::new(RejectionKind::PolicyError, detail)
    }

    pub(super) fn malformed(detail: impl Into<String>) -> Self {
        Self::new(RejectionKind::BadRequest, detail)
    }

    pub(super) fn ambiguous(detail: impl Into<String>) -> Self {
        Self::new(RejectionKind::AmbiguousRequest, detail)
    }

    pub(super) fn by(self, rule: &Arc<str>) -> Self {
        Self { rule: Some(rule.clone()), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectionKind {
    PolicyDenied,
    PolicyError,
    BadRequest,
    AmbiguousRequest,
    BodyTooLarge,
    UnsupportedEncoding,
}

impl RejectionKind {
    /// The `code` of the answer.
    pub fn code(self) -> &'static str {
        match self {
            Self::PolicyDenied => "policy_denied",
            Self::PolicyError => "policy_error",
            Self::BadRequest => "bad_request",
            Self::AmbiguousRequest => "ambiguous_request",
            Self::BodyTooLarge => "body_too_large",
            Self::UnsupportedEncoding => "unsupported_encoding",
        }
    }
}

//! The parts that several kinds of record share.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdshort_policy::clearance::{Authenticated, Identity, Scope, Stage};
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Fields, Shadow};
use serde::Serialize;

/// What the records of one request say about it. It has no credential, and of the body and the query
/// only what a rule records.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RequestFields {
    pub receipt: Arc<str>,
    #[serde(flatten)]
    pub scope: Scope,
    /// Its digest without the parts that a client makes anew for a retry, if it has such parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Digest>,
    /// Its action digest without its run, if it has a signed session and the policy has a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<Digest>,
    /// The digest of its session, user and content. A verifier derives it from the signed starts.
    #[serde(skip)]
    pub session_action: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Arc<str>>,
    /// From the run's signed `start`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span_id: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Arc<str>>,
    /// Every rule that matched. It is empty if only `rule` did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Arc<str>>,
    /// The values of the rules' `record`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: Fields,
    /// No rule grants it, and it may pass only because the sidecar is learning.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uncovered: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<Digest>,
    /// For a tool call in a model's answer, the receipt of that answer's request. For an adapter's
    /// report of such a call, the receipt under which the call was charged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_receipt: Option<Arc<str>>,
    /// Which window of a screened answer this is about. Then `request` is that window's digest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shadow: Vec<Shadow>,
    /// What it takes from each budget if it is sent.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub charges: BTreeMap<Arc<str>, u64>,
    /// The labels that its run had, if a rule could have asked about them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Arc<str>>,
    /// The labels under which its release stores something.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub label: Vec<Arc<str>>,
}

impl RequestFields {
    /// Leaves out what only a request's hold and its decision need to say.
    pub(crate) fn shorten(self: &mut Arc<Self>) {
        if self.user.is_some() || !self.rules.is_empty() || !self.fields.is_empty() {
            let it = Arc::make_mut(self);
            (it.user, it.rules, it.fields) = Default::default();
        }
    }
}

/// Who did something at the console, the command line or the API, and why, if they said.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Attribution {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Arc<str>>,
    #[serde(flatten)]
    pub check: Option<CheckFields>,
    #[serde(flatten)]
    pub operator: Option<OperatorFields>,
}

impl Attribution {
    pub fn of_operator(operator: &Authenticated, why: Option<Arc<str>>) -> Self {
        let Authenticated { name, identity } = operator.clone();
        let signed_for = identity.as_ref().map(|_| "openid");
        let fields = OperatorFields { operator: name.clone(), signed_for, identity };
        Self { who: Some(name), why, check: None, operator: Some(fields) }
    }
}

/// Names an operator who proved who they are, which `who` alone does not say.
#[derive(Clone, Debug, Serialize)]
pub struct OperatorFields {
    operator: Arc<str>,
    /// Says that the sidecar acted for an identity that it had verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    signed_for: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<Identity>,
}

/// Whose allowance a record is about.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Holder {
    Run(Arc<str>),
    Session(Arc<str>),
    Agent(Arc<str>),
    User(Arc<str>),
}

/// Says that the sidecar signed a clearance for a check, and on what reply.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "signed_for", rename = "check")]
pub struct CheckFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<Digest>,
}

impl CheckFields {
    /// The token's `sub`, which puts the digest under the signature.
    pub fn subject(&self) -> String {
        self.reply.map_or("check".into(), |reply| format!("check:{reply}"))
    }
}

/// What a release or a replay rests on.
#[derive(Clone, Debug, Serialize)]
pub struct ReleaseFields {
    pub stage: Stage,
    pub required: Arc<[Arc<str>]>,
    pub clearances: Vec<Digest>,
    pub held_us: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeKind {
    /// The whole answer came.
    Answered,
    /// The answer began, and did not end.
    Cut,
    NotSent,
    /// It was sent, or may have been, and no answer came.
    Unknown,
}

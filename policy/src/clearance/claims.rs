//! What a clearance says, and which combinations of claims make sense.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Refused;
use crate::digest::Digest;

/// The longest run id, idempotency key or name, in bytes.
pub const MAX_NAME: usize = 255;
/// A stored start is nested deeper than its token, and must still be within the parser's limit.
const MAX_ARGS_NESTING: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Start,
    Allow,
    Deny,
    End,
}

impl Verdict {
    /// A deny or an end only takes authority away, so neither is refused for its age or its claims.
    pub fn restricts(self) -> bool {
        matches!(self, Self::Deny | Self::End)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Allow => "allow",
            Self::Deny => "deny",
            Self::End => "end",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// Where a hold happens: before the request goes upstream, or before its answer comes back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Request,
    Response,
}

/// The names that a request goes by, or those that a clearance covers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Digest>,
}

/// What a `start` says about its run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "`aud` must be a string or a list of strings")]
pub enum Audience {
    One(String),
    Several(Vec<String>),
}

impl Audience {
    pub(super) fn includes(&self, audience: &str) -> bool {
        match self {
            Self::One(name) => name == audience,
            Self::Several(names) => names.iter().any(|name| name == audience),
        }
    }
}

/// A token's payload.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claims {
    pub iss: Arc<str>,
    pub aud: Audience,
    pub iat: serde_json::Number,
    pub exp: serde_json::Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nbf: Option<serde_json::Number>,
    pub jti: String,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub scope: Scope,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    #[serde(flatten)]
    pub profile: Profile,
    #[serde(flatten)]
    pub others: BTreeMap<String, Value>,
}

/// Whether a header could carry `name` unchanged, so that a clearance and a request agree on it.
pub fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len())
        && name.trim() == name
        && name.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
}

fn nesting(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}

impl Claims {
    /// Refuses claims that cover nothing, or that say something which would be ignored.
    pub fn check(&self) -> Result<(), Refused> {
        let malformed = |why: String| Err(Refused::Malformed(why));
        let Scope { run, key, request } = &self.scope;
        for (claim, name) in [("run", run), ("key", key), ("parent", &self.profile.parent)] {
            if name.as_deref().is_some_and(|name| !is_name(name)) {
                return malformed(format!(
                    "`{claim}` must be 1 to {MAX_NAME} printable ASCII characters, with no space \
                     at either end"
                ));
            }
        }
        if self.jti.is_empty() {
            return malformed("`jti` is empty".into());
        }
        if self.scope == Scope::default() {
            return malformed("it covers nothing: give `run`, `key` or `request`".into());
        }
        let whole_run = key.is_none() && request.is_none();
        if matches!(self.verdict, Verdict::Start | Verdict::End) && !whole_run {
            return malformed(format!(
                "`{}` is about a whole run: give `run`, and no `key` or `request`",
                self.verdict
            ));
        }
        if self.verdict.restricts() {
            return Ok(());
        }
        if let Some(claim) = self.others.keys().find(|claim| *claim != "sub") {
            return Err(Refused::UnknownClaim(claim.clone()));
        }
        if self.profile.args.as_ref().is_some_and(|args| nesting(args) > MAX_ARGS_NESTING) {
            return malformed(format!("`args` may be nested {MAX_ARGS_NESTING} levels deep"));
        }
        if self.verdict == Verdict::Allow && self.profile != Profile::default() {
            return malformed(
                "`agent`, `user`, `session`, `parent` and `args` belong on a `start`; on an allow \
                 they would limit nothing"
                    .into(),
            );
        }
        Ok(())
    }
}

//! The shape of a policy file. `deploy/policies/policy.schema.json` describes it to editors.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_saphyr::{Location, Spanned};

use super::scalar::{as_typed, spanned};
use super::yaml::{Given, List, Text};
use crate::clearance::{OperatorRole, Stage};
use crate::rules::ClientAuth;
use crate::rules::NonText;
use crate::rules::{Counts, Per};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a policy, which begins with `version: 1`")]
pub struct File {
    #[serde(deserialize_with = "spanned")]
    pub version: Spanned<u64>,
    #[serde(default)]
    pub owner: Given<String>,
    #[serde(default)]
    pub audience: Given<String>,
    #[serde(default)]
    pub include: Given<List>,
    #[serde(default)]
    pub guardrails: Given<BTreeMap<String, Spanned<Guardrail>>>,
    #[serde(default)]
    pub operators: Given<BTreeMap<String, Spanned<Operator>>>,
    #[serde(default)]
    pub openid: Given<OpenId>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    #[serde(default)]
    pub handoffs: Given<Vec<Handoff>>,
    #[serde(default)]
    pub budgets: Vec<Budget>,
    #[serde(default)]
    pub breakers: Vec<Breaker>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guardrail {
    pub keys: Given<List>,
    pub ask: Given<String>,
    pub check: Given<Check>,
    pub timeout: Given<String>,
    pub operator: Given<bool>,
    pub approvers: Given<List>,
    pub quorum: Given<usize>,
    pub webhook: Given<String>,
    pub verdict_webhook: Given<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Operator {
    pub keys: Given<List>,
    pub groups: Given<List>,
    pub role: Given<OperatorRole>,
    pub email: Given<String>,
    pub subject: Given<String>,
    pub users: Given<List>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpenId {
    pub issuer: Text,
    pub client_id: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    pub preset: Given<String>,
    pub url: Given<String>,
    pub auth: Given<Auth>,
    pub options: Given<BTreeMap<String, Spanned<serde_json::Value>>>,
    pub send: Given<String>,
    pub allow_if: Given<String>,
    pub max_chars: Given<usize>,
    pub roles: Given<List>,
    pub non_text: Given<NonText>,
    pub cache: Given<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Auth {
    pub header: Given<String>,
    pub prefix: Given<String>,
    pub file: Given<String>,
    pub env: Given<String>,
    pub plain_http: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Match {
    pub host: Given<List>,
    pub method: Given<List>,
    pub path: Given<List>,
    pub agent: Given<List>,
    pub tool: Given<List>,
    pub mcp_method: Given<List>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Allow,
    Hold,
    Deny,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Upgrade {
    Websocket,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Idempotency {
    Upstream,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: Text,
    #[serde(default)]
    pub owner: Given<String>,
    #[serde(default)]
    pub intent: Given<String>,
    #[serde(rename = "match")]
    pub matches: Spanned<Match>,
    #[serde(default)]
    pub except: Given<Match>,
    #[serde(default)]
    pub when: Given<String>,
    #[serde(deserialize_with = "spanned")]
    pub action: Spanned<Action>,
    #[serde(default)]
    pub reason: Given<String>,
    #[serde(default)]
    pub shadow: Given<bool>,
    #[serde(default)]
    pub require: Given<List>,
    #[serde(default)]
    pub stage: Given<Stage>,
    #[serde(default)]
    pub timeout: Given<String>,
    #[serde(default)]
    pub fallback: Given<BTreeMap<String, Text>>,
    #[serde(default)]
    pub screen: Given<Screen>,
    #[serde(default)]
    pub judge_tool_calls: Given<bool>,
    #[serde(default)]
    pub record: Given<BTreeMap<String, Text>>,
    #[serde(default)]
    pub label: Given<List>,
    #[serde(default)]
    pub private: Given<bool>,
    #[serde(default)]
    pub tunnel: Given<bool>,
    #[serde(default)]
    pub upgrade: Given<Upgrade>,
    #[serde(default)]
    pub idempotency: Given<Idempotency>,
    #[serde(default)]
    pub inject: Given<Inject>,
}

impl Rule {
    /// The place of `stage: response`, if the rule has it.
    pub fn response_stage(&self) -> [(&str, Option<Location>); 1] {
        let is_response = self.stage.value() == Some(&Stage::Response);
        [("stage: response", self.stage.place().filter(|_| is_response))]
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screen {
    pub require: Given<List>,
    pub window: Given<usize>,
    pub timeout: Given<String>,
    pub format: Given<ScreenFormat>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum ScreenFormat {
    Model,
    Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Inject {
    pub header: Given<String>,
    pub prefix: Given<String>,
    pub file: Given<String>,
    pub env: Given<String>,
    pub oauth: Given<OAuth>,
    pub aws: Given<Aws>,
    #[serde(deserialize_with = "as_typed")]
    pub plain_http: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "`{ file: PATH }` or `{ env: NAME }`")]
pub struct Secret {
    pub file: Given<String>,
    pub env: Given<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OAuth {
    pub token_url: Text,
    pub client_id: Text,
    pub client_secret: Spanned<Secret>,
    #[serde(default)]
    pub client_auth: Given<ClientAuth>,
    #[serde(default)]
    pub scopes: Given<List>,
    #[serde(default)]
    pub audience: Given<String>,
    #[serde(default)]
    pub resource: Given<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aws {
    pub region: Text,
    pub service: Text,
    pub access_key_id: Spanned<Secret>,
    pub secret_access_key: Spanned<Secret>,
    #[serde(default)]
    pub session_token: Given<Secret>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handoff {
    pub name: Text,
    #[serde(default)]
    pub owner: Given<String>,
    #[serde(default)]
    pub intent: Given<String>,
    #[serde(default)]
    pub from: Given<List>,
    #[serde(default)]
    pub to: Given<List>,
    #[serde(default)]
    pub when: Given<String>,
    #[serde(deserialize_with = "spanned")]
    pub action: Spanned<Action>,
    #[serde(default)]
    pub widen: Given<bool>,
    #[serde(default)]
    pub reason: Given<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    pub name: Text,
    #[serde(default)]
    pub owner: Given<String>,
    #[serde(default)]
    pub intent: Given<String>,
    #[serde(rename = "match")]
    pub matches: Spanned<Match>,
    #[serde(default)]
    pub except: Given<Match>,
    #[serde(default)]
    pub when: Given<String>,
    #[serde(deserialize_with = "as_typed")]
    pub per: Per,
    #[serde(default)]
    pub sum: Given<String>,
    #[serde(deserialize_with = "as_typed")]
    pub limit: u64,
    #[serde(default)]
    pub window: Given<String>,
    #[serde(default)]
    pub free_statuses: Given<Vec<Given<u64>>>,
    #[serde(default)]
    pub shared: Given<bool>,
    #[serde(default)]
    pub reason: Given<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Breaker {
    pub name: Text,
    #[serde(deserialize_with = "as_typed")]
    pub counts: Counts,
    #[serde(default)]
    pub host: Given<List>,
    #[serde(deserialize_with = "spanned")]
    pub after: Spanned<u32>,
    pub window: Text,
    pub pause: Text,
}

//! All that the ledger knows of one request. Its JSON and its names are public.

use std::sync::Arc;

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Fields, RowValue, Shadow};
use holdshort_policy::time::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::evidence::Entry;
use crate::evidence::prefix::spelt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Answered,
    Cut,
    NotSent,
    /// It was released, and no record says that it was answered or that it was not sent.
    #[serde(other)]
    Unknown,
}

/// How a request that was released ended.
#[derive(Serialize, Deserialize)]
pub(super) struct Ending {
    #[serde(default = "not_sent")]
    outcome: Outcome,
    status: Option<u16>,
    code: Option<String>,
}

/// A drop has no `outcome` of its own.
fn not_sent() -> Outcome {
    Outcome::NotSent
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Row {
    /// When it was decided.
    pub time: String,
    pub event: String,
    /// Whether it was sent, or may have been.
    pub sent: bool,
    pub outcome: Outcome,
    pub status: Option<u16>,
    pub code: Option<String>,
    pub fields: Fields,
    /// The operators who proved who they are.
    pub approvers: Vec<Arc<str>>,
    /// The names that people gave along with the shared token.
    pub unverified_approvers: Vec<Arc<str>>,
    pub guardrails: Vec<Arc<str>>,
    pub user: Option<Arc<str>>,
    pub agent: Option<Arc<str>>,
    pub method: Option<String>,
    pub host: Option<String>,
    pub port: Option<u16>,
    pub path: Option<String>,
    pub tool: Option<String>,
    pub rule: Option<String>,
    pub rules: Vec<Arc<str>>,
    pub shadow: Vec<Shadow>,
    pub key: Option<Arc<str>>,
    pub session: Option<Arc<str>>,
    pub run: Option<Arc<str>>,
    pub receipt: Option<String>,
    pub parent_receipt: Option<String>,
    pub policy: Option<Digest>,
    pub log: i64,
    pub seq: u64,
}

impl Row {
    pub const NAMES: &[&str] = &[
        "time",
        "event",
        "sent",
        "outcome",
        "status",
        "code",
        "fields",
        "approvers",
        "unverified_approvers",
        "guardrails",
        "user",
        "agent",
        "method",
        "host",
        "port",
        "path",
        "tool",
        "rule",
        "rules",
        "shadow",
        "key",
        "session",
        "run",
        "receipt",
        "parent_receipt",
        "policy",
        "log",
        "seq",
    ];
    /// The names whose values come from other records than the decision.
    pub(super) const JOINED: &[&str] =
        &["sent", "outcome", "status", "code", "approvers", "unverified_approvers"];

    pub(super) fn of(decision: Entry) -> Self {
        let sent = matches!(&*decision.event, "allow" | "release");
        let only = decision.rule.as_deref().filter(|_| decision.rules.is_empty()).map(Arc::from);
        Self {
            time: spelt(decision.time),
            event: decision.event,
            sent,
            outcome: if sent { Outcome::Unknown } else { Outcome::NotSent },
            status: None,
            code: decision.code,
            fields: decision.fields,
            approvers: Vec::new(),
            unverified_approvers: Vec::new(),
            guardrails: decision.required,
            user: decision.user,
            agent: decision.agent,
            method: decision.method,
            host: decision.host,
            port: decision.port,
            path: decision.path,
            tool: decision.tool,
            rule: decision.rule,
            rules: only.map_or(decision.rules, |rule| vec![rule]),
            shadow: decision.shadow,
            key: decision.key,
            session: decision.session,
            run: decision.run,
            receipt: decision.receipt,
            parent_receipt: decision.parent_receipt,
            policy: decision.policy,
            log: decision.log,
            seq: decision.seq,
        }
    }

    pub(super) fn end(&mut self, Ending { outcome, status, code }: Ending) {
        (self.outcome, self.status, self.code) = (outcome, status, code);
        self.sent = outcome != Outcome::NotSent;
    }

    /// The value of one of [`Self::NAMES`]. Text that it lacks is empty, and a number is null.
    pub fn get(&self, name: &str) -> Value {
        let text = |text: Option<&str>| text.unwrap_or_default().into();
        match name {
            "time" => text(Some(&self.time)),
            "event" => text(Some(&self.event)),
            "sent" => self.sent.into(),
            "outcome" => json!(self.outcome),
            "status" => self.status.into(),
            "code" => text(self.code.as_deref()),
            "fields" => {
                let given = self.fields.iter().filter(|(_, value)| !value.is_null());
                given.map(|(name, value)| (&**name, value.clone())).collect()
            }
            "approvers" => json!(self.approvers),
            "unverified_approvers" => json!(self.unverified_approvers),
            "guardrails" => json!(self.guardrails),
            "user" => text(self.user.as_deref()),
            "agent" => text(self.agent.as_deref()),
            "method" => text(self.method.as_deref()),
            "host" => text(self.host.as_deref()),
            "port" => self.port.into(),
            "path" => text(self.path.as_deref()),
            "tool" => text(self.tool.as_deref()),
            "rule" => text(self.rule.as_deref()),
            "rules" => json!(self.rules),
            "shadow" => json!(self.shadow),
            "key" => text(self.key.as_deref()),
            "session" => text(self.session.as_deref()),
            "run" => text(self.run.as_deref()),
            "receipt" => text(self.receipt.as_deref()),
            "parent_receipt" => text(self.parent_receipt.as_deref()),
            "policy" => self.policy.map(|it| it.to_string()).unwrap_or_default().into(),
            "log" => self.log.into(),
            "seq" => self.seq.into(),
            _ => Value::Null,
        }
    }

    pub(super) fn variable(&self, name: &str) -> RowValue {
        match (name == "time").then(|| humantime::parse_rfc3339(&self.time)) {
            Some(Ok(time)) => RowValue::Time(Timestamp::from(time)),
            _ => RowValue::Json(self.get(name)),
        }
    }
}

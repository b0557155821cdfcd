//! A parsed record. Unknown fields and events are ignored, so that newer ledgers can be read.

use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use holdshort_policy::clearance::{Identity, Scope, Verdict};
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::{Fields, Shadow};
use serde::{Deserialize, Deserializer};

use crate::IndexKey;

#[derive(Clone, Debug, Deserialize)]
pub struct Entry {
    /// The record exactly as it was hashed.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub log: i64,

    pub seq: u64,
    #[serde(deserialize_with = "rfc3339")]
    pub time: SystemTime,
    pub event: String,
    pub prev: Option<String>,
    pub policy: Option<Digest>,
    pub owner: Option<String>,
    pub text_sha256: Option<Digest>,

    pub run: Option<Arc<str>>,
    pub key: Option<Arc<str>>,
    pub request: Option<Digest>,
    pub action: Option<Digest>,
    pub content: Option<Digest>,
    pub session: Option<Arc<str>>,
    pub agent: Option<Arc<str>>,
    pub user: Option<Arc<str>>,

    pub id: Option<Digest>,
    pub guardrail: Option<Arc<str>>,
    pub verdict: Option<Verdict>,
    pub parent: Option<Arc<str>>,
    pub from: Option<String>,
    pub permitted: Option<bool>,
    /// The handoff was judged before the parent had started, and holds whoever that is.
    #[serde(default)]
    pub any_parent: bool,
    pub who: Option<String>,
    pub why: Option<String>,
    pub operator: Option<Arc<str>>,
    pub identity: Option<Identity>,
    pub token: Option<String>,
    pub signed_for: Option<String>,
    pub reply: Option<Digest>,
    #[serde(default)]
    pub learned: bool,

    pub receipt: Option<String>,
    pub tool: Option<String>,
    pub trace_id: Option<String>,
    pub span_id: Option<String>,
    pub method: Option<String>,
    pub host: Option<String>,
    pub port: Option<u16>,
    pub window: Option<u64>,
    pub path: Option<String>,
    pub rule: Option<String>,
    #[serde(default)]
    pub rules: Vec<Arc<str>>,
    #[serde(default)]
    pub fields: Fields,
    #[serde(default)]
    pub shadow: Vec<Shadow>,
    pub parent_receipt: Option<String>,
    pub stage: Option<String>,
    #[serde(default)]
    pub required: Vec<Arc<str>>,
    pub clearances: Option<Vec<Digest>>,
    pub clearance: Option<Digest>,
    pub revoked: Option<Digest>,
    pub code: Option<String>,
    pub outcome: Option<String>,
    pub status: Option<u16>,
    pub held_us: Option<u64>,
    pub upstream_us: Option<u64>,
}

fn rfc3339<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SystemTime, D::Error> {
    humantime::parse_rfc3339(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Entry {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_from(0, text)
    }

    pub fn parse_from(log: i64, text: &str) -> Result<Self> {
        Ok(Self { text: text.into(), log, ..serde_json::from_str(text)? })
    }

    /// Names the record in an error message.
    pub fn name(&self) -> String {
        format!("record {} ({})", self.seq, self.event.escape_debug())
    }

    pub fn scope(&self) -> Scope {
        Scope { run: self.run.clone(), key: self.key.clone(), request: self.request }
    }

    /// Whether it says that something went ahead because guardrails had cleared it.
    pub fn is_release(&self) -> bool {
        matches!(&*self.event, "release" | "replay") || self.clearances.is_some()
    }

    /// Whether this is the policy, the clearance or the start that `key` names.
    pub fn is_named_by(&self, key: IndexKey<'_>) -> bool {
        match (key, self.verdict) {
            (IndexKey::Policy(id), _) => self.event == "policy" && self.policy == Some(id),
            (IndexKey::Clearance(id), Some(_)) => self.id == Some(id),
            (IndexKey::Start(run), Some(Verdict::Start)) => self.run.as_deref() == Some(run),
            _ => false,
        }
    }

    /// The keys under which a search may look for it.
    pub fn index_keys(&self) -> impl Iterator<Item = IndexKey<'_>> {
        let runs = [&self.run, &self.parent].map(|run| run.as_deref().map(IndexKey::Run));
        let others = [
            self.session.as_deref().map(IndexKey::Session),
            self.trace_id.as_deref().map(IndexKey::Trace),
            self.receipt.as_deref().map(IndexKey::Receipt),
            self.id.map(IndexKey::Clearance),
            self.run
                .as_deref()
                .filter(|_| self.verdict == Some(Verdict::Start))
                .map(IndexKey::Start),
        ];
        runs.into_iter().chain(others).flatten()
    }

    /// The clearances that released it, or the one that stopped it.
    pub fn cited(&self) -> impl Iterator<Item = Digest> {
        self.clearances.iter().flatten().chain(&self.clearance).copied()
    }
}

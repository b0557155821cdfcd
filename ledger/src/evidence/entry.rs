//! A record as its readers see it. Fields and kinds that are not known here are passed over.

use std::sync::Arc;
use std::time::SystemTime;

use holdshort_policy::clearance::{Scope, Verdict};
use holdshort_policy::digest::Digest;
use serde::{Deserialize, Deserializer};

#[derive(Clone, Debug, Deserialize)]
pub struct Entry {
    pub seq: u64,
    #[serde(deserialize_with = "rfc3339")]
    pub time: SystemTime,
    pub event: String,
    pub prev: Option<String>,
    pub policy: Option<Digest>,

    pub run: Option<Arc<str>>,
    pub key: Option<Arc<str>>,
    pub request: Option<Digest>,
    pub session: Option<Arc<str>>,
    pub agent: Option<Arc<str>>,

    pub id: Option<Digest>,
    pub guardrail: Option<Arc<str>>,
    pub verdict: Option<Verdict>,
    pub parent: Option<Arc<str>>,
    pub from: Option<String>,
    pub permitted: Option<bool>,
    pub who: Option<String>,
    pub why: Option<String>,
    pub token: Option<String>,
    #[serde(default)]
    pub learned: bool,

    pub receipt: Option<String>,
    pub tool: Option<String>,
    pub trace_id: Option<String>,
    pub span_id: Option<String>,
    pub method: Option<String>,
    pub host: Option<String>,
    pub path: Option<String>,
    pub rule: Option<String>,
    pub stage: Option<String>,
    #[serde(default)]
    pub required: Vec<Arc<str>>,
    pub clearances: Option<Vec<Digest>>,
    pub clearance: Option<Digest>,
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
    pub fn parse(record: &str) -> serde_json::Result<Self> {
        serde_json::from_str(record)
    }

    /// What a message calls it.
    pub fn name(&self) -> String {
        format!("record {} ({})", self.seq, self.event.escape_debug())
    }

    pub fn scope(&self) -> Scope {
        Scope { run: self.run.clone(), key: self.key.clone(), request: self.request }
    }

    /// Whether it says that something went on because guardrails had cleared it.
    pub fn is_release(&self) -> bool {
        matches!(&*self.event, "release" | "replay") || self.clearances.is_some()
    }

    pub fn is_start(&self) -> bool {
        self.verdict == Some(Verdict::Start)
    }

    /// The clearances that it rests on, or that stopped it.
    pub fn cited(&self) -> impl Iterator<Item = Digest> {
        self.clearances.iter().flatten().chain(&self.clearance).copied()
    }
}

/// A record, its text, and the log that it is in.
#[derive(Clone, Debug)]
pub struct Found {
    pub log: i64,
    pub text: String,
    pub entry: Entry,
}

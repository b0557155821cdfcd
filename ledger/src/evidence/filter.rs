//! Which records someone wants, as flags or as a query string.

use std::time::SystemTime;

use holdshort_policy::time::parse_duration;
use serde::{Deserialize, Deserializer};

use super::Entry;
use crate::IndexKey;

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Deserialize)]
#[command(next_help_heading = "Filters")]
pub struct Filter {
    /// Records of this run
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
    /// Records of this session
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// Records of this trace
    #[arg(long, value_name = "ID")]
    pub trace: Option<String>,
    /// Records of the request with this receipt
    #[arg(long, value_name = "ID")]
    pub receipt: Option<String>,
    /// Records of these kinds, such as release,drop
    #[arg(long, value_name = "KINDS")]
    pub event: Option<String>,
    /// Records of this agent
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// Requests to this host
    #[arg(long, value_name = "NAME")]
    pub host: Option<String>,
    /// Calls of this tool
    #[arg(long, value_name = "NAME")]
    pub tool: Option<String>,
    /// Requests that this rule decided
    #[arg(long, value_name = "NAME")]
    pub rule: Option<String>,
    /// Drops and outcomes with this code, such as guardrail_denied
    #[arg(long, value_name = "CODE")]
    pub code: Option<String>,
    /// Records from this time on: 2027-01-31T09:00:00Z, 2027-01-31, or 15m for that long ago
    #[arg(long, value_name = "TIME", value_parser = moment)]
    #[serde(default, deserialize_with = "some_moment")]
    pub since: Option<SystemTime>,
    /// Records before this time
    #[arg(long, value_name = "TIME", value_parser = moment)]
    #[serde(default, deserialize_with = "some_moment")]
    pub until: Option<SystemTime>,
    /// Records that have this text anywhere, in any case
    #[arg(long, value_name = "TEXT")]
    pub search: Option<String>,
}

/// Reads a time in UTC, a day, or a length of time before now.
pub fn moment(text: &str) -> Result<SystemTime, &'static str> {
    let text = text.trim();
    humantime::parse_rfc3339_weak(text)
        .or_else(|_| humantime::parse_rfc3339(&format!("{text}T00:00:00Z")))
        .ok()
        .or_else(|| SystemTime::now().checked_sub(parse_duration(text).ok()?))
        .ok_or("write a time in UTC such as 2027-01-31T09:00:00Z, or 15m for that long ago")
}

fn some_moment<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<SystemTime>, D::Error> {
    moment(&String::deserialize(deserializer)?).map(Some).map_err(serde::de::Error::custom)
}

/// `text` as it is written inside a record.
pub fn as_written(text: &str) -> String {
    let mut quoted = serde_json::Value::from(text).to_string();
    quoted.pop();
    quoted.split_off(1)
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What the index can narrow the search to.
    pub fn mention(&self) -> Option<IndexKey<'_>> {
        let receipt = self.receipt.as_deref().map(IndexKey::Receipt);
        receipt
            .or(self.run.as_deref().map(IndexKey::Run))
            .or(self.trace.as_deref().map(IndexKey::Trace))
            .or(self.session.as_deref().map(IndexKey::Session))
    }

    /// Reads `record` if it is wanted.
    pub fn read(&self, record: &str) -> serde_json::Result<Option<Entry>> {
        let names = [&self.run, &self.session, &self.receipt, &self.agent, &self.tool, &self.code];
        // Most records can be turned down unread.
        if !names.into_iter().flatten().all(|name| record.contains(&as_written(name))) {
            return Ok(None);
        }
        let entry = Entry::parse(record)?;
        Ok(self.wants(&entry, record).then_some(entry))
    }

    pub fn wants(&self, entry: &Entry, record: &str) -> bool {
        let exactly = [
            (&self.run, entry.run.as_deref()),
            (&self.session, entry.session.as_deref()),
            (&self.receipt, entry.receipt.as_deref()),
            (&self.agent, entry.agent.as_deref()),
            (&self.tool, entry.tool.as_deref()),
            (&self.rule, entry.rule.as_deref()),
            (&self.code, entry.code.as_deref()),
        ];
        let in_any_case = [(&self.trace, &entry.trace_id), (&self.host, &entry.host)];
        let is_kind = |kind: &str| kind.trim().eq_ignore_ascii_case(&entry.event);
        exactly.iter().all(|(wanted, found)| wanted.is_none() || wanted.as_deref() == *found)
            && in_any_case.iter().all(|(wanted, found)| {
                let is_found =
                    |wanted| found.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
                wanted.as_deref().is_none_or(is_found)
            })
            && self.event.as_ref().is_none_or(|kinds| kinds.split(',').any(is_kind))
            && self.since.is_none_or(|since| entry.time >= since)
            && self.until.is_none_or(|until| entry.time < until)
            && self
                .search
                .as_ref()
                .is_none_or(|text| record.to_lowercase().contains(&as_written(text).to_lowercase()))
    }
}

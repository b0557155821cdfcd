//! Selects records. A filter is parsed from command-line flags or from a query string.

use std::time::SystemTime;

use holdshort_policy::rules::Would;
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
    /// Records of the runs whose signed start names this user
    #[arg(long, value_name = "NAME")]
    pub user: Option<String>,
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
    /// Requests that a shadow rule would have denied, held or failed on
    #[arg(long)]
    #[serde(default)]
    pub shadow: bool,
    /// Records from this time on: 2027-01-31T09:00:00Z, 2027-01-31, or 15m for that long ago
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    #[serde(default, deserialize_with = "time_from_query")]
    pub since: Option<SystemTime>,
    /// Records before this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    #[serde(default, deserialize_with = "time_from_query")]
    pub until: Option<SystemTime>,
    /// Records that have this text anywhere, in any case
    #[arg(long, value_name = "TEXT")]
    pub search: Option<String>,
}

/// Parses a time in UTC, a date, or a duration, which means that long ago.
pub fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    let text = text.trim();
    humantime::parse_rfc3339_weak(text)
        .or_else(|_| humantime::parse_rfc3339(&format!("{text}T00:00:00Z")))
        .ok()
        .or_else(|| SystemTime::now().checked_sub(parse_duration(text).ok()?))
        .ok_or("write a time in UTC such as 2027-01-31T09:00:00Z, or 15m for that long ago")
}

fn time_from_query<'de, D: Deserializer<'de>>(query: D) -> Result<Option<SystemTime>, D::Error> {
    parse_time(&String::deserialize(query)?).map(Some).map_err(serde::de::Error::custom)
}

/// Escapes `text` as it appears inside a record's JSON.
pub fn json_escaped(text: &str) -> String {
    let mut quoted = serde_json::Value::from(text).to_string();
    quoted.pop();
    quoted.split_off(1)
}

impl Filter {
    /// The index key that narrows the search most.
    pub fn index_key(&self) -> Option<IndexKey<'_>> {
        (self.receipt.as_deref().map(IndexKey::Receipt))
            .or(self.run.as_deref().map(IndexKey::Run))
            .or(self.trace.as_deref().map(IndexKey::Trace))
            .or(self.session.as_deref().map(IndexKey::Session))
    }

    /// Text that every matching record contains.
    pub fn required_text(&self) -> String {
        let names = [&self.receipt, &self.run, &self.session, &self.code, &self.tool, &self.agent];
        let otherwise = if self.shadow { "would" } else { "" };
        json_escaped(names.into_iter().flatten().next().map_or(otherwise, |name| name))
    }

    /// Spells it as a command line would.
    pub fn as_flags(&self) -> Vec<String> {
        let Self {
            run, session, trace, receipt, event, agent, user, host, tool, rule, code, ..
        } = self;
        let [since, until] = [self.since, self.until]
            .map(|it| it.map(|it| humantime::format_rfc3339(it).to_string()));
        let values = [
            &since,
            &until,
            run,
            session,
            trace,
            receipt,
            event,
            agent,
            user,
            host,
            tool,
            rule,
            code,
            &self.search,
        ];
        let names =
            "since until run session trace receipt event agent user host tool rule code search";
        let flags = names.split(' ').zip(values).filter_map(|(name, value)| {
            let is_credential = ["run", "receipt"].contains(&name);
            value
                .as_deref()
                .map(|value| format!("--{name} {}", if is_credential { "(hidden)" } else { value }))
        });
        flags.chain(self.shadow.then(|| "--shadow".into())).collect()
    }

    pub fn matches(&self, entry: &Entry) -> bool {
        (self.user.is_none() || self.user.as_deref() == entry.user.as_deref())
            && self.matches_for_any_user(entry)
    }

    pub(super) fn matches_for_any_user(&self, entry: &Entry) -> bool {
        let exact = [
            (&self.run, entry.run.as_deref()),
            (&self.session, entry.session.as_deref()),
            (&self.receipt, entry.receipt.as_deref()),
            (&self.agent, entry.agent.as_deref()),
            (&self.tool, entry.tool.as_deref()),
            (&self.rule, entry.rule.as_deref()),
            (&self.code, entry.code.as_deref()),
        ];
        let lower = |text: &Option<String>| text.as_deref().map(str::to_ascii_lowercase);
        let any_case = [(&self.trace, &entry.trace_id), (&self.host, &entry.host)];
        let is_kind = |kind: &str| kind.trim().eq_ignore_ascii_case(&entry.event);
        let has = |text| entry.text.to_lowercase().contains(&json_escaped(text).to_lowercase());
        exact.iter().all(|(wanted, found)| wanted.is_none() || wanted.as_deref() == *found)
            && any_case.iter().all(|(wanted, it)| wanted.is_none() || lower(wanted) == lower(it))
            && self.event.as_ref().is_none_or(|kinds| kinds.split(',').any(is_kind))
            && (!self.shadow || entry.shadow.iter().any(|it| it.would != Would::Allow))
            && self.since.is_none_or(|since| entry.time >= since)
            && self.until.is_none_or(|until| entry.time < until)
            && self.search.as_deref().is_none_or(has)
    }
}

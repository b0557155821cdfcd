//! Counts and adds up the rows of a report, in a fixed amount of memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use holdshort_ledger::evidence::audit::SpillMap;
use holdshort_ledger::evidence::requests::{Outcome, Row};
use holdshort_policy::digest::Digest;
use serde_json::{Value, json};

use super::decimal::Decimal;

pub const MAX_LISTED: usize = 2000;
/// Agents choose currencies, and people choose unverified names, so those tables have a limit too.
const MAX_LINES: usize = 1000;
const UNIT_SUFFIXES: [&str; 4] = ["currency", "currency_code", "unit", "asset"];

/// What became of a request. Amounts with different results are never added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RequestResult {
    Succeeded,
    /// It succeeded, but so had its original, whose answer was cut.
    Repeated,
    Rejected,
    Unknown,
    NotSent,
}

/// Amounts are added only if all of this is the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub field: Arc<str>,
    /// The host, and the tool if it is a call. One API counts in cents, and another in dollars.
    pub destination: String,
    /// The currency, and the fields of `--by`.
    pub units: Vec<(Arc<str>, String)>,
}

#[derive(Clone, Copy, Default)]
pub struct Total {
    pub sum: Decimal,
    pub count: u64,
}

#[derive(Default)]
pub struct Summary<'a> {
    by: &'a [String],
    pub counts: BTreeMap<RequestResult, u64>,
    pub totals: BTreeMap<Group, BTreeMap<RequestResult, Total>>,
    /// For each field, how many of its values are in no total.
    pub left_out: BTreeMap<Arc<str>, u64>,
    /// Each name, after whether it is unverified, and how many requests it approved.
    pub approvers: BTreeMap<(bool, Arc<str>), u64>,
    pub unlisted_approvals: u64,
    /// The requests that were sent, or may have been, with no named approver.
    pub unapproved: u64,
    pub policies: BTreeSet<Digest>,
    pub listed: Vec<(Row, RequestResult)>,
    /// Whether the last answer of 2xx under each idempotency key was cut. A whole answer is
    /// replayed, so a request that is sent after one has found the key expired, and is a new one.
    cut_keys: SpillMap,
}

/// Whether a field's name or its value, such as `EUR`, says that it is a currency.
fn is_unit(name: &str, value: &Value) -> bool {
    let is_code = |text: &str| text.len() == 3 && text.bytes().all(|it| it.is_ascii_alphabetic());
    let name = name.to_ascii_lowercase();
    UNIT_SUFFIXES.iter().any(|end| name.ends_with(end)) || value.as_str().is_some_and(is_code)
}

fn is_identifier(name: &str) -> bool {
    name == "id" || name.ends_with("_id") || name.ends_with("Id")
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl<'a> Summary<'a> {
    pub fn new(by: &'a [String]) -> Self {
        Self { by, ..Self::default() }
    }

    pub fn requests(&self) -> u64 {
        self.counts.values().sum()
    }

    pub async fn add(&mut self, row: Row) -> Result<()> {
        let result = self.result(&row).await?;
        *self.counts.entry(result).or_default() += 1;
        self.add_amounts(&row, result);
        let verified = row.approvers.iter().map(|name| (false, name.clone()));
        let unverified = row.unverified_approvers.iter().map(|name| (true, name.clone()));
        // A replay rests on the approval of the request that it repeats.
        for approver in verified.chain(unverified).filter(|_| row.event != "replay") {
            match approver.0
                && self.approvers.len() >= MAX_LINES
                && !self.approvers.contains_key(&approver)
            {
                true => self.unlisted_approvals += 1,
                false => *self.approvers.entry(approver).or_default() += 1,
            }
        }
        self.unapproved +=
            u64::from(row.sent && row.approvers.is_empty() && row.unverified_approvers.is_empty());
        self.policies.extend(row.policy);
        if self.listed.len() < MAX_LISTED {
            self.listed.push((row, result));
        }
        Ok(())
    }

    async fn result(&mut self, row: &Row) -> Result<RequestResult> {
        Ok(match (row.outcome, row.status) {
            (Outcome::NotSent, _) => RequestResult::NotSent,
            (_, Some(200..300)) if row.key.is_some() => {
                let key = Digest::of(json!([row.host, row.path, row.key, row.fields]).to_string());
                let is_repeat = self.cut_keys.get(key).await? == Some(true);
                let is_cut = row.outcome != Outcome::Answered;
                if is_cut != is_repeat {
                    self.cut_keys.put(key, &is_cut).await?;
                }
                if is_repeat { RequestResult::Repeated } else { RequestResult::Succeeded }
            }
            (_, Some(200..300)) => RequestResult::Succeeded,
            (_, Some(400..500)) => RequestResult::Rejected,
            // A server may have acted before it failed, or before it sent a redirect.
            _ => RequestResult::Unknown,
        })
    }

    fn add_amounts(&mut self, row: &Row, result: RequestResult) {
        let given = || row.fields.iter().filter(|(_, value)| !value.is_null());
        let is_asked = |name: &str| self.by.iter().any(|by| by == name);
        let unit = |(name, value): (&Arc<str>, &Value)| match text(value) {
            text if is_unit(name, value) && text.len() == 3 => {
                Some((name.clone(), text.to_ascii_uppercase()))
            }
            text => (is_unit(name, value) || is_asked(name)).then(|| (name.clone(), text)),
        };
        let units = Vec::from_iter(given().filter_map(unit));
        let is_amount =
            |name: &Arc<str>| !is_identifier(name) && units.iter().all(|(it, _)| it != name);
        for (field, value) in row.fields.iter().filter(|(name, _)| is_amount(name)) {
            let destination = Vec::from_iter(row.host.iter().chain(&row.tool).cloned()).join(" ");
            let group = Group { field: field.clone(), destination, units: units.clone() };
            let has_room = self.totals.len() < MAX_LINES || self.totals.contains_key(&group);
            let added = Decimal::of(value).filter(|_| has_room).and_then(|amount| {
                let total = self.totals.entry(group).or_default().entry(result).or_default();
                *total = Total { sum: total.sum.checked_add(amount)?, count: total.count + 1 };
                Some(())
            });
            if added.is_none() {
                *self.left_out.entry(field.clone()).or_default() += 1;
            }
        }
    }
}

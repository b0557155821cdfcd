//! Which requests an auditor asks about: the usual filters, and a condition in CEL.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use holdshort_policy::rules::{RowCondition, suggest};

use super::Row;
use crate::evidence::Entry;
use crate::evidence::filter::Filter;

pub(super) const DECISIONS: &[&str] = &["allow", "release", "replay", "drop"];
const OUTCOMES: &[&str] = &["answered", "cut", "not_sent", "unknown"];

/// Also refuses a comparison that could never be true, since an empty answer would look like a fact.
pub fn parse_condition(text: &str) -> Result<RowCondition, String> {
    let condition = RowCondition::compile(text, Row::NAMES)?;
    for (name, values) in [("event", DECISIONS), ("outcome", OUTCOMES)] {
        if let Some(odd) = condition.literals_of(name).into_iter().find(|it| !values.contains(it)) {
            return Err(format!(
                "`{name}` is never `{odd}`; {}",
                suggest(odd, values.iter().copied())
            ));
        }
    }
    if !condition.literals_of("time").is_empty() {
        let example = r#"time >= timestamp("2027-03-01T00:00:00Z")"#;
        return Err(format!("`time` is not text; write `{example}`, or use --since and --until"));
    }
    if condition.mentions_null() {
        let examples = r#"`!has(fields.amount)`, `user == ""` or `outcome == "unknown"`"#;
        return Err(format!("no value equals `null`; write as in {examples}"));
    }
    Ok(condition)
}

pub struct Query<'a> {
    pub filter: &'a Filter,
    /// The same without `code`, which a row may get from its outcome.
    of_decision: Filter,
    condition: Option<RowCondition>,
}

impl<'a> Query<'a> {
    /// Refuses filters that no row could pass.
    pub fn new(filter: &'a Filter, condition: Option<RowCondition>) -> Result<Self> {
        for kind in filter.event.iter().flat_map(|kinds| kinds.split(',')) {
            ensure!(
                DECISIONS.iter().any(|it| it.eq_ignore_ascii_case(kind.trim())),
                "a request's --event is never `{kind}`; it is one of {}",
                DECISIONS.join(", ")
            );
        }
        let times = filter.since.zip(filter.until);
        ensure!(
            times.is_none_or(|(since, until)| since < until),
            "--until must be after --since; for one whole day, give the next day as --until"
        );
        Ok(Self { filter, of_decision: Filter { code: None, ..filter.clone() }, condition })
    }

    pub(super) fn passes_filters(&self, decision: &Entry) -> bool {
        self.of_decision.matches(decision)
    }

    /// The strings with which the condition compares `name`.
    pub fn literals_of(&self, name: &str) -> Vec<&str> {
        self.condition.iter().flat_map(|it| it.literals_of(name)).collect()
    }

    /// Whether a row is sure not to be selected, whatever is joined to it later.
    pub(super) fn rules_out(&self, row: &Row) -> bool {
        self.condition
            .as_ref()
            .is_some_and(|it| it.rules_out(Row::JOINED, |name| row.variable(name)))
    }

    pub(super) fn selects(&self, row: &Row) -> Result<bool> {
        if self.filter.code.is_some() && self.filter.code != row.code {
            return Ok(false);
        }
        let selects = |it: &RowCondition| it.selects(|name| row.variable(name));
        let failed = |why| anyhow!("--where cannot be evaluated on record {}: {why}", row.seq);
        self.condition.as_ref().map_or(Ok(true), selects).map_err(failed)
    }

    /// The recorded fields that the condition reads.
    pub(super) fn fields(&self) -> BTreeSet<&str> {
        self.condition.iter().flat_map(|it| it.keys_of("fields")).collect()
    }

    /// A message for each rule that the condition names, and that is not among `known`.
    pub(super) fn unknown_rules(&self, known: &BTreeSet<Arc<str>>) -> Vec<String> {
        let named = ["rule", "rules"].into_iter().flat_map(|name| self.literals_of(name));
        let unknown =
            named.filter(|name| !name.is_empty() && !known.is_empty() && !known.contains(*name));
        let message = |name| {
            let help = suggest(name, known.iter().map(|name| &**name));
            format!("no request that was searched matched a rule `{name}`; {help}")
        };
        unknown.map(message).collect()
    }
}

pub(super) fn unknown_field(name: &str, known: &BTreeSet<Arc<str>>) -> String {
    let help = match known.is_empty() {
        true => "a rule's `record` says which fields to keep".into(),
        false => suggest(name, known.iter().map(|name| &**name)),
    };
    format!("no request that was searched has a recorded field `{name}`; {help}")
}

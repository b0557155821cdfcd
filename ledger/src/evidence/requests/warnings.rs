//! Notices why a condition may select fewer requests than its author meant it to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use holdshort_policy::digest::Digest;

use super::query::Query;
use crate::evidence::Entry;

/// The names whose values are open, so that a misspelt one can only be told by never being seen.
const OPEN_NAMES: [&str; 9] = [
    "approvers",
    "unverified_approvers",
    "guardrails",
    "user",
    "agent",
    "method",
    "host",
    "tool",
    "code",
];

/// Which requests have one of the fields that the condition reads.
#[derive(Default)]
struct FieldUse {
    rules: BTreeSet<Arc<str>>,
    policies: BTreeSet<Option<Digest>>,
    /// How many requests were sent without it, by their policy and their rule.
    lacking: BTreeMap<Option<Digest>, BTreeMap<String, u64>>,
}

pub(super) struct Warnings<'a> {
    /// Each name and text that the condition compares, and that no record has had so far.
    unseen: BTreeSet<(&'static str, &'a str)>,
    fields: BTreeMap<&'a str, FieldUse>,
}

impl<'a> Warnings<'a> {
    pub fn new(query: &'a Query<'a>) -> Self {
        let compared = |name| query.literals_of(name).into_iter().map(move |text| (name, text));
        let unseen = OPEN_NAMES.into_iter().flat_map(compared).filter(|it| !it.1.is_empty());
        let fields = query.fields().into_iter().map(|name| (name, FieldUse::default()));
        Self { unseen: unseen.collect(), fields: fields.collect() }
    }

    pub fn see(&mut self, name: &str, value: Option<&str>) {
        self.unseen.retain(|(other, text)| (*other, Some(*text)) != (name, value));
    }

    /// Most outcomes are never parsed, so a code is looked for in a record's text.
    pub fn see_codes(&mut self, record: &str) {
        let has = |code: &str| record.contains(&format!(r#""code":"{code}""#));
        self.unseen.retain(|(name, code)| *name != "code" || !has(code));
    }

    /// `was_sent` is false for a request that the filters leave out.
    pub fn see_decision(&mut self, entry: &Entry, was_sent: bool) {
        self.see("user", entry.user.as_deref());
        self.see("agent", entry.agent.as_deref());
        self.see("method", entry.method.as_deref());
        self.see("host", entry.host.as_deref());
        self.see("tool", entry.tool.as_deref());
        entry.required.iter().for_each(|name| self.see("guardrails", Some(name)));
        let Some(rule) = &entry.rule else { return };
        for (name, field) in &mut self.fields {
            if entry.fields.contains_key(*name) {
                field.policies.insert(entry.policy);
                field.rules.extend(entry.rules.iter().cloned().chain([rule.as_str().into()]));
            } else if was_sent {
                let counts = field.lacking.entry(entry.policy).or_default();
                *counts.entry(rule.clone()).or_default() += 1;
            }
        }
    }

    pub fn messages(&self) -> Vec<String> {
        let unseen = self.unseen.iter().map(|(name, text)| {
            let help = match *name {
                "approvers" => "; a name given with the shared token is in `unverified_approvers`",
                _ => "",
            };
            format!("no request that was searched has `{text}` in `{name}`{help}")
        });
        let unrecorded = self.fields.iter().flat_map(|(name, field)| field.unrecorded(name));
        unseen.chain(unrecorded).collect()
    }
}

impl FieldUse {
    /// A rule's requests have the field under one policy, and no request has it under another. That
    /// is what a `record` that was added later looks like.
    fn unrecorded(&self, name: &str) -> Vec<String> {
        let mut totals = BTreeMap::<&str, u64>::new();
        let lacking = self.lacking.iter().filter(|(policy, _)| !self.policies.contains(policy));
        for (rule, count) in lacking.flat_map(|(_, counts)| counts) {
            if self.rules.contains(rule.as_str()) {
                *totals.entry(rule).or_default() += count;
            }
        }
        let message = |(rule, count)| {
            format!(
                "the rule `{rule}` passed {count} of its requests under a policy that may not have \
                 recorded `{name}`; `!has(fields.{name})` selects them"
            )
        };
        totals.into_iter().map(message).collect()
    }
}

//! Writes a policy for recorded traffic. The same file always gives the same policy.

mod rules;
mod survey;
mod tools;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use holdshort_policy::rules::{BodyLimits, Policy};

use self::rules::Approver;
use self::survey::{Survey, is_wanted};
use self::yaml::{flow, scalar};
use super::describe::{counted, describe};
use super::reader::Traffic;
use super::replay::replay;
use crate::keyfile;

/// The names of the person and of the guardrail in the policies that `holdshort init` writes.
const PERSON: &str = "you";
const USUAL_GUARDRAIL: &str = "input";
const DEFAULT_AUDIENCE: &str = "holdshort";
const MAX_LISTED: usize = 5;

type KeyFiles = BTreeMap<Arc<str>, Vec<String>>;

pub fn draft(traffic: &Traffic) -> Result<String> {
    let (survey, start) = (Survey::of(traffic), traffic.last_start().cloned().unwrap_or_default());
    let total = counted(traffic.entries().count(), "action");
    let mut text = format!(
        "# Drafted by `holdshort policy draft` from {total}. Review it before you use it.\n\
         # Reads are allowed, writes are held, and what no rule matches is dropped.\n"
    );
    if start.rules > 0 {
        text += "# Nothing here comes from your earlier rules: copy over your denies, budgets and secrets.\n";
    }
    text += "version: 1\n";
    if ![DEFAULT_AUDIENCE, ""].contains(&&*start.audience) {
        text += &format!("audience: {}\n", scalar(&start.audience));
    }

    let approver = approver(&start.guardrails, survey.lacks_runs);
    text += "\nguardrails:\n";
    // An agent that posts clearances would fail if its guardrails were unknown.
    for (name, files) in &start.guardrails {
        text += &format!("  {}: {{ keys: [{}] }}\n", scalar(name), flow(files));
    }
    if approver.is_person {
        let name = scalar(&approver.name);
        text += &format!(
            "  {name}: {{ operator: true }} # a person, who answers with `holdshort holds`\n"
        );
    }
    let rules = Vec::from_iter(rules::of(&survey, &approver).iter().map(ToString::to_string));
    text += if rules.is_empty() { "\nrules: []\n" } else { "\nrules:\n" };
    text += &rules.join("\n");
    text += &rules::handoffs(&survey);
    let notes = left_out(&text, traffic)?;
    Ok(text + &notes)
}

/// Writes wait for the guardrail that the agent already has, or else for a person.
fn approver(guardrails: &KeyFiles, lacks_runs: bool) -> Approver {
    let only = guardrails.keys().next().filter(|_| guardrails.len() == 1);
    let usual = guardrails.keys().find(|name| ***name == *USUAL_GUARDRAIL);
    if let Some(name) = usual.or(only).filter(|_| !lacks_runs) {
        return Approver { name: name.to_string(), is_person: false };
    }
    let mut name = PERSON.to_owned();
    while guardrails.contains_key(&*name) {
        name += "-in-person";
    }
    Approver { name, is_person: true }
}

/// Replays the traffic under the draft, and says in comments what that does not let through.
fn left_out(text: &str, traffic: &Traffic) -> Result<String> {
    // The keys decide nothing here, and their files may be on another machine.
    let key = keyfile::public_pem(&keyfile::new_key())?;
    let policy = Policy::load(Path::new("draft"), text.as_bytes(), &mut |_| Ok(key.clone().into()));
    let policy = policy.context("this traffic gives no valid policy; draft from a part of it")?;
    let (mut refused, mut unmatched) = (0, BTreeSet::new());
    for ((_, entry), result) in
        traffic.entries().zip(replay(&policy, traffic, BodyLimits::default()))
    {
        if !is_wanted(entry) {
            refused += 1;
        } else if result.is_ok_and(|it| !it.outcome.passes()) {
            unmatched.insert(describe(entry));
        }
    }
    let mut notes = Vec::new();
    if traffic.has_gaps {
        notes.push("The file is incomplete: some actions were not recorded.".into());
    }
    if refused > 0 {
        notes.push(format!(
            "No rule was written for {} that a rule or a guardrail refused.",
            counted(refused, "action")
        ));
    }
    notes.extend(
        unmatched.iter().take(MAX_LISTED).map(|it| format!("Left out, as no safe rule fits: {it}")),
    );
    if unmatched.len() > MAX_LISTED {
        notes.push("`holdshort policy replay` lists the others.".into());
    }
    let notes: String = notes.iter().map(|note| format!("# {note}\n")).collect();
    Ok(if notes.is_empty() { notes } else { format!("\n{notes}") })
}

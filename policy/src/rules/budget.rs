//! Budgets and breakers: what an action costs, and when to stop. The gate does the counting.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::decision::{Rejection, RejectionKind};
use super::evaluate::{Trial, blame, each_reading};
use super::facts::Facts;
use super::judge::is_housekeeping;
use super::pattern::HostPattern;
use super::rule::{Effect, Rule};
use super::truth::Truth;
use super::views::Views;

/// Who has an allowance of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Per {
    Run,
    Session,
    Agent,
}

#[derive(Debug)]
pub struct Budget {
    pub per: Per,
    /// Without it, each action costs one.
    pub sum: Option<Condition>,
    pub limit: u64,
    pub window: Option<Duration>,
}

/// What an action takes from one allowance when it is released.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charge {
    pub budget: Arc<str>,
    pub per: Per,
    /// The run, session or agent. All the callers that have none share the empty name.
    pub subject: Arc<str>,
    pub amount: u64,
    pub limit: u64,
    /// `None`: what is spent never comes back.
    pub window: Option<Duration>,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counts {
    /// Refusals in one session.
    Denials,
    /// Failures of one upstream.
    Failures,
}

/// Opens for `pause` once it has counted `after` within `window`.
#[derive(Clone, Debug)]
pub struct Breaker {
    pub name: Arc<str>,
    pub counts: Counts,
    pub after: u32,
    pub window: Duration,
    pub pause: Duration,
    pub(super) hosts: Vec<HostPattern>,
}

impl Breaker {
    /// Whether it counts this upstream's failures.
    pub fn watches(&self, host: &str, port: u16) -> bool {
        self.counts == Counts::Failures
            && (self.hosts.is_empty() || self.hosts.iter().any(|it| it.matches(host, port)))
    }
}

/// The calls of a batch add up, and each costs the most that any reading of it does.
fn amount(
    rule: &Rule,
    sum: Option<&Condition>,
    rules: &[&Rule],
    facts: &Facts<'_>,
    views: &Views<'_>,
) -> Result<u64, Rejection> {
    let unknown = || Rejection::new(RejectionKind::PolicyError, "Its `sum` cannot be known.");
    let (mut total, mut trial) = (0u64, Trial::new(rule));
    for message in &views.messages {
        let mut most = 0;
        for view in views.of(message).filter(|view| !is_housekeeping(rules, facts, view)) {
            let finding = trial.test(facts, &view);
            if finding.truth == Truth::No && finding.fault.is_none() {
                continue;
            }
            let amounts = match sum {
                Some(sum) => each_reading(sum, facts, &view, Condition::amount),
                None => vec![Ok(Some(1))],
            };
            for amount in amounts {
                most = most.max(amount?.ok_or_else(unknown)?);
            }
        }
        total = total.saturating_add(most);
    }
    Ok(total)
}

/// A sub-run spends what its parents have, so that starting one gains nothing.
pub fn charges(
    rule: &Rule,
    rules: &[&Rule],
    facts: &Facts<'_>,
    views: &Views<'_>,
) -> Result<Vec<Charge>, Rejection> {
    let Effect::Charge(Budget { per, sum, limit, window }) = &rule.effect else {
        return Ok(Vec::new());
    };
    let amount = amount(rule, sum.as_ref(), rules, facts, views).map_err(|it| blame(rule, it))?;
    let subjects = match per {
        Per::Run => &[facts.caller.first_run()],
        Per::Session => &[facts.caller.session()],
        Per::Agent => views.agents(),
    };
    let charge = |subject: &Option<&str>| Charge {
        budget: rule.about.name.clone(),
        per: *per,
        subject: subject.unwrap_or_default().into(),
        amount,
        limit: *limit,
        window: *window,
        reason: rule.reason.clone(),
    };
    Ok(subjects.iter().map(charge).collect())
}

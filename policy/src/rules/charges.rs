//! Works out what an action costs a budget. The gate does the counting.

use super::condition::Condition;
use super::evaluate::{RuleTester, evaluate_all, in_rule};
use super::rule::Budget;
use super::{Charge, Per, ReadingSet, Rejection, Rule, Tristate};

/// The calls of a batch add up, and each costs the most that any reading of it does.
fn amount(rule: &Rule, budget: &Budget, readings: &ReadingSet<'_>) -> Result<u64, Rejection> {
    let (mut total, mut tester) = (0u64, RuleTester::new(rule));
    for message in &readings.messages {
        let mut most = 0;
        for reading in readings.of(message) {
            if readings.is_housekeeping(&reading) || tester.test(&reading) == (Tristate::No, None) {
                continue;
            }
            let amounts =
                budget.sum.as_ref().map(|sum| evaluate_all(sum, &reading, Condition::amount));
            for amount in amounts.unwrap_or_else(|| vec![Ok(Some(1))]) {
                most = most
                    .max(amount?.ok_or_else(|| Rejection::error("Its `sum` cannot be known."))?);
            }
        }
        total = total.saturating_add(most);
    }
    Ok(total)
}

/// A sub-run spends from its parents' allowance, so that starting one gains nothing.
pub fn charges(
    rule: &Rule,
    budget: &Budget,
    readings: &ReadingSet<'_>,
) -> Result<Vec<Charge>, Rejection> {
    let amount =
        amount(rule, budget, readings).map_err(|it| in_rule(&rule.about.name, "this", it))?;
    let subjects: &[_] = match budget.per {
        Per::Run => &[readings.input.caller.first_run()],
        Per::Session => &[readings.input.caller.session()],
        Per::Agent => &readings.agents,
    };
    let charge = |subject: &Option<&str>| Charge {
        budget: rule.about.name.clone(),
        per: budget.per,
        subject: subject.unwrap_or_default().into(),
        amount,
        limit: budget.limit,
        window: budget.window,
        reason: rule.reason.clone(),
    };
    Ok(subjects.iter().map(charge).collect())
}

//! Works out what an action costs a budget. The gate does the counting.

use smallvec::smallvec;

use super::condition::Condition;
use super::evaluate::{RuleTester, evaluate_all, in_rule};
use super::rule::{Budget, Effect};
use super::{Caller, Charge, Per, Policy, ReadingSet, Rejection, Rule, Tristate};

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
            for amount in amounts.unwrap_or_else(|| smallvec![Ok(Some(1))]) {
                most = most
                    .max(amount?.ok_or_else(|| Rejection::error("Its `sum` cannot be known."))?);
            }
        }
        total = total.saturating_add(most);
    }
    Ok(total)
}

/// Whose allowances a caller spends from. A sub-run spends from its parents', so that starting one
/// gains nothing. An error says why the caller has no user.
fn subjects<'a>(
    per: Per,
    caller: &Caller<'a>,
    agents: &[Option<&'a str>],
) -> Result<Vec<&'a str>, &'static str> {
    let names = match per {
        Per::Run => &[caller.first_run()],
        Per::Session => &[caller.session()],
        Per::Agent => agents,
        Per::User => &[Some(signed_user(caller)?)],
    };
    Ok(names.iter().map(|name| name.unwrap_or_default()).collect())
}

fn signed_user<'a>(caller: &Caller<'a>) -> Result<&'a str, &'static str> {
    // That run may yet name another user, whose allowance the sub-run would have escaped.
    if caller.lineage.last().is_some_and(|first| first.parent.is_some()) {
        return Err("a run above this one has not started. The application must post that run's \
                    `start` first");
    }
    caller.user().filter(|user| !user.is_empty()).ok_or(
        "this request has no signed user. The application must send it in a run whose signed \
         `start` has a `user`",
    )
}

fn charge(rule: &Rule, budget: &Budget, subject: &str, amount: u64) -> Charge {
    Charge {
        budget: rule.about.name.clone(),
        per: budget.per,
        subject: subject.into(),
        amount,
        limit: budget.limit,
        window: budget.window,
        free_statuses: budget.free_statuses.clone(),
        reason: rule.reason.clone(),
    }
}

pub fn charges(
    rule: &Rule,
    budget: &Budget,
    readings: &ReadingSet<'_>,
) -> Result<Vec<Charge>, Rejection> {
    let name = &rule.about.name;
    let amount = amount(rule, budget, readings).map_err(|it| in_rule(name, "this", it))?;
    let subjects =
        subjects(budget.per, &readings.input.caller, &readings.agents).map_err(|why| {
            Rejection::error(format!("The budget `{name}` is counted for each user, and {why}."))
                .by(name)
        })?;
    Ok(subjects.into_iter().map(|subject| charge(rule, budget, subject, amount)).collect())
}

/// An allowance is named by a charge of nothing.
impl Policy {
    fn budgets(&self) -> impl Iterator<Item = (&Rule, &Budget)> {
        self.index.all().iter().filter_map(|rule| match &rule.effect {
            Effect::Charge(budget) => Some((rule, budget)),
            _ => None,
        })
    }

    /// The allowance of one run, session, agent or user under the budget of this name.
    pub fn allowance(&self, name: &str, subject: &str) -> Option<Charge> {
        let (rule, budget) = self.budgets().find(|(rule, _)| *rule.about.name == *name)?;
        Some(charge(rule, budget, subject, 0))
    }

    /// Every allowance that `caller` could spend from, in the order of the budgets' names.
    pub fn allowances(&self, caller: &Caller<'_>) -> Vec<Charge> {
        let (agents, mut allowances) = (self.bound_agents(caller), Vec::new());
        for (rule, budget) in self.budgets() {
            let subjects = subjects(budget.per, caller, &agents).unwrap_or_default();
            allowances.extend(subjects.into_iter().map(|it| charge(rule, budget, it, 0)));
        }
        allowances
    }
}
